package operator

import (
	"math"
	"testing"

	"github.com/tine-search/tine/internal/lang/tablegen/value"
)

// small allows short lists and strings.
type small struct{}

func (small) Spend(int) bool             { return true }
func (small) FitsList(length int) bool   { return length <= 4 }
func (small) FitsString(length int) bool { return length <= 4 }

type (
	n = value.Int
	l = value.List
)

func text(s string) value.Value { return value.String{Text: s} }

// What the operators give for ordinary operands is tested from source, in package eval.
func TestWhatTableGenRejectsIsUnknown(t *testing.T) {
	dag := &value.Dag{Operator: value.Unset{}, Arguments: []value.Argument{{Value: n(1), Name: "a"}}}
	for _, c := range []struct {
		name     string
		operands l
	}{
		{"nosuch", l{n(1)}}, {"add", l{n(1)}}, {"sub", l{n(1), n(2), n(3)}}, {"add", l{n(1), text("2")}},
		{"div", l{n(1), n(0)}}, {"div", l{n(math.MinInt64), n(-1)}}, {"shl", l{n(1), n(64)}}, {"sra", l{n(1), n(-1)}},
		{"logtwo", l{n(0)}}, {"not", l{value.Unset{}}}, {"eq", l{n(1), text("1")}}, {"lt", l{l{}, l{}}},
		{"head", l{l{}}}, {"tail", l{l{}}}, {"size", l{n(1)}}, {"listsplat", l{n(1), n(-1)}},
		{"range", l{n(0), n(2), n(0)}}, {"substr", l{text("a"), n(2)}}, {"find", l{text("a"), text("a"), n(-1)}},
		{"subst", l{text(""), text("a"), text("b")}}, {"listremove", l{l{n(1)}, l{value.Unknown{Reason: "?"}}}},
		{"dag", l{dag, l{n(1)}, l{}}}, {"getdagarg", l{dag, text("b")}}, {"setdagname", l{dag, n(1), text("b")}},
	} {
		result := Apply(c.name, c.operands, small{})
		if cause, isUnknown := result.(value.Unknown); !isUnknown || cause.Reason == "" {
			t.Errorf("!%s%v is %v", c.name, c.operands, result)
		}
	}
}

func TestResultsStayWithinTheBudget(t *testing.T) {
	three := l{text("a"), text("b"), text("c")}
	dag := &value.Dag{Operator: value.Unset{}, Arguments: make([]value.Argument, 3)}
	for name, operands := range map[string]l{
		"range": {n(math.MinInt64), n(math.MaxInt64)}, "listsplat": {n(0), n(math.MaxInt64)}, "listconcat": {three, three},
		"listflatten": {l{three, three}}, "con": {dag, dag}, "strconcat": {text("abc"), text("de")},
		"interleave": {three, text(",")}, "subst": {text("a"), text("aaa"), text("aa")},
	} {
		if result := Apply(name, operands, small{}); result != value.OverBudget {
			t.Errorf("!%s gives %v", name, result)
		}
	}
	if result := ClosedRange(n(math.MaxInt64), n(math.MinInt64), small{}); result != value.OverBudget {
		t.Errorf("the widest range gives %v", result)
	}
}

func TestAnUnknownOperandIsTheCause(t *testing.T) {
	cause := value.Unknown{Reason: "why"}
	if result := Apply("mul", l{n(2), value.Bits{n(1), cause}}, small{}); result != cause {
		t.Errorf("!mul gives %v", result)
	}
	want := value.Partial{Pattern: "a*1", Cause: cause}
	if result := Apply("strconcat", l{text("a"), cause, cause, n(1)}, small{}); result != want {
		t.Errorf("!strconcat gives %v", result)
	}
}
