package tablegen

import (
	"cmp"
	mathbits "math/bits"
	"slices"
	"strings"
)

// call applies a bang operator. Those on dags are left out, since names are not made of them.
func (e *evaluator) call(x *expression, s *scope) value {
	switch count := len(x.operands); {
	case count == 0 || !e.spend(count):
		return value{}
	case x.name == "if" && count == 3:
		otherwise := &expression{kind: constant, value: truthValue(true)}
		return e.choose([]*expression{x.operands[0], x.operands[1], otherwise, x.operands[2]}, s)
	case x.name == "cond":
		return e.choose(x.operands, s)
	case (x.name == "foreach" || x.name == "filter") && count == 3:
		return e.each(x, s)
	case x.name == "foldl" && count == 5:
		return e.fold(x, s)
	}
	operands := make([]value, len(x.operands))
	for i, operand := range x.operands {
		operands[i] = e.evaluate(operand, s)
	}
	return e.apply(x, operands, s)
}

// apply applies an operator whose operands have all been evaluated.
func (e *evaluator) apply(x *expression, operands []value, s *scope) value {
	switch x.name {
	case "cast":
		return e.cast(operands[0], x.typeName, s)
	case "isa":
		return e.isA(operands[0], x.typeName)
	case "eq", "ne", "lt", "le", "gt", "ge":
		return compare(x.name, operands)
	case "add", "sub", "mul", "div", "and", "or", "xor", "shl", "sra", "srl", "not", "logtwo":
		return arithmetic(x.name, operands)
	case "strconcat":
		joined := stringValue("")
		for _, operand := range operands {
			joined = stringValue(joinPatterns(joined.pattern(), operand.pattern()))
		}
		return joined
	case "listconcat":
		return e.concatenate(operands)
	case "range", "listsplat":
		return e.makeList(x.name, operands)
	}
	if operands[0].kind == list {
		return e.onList(x.name, operands)
	}
	return onString(x.name, operands)
}

// choose takes pairs of a condition and a result.
func (e *evaluator) choose(pairs []*expression, s *scope) value {
	for i := 0; i+1 < len(pairs); i += 2 {
		condition := e.evaluate(pairs[i], s)
		if condition.kind != integer {
			break
		}
		if condition.integer != 0 {
			return e.evaluate(pairs[i+1], s)
		}
	}
	return value{}
}

func (e *evaluator) each(x *expression, s *scope) value {
	over := e.evaluate(x.operands[1], s)
	if over.kind != list || !e.spend(len(over.elements)) {
		return value{}
	}
	var results []value
	for _, element := range over.elements {
		switch result := e.evaluate(x.operands[2], s.bind(x.operands[0].name, element)); {
		case x.name == "foreach":
			results = append(results, result)
		case result.kind != integer:
			return value{}
		case result.integer != 0:
			results = append(results, element)
		}
	}
	return listValue(results)
}

func (e *evaluator) fold(x *expression, s *scope) value {
	over := e.evaluate(x.operands[1], s)
	if over.kind != list || !e.spend(len(over.elements)) {
		return value{}
	}
	result := e.evaluate(x.operands[0], s)
	for _, element := range over.elements {
		result = e.evaluate(x.operands[4], s.bind(x.operands[2].name, result).bind(x.operands[3].name, element))
	}
	return result
}

func (e *evaluator) cast(v value, typeName string, s *scope) value {
	if typeName == "string" {
		return stringValue(v.pattern())
	}
	if v.kind != text {
		return v
	}
	if name, ok := v.exact(); ok {
		if found := e.global(name, s.file); found.kind == reference {
			return found
		}
	}
	// The record's name is pasted, so its name is all that is known of it.
	return value{kind: reference, record: &record{name: v.text, isOpen: true}}
}

func compare(operator string, operands []value) value {
	if len(operands) != 2 {
		return value{}
	}
	a, isKnown := operands[0].exact()
	b, isAlsoKnown := operands[1].exact()
	if !isKnown || !isAlsoKnown {
		return value{}
	}
	order := strings.Compare(a, b)
	if operands[0].kind == integer {
		order = cmp.Compare(operands[0].integer, operands[1].integer)
	}
	switch operator {
	case "eq":
		return truthValue(order == 0)
	case "ne":
		return truthValue(order != 0)
	case "lt":
		return truthValue(order < 0)
	case "le":
		return truthValue(order <= 0)
	case "gt":
		return truthValue(order > 0)
	default:
		return truthValue(order >= 0)
	}
}

func arithmetic(operator string, operands []value) value {
	isZero := func(v value) bool { return v.kind == integer && v.integer == 0 }
	if operator == "and" && slices.ContainsFunc(operands, isZero) {
		return integerValue(0)
	}
	if slices.ContainsFunc(operands, func(v value) bool { return v.kind != integer }) {
		return value{}
	}
	n := operands[0].integer
	switch operator {
	case "not":
		return truthValue(n == 0)
	case "logtwo":
		return integerValue(int64(mathbits.Len64(uint64(n)) - 1))
	}
	for _, operand := range operands[1:] {
		switch m := operand.integer; operator {
		case "add":
			n += m
		case "sub":
			n -= m
		case "mul":
			n *= m
		case "div":
			if m == 0 {
				return value{}
			}
			n /= m
		case "and":
			n &= m
		case "or":
			n |= m
		case "xor":
			n ^= m
		case "shl":
			n <<= uint64(m)
		case "sra":
			n >>= uint64(m)
		case "srl":
			n = int64(uint64(n) >> uint64(m))
		}
	}
	return integerValue(n)
}

func (e *evaluator) makeList(operator string, operands []value) value {
	if operator == "listsplat" {
		if len(operands) != 2 || operands[1].kind != integer {
			return value{}
		}
		copies := e.sequence(0, operands[1].integer, 1)
		for i := range copies.elements {
			copies.elements[i] = operands[0]
		}
		return copies
	}
	if operands[0].kind == list {
		return e.sequence(0, int64(len(operands[0].elements)), 1)
	}
	if slices.ContainsFunc(operands, func(v value) bool { return v.kind != integer }) {
		return value{}
	}
	switch len(operands) {
	case 1:
		return e.sequence(0, operands[0].integer, 1)
	case 2:
		return e.sequence(operands[0].integer, operands[1].integer, 1)
	default:
		return e.sequence(operands[0].integer, operands[1].integer, operands[2].integer)
	}
}

func (e *evaluator) onList(operator string, operands []value) value {
	all := operands[0].elements
	last := operands[len(operands)-1]
	switch {
	case operator == "size":
		return integerValue(int64(len(all)))
	case operator == "empty":
		return truthValue(len(all) == 0)
	case operator == "head" && len(all) > 0:
		return all[0]
	case operator == "tail" && len(all) > 0:
		return listValue(all[1:])
	case operator == "listflatten":
		return e.concatenate(all)
	case operator == "interleave" && e.spend(len(all)):
		parts := make([]string, len(all))
		for i, element := range all {
			parts[i] = element.pattern()
		}
		return stringValue(strings.Join(parts, last.pattern()))
	case operator == "listremove" && last.kind == list && e.spend(len(all)*(1+len(last.elements))):
		return without(all, last.elements)
	}
	return value{}
}

// without is unknown if any element is, since that one might or might not be removed.
func without(all, removed []value) value {
	var kept []value
	for _, a := range all {
		isRemoved := false
		for _, b := range removed {
			equal := compare("eq", []value{a, b})
			if equal.kind != integer {
				return value{}
			}
			isRemoved = isRemoved || equal.integer != 0
		}
		if !isRemoved {
			kept = append(kept, a)
		}
	}
	return listValue(kept)
}

func onString(operator string, operands []value) value {
	var texts [3]string
	for i, operand := range operands[:min(len(operands), len(texts))] {
		var known bool
		texts[i], known = operand.exact()
		if !known {
			return value{}
		}
	}
	subject := texts[0]
	within := func(i, otherwise int) int {
		if i >= len(operands) {
			return otherwise
		}
		return int(min(max(operands[i].integer, 0), int64(len(subject))))
	}
	switch operator {
	case "size":
		return integerValue(int64(len(subject)))
	case "empty":
		return truthValue(subject == "")
	case "tolower":
		return stringValue(strings.ToLower(subject))
	case "toupper":
		return stringValue(strings.ToUpper(subject))
	case "substr":
		rest := subject[within(1, 0):]
		return stringValue(rest[:min(len(rest), within(2, len(rest)))])
	case "find":
		start := within(2, 0)
		if found := strings.Index(subject[start:], texts[1]); found >= 0 {
			return integerValue(int64(start + found))
		}
		return integerValue(-1)
	case "subst":
		if len(operands) == 3 && operands[2].kind == text && subject != "" {
			return stringValue(strings.ReplaceAll(texts[2], subject, texts[1]))
		}
	}
	return value{}
}
