package syntax

import (
	"fmt"
	"strings"
	"testing"
)

var kindNames = [...]string{
	Class: "class", Multiclass: "multiclass", Def: "def", Defm: "defm", Defvar: "defvar", Defset: "defset",
	Deftype: "deftype", Foreach: "foreach", If: "if", Let: "let", Assignment: "set", Field: "field",
	Parameter: "parameter", Include: "include",
}

func sketch(f *File, statements []*Statement) string {
	var all []string
	for _, s := range statements {
		parts := []string{kindNames[s.Kind], f.Source(s.Type), f.Source(s.Name), f.Source(s.Bits), f.Source(s.Value)}
		for _, parent := range s.Parents {
			parts = append(parts, fmt.Sprintf(":%s/%d", f.Source(parent.Name), len(parent.Arguments)))
		}
		parts = append(parts, sketch(f, s.Parameters), sketch(f, s.Body), sketch(f, s.Else))
		all = append(all, "("+strings.Join(strings.Fields(strings.Join(parts, " ")), " ")+")")
	}
	return strings.Join(all, " ")
}

var statementCases = map[string]string{
	`class A<list<int> l = [1, 2]> : B<l, x = 1>, C { field bits<2> F; let F{0} = 1; assert 1, "a"; }`: "(class A " +
		":B/2 :C/0 (parameter list<int> l [1, 2]) (field bits<2> F) (set F {0} 1))",
	`let A = 1, B<1-0> = 2 in include "x.td"`:           `(let (set A 1) (set B <1-0> 2) (include "x.td"))`,
	`foreach i = {0-3} in if i then def a#i; else def;`: "(foreach i {0-3} (if i (def a#i) (def)))",
	`defset list<A> S = { defm : M; } deftype T = int;`: "(defset list<A> S (defm :M/0)) (deftype T int)",
	// An error stays within its statement.
	`def a : B<(1; def b; multiclass M { def c; class D;`: "(def a :B/1) (def b) (multiclass M (def c)) (class D)",
}

func TestStatements(t *testing.T) {
	for text, want := range statementCases {
		file := Parse([]byte(text))
		if got := sketch(file, file.Statements); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

var expressionNames = [...]string{
	Invalid: "invalid", Binary: "binary", Code: "code", Unset: "?", List: "list", BitList: "bits", Dag: "dag",
	DagArgument: "arg", Paste: "paste", FieldOf: "field", ElementsOf: "elements", BitsOf: "bitsof", Range: "range",
	RangeList: "ranges", Call: "call", Instance: "instance",
}

func sketchExpression(f *File, e *Expression) string {
	switch e.Kind {
	case Integer:
		return fmt.Sprint(e.Integer)
	case String:
		return fmt.Sprintf("%q", e.Text)
	case Variable:
		return e.Text
	default:
	}
	parts := []string{expressionNames[e.Kind], e.Text, f.Source(e.Type)}
	for _, operand := range e.Operands {
		parts = append(parts, sketchExpression(f, operand))
	}
	return "(" + strings.Join(strings.Fields(strings.Join(parts, " ")), " ") + ")"
}

func TestValues(t *testing.T) {
	for text, want := range map[string]string{
		`[-1, +2, true, ?,]<int>`:     "(list int -1 2 1 (?))",
		`"a" "b" # c # 0b01 #`:        `(paste "ab" (paste c (paste (binary 01))))`,
		`a.b[1]{3-0, 5}`:              "(bitsof (elements (field b a) 1) (ranges (range 3 0) 5))",
		`a[1,][0...n]`:                "(elements (elements a (ranges 1)) (range 0 n))",
		`(op:$o a:$b, $c, (d))`:       "(dag (arg o op) (arg b a) (arg c (?)) (arg (dag (arg d))))",
		`!cond(a : {1, 0}, b : C<1>)`: "(call cond a (bits 1 0) b (instance C))",
		`!cast<list<A>>([{x}])`:       "(call cast list<A> (code x))",
		`1 2`:                         "(invalid 1)",
		`[1 2]`:                       "(invalid)",
		`!add(1,`:                     "(invalid)",
		`(op a:b)`:                    "(invalid)",
		`99999999999999999999`:        "(invalid)",
		strings.Repeat("[", 5000):     "(invalid)",
	} {
		file := &File{Text: []byte(text)}
		if got := sketchExpression(file, file.ParseValue(Span{End: len(text)})); got != want {
			t.Errorf("%.80s\n got %s\nwant %s", text, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range statementCases {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		file := Parse(text)
		Walk(file.Statements, func(s *Statement) {
			if s.Whole.IsEmpty() || s.Whole.End > len(text) || file.At(s.Whole.Start) == nil {
				t.Errorf("the statement at %+v is not in the text", s.Whole)
			}
			for _, e := range []*Expression{file.ParseValue(s.Value), file.ParseSequence(s.Bits), file.ParseValue(s.Name)} {
				if e.Offset > len(text) {
					t.Errorf("an expression of the statement at %+v is not in the text", s.Whole)
				}
			}
		})
	})
}
