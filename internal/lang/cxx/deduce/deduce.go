// Package deduce deduces template arguments, orders templates by how specialized they are, and chooses the
// specialization of a class template.
package deduce

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// A Deduction binds the parameters of one template.
type Deduction struct {
	Parameters []*ast.Decl
	// Args has nil for a parameter that is not bound yet, and a types.Pack for a pack.
	Args []*types.Type
	// IsGuess says that a type which is not known was assumed to fit.
	IsGuess bool
}

// New starts a deduction with no parameter bound.
func New(parameters []*ast.Decl) *Deduction {
	return &Deduction{Parameters: parameters, Args: make([]*types.Type, len(parameters))}
}

// Spread binds parameters to a list of arguments in order, the rest going to a pack. It is false if there are too many.
func (d *Deduction) Spread(args []*types.Type) bool {
	for i, parameter := range d.Parameters {
		switch {
		case len(args) == 0:
			return true
		case parameter.Is(ast.Pack):
			d.Args[i] = &types.Type{Kind: types.Pack, Args: args}
			return true
		}
		d.Args[i] = args[0]
		args = args[1:]
	}
	return len(args) == 0
}

func (d *Deduction) indexOf(t *types.Type) int {
	if t.Kind != types.Parameter {
		return -1
	}
	return slices.Index(d.Parameters, t.Symbol.Decl)
}

// Mentions says whether something can be deduced from a pattern.
func (d *Deduction) Mentions(pattern *types.Type) (found bool) {
	d.eachParameter(pattern, func(int) { found = true })
	return found
}

func (d *Deduction) eachParameter(pattern *types.Type, visit func(index int)) {
	if i := d.indexOf(pattern); i >= 0 {
		visit(i)
	}
	args := pattern.Args
	if pattern.Kind == types.Record && pattern.Class.IsDependent {
		args = pattern.Class.Args
	}
	if pattern.Elem != nil {
		d.eachParameter(pattern.Elem, visit)
	}
	for _, arg := range args {
		d.eachParameter(arg, visit)
	}
}

func (d *Deduction) accept(answer types.Answer) bool {
	d.IsGuess = d.IsGuess || answer == types.Maybe
	return answer != types.No
}

func (d *Deduction) bind(i int, arg *types.Type) bool {
	known := d.Args[i]
	if known == nil || known.Kind == types.Unknown {
		d.Args[i] = arg
	}
	return known == nil || types.Identical(known, arg) || d.accept(types.Same(known, arg))
}

// Match binds parameters so that a pattern becomes a type, and says whether it can.
func (d *Deduction) Match(pattern, t *types.Type) bool {
	i := d.indexOf(pattern)
	switch {
	case pattern.Kind == types.Dependent:
		return true
	case i >= 0 && pattern.Args == nil:
		if !pattern.IsConst {
			return d.bind(i, t)
		}
		return (t.IsConst || t.Kind == types.Unknown) && d.bind(i, t.WithConst(false))
	case t.Kind == types.Unknown && types.Same(pattern, t) != types.Yes:
		d.giveUp(pattern, t)
		return true
	case !d.Mentions(pattern):
		return t.Kind != types.Dependent && d.accept(types.Same(pattern, t))
	case pattern.IsConst != t.IsConst:
		return false
	case i >= 0:
		return t.Kind == types.Record && d.bind(i, &types.Type{Kind: types.Template, Symbol: t.Class.Primary}) &&
			d.MatchList(pattern.Args, t.Class.Args)
	}
	return d.matchParts(pattern, t)
}

func (d *Deduction) matchParts(pattern, t *types.Type) bool {
	switch {
	case pattern.Kind != t.Kind || pattern.IsConstMethod != t.IsConstMethod || pattern.IsVariadic != t.IsVariadic:
		return false
	case pattern.Kind == types.Record:
		return pattern.Class.Primary.Decl == t.Class.Primary.Decl && d.MatchList(pattern.Class.Args, t.Class.Args)
	}
	return (pattern.Elem == nil || d.Match(pattern.Elem, t.Elem)) && d.MatchList(pattern.Args, t.Args)
}

// giveUp binds what a pattern mentions to a type that is not known.
func (d *Deduction) giveUp(pattern, opaque *types.Type) {
	d.IsGuess = true
	unknown := types.UnknownType
	if opaque.IsDependent() {
		unknown = types.DependentType
	}
	d.eachParameter(pattern, func(i int) {
		if d.Args[i] == nil {
			d.Args[i] = unknown
		}
	})
}

// MatchList is Match for lists. A pattern at the end may be a pack expansion.
func (d *Deduction) MatchList(patterns, list []*types.Type) bool {
	for i, pattern := range patterns {
		if pattern.Kind == types.Expansion {
			rest := list[i:]
			return d.matchPack(pattern.Elem, len(rest), func(j int) bool {
				if rest[j].Kind == types.Expansion {
					return d.Match(pattern.Elem, rest[j].Elem)
				}
				return d.Match(pattern.Elem, rest[j])
			})
		}
		if i == len(list) || list[i].Kind == types.Expansion || !d.Match(pattern, list[i]) {
			return false
		}
	}
	return len(patterns) == len(list)
}

// matchPack runs a match for each of count elements, and gathers what the packs in the pattern were bound to.
func (d *Deduction) matchPack(pattern *types.Type, count int, match func(element int) bool) bool {
	var packs []int
	d.eachParameter(pattern, func(i int) {
		if d.Parameters[i].Is(ast.Pack) && !slices.Contains(packs, i) {
			packs = append(packs, i)
		}
	})
	before := slices.Clone(d.Args)
	elements := make([][]*types.Type, len(packs))
	for element := range count {
		for _, i := range packs {
			d.Args[i] = nil
		}
		if !match(element) {
			return false
		}
		for j, i := range packs {
			elements[j] = append(elements[j], orUnknown(d.Args[i]))
		}
	}
	for j, i := range packs {
		d.Args[i] = before[i]
		if !d.bind(i, &types.Type{Kind: types.Pack, Args: elements[j]}) {
			return false
		}
	}
	return true
}

func orUnknown(t *types.Type) *types.Type {
	if t == nil {
		return types.UnknownType
	}
	return t
}
