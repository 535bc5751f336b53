package cxx

import (
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

var forValue = need{arguments: cuse.NotCalled}

// evaluate returns the type of an expression.
func (v *view) evaluate(steps []cuse.Step, in *scope) *typ {
	if len(steps) == 0 {
		return nil
	}
	before := steps[:len(steps)-1]
	switch last := steps[len(steps)-1]; last.Op {
	case cuse.Value:
		return v.typeOf(last.Text, in)
	case cuse.This:
		return pointerTo(in.class)
	case cuse.Name, cuse.Dot, cuse.Arrow:
		return v.valueOf(v.meaning(steps, in, forValue))
	case cuse.Call:
		return v.call(before, last, in)
	case cuse.Index:
		t := v.evaluate(before, in)
		if t != nil && t.pointee != nil {
			return t.pointee
		}
		return v.callMember(t, "operator[]", 1)
	case cuse.Dereference:
		return v.dereference(v.evaluate(before, in))
	case cuse.Address:
		return pointerTo(v.evaluate(before, in))
	case cuse.Element:
		return v.element(v.evaluate(before, in))
	case cuse.Binding:
		return v.part(v.evaluate(before, in), last.Count)
	default:
		return nil
	}
}

// meaning looks up the name that an expression ends in.
func (v *view) meaning(steps []cuse.Step, in *scope, n need) found {
	last := steps[len(steps)-1]
	if last.Op == cuse.Name {
		return v.lookUpText(last.Text, in, n)
	}
	object := v.evaluate(steps[:len(steps)-1], in)
	if last.Op == cuse.Arrow {
		object = v.throughArrow(object)
	}
	if object != nil && object.pointee != nil {
		object = object.pointee
	}
	name, _, _ := strings.Cut(last.Text, "<")
	f := v.member(object, name, n)
	if !f.ok() && object != nil && object.standard != "" {
		f.settled = true
	}
	return f
}

// valueOf returns the type of the variable that was found.
func (v *view) valueOf(f found) *typ {
	if len(f.defs) == 0 {
		return f.typ.through(f)
	}
	if d := f.defs[0]; !f.unsure && !isType(d) && !isFunction(d) {
		return v.declaredType(d, f.owner, nil).through(f)
	}
	return nil
}

func (v *view) call(callee []cuse.Step, call cuse.Step, in *scope) *typ {
	if len(callee) == 0 {
		return nil
	}
	last := callee[len(callee)-1]
	if last.Op != cuse.Name && last.Op != cuse.Dot && last.Op != cuse.Arrow {
		return v.callMember(v.evaluate(callee, in), "operator()", call.Count)
	}
	components := parseName(last.Text)
	name, n := components[len(components)-1], need{arguments: call.Count}
	first := func() *typ { return v.evaluate(call.Argument, in) }
	if qualifier := components[0].name; last.Op == cuse.Name && (len(components) == 1 || qualifier == "std" || qualifier == "llvm") {
		if member := v.inClasses(name.name, in, n); len(components) > 1 || !member.ok() {
			if result, isKnown := v.wellKnownCall(name, in, first); isKnown {
				return result
			}
		}
		if qualifier == "std" && shapeOf(name.name) != otherShape {
			return v.typeOf(last.Text, in)
		}
	}
	f, arguments := v.meaning(callee, in, n), name.argumentsIn(in)
	switch {
	case len(f.defs) == 0:
		return f.typ.through(f)
	case f.unsure:
		return nil
	case isType(f.defs[0]):
		return v.typeFrom(f, arguments)
	case !isFunction(f.defs[0]):
		return v.callMember(v.valueOf(f), "operator()", call.Count)
	}
	d := f.defs[0]
	if len(arguments) == 0 && len(d.Parameters) > 0 && d.Type == d.Parameters[0] {
		return first()
	}
	result := v.result(f, arguments, call.Count)
	if result == nil && len(arguments) > 0 {
		// A template whose result cannot be followed, and which must be told a type, mostly returns that type.
		return v.argument(arguments, 0)
	}
	return result
}

// result returns that of the overloads which fit a call, unless they disagree.
func (v *view) result(f found, arguments []argument, count int) *typ {
	const mostOverloads = 6
	var (
		result *typ
		tried  []string
	)
	for _, d := range f.defs {
		if len(tried) > 0 && !accepts(d, count) || slices.Contains(tried, d.Type) || len(tried) == mostOverloads {
			continue
		}
		tried = append(tried, d.Type)
		switch t := v.declaredType(d, f.owner, arguments); {
		case result == nil:
			result = t
		case t != nil && f.owner == nil && nameOf(t) != nameOf(result):
			return nil
		}
		if result != nil && result != builtin && f.owner != nil {
			break
		}
		if result == builtin {
			result = nil
		}
	}
	return result.through(f)
}

func nameOf(t *typ) string {
	switch {
	case t.pointee != nil:
		return nameOf(t.pointee)
	case t.isClass():
		return t.def.QualifiedName()
	}
	return t.standard
}

func (v *view) callMember(t *typ, name string, count int) *typ {
	f := v.member(t, name, need{arguments: count})
	if len(f.defs) == 0 {
		return f.typ.through(f)
	}
	return v.result(f, nil, count)
}

// throughArrow returns the type whose members an arrow reaches.
func (v *view) throughArrow(t *typ) *typ {
	const longestChain = 4
	for range longestChain {
		if t == nil || t.pointee != nil {
			break
		}
		f := v.member(t, "operator->", need{})
		if !f.ok() {
			if f.blind && len(t.arguments) > 0 {
				return nil
			}
			break
		}
		if len(f.defs) == 0 {
			return f.typ.through(f)
		}
		result := v.result(f, nil, 0)
		if result == nil {
			return v.dereference(t)
		}
		t = result
	}
	return t
}

func (v *view) dereference(t *typ) *typ {
	if t == nil {
		return nil
	}
	if t.pointee != nil {
		return t.pointee
	}
	f := v.member(t, "operator*", need{})
	switch {
	case !f.ok() && !f.blind || len(f.defs) > 0 && !accepts(f.defs[0], 0):
		return t // the result of a cast
	case len(f.defs) == 0:
		return f.typ.through(f)
	}
	return v.result(f, nil, 0)
}

// element returns the type of a range's elements.
func (v *view) element(t *typ) *typ {
	if t != nil && t.pointee != nil {
		return t.pointee
	}
	return v.dereference(v.callMember(t, "begin", 0))
}

// macro finds the macros of a name that a scope may see.
func (v *view) macro(name string, in *scope, line int, isCalled bool) found {
	seen := v.inSight(nil, in, v.named(name).macros, func(d solve.Def) bool {
		return (isCalled || d.Signature.Accepted != symbol.AnyNumber) && (d.File.Path != in.file.Path || d.Line <= line)
	})
	if len(seen) == 0 {
		return found{}
	}
	// In one file, the last definition before the use is the one in force.
	slices.SortStableFunc(seen, func(a, b sighting) int {
		if a.nearness == sameFile && b.nearness == sameFile {
			return b.Line - a.Line
		}
		return b.nearness - a.nearness
	})
	f := found{}
	for _, s := range seen {
		if isSameFile := s.File.Path == seen[0].File.Path; isSameFile || s.nearness == seen[0].nearness {
			f.defs, f.unsure = append(f.defs, s.Def), f.unsure || !isSameFile
		}
	}
	return f
}
