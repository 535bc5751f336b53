package overload

import (
	"math"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// standard converts between types that are not classes.
func (c converter) standard(value types.Value, to *types.Type) Conversion {
	from := value.Type.Decay()
	switch {
	case from.Kind == types.Pointer && to.Kind == types.Pointer:
		return c.pointer(from.Elem, to.Elem)
	case types.SameUnqualified(from, to) == types.Yes:
		return Conversion{}
	case to.IsArithmetic():
		return c.toArithmetic(from, to)
	case to.Kind == types.Pointer || to.Kind == types.MemberPointer:
		return toPointer(value, to)
	}
	return ranked(types.If(to.Is(ast.NullPointer) && value.IsZero), Conversion{Rank: Standard})
}

func toPointer(from types.Value, to *types.Type) Conversion {
	switch kind := from.Type.Kind; {
	case from.IsZero || from.Type.Is(ast.NullPointer):
		return Conversion{Rank: Standard}
	case kind == types.Overloads && to.Elem.Kind == types.Function, kind == types.MemberPointer && to.Kind == kind:
		return Conversion{IsGuess: true}
	case kind == types.Closure && to.Elem.Kind == types.Function:
		return Conversion{Rank: UserDefined, IsGuess: true}
	}
	return impossible
}

func (c converter) pointer(from, to *types.Type) Conversion {
	if from.IsConst && !to.IsConst && !to.IsOpaque() {
		return impossible
	}
	distance, related := c.related(from, to)
	switch {
	case related == types.Yes:
	case to.Is(ast.Void):
		distance = math.MaxInt
		related = types.If(from.Kind != types.Function)
	case from.IsOpaque() || to.IsOpaque():
		related = types.Maybe
	case from.Kind == types.Pointer && to.Kind == types.Pointer && to.IsConst:
		related = types.Same(from.Elem.WithConst(true), to.Elem)
	}
	result := toBase(distance)
	result.addsConst = to.IsConst && !from.IsConst
	return ranked(related, result)
}

func (c converter) toArithmetic(from, to *types.Type) Conversion {
	switch {
	case from.Kind == types.Pointer || from.Kind == types.MemberPointer:
		return ranked(types.If(to.Is(ast.Bool)), Conversion{Rank: Standard, toBool: true})
	case from.Kind == types.Enum && !from.Symbol.Decl.Is(ast.Scoped):
		underlying := c.Underlying(from)
		if underlying.IsOpaque() {
			return unknown
		}
		if underlying.Builtin == to.Builtin {
			return Conversion{Rank: Promotion}
		}
		if Promote(underlying).Builtin == to.Builtin {
			return Conversion{Rank: Promotion, second: Promotion}
		}
	case !from.IsArithmetic():
		return impossible
	case Promote(from).Builtin == to.Builtin || from.Is(ast.Float) && to.Is(ast.Double):
		return Conversion{Rank: Promotion}
	}
	return Conversion{Rank: Standard}
}

// Promote applies the integral promotions to an arithmetic type.
func Promote(t *types.Type) *types.Type {
	switch {
	case t.Builtin < ast.Int:
		return types.Basic(ast.Int)
	case t.Builtin == ast.Char32:
		return types.Basic(ast.Unsigned)
	}
	return types.Basic(t.Builtin)
}

// Common applies the usual arithmetic conversions, for a target where long has 64 bits.
func Common(a, b *types.Type) *types.Type {
	x, y := Promote(a).Builtin, Promote(b).Builtin
	if min(x, y) == ast.UnsignedLong && max(x, y) == ast.LongLong {
		return types.Basic(ast.UnsignedLongLong)
	}
	return types.Basic(max(x, y))
}
