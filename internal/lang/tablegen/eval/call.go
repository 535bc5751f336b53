package eval

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/tablegen/operator"
	"github.com/tine-search/tine/internal/lang/tablegen/syntax"
	"github.com/tine-search/tine/internal/lang/tablegen/value"
)

// call applies a bang operator. Those here choose which operands to evaluate, or need a type or the program's records.
func (e *evaluator) call(x *syntax.Expression, s *scope) value.Value {
	switch count := len(x.Operands); {
	case x.Text == "if" && count == 3:
		return e.choose(x.Operands, s)
	case x.Text == "cond" && count%2 == 0:
		return e.choose(x.Operands, s)
	case x.Text == "foreach" && count == 3:
		return e.mapOver(e.evaluate(x.Operands[1], s), x, s)
	case x.Text == "filter" && count == 3:
		return e.filter(x, s)
	case x.Text == "foldl" && count == 5:
		return e.fold(x, s)
	}
	operands, ok := e.evaluateAll(x.Operands, s)
	switch {
	case !ok:
		return value.OverBudget
	case x.Type.IsEmpty() || len(operands) == 0:
		return operator.Apply(x.Text, operands, e)
	}
	return e.callWithType(x.Text, e.typeOf(x.Type, s), operands, s)
}

func (e *evaluator) callWithType(name string, t *value.Type, operands []value.Value, s *scope) value.Value {
	switch name {
	case "cast":
		return e.cast(operands[0], t, s)
	case "isa":
		return e.isA(operands[0], t)
	case "exists":
		recordName, isString := value.Text(operands[0])
		if !isString {
			return value.Fail("!exists needs a string", operands[0])
		}
		found := e.exists(recordName, s)
		if _, isAbsent := found.(value.Unset); isAbsent {
			return value.Int(0)
		}
		return e.isA(found, t)
	}
	result := operator.Apply(name, operands, e)
	if _, isUnset := result.(value.Unset); isUnset || name != "getdagarg" {
		return result
	}
	switch fits, isKnown := e.isA(result, t).(value.Int); {
	case !isKnown:
		return value.Fail("the type of the argument is not known", result)
	case fits == 0:
		return value.Unset{}
	}
	return result
}

// choose takes pairs of a condition and a result. One more operand is the result if no condition holds.
func (e *evaluator) choose(operands []*syntax.Expression, s *scope) value.Value {
	for ; len(operands) > 1 && e.Spend(1); operands = operands[2:] {
		condition := e.evaluate(operands[0], s)
		truth, isKnown := value.Integer(condition)
		if !isKnown {
			return value.Fail("the condition is not a number", condition)
		}
		if truth != 0 {
			return e.evaluate(operands[1], s)
		}
	}
	if len(operands) != 1 {
		return value.Unknown{Reason: "no condition of !cond holds"}
	}
	return e.evaluate(operands[0], s)
}

// mapOver is !foreach. Of a dag it maps the operator too, and it goes into the dags among the arguments.
func (e *evaluator) mapOver(over value.Value, x *syntax.Expression, s *scope) value.Value {
	apply := func(element value.Value) value.Value {
		return e.evaluate(x.Operands[2], s.bind(x.Operands[0].Text, element))
	}
	switch over := over.(type) {
	case value.List:
		if !e.Spend(len(over)) {
			return value.OverBudget
		}
		results := make(value.List, len(over))
		for i, element := range over {
			results[i] = apply(element)
		}
		return results
	case *value.Dag:
		if !e.Spend(len(over.Arguments)) || !e.enter() {
			return value.OverBudget
		}
		defer e.leave()
		result := &value.Dag{Operator: apply(over.Operator), Arguments: slices.Clone(over.Arguments)}
		for i, argument := range over.Arguments {
			switch argument.Value.(type) {
			case *value.Dag, value.Unknown:
				result.Arguments[i].Value = e.mapOver(argument.Value, x, s)
			default:
				result.Arguments[i].Value = apply(argument.Value)
			}
		}
		return result
	}
	return value.Fail("!foreach needs a list or a dag", over)
}

func (e *evaluator) filter(x *syntax.Expression, s *scope) value.Value {
	over := e.evaluate(x.Operands[1], s)
	list, isList := over.(value.List)
	if !isList || !e.Spend(len(list)) {
		return value.Fail("!filter needs a list", over)
	}
	var kept value.List
	for _, element := range list {
		condition := e.evaluate(x.Operands[2], s.bind(x.Operands[0].Text, element))
		truth, isKnown := value.Integer(condition)
		if !isKnown {
			return value.Fail("the condition is not a number", condition)
		}
		if truth != 0 {
			kept = append(kept, element)
		}
	}
	return kept
}

func (e *evaluator) fold(x *syntax.Expression, s *scope) value.Value {
	over := e.evaluate(x.Operands[1], s)
	list, isList := over.(value.List)
	if !isList || !e.Spend(len(list)) {
		return value.Fail("!foldl needs a list", over)
	}
	result := e.evaluate(x.Operands[0], s)
	for _, element := range list {
		result = e.evaluate(x.Operands[4], s.bind(x.Operands[2].Text, result).bind(x.Operands[3].Text, element))
	}
	return result
}

func (e *evaluator) cast(v value.Value, to *value.Type, s *scope) value.Value {
	switch v.(type) {
	case value.Unset:
		return v
	case value.String, value.Partial:
		if to.Kind == value.ClassType {
			return e.recordNamed(v, s)
		}
	}
	if to.Kind == value.StringType {
		return value.AsString(v)
	}
	return value.Convert(v, to, e)
}

func (e *evaluator) recordNamed(name value.Value, s *scope) value.Value {
	if text, isKnown := value.Text(name); isKnown && e.Spend(len(text)/64) {
		if r := e.record(text, s); r != nil {
			return r
		}
	}
	if !e.isExact {
		// The record may be in a file that is not known. Its name can still be pasted into another.
		return &Record{evaluator: e, name: value.Pattern(name), isBuilt: true, missing: &value.Unknown{}}
	}
	return value.Fail("there is no record named "+value.Pattern(name), name)
}

func (e *evaluator) isA(v value.Value, t *value.Type) value.Value {
	switch v := v.(type) {
	case *Record:
		switch is := t.Kind == value.ClassType && v.IsA(t.Class); {
		case is || t.Kind != value.ClassType || v.missing == nil:
			return value.Bool(is)
		default:
			return *v.missing
		}
	case value.String, value.Partial:
		return value.Bool(t.Kind == value.StringType)
	case *value.Dag:
		return value.Bool(t.Kind == value.DagType)
	case value.Int, value.Bits:
		// Whether one is a bit, or bits of some width, depends on a declared type that values do not keep.
		if t.Kind != value.BitType && t.Kind != value.BitsType {
			return value.Bool(t.Kind == value.IntType)
		}
	case value.List:
		if t.Kind != value.ListType {
			return value.Int(0)
		}
	}
	return value.Fail("the type of the value is not known", v)
}
