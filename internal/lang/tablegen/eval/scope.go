package eval

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/tablegen/syntax"
	"github.com/tine-search/tine/internal/lang/tablegen/value"
)

// A scope adds one name, template arguments or some fields of a record to the scope around it.
type scope struct {
	outer *scope
	setting

	name    string
	binding *binding
	// visibleFrom is the offset at which a defvar in a record's body comes into scope.
	visibleFrom int
	frame       *frame
	fields      *fieldScope
}

// A setting is what a scope hands down to those inside it.
type setting struct {
	source *syntax.Source
	lets   *letChain
	loops  *loopChain
	// order counts a program's top-level statements. Only what comes earlier exists.
	order int
	// isLocal is set where a defvar is not global.
	isLocal bool
}

// A letChain is the `let ... in` statements in force, innermost first.
type letChain struct {
	let   *syntax.Statement
	scope *scope
	outer *letChain
}

// A loopChain is the variables of the foreach statements that lead to a place, through defms too, innermost first.
type loopChain struct {
	name  string
	value value.Value
	outer *loopChain
}

// A binding is a value that is worked out when first asked for.
type binding struct {
	value value.Value
	// The value is that of a span in a scope, converted to a type if there is one.
	span   syntax.Span
	scope  *scope
	to     *value.Type
	isBusy bool
	// isDefvar tells a shorthand for an expression from an argument.
	isDefvar bool
}

func (s *scope) text(span syntax.Span) string { return s.source.Source(span) }

func (s *scope) pos(offset int) syntax.Pos { return syntax.Pos{Source: s.source, Offset: offset} }

// record returns the record whose fields are in scope, or nil.
func (s *scope) record() *Record {
	for ; s != nil; s = s.outer {
		if s.fields != nil {
			return s.fields.record
		}
	}
	return nil
}

func (s *scope) inner() *scope { return &scope{outer: s, setting: s.setting} }

// with returns a scope that has the same names in another setting.
func (s *scope) with(other setting) *scope {
	changed := *s
	changed.setting = other
	return &changed
}

func (s *scope) bind(name string, v value.Value) *scope {
	return s.bindLazily(name, &binding{value: v})
}

func (s *scope) bindLazily(name string, b *binding) *scope {
	bound := s.inner()
	bound.name = name
	bound.binding = b
	return bound
}

func (s *scope) define(defvar *syntax.Statement) *scope {
	return s.bindLazily(s.text(defvar.Name), &binding{span: defvar.Value, scope: s, isDefvar: true})
}

// iterate returns the scope of one pass of a foreach.
func (s *scope) iterate(variable string, element value.Value) *scope {
	pass := s.bind(variable, element)
	pass.isLocal = true
	pass.loops = &loopChain{variable, element, s.loops}
	return pass
}

// block returns the scope inside an if.
func (s *scope) block() *scope {
	if s.isLocal {
		return s
	}
	local := s.setting
	local.isLocal = true
	return s.with(local)
}

// under returns the scope inside a `let ... in`.
func (s *scope) under(let *syntax.Statement) *scope {
	inside := s.setting
	inside.isLocal = true
	inside.lets = &letChain{let: let, scope: s, outer: s.lets}
	return s.with(inside)
}

// in returns the scope in which another file's statements go on.
func (s *scope) in(source *syntax.Source) *scope {
	moved := s.setting
	moved.source = source
	return s.with(moved)
}

// resolve returns the variable that a name at an offset means, or else the record whose field it is. Both may be nil.
func (e *evaluator) resolve(s *scope, name string, offset int) (*binding, *Record) {
	use := s.pos(offset)
	for ; s != nil && e.Spend(1); s = s.outer {
		if s.frame != nil {
			if b := e.argument(s.frame, name, use); b != nil {
				return b, nil
			}
		}
		if s.name == name && s.visibleFrom <= offset {
			return s.binding, nil
		}
		if s.fields != nil && s.fields.declares(name, offset) {
			if b := s.fields.record.loopVariable(name); b != nil {
				return b, nil
			}
			return nil, s.fields.record
		}
	}
	return nil, nil
}

// loopVariable finds the variable of a loop around a def.
// TableGen substitutes that for a field of the same name throughout the record, even in what the record inherits.
func (r *Record) loopVariable(name string) *binding {
	for loop := r.around.loops; loop != nil && r.definition != nil && r.Spend(1); loop = loop.outer {
		if loop.name == name {
			return &binding{value: loop.value}
		}
	}
	return nil
}

func (e *evaluator) force(b *binding) value.Value {
	switch {
	case b.value != nil:
	case b.isBusy:
		return value.Unknown{Reason: "the value depends on itself", Pos: b.scope.pos(b.span.Start)}
	default:
		b.isBusy = true
		b.value = e.convert(e.evaluateSpan(b.span, b.scope), b.to, b.scope.pos(b.span.Start))
		b.isBusy = false
	}
	return b.value
}

// convert gives a value a type, unless that is nil.
func (e *evaluator) convert(v value.Value, to *value.Type, at syntax.Pos) value.Value {
	if to == nil {
		return v
	}
	if _, isUnset := v.(value.Unset); isUnset && to.Kind == value.BitsType && e.Spend(to.Width/8) {
		return slices.Repeat(value.Bits{v}, to.Width)
	}
	return located(value.Convert(v, to, e), at)
}

// located gives a place to the cause of an unknown value, if it has none yet.
func located(v value.Value, at syntax.Pos) value.Value {
	switch v := v.(type) {
	case value.Unknown:
		if v.Pos.Source == nil {
			v.Pos = at
			return v
		}
	case value.Partial:
		if v.Cause.Pos.Source == nil {
			v.Cause.Pos = at
			return v
		}
	}
	return v
}
