package tablegen

import "slices"

// A Library finds the file that defines a global name, when the file that uses the name does not. It may return nil.
type Library func(namespace Namespace, name string) *File

// An evaluator works out values lazily. What it cannot work out, or has no steps left for, is unknown.
type evaluator struct {
	library Library
	steps   int
	depth   int
	parsed  map[source]*expression
	globals map[*Statement]value
}

type source struct {
	file *File
	span Span
}

// maxDepth bounds recursion, which a multiclass or a field that refers to itself would not.
const maxDepth = 200

// A scope is a binding of one name on top of the scope around it.
type scope struct {
	outer *scope
	file  *File
	// self is the record whose fields are in scope, if any.
	self *record
	name string
	// The value is that of pending in origin, once asked for.
	value   value
	pending Span
	origin  *scope
	// isDefvar tells a shorthand for an expression from an argument.
	isDefvar bool
}

func (s *scope) bind(name string, v value) *scope {
	return &scope{outer: s, file: s.file, self: s.self, name: name, value: v}
}

func (s *scope) bindLazily(name string, pending Span, origin *scope) *scope {
	return &scope{outer: s, file: s.file, self: s.self, name: name, pending: pending, origin: origin}
}

func (s *scope) define(defvar *Statement) *scope {
	bound := s.bindLazily(s.file.Source(defvar.Name), defvar.Value, s)
	bound.isDefvar = true
	return bound
}

// spend takes steps from the budget, and reports whether there were enough.
func (e *evaluator) spend(steps int) bool {
	e.steps -= steps
	return e.steps >= 0
}

func (e *evaluator) find(s *scope, name string) *scope {
	for ; s != nil && e.spend(1); s = s.outer {
		if s.name == name {
			return s
		}
	}
	return nil
}

func (e *evaluator) force(s *scope) value {
	if origin := s.origin; origin != nil {
		s.origin = nil
		s.value = e.evaluateSpan(s.pending, origin)
	}
	return s.value
}

func (e *evaluator) parse(file *File, span Span) *expression {
	parsed := e.parsed[source{file, span}]
	if parsed == nil {
		// Parsing an instance's arguments again at each level of nesting is paid for here.
		if !e.spend((span.End - span.Start) / 8) {
			return &expression{}
		}
		parsed = parseExpression(file.Text, span)
		e.parsed[source{file, span}] = parsed
	}
	return parsed
}

func (e *evaluator) evaluateSpan(span Span, s *scope) value {
	return e.evaluate(e.parse(s.file, span), s)
}

func (e *evaluator) evaluate(x *expression, s *scope) value { return e.evaluateAs(x, s, false) }

// evaluateAs treats an unbound word as its own text if asName is set, as in a def's name or after #.
func (e *evaluator) evaluateAs(x *expression, s *scope, asName bool) value {
	if x.kind == constant {
		return x.value
	}
	if e.depth == maxDepth || !e.spend(1) {
		return value{}
	}
	e.depth++
	defer func() { e.depth-- }()
	switch x.kind {
	case variable:
		return e.variable(x.name, s, asName)
	case paste:
		return e.paste(x, s, asName)
	case listOf:
		return e.list(x.operands, s)
	case rangeOf:
		return e.rangeOf(e.evaluate(x.operands[0], s), e.evaluate(x.operands[1], s))
	case fieldOf:
		if of := e.evaluate(x.operands[0], s); of.kind == reference {
			v, _ := e.field(of.record, x.name)
			return v
		}
	case elementsOf:
		if len(x.operands) == 2 {
			return elements(e.evaluate(x.operands[0], s), e.evaluate(x.operands[1], s))
		}
	case bitsOf:
		return bits(e.evaluate(x.operands[0], s), e.evaluate(x.operands[1], s))
	case call:
		return e.call(x, s)
	case instance:
		r := &record{name: Hole}
		e.inherit(r, x.name, x.arguments, s)
		return value{kind: reference, record: r}
	default:
	}
	return value{}
}

func (e *evaluator) variable(name string, s *scope, asName bool) value {
	if bound := e.find(s, name); bound != nil {
		return e.force(bound)
	}
	if s.self != nil {
		if v, found := e.field(s.self, name); found {
			return v
		}
	}
	if asName {
		return stringValue(name)
	}
	return e.global(name, s.file)
}

func (e *evaluator) paste(x *expression, s *scope, asName bool) value {
	left := e.evaluateAs(x.operands[0], s, asName)
	if left.kind == list {
		return e.concatenate([]value{left, e.evaluate(x.operands[1], s)})
	}
	return stringValue(joinPatterns(left.pattern(), e.evaluateAs(x.operands[1], s, true).pattern()))
}

func (e *evaluator) list(operands []*expression, s *scope) value {
	if !e.spend(len(operands)) {
		return value{}
	}
	var all []value
	for _, operand := range operands {
		if v := e.evaluate(operand, s); operand.kind == rangeOf && v.kind == list {
			all = append(all, v.elements...)
		} else {
			all = append(all, v)
		}
	}
	return listValue(all)
}

func (e *evaluator) concatenate(lists []value) value {
	var all []value
	for _, v := range lists {
		if v.kind != list || !e.spend(len(v.elements)) {
			return value{}
		}
		all = append(all, v.elements...)
	}
	return listValue(all)
}

// maxRange is the longest range that is spelled out. The largest register files have a few thousand names.
const maxRange = 1 << 13

func (e *evaluator) rangeOf(first, last value) value {
	if first.kind != integer || last.kind != integer {
		return value{}
	}
	if first.integer > last.integer {
		return e.sequence(first.integer, last.integer-1, -1)
	}
	return e.sequence(first.integer, last.integer+1, 1)
}

func (e *evaluator) sequence(start, end, step int64) value {
	var all []value
	for n := start; step > 0 && n < end || step < 0 && n > end; n += step {
		if len(all) == maxRange || !e.spend(1) {
			return value{}
		}
		all = append(all, integerValue(n))
	}
	return listValue(all)
}

func elements(of, index value) value {
	if index.kind == list {
		picked := make([]value, len(index.elements))
		for i, one := range index.elements {
			if one.kind == integer {
				picked[i] = elements(of, one)
			}
		}
		return listValue(picked)
	}
	if index.kind != integer || index.integer < 0 || index.integer >= int64(len(of.elements)) {
		return value{}
	}
	return of.elements[index.integer]
}

func bits(of, positions value) value {
	if of.kind != integer || positions.kind != list {
		return value{}
	}
	var n int64
	for _, position := range positions.elements {
		if position.kind != integer {
			return value{}
		}
		n = n<<1 | of.integer>>uint64(position.integer)&1
	}
	return integerValue(n)
}

// lookup finds a global name in a file or, failing that, in the library.
func (e *evaluator) lookup(namespace Namespace, name string, from *File) (*File, *Statement) {
	own := from.Global(namespace, name)
	if (own == nil || own.IsForward) && e.library != nil {
		if file := e.library(namespace, name); file != nil {
			return file, file.Global(namespace, name)
		}
	}
	return from, own
}

func (e *evaluator) global(name string, from *File) value {
	file, s := e.lookup(Values, name, from)
	if s == nil {
		return value{}
	}
	v, known := e.globals[s]
	if known {
		return v
	}
	e.globals[s] = value{}
	switch s.Kind {
	case Def:
		v = value{kind: reference, record: &record{name: name, definition: s, around: e.scopeAt(file, s)}}
	case Defset:
		v = e.members(file, s)
	default:
		v = e.evaluateSpan(s.Value, &scope{file: file})
	}
	e.globals[s] = v
	return v
}

// scopeAt is the scope of a statement that is reached by name and not by running what is around it.
func (e *evaluator) scopeAt(file *File, s *Statement) *scope {
	if s.Outer == nil {
		return &scope{file: file}
	}
	around := e.scopeAt(file, s.Outer)
	if s.Outer.Kind == Foreach {
		around = around.bind(file.Source(s.Outer.Name), value{})
	}
	if siblings := s.Outer.Body; e.spend(len(siblings) / 16) {
		for _, earlier := range siblings[:max(slices.Index(siblings, s), 0)] {
			if earlier.Kind == Defvar {
				around = around.define(earlier)
			}
		}
	}
	return around
}

// members are the records that a defset collects.
func (e *evaluator) members(file *File, set *Statement) value {
	var all []value
	complete := true
	x := expander{evaluator: e, withAnonymous: true, visit: func(origin Origin) {
		complete = complete && origin.Inner != nil && origin.IsCertain
		all = append(all, value{kind: reference, record: origin.record()})
	}}
	x.run(set.Body, e.scopeAt(file, set), expansion{isCertain: true})
	if !complete {
		return value{}
	}
	return listValue(all)
}
