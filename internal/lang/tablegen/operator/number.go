package operator

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/tablegen/value"
)

func arithmetic(combine func(a, b int64) (int64, bool)) function {
	return func(operands []value.Value, _ value.Budget) value.Value {
		result, ok := value.Integer(operands[0])
		for _, operand := range operands[1:] {
			n, isInteger := value.Integer(operand)
			if !ok || !isInteger {
				return nil
			}
			result, ok = combine(result, n)
		}
		if !ok {
			return nil
		}
		return value.Int(result)
	}
}

func divide(a, b int64) (int64, bool) {
	if b == 0 || a == math.MinInt64 && b == -1 {
		return 0, false
	}
	return a / b, true
}

func shift(by func(a int64, count uint) int64) function {
	return arithmetic(func(a, count int64) (int64, bool) { return by(a, uint(count)), 0 <= count && count < 64 })
}

var bitwiseAnd = arithmetic(func(a, b int64) (int64, bool) { return a & b, true })

// and is zero if any operand is, whatever the others are.
func and(operands []value.Value, budget value.Budget) value.Value {
	isZero := func(v value.Value) bool {
		n, isInteger := value.Integer(v)
		return isInteger && n == 0
	}
	if slices.ContainsFunc(operands, isZero) {
		return value.Int(0)
	}
	return bitwiseAnd(operands, budget)
}

func not(operands []value.Value, _ value.Budget) value.Value {
	if n, isInteger := value.Integer(operands[0]); isInteger {
		return value.Bool(n == 0)
	}
	return nil
}

func logTwo(operands []value.Value, _ value.Budget) value.Value {
	if n, isInteger := value.Integer(operands[0]); isInteger && n > 0 {
		return value.Int(bits.Len64(uint64(n)) - 1)
	}
	return nil
}

// compare orders two numbers or two strings.
func compare(a, b value.Value, budget value.Budget) (order int, ok bool) {
	if m, isInteger := value.Integer(a); isInteger {
		n, isAlsoInteger := value.Integer(b)
		return cmp.Compare(m, n), isAlsoInteger
	}
	s, isString := value.Text(a)
	t, isAlsoString := value.Text(b)
	if !isString || !isAlsoString || !budget.Spend(min(len(s), len(t))/bytesPerStep) {
		return 0, false
	}
	return strings.Compare(s, t), true
}

func ordering(holds func(order int) bool) function {
	return func(operands []value.Value, budget value.Budget) value.Value {
		if order, ok := compare(operands[0], operands[1], budget); ok {
			return value.Bool(holds(order))
		}
		return nil
	}
}

func equality(wanted bool) function {
	return func(operands []value.Value, budget value.Budget) value.Value {
		if isEqual, ok := equal(operands[0], operands[1], budget); ok {
			return value.Bool(isEqual == wanted)
		}
		return nil
	}
}

func equal(a, b value.Value, budget value.Budget) (isEqual, ok bool) {
	r, isRecord := a.(value.Record)
	s, isAlsoRecord := b.(value.Record)
	switch {
	case !isRecord || !isAlsoRecord:
		order, ok := compare(a, b, budget)
		return order == 0, ok
	case r.Name() != "" && s.Name() != "":
		return equal(value.AsString(r), value.AsString(s), budget)
	case r.Name() != "" || s.Name() != "" || r == s:
		return r == s, true
	}
	return equalAnonymous(r, s, budget)
}

func equalAnonymous(a, b value.Record, budget value.Budget) (isEqual, ok bool) {
	first := value.Describe(a, budget)
	second := value.Describe(b, budget)
	if first.Unknown != nil || second.Unknown != nil {
		return false, false
	}
	_, _, isShared := a.Instance()
	_, _, isAlsoShared := b.Instance()
	// Two anonymous defs that are written alike may be one record, reached through two defsets.
	return first.Text == second.Text, first.Text != second.Text || isShared && isAlsoShared
}
