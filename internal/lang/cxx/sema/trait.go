package sema

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/overload"
	"github.com/tine-search/tine/internal/lang/cxx/token"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// A trait is one of the compiler's built-in type traits, on which standard libraries build theirs.
// It has at least two arguments, the second being void if only one was written.
type trait func(u *unit, args []*types.Type) types.Answer

var traits map[string]trait

// The traits call back into evaluation, which reads the table, so it cannot be a plain initializer.
func init() {
	traits = map[string]trait{
		"__is_same":                    func(_ *unit, a []*types.Type) types.Answer { return types.Same(a[0], a[1]) },
		"__is_base_of":                 (*unit).isBaseOf,
		"__is_convertible":             (*unit).isConvertible,
		"__is_convertible_to":          (*unit).isConvertible,
		"__is_constructible":           (*unit).isConstructible,
		"__is_assignable":              (*unit).isAssignable,
		"__is_class":                   ofKind(types.Record, types.Closure),
		"__is_enum":                    ofKind(types.Enum),
		"__is_function":                ofKind(types.Function),
		"__is_member_pointer":          ofKind(types.MemberPointer),
		"__is_integral":                builtinWithin(ast.Bool, ast.UnsignedInt128),
		"__is_floating_point":          builtinWithin(ast.Float, ast.LongDouble),
		"__is_signed":                  builtinAmong(signedTypes),
		"__is_unsigned":                builtinAmong(unsignedTypes),
		"__is_trivially_copyable":      allTrivial(copyConstructor, moveConstructor, assignment, destructor),
		"__is_trivially_destructible":  allTrivial(destructor),
		"__has_trivial_destructor":     allTrivial(destructor),
		"__is_trivially_assignable":    allTrivial(assignment),
		"__is_trivially_constructible": (*unit).isTriviallyConstructible,
	}
}

func (u *unit) evaluateTrait(trait trait, nodes []ast.Node, scope *types.Scope) *types.Type {
	var args []*types.Type
	for _, node := range nodes {
		if pack, isPack := node.(*ast.Expansion); isPack {
			args = append(args, u.expandTypes(func() *types.Type { return u.typeOf(pack.Pattern, scope) })...)
		} else {
			args = append(args, u.typeOf(node, scope))
		}
	}
	for _, arg := range args {
		if arg.IsDependent() || arg.Referent().IsOpaque() {
			return notConstant(arg)
		}
	}
	for len(args) < 2 {
		args = append(args, types.Basic(ast.Void))
	}
	answer := trait(u, args)
	if answer == types.Maybe {
		return types.UnknownType
	}
	return types.ConstantOf(token.Truth(answer == types.Yes))
}

// asTraitCall rereads the template argument __is_same(T, U), which parses as the type of a function. It may be nil.
func asTraitCall(function *ast.FunctionType) *ast.Call {
	if function == nil || ast.NameOf(function.Result) == nil || traits[ast.NameOf(function.Result).Last().Text] == nil {
		return nil
	}
	call := &ast.Call{Callee: function.Result}
	for _, parameter := range function.Parameters {
		arg := parameter.Type
		if parameter.Is(ast.Pack) {
			arg = &ast.Expansion{Pattern: arg}
		}
		call.Args = append(call.Args, arg)
	}
	return call
}

func ofKind(kinds ...types.Kind) trait {
	return func(_ *unit, args []*types.Type) types.Answer { return types.If(slices.Contains(kinds, args[0].Kind)) }
}

func builtinWithin(first, last ast.Builtin) trait {
	return func(_ *unit, args []*types.Type) types.Answer {
		return types.If(args[0].Kind == types.Builtin && args[0].Builtin >= first && args[0].Builtin <= last)
	}
}

var (
	signedTypes = []ast.Builtin{
		ast.Char, ast.SignedChar, ast.Short, ast.WideChar, ast.Int, ast.Long, ast.LongLong, ast.Int128,
		ast.Float, ast.Double, ast.LongDouble,
	}
	unsignedTypes = []ast.Builtin{
		ast.Bool, ast.UnsignedChar, ast.Char8, ast.UnsignedShort, ast.Char16, ast.Char32, ast.Unsigned, ast.UnsignedLong,
		ast.UnsignedLongLong, ast.UnsignedInt128,
	}
)

func builtinAmong(builtins []ast.Builtin) trait {
	return func(_ *unit, args []*types.Type) types.Answer {
		return types.If(slices.ContainsFunc(builtins, args[0].Is))
	}
}

func (u *unit) isBaseOf(args []*types.Type) types.Answer {
	if args[0].Kind != types.Record || args[1].Kind != types.Record {
		return types.No
	}
	_, answer := types.Derives(u, args[1].Class, args[0].Class)
	return answer
}

func (u *unit) isAssignable(args []*types.Type) types.Answer {
	return u.special(args[0].Referent(), assignment).exists
}

func declval(t *types.Type) types.Value { return types.ValueOf(types.ReferenceTo(types.RValueRef, t)) }

func (u *unit) isConvertible(args []*types.Type) types.Answer {
	if args[0].Is(ast.Void) || args[1].Is(ast.Void) {
		return types.Same(args[0], args[1])
	}
	return overload.Convert(u, declval(args[0]), args[1]).Possible()
}

// copiedBy returns the special member that makes a class from some arguments, if they are one of that class.
func copiedBy(args []*types.Type) (specialKind, bool) {
	isCopy := len(args) == 2 && args[0].Kind == types.Record && args[1].Referent().Class == args[0].Class
	if args[1].Kind == types.LValueRef {
		return copyConstructor, isCopy
	}
	return moveConstructor, isCopy
}

func (u *unit) isConstructible(args []*types.Type) types.Answer {
	if kind, isCopy := copiedBy(args); isCopy {
		return u.special(args[0], kind).exists
	}
	var values []types.Value
	for _, arg := range args[1:] {
		if !arg.Is(ast.Void) {
			values = append(values, declval(arg))
		}
	}
	switch {
	case args[0].Kind != types.Record && len(values) == 1:
		return overload.Convert(u, values[0], args[0]).Possible()
	case args[0].Kind != types.Record:
		return types.If(len(values) == 0 && !args[0].IsReference())
	}
	r := overload.Resolve(u, u.Constructors(args[0].Class, values), nil, values)
	switch {
	case r.Best == nil && len(values) == 0, r.IsGuess:
		return types.Maybe
	case r.Best == nil && len(values) == 1:
		return overload.Convert(u, values[0], args[0]).Possible()
	}
	return types.If(r.Best != nil && !r.Best.Symbol.Decl.Is(ast.Deleted))
}

func (u *unit) isTriviallyConstructible(args []*types.Type) types.Answer {
	if kind, isCopy := copiedBy(args); isCopy {
		s := u.special(args[0], kind)
		return min(s.exists, s.isTrivial)
	}
	if args[0].Kind == types.Record {
		return types.Maybe
	}
	return u.isConstructible(args)
}

func allTrivial(kinds ...specialKind) trait {
	return func(u *unit, args []*types.Type) types.Answer {
		answer := types.Yes
		for _, kind := range kinds {
			answer = min(answer, u.special(args[0], kind).isTrivial)
		}
		return answer
	}
}
