package overload

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// maxListDepth bounds the lists within lists that a conversion looks into.
const maxListDepth = 8

func (c converter) userDefined(from types.Value, to *types.Type) Conversion {
	result := impossible
	if to.Kind == types.Record {
		args := []types.Value{from}
		constructors := slices.DeleteFunc(c.Constructors(to.Class, args), isExplicit)
		result = converter{Semantics: c.Semantics, depth: c.depth}.byConstructor(constructors, args)
	}
	if from.Type.Kind == types.Record && result.Possible() != types.Yes {
		if converted := c.byConversionFunction(from, to); converted.Possible() > result.Possible() {
			return converted
		}
	}
	return result
}

func isExplicit(c Candidate) bool { return c.Symbol.Decl.Is(ast.Explicit) }

func (c converter) byConstructor(constructors []Candidate, args []types.Value) Conversion {
	viable := c.viable(constructors, nil, args)
	if len(viable) == 0 {
		return impossible
	}
	best := pickBest(viable, len(args))
	return Conversion{Rank: UserDefined, Function: best.Symbol, IsGuess: best.isGuess()}
}

func (c converter) byConversionFunction(from types.Value, to *types.Type) Conversion {
	best := impossible
	standardOnly := converter{Semantics: c.Semantics}
	for _, candidate := range c.Conversions(from.Type.Class, to) {
		if isExplicit(candidate) || objectConversion(&candidate, &from).Rank == Impossible {
			continue
		}
		second := standardOnly.convert(types.ValueOf(candidate.Result()), to)
		second.IsGuess = second.IsGuess || candidate.IsGuess
		isBetter := second.Possible() > best.Possible() || second.Possible() == best.Possible() && second.Rank < best.second
		if second.Rank != Impossible && isBetter {
			best = second
			best.Rank = UserDefined
			best.second = second.Rank
			best.Function = candidate.Symbol
		}
	}
	return best
}

func (c converter) fromList(elements []types.Value, to *types.Type) Conversion {
	if c.depth++; c.depth > maxListDepth {
		return unknown
	}
	inner := c
	inner.allowsUserDefined = true
	if element := types.ListElement(to); element != nil {
		worst := inner.worst(elements, func(int) *types.Type { return element })
		worst.toList = to.Kind == types.Record
		return worst
	}
	if len(elements) == 1 && elements[0].Type.Kind != types.List {
		if _, related := c.related(elements[0].Type, to); related == types.Yes || to.Kind != types.Record {
			return c.convert(elements[0], to)
		}
	}
	switch {
	case to.Kind != types.Record:
		return ranked(types.If(len(elements) == 0), Conversion{})
	case !c.allowsUserDefined:
		return impossible
	}
	if fields, isAggregate := c.Fields(to.Class); isAggregate {
		if len(elements) > len(fields) {
			return impossible
		}
		worst := inner.worst(elements, func(i int) *types.Type { return fields[i] })
		return ranked(worst.Possible(), Conversion{Rank: UserDefined, Function: to.Class.Primary})
	}
	constructors, args := c.listConstructors(to.Class, elements)
	// A list within a list must not make the class only to copy it.
	inner.allowsUserDefined = len(args) != 1 || args[0].Type.Kind != types.List
	result := inner.byConstructor(constructors, args)
	result.Function = to.Class.Primary
	return result
}

func (c converter) worst(elements []types.Value, typeOf func(int) *types.Type) (worst Conversion) {
	for i, element := range elements {
		conversion := c.convert(element, typeOf(i))
		worst.Rank = max(worst.Rank, conversion.Rank)
		worst.IsGuess = worst.IsGuess || conversion.IsGuess
	}
	return worst
}

// ListConstructors returns the candidates and the arguments for initializing a class from a braced list:
// constructors that take an initializer_list if one is viable, and else all, with the elements as arguments.
func ListConstructors(s Semantics, class *types.Class, elements []types.Value) ([]Candidate, []types.Value) {
	return converter{Semantics: s}.listConstructors(class, elements)
}

func (c converter) listConstructors(class *types.Class, elements []types.Value) ([]Candidate, []types.Value) {
	if len(elements) > 0 {
		list := []types.Value{{Type: &types.Type{Kind: types.List}, Elements: func() []types.Value { return elements }}}
		takingLists := slices.DeleteFunc(c.Constructors(class, list), func(candidate Candidate) bool {
			return len(candidate.Parameters) == 0 || types.ListElement(candidate.Parameters[0].Referent()) == nil
		})
		if len(c.viable(takingLists, nil, list)) > 0 {
			return takingLists, list
		}
	}
	return c.Constructors(class, elements), elements
}
