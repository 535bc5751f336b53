package operator

import (
	"math"
	"slices"

	"github.com/tine-search/tine/internal/lang/tablegen/value"
)

// makeList reports whether a list of a length may be made, and pays for it.
func makeList(length int, budget value.Budget) bool {
	return budget.FitsList(length) && budget.Spend(length)
}

func size(operands []value.Value, _ value.Budget) value.Value {
	switch v := operands[0].(type) {
	case value.List:
		return value.Int(len(v))
	case value.String:
		return value.Int(len(v.Text))
	case *value.Dag:
		return value.Int(len(v.Arguments))
	}
	return nil
}

func empty(operands []value.Value, budget value.Budget) value.Value {
	if length, isKnown := size(operands, budget).(value.Int); isKnown {
		return value.Bool(length == 0)
	}
	return nil
}

func head(operands []value.Value, _ value.Budget) value.Value {
	if list, _ := operands[0].(value.List); len(list) > 0 {
		return list[0]
	}
	return nil
}

func tail(operands []value.Value, _ value.Budget) value.Value {
	if list, _ := operands[0].(value.List); len(list) > 0 {
		return list[1:]
	}
	return nil
}

// ConcatenateLists joins lists.
func ConcatenateLists(operands []value.Value, budget value.Budget) value.Value {
	var joined value.List
	for _, operand := range operands {
		list, isList := operand.(value.List)
		if !isList {
			return value.Fail("only a list can be joined to a list", operand)
		}
		if !budget.FitsList(len(joined)+len(list)) || !budget.Spend(len(list)) {
			return value.OverBudget
		}
		joined = append(joined, list...)
	}
	return joined
}

func flatten(operands []value.Value, budget value.Budget) value.Value {
	list, isList := operands[0].(value.List)
	if !isList || !budget.Spend(len(list)) {
		return nil
	}
	if len(list) > 0 {
		switch list[0].(type) {
		case value.List, value.Unknown, value.Unset:
			return ConcatenateLists(list, budget)
		}
	}
	return list
}

func splat(operands []value.Value, budget value.Budget) value.Value {
	count, hasCount := optionalInteger(operands, 1, 0)
	if !hasCount {
		return nil
	}
	if !makeList(count, budget) {
		return value.OverBudget
	}
	return slices.Repeat(value.List{operands[0]}, count)
}

// remove is unknown if any element is, since that one might or might not be removed.
func remove(operands []value.Value, budget value.Budget) value.Value {
	list, isList := operands[0].(value.List)
	removed, isAlsoList := operands[1].(value.List)
	if !isList || !isAlsoList || !budget.Spend(len(list)*(1+len(removed))) {
		return nil
	}
	var kept value.List
	for _, element := range list {
		isRemoved := false
		for _, other := range removed {
			isEqual, ok := equal(element, other, budget)
			if !ok {
				return value.Fail("!listremove cannot compare its elements", element, other)
			}
			isRemoved = isRemoved || isEqual
		}
		if !isRemoved {
			kept = append(kept, element)
		}
	}
	return kept
}

func halfOpenRange(operands []value.Value, budget value.Budget) value.Value {
	if list, isList := operands[0].(value.List); isList {
		return sequence(0, 1, uint64(len(list)), budget)
	}
	if len(operands) == 1 {
		operands = []value.Value{value.Int(0), operands[0]}
	}
	if len(operands) == 2 {
		operands = []value.Value{operands[0], operands[1], value.Int(1)}
	}
	start, hasStart := value.Integer(operands[0])
	end, hasEnd := value.Integer(operands[1])
	step, hasStep := value.Integer(operands[2])
	switch {
	case !hasStart || !hasEnd || !hasStep || step == 0:
		return nil
	case step > 0 && start < end:
		return sequence(start, step, (uint64(end-start)-1)/uint64(step)+1, budget)
	case step < 0 && start > end:
		return sequence(start, step, (uint64(start-end)-1)/uint64(-step)+1, budget)
	}
	return value.List{}
}

// ClosedRange returns the integers from first to last, up or down.
func ClosedRange(first, last value.Value, budget value.Budget) value.Value {
	start, hasStart := value.Integer(first)
	end, hasEnd := value.Integer(last)
	switch {
	case !hasStart || !hasEnd:
		return value.Fail("the ends of a range must be integers", first, last)
	case start <= end:
		return sequence(start, 1, min(uint64(end-start), math.MaxInt32)+1, budget)
	}
	return sequence(start, -1, min(uint64(start-end), math.MaxInt32)+1, budget)
}

func sequence(start, step int64, count uint64, budget value.Budget) value.Value {
	if !makeList(int(min(count, math.MaxInt32)), budget) {
		return value.OverBudget
	}
	list := make(value.List, count)
	for i := range list {
		list[i] = value.Int(start + int64(i)*step)
	}
	return list
}

// Elements returns one element of a list, or a list of them if the index is a list.
func Elements(of, index value.Value, budget value.Budget) value.Value {
	list, isList := of.(value.List)
	element := func(index value.Value) value.Value {
		if i, isInteger := value.Integer(index); isList && isInteger && 0 <= i && i < int64(len(list)) {
			return list[i]
		}
		return value.Fail("the list has no such element", of, index)
	}
	indexes, isSlice := index.(value.List)
	if !isSlice {
		return element(index)
	}
	if !budget.Spend(len(indexes) / 4) {
		return value.OverBudget
	}
	picked := make(value.List, len(indexes))
	for i := range indexes {
		picked[i] = element(indexes[i])
	}
	return picked
}

// SelectBits returns some bits of a number or of bits. The positions start with the most significant.
func SelectBits(of, positions value.Value) value.Value {
	switch of := of.(type) {
	case value.Int:
		return PickBits(positions, 64, func(i int) value.Value { return of >> i & 1 })
	case value.Bits:
		return PickBits(positions, len(of), func(i int) value.Value { return of[i] })
	case value.Unset:
		return PickBits(positions, value.MaxWidth, func(int) value.Value { return of })
	}
	return value.Fail("only a number or bits have bits", of)
}

// PickBits is SelectBits for bits of some width that a function gives.
func PickBits(positions value.Value, width int, bit func(int) value.Value) value.Value {
	list, isList := positions.(value.List)
	if !isList {
		return value.Fail("the positions of bits must be integers", positions)
	}
	picked := make(value.Bits, len(list))
	for i, position := range list {
		n, isInteger := value.Integer(position)
		if !isInteger || n < 0 || n >= int64(width) {
			return value.Fail("the value has no such bit", position)
		}
		picked[len(list)-1-i] = bit(int(n))
	}
	return picked
}
