package eval

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/tablegen/syntax"
	"github.com/tine-search/tine/internal/lang/tablegen/value"
)

// A Field is one of a record, evaluated.
type Field struct {
	Name string
	// Type is as TableGen prints it. It is empty if the class that declares the field is missing.
	Type  string
	Value value.Value
	// Pos is the name in the last let or declaration that gave the value, or some of its bits.
	Pos syntax.Pos
}

// FieldNames returns the names of the fields, in the order of their declarations.
func (r *Record) FieldNames() (names []string) {
	r.build()
	seen := map[string]bool{}
	for _, l := range r.layers {
		for _, item := range l.items {
			// A let is the only trace of a field whose class is missing.
			if item.Kind == syntax.Field || item.Kind == syntax.Assignment && r.missing != nil {
				if name := l.scope.text(item.Name); !seen[name] {
					seen[name] = true
					names = append(names, name)
				}
			}
		}
	}
	return names
}

// Fields evaluates all the fields.
func (r *Record) Fields() (fields []Field) {
	for _, name := range r.FieldNames() {
		f, _ := r.Field(name)
		fields = append(fields, f)
	}
	return fields
}

// Field evaluates a field, if the record has it.
func (r *Record) Field(name string) (Field, bool) {
	f := r.field(name)
	if f == nil {
		return Field{}, false
	}
	found := Field{Name: name, Value: f.value(r.evaluator), Pos: f.pos}
	if s, _ := found.Value.(value.String); s.IsCode {
		found.Type = "code"
	} else if f.declared != nil {
		found.Type = f.declared.String()
	}
	return found, true
}

// FieldPlaces returns the name in the let that gives a field its value, if one does, and then in the declaration that
// comes last before it. It evaluates nothing.
func (r *Record) FieldPlaces(name string) []syntax.Pos {
	switch f := r.field(name); {
	case f == nil:
		return nil
	case f.declaration == f.pos || f.declared == nil:
		return []syntax.Pos{f.pos}
	default:
		return []syntax.Pos{f.pos, f.declaration}
	}
}

// Describe is value.Describe, within the limits of the record's evaluation.
func (r *Record) Describe(v value.Value) value.Description { return value.Describe(v, r.evaluator) }

// Get returns the value of a field. It is unknown if there is no such field.
func (r *Record) Get(name string) value.Value {
	switch f := r.field(name); {
	case f != nil:
		return f.value(r.evaluator)
	case r.missing != nil:
		return *r.missing
	}
	return value.Unknown{Reason: "the record has no field " + name}
}

// A field knows which statements give its value, and evaluates them when asked.
type field struct {
	name string
	// declared is nil if the declaration is missing.
	declared         *value.Type
	pos, declaration syntax.Pos
	// A field of type bits has a source for each bit, and any other has whole.
	whole *binding
	bits  []bitSource
}

// A bitSource is one bit of the value that a statement gives.
type bitSource struct {
	*binding
	index int
}

// An assignment is a let or a declaration.
type assignment struct {
	*syntax.Statement
	scope *scope
	layer int
}

// field returns nil if the record has no such field.
func (r *Record) field(name string) *field {
	if f := r.fields[name]; f != nil {
		return f
	}
	r.build()
	r.Spend(1 + len(r.layers)/4)
	var assignments []assignment
	for i := range r.layers {
		for _, item := range r.itemsNamed(&r.layers[i], name) {
			assignments = append(assignments, assignment{item, r.layers[i].scope, i})
		}
	}
	if len(assignments) == 0 {
		return nil
	}
	r.Spend(len(assignments) / 4)
	last := assignments[len(assignments)-1]
	f := &field{name: name, pos: last.scope.pos(last.Name.Start)}
	for _, a := range assignments {
		if a.Kind != syntax.Field {
			continue
		}
		f.declaration = a.scope.pos(a.Name.Start)
		if f.declared == nil { // A field that is declared again keeps its type.
			f.declared = r.typeOf(a.Type, a.scope)
		}
	}
	if r.fields == nil {
		r.fields = map[string]*field{}
	}
	r.fields[name] = f
	if f.declared != nil && f.declared.Kind == value.BitsType && r.Spend(f.declared.Width/8) {
		// The positions in a let may name a field, even this one.
		f.whole = &binding{value: value.Unknown{Reason: "the value depends on itself", Pos: f.pos}}
		f.bits = r.bitSources(f.declared, assignments)
	} else {
		f.whole = r.bindingOf(last, f.declared)
		if !last.Bits.IsEmpty() {
			f.whole.value = value.Unknown{Reason: "the let sets bits of a field that is not known to be bits", Pos: f.pos}
		}
	}
	return f
}

func (r *Record) bindingOf(a assignment, to *value.Type) *binding {
	b := &binding{span: a.Value, scope: a.scope, to: to}
	switch {
	case r.isExact && r.missing != nil && a.layer < r.missingAt:
		b.value = *r.missing // The missing class may set the field again.
	case a.Kind == syntax.Field && a.Value.IsEmpty():
		b.value = value.Unset{}
	case a.Value.IsEmpty():
		b.value = value.Unknown{Reason: "the let is of a form that is not supported", Pos: a.scope.pos(a.Name.Start)}
	}
	return b
}

// bitSources finds the last assignment to each bit.
func (r *Record) bitSources(declared *value.Type, assignments []assignment) []bitSource {
	bits := make([]bitSource, declared.Width)
	fill := func(rest *binding) []bitSource {
		for i := range bits {
			if bits[i].binding == nil {
				bits[i] = bitSource{rest, i}
			}
		}
		return bits
	}
	for _, a := range slices.Backward(assignments) {
		if a.Bits.IsEmpty() {
			return fill(r.bindingOf(a, declared))
		}
		positions := r.evaluateSequence(a.Bits, a.scope)
		list, isList := positions.(value.List)
		b := r.bindingOf(a, &value.Type{Kind: value.BitsType, Width: len(list)})
		for i, position := range list {
			n, isInteger := value.Integer(position)
			isList = isList && isInteger && 0 <= n && n < int64(len(bits))
			if isList && bits[n].binding == nil {
				bits[n] = bitSource{b, len(list) - 1 - i}
			}
		}
		if !isList {
			cause := value.Fail("the field has no such bit", positions)
			return fill(&binding{value: located(cause, a.scope.pos(a.Bits.Start))})
		}
	}
	return fill(&binding{value: value.Unset{}})
}

func (f *field) bit(e *evaluator, i int) value.Value {
	source := f.bits[i]
	v := e.force(source.binding)
	if bits, isBits := v.(value.Bits); isBits {
		return bits[source.index]
	}
	return v
}

func (f *field) collect(e *evaluator, bit func(*evaluator, int) value.Value) value.Value {
	if !e.Spend(len(f.bits) / 8) {
		return value.OverBudget
	}
	bits := make(value.Bits, len(f.bits))
	for i := range bits {
		bits[i] = bit(e, i)
	}
	return bits
}

func (f *field) value(e *evaluator) value.Value {
	if f.bits != nil {
		return f.collect(e, f.bit)
	}
	v := e.force(f.whole)
	if reference, is := v.(value.Reference); is && reference.Bit != value.WholeField {
		return value.Unset{} // TableGen keeps such a reference only in a field of type bits.
	}
	return v
}

// read is the value as the record's other fields see it: what has no value stays a reference to the field.
func (f *field) read(e *evaluator) value.Value {
	if f.bits != nil {
		return f.collect(e, f.readBit)
	}
	v := f.value(e)
	if _, isUnset := v.(value.Unset); isUnset {
		return value.Reference{Field: f.name, Bit: value.WholeField}
	}
	return v
}

func (f *field) readBit(e *evaluator, i int) value.Value {
	bit := f.bit(e, i)
	if _, isUnset := bit.(value.Unset); isUnset {
		return value.Reference{Field: f.name, Bit: i}
	}
	return bit
}
