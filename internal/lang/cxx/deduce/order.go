package deduce

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// A Pattern is a template as partial ordering sees it: a specialization's arguments, or a function's parameters.
type Pattern struct {
	Parameters []*ast.Decl
	Types      []*types.Type
}

// covers says whether all that fits another pattern fits this one.
func (p Pattern) covers(other Pattern) bool { return New(p.Parameters).MatchList(p.Types, other.Types) }

// MoreSpecialized says whether a pattern fits strictly less than another.
func (p Pattern) MoreSpecialized(other Pattern) bool { return other.covers(p) && !p.covers(other) }

// MoreSpecializedFunction orders two function templates for a call with some number of arguments.
func MoreSpecializedFunction(a, b Pattern, args int) bool {
	bareA := a.bare(args)
	bareB := b.bare(args)
	if !bareB.covers(bareA) {
		return false
	}
	if !bareA.covers(bareB) {
		return true
	}
	// They differ at most in references, const, and parameters that the call does not use.
	for i := range min(len(bareA.Types), len(bareB.Types)) {
		x, y := a.Types[i], b.Types[i]
		switch {
		case !x.IsReference() || !y.IsReference():
		case x.Kind != y.Kind:
			return x.Kind == types.LValueRef
		case x.Elem.IsConst != y.Elem.IsConst:
			return x.Elem.IsConst
		}
	}
	return !a.endsInPack() && b.endsInPack()
}

func (p Pattern) endsInPack() bool {
	return len(p.Types) > 0 && p.Types[len(p.Types)-1].Kind == types.Expansion
}

func (p Pattern) bare(args int) Pattern {
	p.Types = slices.Clone(p.Types[:min(args, len(p.Types))])
	for i, t := range p.Types {
		if t.Kind == types.Expansion {
			p.Types[i] = &types.Type{Kind: types.Expansion, Elem: t.Elem.Referent().WithConst(false)}
		} else {
			p.Types[i] = t.Referent().WithConst(false)
		}
	}
	return p
}

// A Specialization is a partial or an explicit one.
type Specialization struct {
	Pattern
	// Substitute evaluates the specialization's arguments with its parameters bound.
	Substitute func(bound []*types.Type) []*types.Type
}

// A Choice is the specialization that a class uses.
type Choice struct {
	// Index is -1 for the primary template.
	Index int
	Bound []*types.Type
	// Rivals are those that could be chosen instead, if all the arguments were known.
	Rivals []int
}

// Choose returns the most specialized of the specializations that fit some arguments.
func Choose(specializations []Specialization, args []*types.Type) Choice {
	best := Choice{Index: -1}
	var possible []int
	for i, s := range specializations {
		bound, answer := s.fit(args)
		switch {
		case answer == types.Maybe:
			possible = append(possible, i)
		case answer == types.No:
		case best.Index < 0 || s.MoreSpecialized(specializations[best.Index].Pattern):
			best = Choice{Index: i, Bound: bound}
		}
	}
	for _, i := range possible {
		if best.Index < 0 || !specializations[best.Index].MoreSpecialized(specializations[i].Pattern) {
			best.Rivals = append(best.Rivals, i)
		}
	}
	return best
}

func (s Specialization) fit(args []*types.Type) (bound []*types.Type, answer types.Answer) {
	d := New(s.Parameters)
	if !d.MatchList(s.Types, args) {
		return nil, types.No
	}
	for i := range d.Args {
		d.Args[i] = orUnknown(d.Args[i])
	}
	if d.IsGuess {
		return d.Args, types.Maybe
	}
	if len(s.Parameters) == 0 {
		return nil, types.Yes
	}
	// What could not be deduced from, such as an enable_if, must now come out the same.
	substituted := s.Substitute(d.Args)
	answer = types.If(len(substituted) == len(args) || slices.ContainsFunc(args, (*types.Type).IsDependent))
	for i := range min(len(args), len(substituted)) {
		if !types.Identical(substituted[i], args[i]) {
			answer = min(answer, types.Same(substituted[i], args[i]))
		}
	}
	return d.Args, answer
}
