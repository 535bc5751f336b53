package operator

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/tablegen/value"
)

func isUnset(v value.Value) bool {
	_, is := v.(value.Unset)
	return is
}

func concatenateDags(operands []value.Value, budget value.Budget) value.Value {
	joined := &value.Dag{Operator: value.Unset{}}
	for _, operand := range operands {
		dag, isDag := operand.(*value.Dag)
		if !isDag {
			return nil
		}
		if isUnset(joined.Operator) {
			joined.Operator = dag.Operator
		} else if isEqual, ok := equal(joined.Operator, dag.Operator, budget); ok && !isEqual {
			return nil
		}
		if !budget.FitsList(len(joined.Arguments)+len(dag.Arguments)) || !budget.Spend(len(dag.Arguments)) {
			return value.OverBudget
		}
		joined.Arguments = append(joined.Arguments, dag.Arguments...)
	}
	return joined
}

func makeDag(operands []value.Value, budget value.Budget) value.Value {
	values, hasValues := operands[1].(value.List)
	names, hasNames := operands[2].(value.List)
	switch {
	case hasValues && isUnset(operands[2]):
		names = slices.Repeat(value.List{value.Unset{}}, len(values))
	case hasNames && isUnset(operands[1]):
		values = slices.Repeat(value.List{value.Unset{}}, len(names))
	case !hasValues || !hasNames || len(values) != len(names):
		return nil
	}
	if !makeList(len(values), budget) {
		return value.OverBudget
	}
	dag := &value.Dag{Operator: operands[0], Arguments: make([]value.Argument, len(values))}
	for i := range values {
		name, isString := value.Text(names[i])
		if !isString && !isUnset(names[i]) {
			return value.Fail("the names of !dag must be strings", names[i])
		}
		dag.Arguments[i] = value.Argument{Value: values[i], Name: name, HasEmptyName: isString && name == ""}
	}
	return dag
}

func dagOperator(operands []value.Value, _ value.Budget) value.Value {
	if dag, isDag := operands[0].(*value.Dag); isDag {
		return dag.Operator
	}
	return nil
}

func setDagOperator(operands []value.Value, _ value.Budget) value.Value {
	if dag, isDag := operands[0].(*value.Dag); isDag {
		return &value.Dag{Operator: operands[1], Arguments: dag.Arguments}
	}
	return nil
}

// argumentAt finds the argument of the first operand that the second names or counts. The dag is nil if there is none.
func argumentAt(operands []value.Value, budget value.Budget) (*value.Dag, int) {
	dag, isDag := operands[0].(*value.Dag)
	if !isDag || !budget.Spend(len(dag.Arguments)) {
		return nil, 0
	}
	i, isKnown := value.Integer(operands[1])
	if name, isName := value.Text(operands[1]); isName && name != "" {
		i = int64(slices.IndexFunc(dag.Arguments, func(a value.Argument) bool { return a.Name == name }))
		isKnown = true
	}
	if !isKnown || i < 0 || i >= int64(len(dag.Arguments)) {
		return nil, 0
	}
	return dag, int(i)
}

func dagArgument(operands []value.Value, budget value.Budget) value.Value {
	if dag, i := argumentAt(operands, budget); dag != nil {
		return dag.Arguments[i].Value
	}
	return nil
}

func dagName(operands []value.Value, budget value.Budget) value.Value {
	switch dag, i := argumentAt(operands, budget); {
	case dag == nil:
		return nil
	case dag.Arguments[i].Name == "" && !dag.Arguments[i].HasEmptyName:
		return value.Unset{}
	default:
		return value.String{Text: dag.Arguments[i].Name}
	}
}

func setDagArgument(operands []value.Value, budget value.Budget) value.Value {
	return changeArgument(operands, budget, func(a *value.Argument) { a.Value = operands[2] })
}

func setDagName(operands []value.Value, budget value.Budget) value.Value {
	name, isString := value.Text(operands[2])
	if !isString && !isUnset(operands[2]) {
		return nil
	}
	return changeArgument(operands, budget, func(a *value.Argument) {
		a.Name = name
		a.HasEmptyName = isString && name == ""
	})
}

func changeArgument(operands []value.Value, budget value.Budget, change func(*value.Argument)) value.Value {
	dag, i := argumentAt(operands, budget)
	if dag == nil {
		return nil
	}
	changed := *dag
	changed.Arguments = slices.Clone(dag.Arguments)
	change(&changed.Arguments[i])
	return &changed
}
