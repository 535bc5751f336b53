package cxx

import (
	"strconv"
	"strings"

	"github.com/tine-search/tine/router/internal/xref/profile"
)

// The standard library is not in a repo, or is too intricate to follow if it is, so what its common types hold is built in.

// iteratorName stands for the iterator of any container. Its argument is the element.
const iteratorName = "iterator"

type shape uint8

const (
	otherShape shape = iota
	sequenceShape
	mapShape
	pointerShape
	// traitShape is a template whose member "type" is made from its arguments.
	traitShape
)

func shapeOf(name string) shape {
	switch name {
	case "vector", "deque", "list", "forward_list", "array", "initializer_list", "span", "set", "multiset", "unordered_set",
		"stack", "queue", "priority_queue":
		return sequenceShape
	case "map", "multimap", "unordered_map", "unordered_multimap":
		return mapShape
	case "unique_ptr", "shared_ptr", "weak_ptr", "optional", "expected", "reference_wrapper", "atomic", iteratorName:
		return pointerShape
	case "conditional", "enable_if", "decay", "remove_const", "remove_cv", "remove_cvref", "remove_reference", "remove_pointer",
		"add_const", "add_lvalue_reference", "add_pointer":
		return traitShape
	}
	return otherShape
}

func standard(name string, held ...*typ) *typ {
	t := &typ{standard: name}
	for _, known := range held {
		t.arguments = append(t.arguments, argument{known: known})
	}
	return t
}

func (v *view) standardType(c component, in *scope) *typ {
	t := &typ{standard: c.name, arguments: c.argumentsIn(in)}
	switch trait, isAlias := strings.CutSuffix(c.name, "_t"); {
	case isAlias && shapeOf(trait) == traitShape:
		t.standard = trait
		return v.applyTrait(t)
	case c.name == "reverse_iterator" || c.name == "move_iterator":
		return standard(iteratorName, v.dereference(v.argument(t.arguments, 0)))
	case c.name == iteratorName && len(t.arguments) > 0:
		t.arguments = t.arguments[1:] // the first is a category
	}
	return t
}

func (v *view) applyTrait(t *typ) *typ {
	switch t.standard {
	case "conditional":
		// The choice is mostly between a type and its const twin.
		if chosen := v.argument(t.arguments, 1); chosen != nil {
			return chosen
		}
		return v.argument(t.arguments, 2)
	case "enable_if":
		return v.argument(t.arguments, 1)
	case "add_pointer":
		return pointerTo(v.argument(t.arguments, 0))
	}
	first := v.argument(t.arguments, 0)
	if t.standard == "remove_pointer" && first != nil && first.pointee != nil {
		return first.pointee
	}
	return first
}

// held returns what a container or a smart pointer holds.
func (v *view) held(t *typ) *typ {
	switch shapeOf(t.standard) {
	case sequenceShape, pointerShape:
		return v.argument(t.arguments, 0)
	case mapShape:
		return &typ{standard: "pair", arguments: t.arguments}
	default:
		return nil
	}
}

// standardMember gives the type of a member, or of its result if it is a function.
func (v *view) standardMember(t *typ, name string) found {
	f := found{settled: true, qualifier: t.standard}
	shape := shapeOf(t.standard)
	switch name {
	case "first", "first_type", "key_type":
		f.typ = v.argument(t.arguments, 0)
	case "second", "second_type", "mapped_type":
		f.typ = v.argument(t.arguments, 1)
	case "type":
		f.typ = v.applyTrait(t)
	case "at", "operator[]":
		if f.typ = v.held(t); shape == mapShape {
			f.typ = v.argument(t.arguments, 1)
		}
	case "front", "back", "top", "emplace_back", "value", "value_or", "load", "operator*", "value_type", "element_type", "reference", "const_reference":
		if f.typ = v.held(t); t.standard == "iterator_traits" {
			f.typ = v.dereference(v.argument(t.arguments, 0))
		}
	case "get", "release", "lock", "data", "operator->", "pointer":
		if f.typ = pointerTo(v.held(t)); t.standard == "iterator_traits" {
			f.typ = pointerTo(v.dereference(v.argument(t.arguments, 0)))
		}
	case "begin", "end", "rbegin", "rend", "cbegin", "cend", "find", "lower_bound", "upper_bound", "erase",
		iteratorName, "const_iterator", "reverse_iterator", "const_reverse_iterator":
		f.typ = standard(iteratorName, v.held(t))
	case "insert", "emplace", "try_emplace":
		if f.typ = standard(iteratorName, v.held(t)); shape == mapShape || strings.HasSuffix(t.standard, "set") {
			f.typ = standard("pair", f.typ, builtin)
		}
	case "operator()":
		if len(t.arguments) > 0 && t.arguments[0].in != nil {
			result, _, _ := strings.Cut(t.arguments[0].text, "(")
			f.typ = v.typeOf(result, t.arguments[0].in)
		}
	default:
		f.settled = false
	}
	return f
}

// wellKnownCall gives the result of the templates whose declared result says nothing: the standard library's,
// and the casts and range adaptors that LLVM and the projects which copy its idioms use everywhere.
func (v *view) wellKnownCall(callee component, in *scope, first func() *typ) (result *typ, isKnown bool) {
	if len(callee.arguments) > 0 {
		switch callee.name {
		case "cast", "dyn_cast", "cast_or_null", "dyn_cast_or_null", "cast_if_present", "dyn_cast_if_present":
			// It is a pointer or a reference, as the argument was, and a member is found through either.
			return v.typeOf(callee.arguments[0], in), true
		case "make_unique", "make_shared", "static_pointer_cast", "dynamic_pointer_cast":
			return &typ{standard: "unique_ptr", arguments: callee.argumentsIn(in)}, true
		case "get":
			if index, err := strconv.Atoi(callee.arguments[0]); err == nil {
				return v.part(first(), index), true
			}
		}
		return nil, false
	}
	switch callee.name {
	case "move", "next", "prev", "min", "max", "as_const":
		return first(), true
	case "reverse", "make_early_inc_range", "make_filter_range", "drop_begin", "drop_end", "to_vector":
		return standard("span", v.element(first())), true
	case "make_range":
		return standard("span", v.dereference(first())), true
	case "find", "find_if", "find_if_not", "lower_bound", "upper_bound", "partition_point":
		searched := first()
		if searched != nil && (searched.pointee != nil || searched.standard == iteratorName) {
			return searched, true
		}
		return standard(iteratorName, v.element(searched)), true
	}
	return nil, false
}

// part returns one member of a pair or a tuple.
func (v *view) part(t *typ, index int) *typ {
	if t != nil && (t.standard == "pair" || t.standard == "tuple") {
		return v.argument(t.arguments, index).through(found{guessed: t.guessed})
	}
	if index > 1 || index < 0 {
		return nil
	}
	return v.valueOf(v.member(t, [...]string{"first", "second"}[index], forValue))
}

// generatedBase returns what llvm-tblgen derives a class such as ArmGenInstrInfo from, for a repo without its build's files.
func (v *view) generatedBase(written string, in *scope) *typ {
	if base := profile.GeneratedBase(written); base != "" {
		if t := v.typeOf(base, in); t.isClass() {
			return &typ{def: t.def, behindGap: true, guessed: t.guessed}
		}
	}
	return nil
}
