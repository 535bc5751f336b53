package eval

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/tablegen/operator"
	"github.com/tine-search/tine/internal/lang/tablegen/syntax"
	"github.com/tine-search/tine/internal/lang/tablegen/value"
)

func (e *evaluator) evaluateSpan(span syntax.Span, s *scope) value.Value {
	return e.evaluate(e.parse(s.source.File, span, (*syntax.File).ParseValue), s)
}

// evaluateSequence evaluates what a foreach runs over, or the bits that an assignment sets. One integer is a list.
func (e *evaluator) evaluateSequence(span syntax.Span, s *scope) value.Value {
	v := e.evaluate(e.parse(s.source.File, span, (*syntax.File).ParseSequence), s)
	if n, isInteger := value.Integer(v); isInteger {
		return value.List{value.Int(n)}
	}
	return v
}

func (e *evaluator) evaluate(x *syntax.Expression, s *scope) value.Value {
	return e.evaluateAs(x, s, false)
}

// evaluateAs treats a word with no local meaning as its own text if asName is set, as in a def's name or after #.
func (e *evaluator) evaluateAs(x *syntax.Expression, s *scope, asName bool) value.Value {
	switch x.Kind {
	case syntax.Integer:
		return value.Int(x.Integer)
	case syntax.String, syntax.Code:
		return value.String{Text: x.Text, IsCode: x.Kind == syntax.Code}
	case syntax.Unset:
		return value.Unset{}
	default:
	}
	outside := e.at
	e.at = s.pos(x.Offset)
	v := value.OverBudget
	if e.enter() {
		v = e.compound(x, s, asName)
		e.leave()
	}
	if bits, isBits := v.(value.Bits); isBits {
		e.Spend(len(bits) / 64) // Whatever takes them reads them all.
	}
	e.at = outside
	return located(v, s.pos(x.Offset))
}

func (e *evaluator) compound(x *syntax.Expression, s *scope, asName bool) value.Value {
	switch x.Kind {
	case syntax.Variable:
		return e.variable(x, s, asName)
	case syntax.Paste:
		return e.paste(x, s, asName)
	case syntax.Binary:
		return e.binary(x.Text)
	case syntax.BitList:
		return e.bitList(x, s)
	case syntax.List:
		return e.list(x, s)
	case syntax.Dag:
		return e.dag(x, s)
	case syntax.Range:
		return operator.ClosedRange(e.evaluate(x.Operands[0], s), e.evaluate(x.Operands[1], s), e)
	case syntax.RangeList:
		return e.rangeList(x, s)
	case syntax.FieldOf:
		return e.fieldOf(e.evaluate(x.Operands[0], s), x.Text)
	case syntax.ElementsOf:
		return operator.Elements(e.evaluate(x.Operands[0], s), e.evaluate(x.Operands[1], s), e)
	case syntax.BitsOf:
		return e.bitsOf(x.Operands[0], e.evaluate(x.Operands[1], s), s)
	case syntax.Call:
		return e.call(x, s)
	case syntax.Instance:
		return &Record{evaluator: e, instance: x, around: s}
	default:
		if !e.isExact && len(x.Operands) > 0 {
			return e.evaluateAs(x.Operands[0], s, asName)
		}
		return value.Unknown{Reason: "the value cannot be parsed"}
	}
}

func (e *evaluator) evaluateAll(operands []*syntax.Expression, s *scope) (all []value.Value, ok bool) {
	if !e.Spend(len(operands)) {
		return nil, false
	}
	all = make([]value.Value, len(operands))
	for i, operand := range operands {
		all[i] = e.evaluate(operand, s)
	}
	return all, true
}

func (e *evaluator) variable(x *syntax.Expression, s *scope, asName bool) value.Value {
	switch bound, owner := e.resolve(s, x.Text, x.Offset); {
	case owner != nil:
		return owner.field(x.Text).read(e)
	case bound != nil:
		return e.force(bound)
	case asName:
		return value.String{Text: x.Text}
	}
	if v := e.global(x.Text, s); v != nil {
		return v
	}
	return value.Unknown{Reason: x.Text + " is not defined"}
}

func (e *evaluator) paste(x *syntax.Expression, s *scope, asName bool) value.Value {
	operands := []value.Value{e.evaluateAs(x.Operands[0], s, asName)}
	_, isList := operands[0].(value.List)
	if len(x.Operands) > 1 {
		operands = append(operands, e.evaluateAs(x.Operands[1], s, !isList))
	}
	if isList {
		return operator.ConcatenateLists(operands, e)
	}
	return operator.Concatenate(operands, e)
}

func (e *evaluator) binary(digits string) value.Value {
	if !e.Spend(len(digits) / 8) {
		return value.OverBudget
	}
	bits := make(value.Bits, len(digits))
	for i := range bits {
		bits[i] = value.Int(digits[len(digits)-1-i] - '0')
	}
	return bits
}

var bitType = &value.Type{Kind: value.BitType}

func (e *evaluator) bitList(x *syntax.Expression, s *scope) value.Value {
	parts, ok := e.evaluateAll(x.Operands, s)
	if !ok {
		return value.OverBudget
	}
	var bits value.Bits
	for _, part := range slices.Backward(parts) {
		more, isBits := part.(value.Bits)
		if !isBits {
			bit := value.Convert(part, bitType, e)
			if cause, isUnknown := value.Cause(bit); isUnknown {
				return cause // Its width is not known either.
			}
			more = value.Bits{bit}
		}
		if !e.FitsList(len(bits)+len(more)) || !e.Spend(len(more)/8) {
			return value.OverBudget
		}
		bits = append(bits, more...)
	}
	return bits
}

func (e *evaluator) list(x *syntax.Expression, s *scope) value.Value {
	elements, ok := e.evaluateAll(x.Operands, s)
	switch {
	case !ok:
		return value.OverBudget
	case x.Type.IsEmpty() || len(elements) == 0:
		return value.List(elements)
	}
	return value.Convert(value.List(elements), &value.Type{Kind: value.ListType, Element: e.typeOf(x.Type, s)}, e)
}

func (e *evaluator) rangeList(x *syntax.Expression, s *scope) value.Value {
	pieces, ok := e.evaluateAll(x.Operands, s)
	if !ok {
		return value.OverBudget
	}
	for i, piece := range pieces {
		if n, isInteger := value.Integer(piece); isInteger {
			pieces[i] = value.List{value.Int(n)}
		}
	}
	return operator.ConcatenateLists(pieces, e)
}

func (e *evaluator) dag(x *syntax.Expression, s *scope) value.Value {
	if !e.Spend(len(x.Operands)) {
		return value.OverBudget
	}
	parts := make([]value.Argument, len(x.Operands))
	for i, part := range x.Operands {
		parts[i] = value.Argument{Value: e.evaluate(part.Operands[0], s), Name: part.Text, Pos: s.pos(part.Offset)}
	}
	return &value.Dag{Operator: parts[0].Value, Name: parts[0].Name, Arguments: parts[1:]}
}

func (e *evaluator) fieldOf(of value.Value, name string) value.Value {
	r, isRecord := of.(*Record)
	if !isRecord {
		return value.Fail("only a record has fields", of)
	}
	v := r.Get(name)
	// TableGen leaves such a use of another record's field unresolved.
	if bits, _ := v.(value.Bits); isReference(v) || slices.ContainsFunc(bits, isReference) {
		return value.Unknown{Reason: "the field " + name + " of another record refers to a field with no value"}
	}
	return v
}

func isReference(v value.Value) bool {
	_, is := v.(value.Reference)
	return is
}

// bitsOf evaluates only the wanted bits of a field, since one bit of a field may be set from another.
func (e *evaluator) bitsOf(of *syntax.Expression, positions value.Value, s *scope) value.Value {
	if of.Kind == syntax.Variable {
		if _, owner := e.resolve(s, of.Text, of.Offset); owner != nil {
			if f := owner.field(of.Text); f.bits != nil {
				return operator.PickBits(positions, len(f.bits), func(i int) value.Value { return f.readBit(e, i) })
			}
		}
	}
	return operator.SelectBits(e.evaluate(of, s), positions)
}
