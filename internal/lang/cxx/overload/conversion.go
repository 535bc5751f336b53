// Package overload ranks implicit conversions, and picks the best viable function of a call.
package overload

import (
	"cmp"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// Semantics is what conversions need to know about classes and enums.
type Semantics interface {
	types.Hierarchy
	// Constructors returns those that may take some arguments, with templates deduced.
	Constructors(class *types.Class, args []types.Value) []Candidate
	// Conversions returns a class's conversion functions, with templates deduced for a type.
	Conversions(class *types.Class, to *types.Type) []Candidate
	// Fields returns the types of the members of an aggregate.
	Fields(class *types.Class) (fields []*types.Type, isAggregate bool)
	// Underlying returns the type that an enum is promoted to.
	Underlying(enum *types.Type) *types.Type
}

// A Rank is the class of a conversion. Lower is better.
type Rank uint8

// The ranks.
const (
	Exact Rank = iota
	Promotion
	Standard
	UserDefined
	Ellipsis
	Impossible
)

// A Conversion is an implicit conversion sequence.
type Conversion struct {
	Rank Rank
	// IsGuess says that a type is not known, so that the conversion may have any rank or none.
	IsGuess bool

	// Function makes a user-defined conversion: a constructor or a conversion function, or for a list the class.
	Function types.Symbol

	// second is the rank of what follows a user-defined conversion.
	second Rank
	// The rest break ties. distance counts the steps from a class to its base.
	distance                           int
	toBool, addsConst, toList          bool
	isReference, toRValueRef, refConst bool
}

var (
	impossible = Conversion{Rank: Impossible}
	unknown    = Conversion{Rank: Standard, IsGuess: true}
)

func ranked(answer types.Answer, c Conversion) Conversion {
	if answer == types.No {
		return impossible
	}
	c.IsGuess = c.IsGuess || answer == types.Maybe
	return c
}

// Possible says whether the conversion exists.
func (c Conversion) Possible() types.Answer {
	if c.Rank != Impossible && c.IsGuess {
		return types.Maybe
	}
	return types.If(c.Rank != Impossible)
}

func compareBools(a, b bool) int { return cmp.Compare(types.If(a), types.If(b)) }

// compare is negative if a is the better conversion, and zero if neither is.
func compare(a, b Conversion) int {
	if a.toList != b.toList {
		return compareBools(b.toList, a.toList)
	}
	if a.Rank != b.Rank || a.Function.Decl != b.Function.Decl {
		return cmp.Compare(a.Rank, b.Rank)
	}
	order := cmp.Or(
		cmp.Compare(a.second, b.second), compareBools(a.toBool, b.toBool), cmp.Compare(a.distance, b.distance),
		compareBools(a.addsConst, b.addsConst),
	)
	if order != 0 || !a.isReference || !b.isReference {
		return order
	}
	return cmp.Or(compareBools(b.toRValueRef, a.toRValueRef), compareBools(a.refConst, b.refConst))
}

// A converter finds conversions. Within a user-defined one, no second is allowed.
type converter struct {
	Semantics
	allowsUserDefined bool
	// depth counts the lists around the value.
	depth int
}

// Convert returns the implicit conversion of a value to a type.
func Convert(s Semantics, from types.Value, to *types.Type) Conversion {
	return converter{Semantics: s, allowsUserDefined: true}.convert(from, to)
}

func (c converter) convert(from types.Value, to *types.Type) Conversion {
	target := to.Referent()
	switch {
	case to.Kind == types.Invalid:
		return impossible
	case from.Type.IsOpaque() || target.IsOpaque():
		if target.Name == "" && target.Kind != types.Parameter || types.SameUnqualified(from.Type, target) != types.Yes {
			return toUnknown(to)
		}
		if !to.IsReference() {
			return Conversion{}
		}
	case !to.IsReference():
		return c.toValue(from, to)
	}
	return c.toReference(from, to)
}

// toUnknown guesses that a value of unknown type is a number: it is most often a constant from a missing header.
func toUnknown(to *types.Type) Conversion {
	switch target := to.Referent(); {
	case to.Kind == types.LValueRef && !target.IsConst:
		return Conversion{Rank: Ellipsis, IsGuess: true}
	case target.Kind == types.Record || target.Kind == types.Pointer || target.Is(ast.Bool):
		return Conversion{Rank: UserDefined, IsGuess: true}
	}
	return unknown
}

// related says whether a reference to one type can bind directly to another.
func (c converter) related(from, to *types.Type) (distance int, answer types.Answer) {
	if from.Kind == types.Record && to.Kind == types.Record {
		return types.Derives(c, from.Class, to.Class)
	}
	return 0, types.SameUnqualified(from, to)
}

func (c converter) toReference(from types.Value, to *types.Type) (result Conversion) {
	target := to.Elem
	bindsRValues := to.Kind == types.RValueRef || target.IsConst
	distance, related := c.related(from.Type, target)
	switch isLValue := from.Category == types.LValue; {
	case related == types.No && bindsRValues:
		result = c.toValue(from, target)
	case related == types.No && from.Type.Kind == types.Record && c.allowsUserDefined:
		result = c.byConversionFunction(from, to)
	case related == types.No, from.Type.IsConst && !target.IsConst:
		return impossible
	case target.Kind != types.Function && (isLValue && to.Kind == types.RValueRef || !isLValue && !bindsRValues):
		return impossible
	default:
		result = ranked(related, toBase(distance))
	}
	result.isReference = true
	result.toRValueRef = to.Kind == types.RValueRef
	result.refConst = target.IsConst
	return result
}

func toBase(distance int) Conversion {
	if distance == 0 {
		return Conversion{}
	}
	return Conversion{Rank: Standard, distance: distance}
}

func (c converter) toValue(from types.Value, to *types.Type) Conversion {
	switch {
	case from.Type.Kind == types.List:
		return c.fromList(from.ListElements(), to)
	case from.Type.Kind != types.Record && to.Kind != types.Record:
		return c.standard(from, to)
	}
	distance, related := c.related(from.Type, to)
	if related == types.Yes || !c.allowsUserDefined {
		return ranked(related, toBase(distance))
	}
	user := c.userDefined(from, to)
	if user.Rank == Impossible {
		return ranked(related, toBase(distance))
	}
	return user
}
