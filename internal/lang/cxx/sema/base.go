package sema

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/lookup"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// A baseList has the direct bases of a class. Each has its own confidence, which applies to what is found in it.
type baseList struct {
	types       []*types.Type
	confidences []Confidence
}

var unknownBases = baseList{[]*types.Type{types.UnknownType}, []Confidence{UnknownBase}}

// Bases is part of types.Hierarchy.
func (u *unit) Bases(class *types.Class) []*types.Type {
	bases := u.baseList(class).types
	if len(bases) > 0 && !u.Spend(len(bases)*comparisonsPerStep/2) {
		return unknownBases.types
	}
	return bases
}

func (u *unit) baseList(class *types.Class) baseList {
	definition := u.Define(class)
	if len(definition.Symbol.Decl.Args) == 0 {
		return baseList{}
	}
	return u.bases.get(u, class, unknownBases, func() (list baseList) {
		for _, written := range definition.Symbol.Decl.Args {
			if !u.Spend(1) {
				return unknownBases
			}
			var bases []*types.Type
			confidence := u.aside(func() { bases = u.templateArguments([]ast.Node{written}, definition.Scope.Parent) })
			for _, base := range bases {
				list.types = append(list.types, u.dependentBase(base))
				list.confidences = append(list.confidences, confidence)
			}
		}
		return list
	})
}

// dependentBase guesses at a base such as `typename Traits<T>::Base`, if the guess is still marked as dependent.
func (u *unit) dependentBase(base *types.Type) *types.Type {
	var guess *types.Type
	u.aside(func() { guess = u.concrete(base) })
	if guess.Kind == types.Record && guess.Class.IsDependent {
		return guess
	}
	return base
}

// checkPath lowers the confidence if a class on the way to a member may not be the one that was assumed.
func (u *unit) checkPath(path []lookup.Step, name string) {
	for _, step := range path {
		definition := u.Define(step.Class)
		if step.Base >= 0 {
			// The list may differ from the one that the search saw, if the effort has run out since.
			confidences := u.baseList(step.Class).confidences
			if step.Base >= len(confidences) {
				u.GiveUp()
				return
			}
			u.lower(confidences[step.Base])
		}
		leadsElsewhere := func(rival types.Symbol) bool {
			members := u.members(rival)
			return step.Base < 0 || members == nil || len(members.Named[name]) > 0 ||
				!slices.EqualFunc(rival.Decl.Args, definition.Symbol.Decl.Args, isSameTemplate)
		}
		if slices.ContainsFunc(definition.Rivals, leadsElsewhere) {
			u.lower(AmbiguousSpecialization)
		}
	}
}

// isSameTemplate says whether two bases have one name, with the same parameters as arguments.
func isSameTemplate(a, b ast.Node) bool {
	x, y := ast.NameOf(a), ast.NameOf(b)
	if x == nil || y == nil {
		return false
	}
	return x.Last().Text == y.Last().Text && slices.EqualFunc(x.Last().Args, y.Last().Args, isSameTemplate)
}
