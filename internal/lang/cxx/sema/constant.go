package sema

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/lookup"
	"github.com/tine-search/tine/internal/lang/cxx/token"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// constant evaluates an integral constant expression. The result is a Constant, a Parameter, or opaque.
func (u *unit) constant(node ast.Node, scope *types.Scope) *types.Type {
	if !u.enter() {
		return types.UnknownType
	}
	defer u.leave()
	switch n := node.(type) {
	case *ast.Literal:
		return literalConstant(n)
	case *ast.Paren:
		return u.constant(n.X, scope)
	case *ast.Name, *ast.NamedType:
		name := ast.NameOf(n)
		return u.constantFrom(resolver{unit: u, name: name, scope: scope}.last(lookup.Anything), name.Last(), scope)
	case *ast.Unary:
		return u.unaryConstant(n, scope)
	case *ast.Binary:
		return u.binaryConstant(n, scope)
	case *ast.Conditional:
		condition := u.constant(n.Condition, scope)
		switch {
		case condition.Kind != types.Constant:
			return notConstant(condition)
		case condition.Value != 0:
			return u.constant(n.Then, scope)
		}
		return u.constant(n.Else, scope)
	case *ast.Cast:
		if n.Otherwise != nil && u.isReallyValue(n.Type, scope) {
			return u.constant(n.Otherwise, scope)
		}
		return u.constant(n.X, scope)
	case *ast.Call:
		return u.calledConstant(n, scope)
	}
	return undecided(scope)
}

func undecided(scope *types.Scope) *types.Type {
	if scope.IsDependent() {
		return types.DependentType
	}
	return types.UnknownType
}

// notConstant returns the result of an operator on an operand that has no value.
func notConstant(operand *types.Type) *types.Type {
	switch {
	case operand.Kind == types.Invalid:
		return types.InvalidType
	case operand.IsDependent():
		return types.DependentType
	}
	return types.UnknownType
}

func literalConstant(n *ast.Literal) *types.Type {
	if n.Text == "true" || n.Text == "false" || n.Text == "nullptr" {
		return types.ConstantOf(token.Truth(n.Text == "true"))
	}
	if value, isInteger := (token.Token{Kind: n.Kind, Text: n.Text}).Integer(); isInteger {
		return types.ConstantOf(value)
	}
	return types.UnknownType
}

func (u *unit) constantFrom(f found, part *ast.Part, scope *types.Scope) *types.Type {
	if len(f.symbols) == 0 {
		return u.typeFrom(f, part, scope)
	}
	symbol := f.symbols[0]
	switch d := symbol.Decl; {
	case d.Kind == ast.ValueParameter:
		return u.boundTo(symbol)
	case d.Kind == ast.Variable && part.Args != nil:
		return u.variableTemplate(symbol, u.templateArguments(part.Args, scope))
	case d.Kind == ast.Variable || d.Kind == ast.Enumerator:
		return u.constants.get(u, symbol, types.UnknownType, func() *types.Type {
			value := u.initialValue(symbol)
			if value.Kind == types.Unknown {
				// It is at least the same as itself.
				return &types.Type{Kind: types.Unknown, Name: d.Text()}
			}
			return value
		})
	}
	return &types.Type{Kind: types.Unknown, Name: part.Text}
}

func (u *unit) variableTemplate(primary types.Symbol, args []*types.Type) *types.Type {
	bound := u.bindArguments(primary, args)
	switch {
	case slices.ContainsFunc(args, (*types.Type).IsDependent):
		return types.DependentType
	case bound == nil:
		return types.UnknownType
	}
	symbol, scope, rivals := u.specialize(primary, flatten(bound))
	if rivals != nil {
		return types.UnknownType
	}
	return u.initializerValue(symbol.Decl, scope)
}

func (u *unit) initialValue(symbol types.Symbol) *types.Type {
	d := symbol.Decl
	if d.Kind == ast.Variable {
		if _, isConst := d.Type.(*ast.ConstType); !isConst && !d.Is(ast.Constexpr) {
			return types.UnknownType
		}
		return u.initializerValue(d, symbol.Scope)
	}
	siblings := d.Parent.Members
	if !u.Spend(len(siblings)) {
		return types.UnknownType
	}
	scope := symbol.Scope.Nested(types.EnumScope, siblings)
	steps := 0
	for i := slices.Index(siblings, d); i >= 0; i-- {
		if len(siblings[i].Args) > 0 {
			return fold("+", u.initializerValue(siblings[i], scope), types.ConstantOf(int64(steps)))
		}
		steps++
	}
	return types.ConstantOf(int64(steps - 1))
}

func (u *unit) initializerValue(d *ast.Decl, scope *types.Scope) *types.Type {
	args := d.Args
	if len(args) == 1 {
		if list, isList := args[0].(*ast.List); isList {
			args = u.elements(list.Block, scope)
		}
	}
	if len(args) != 1 {
		return types.UnknownType
	}
	return u.constant(args[0], scope)
}

func (u *unit) unaryConstant(n *ast.Unary, scope *types.Scope) *types.Type {
	switch n.Operator {
	case "sizeof":
		t := u.typeOrTypeOfValue(n.X, scope).Referent()
		if t.Kind == types.Enum {
			t = u.Underlying(t)
		}
		return sizeOf(t)
	case "requires":
		return u.requirements(n.X.(*ast.Lambda).Function, scope)
	case "sizeof...":
		return u.packLength(n.X, scope)
	case "!", "-", "+", "~":
		x := u.constant(n.X, scope)
		if x.Kind != types.Constant {
			return notConstant(x)
		}
		value, _ := token.ApplyUnary(n.Operator, x.Value)
		return types.ConstantOf(value)
	}
	return undecided(scope)
}

func (u *unit) packLength(operand ast.Node, scope *types.Scope) *types.Type {
	list, isBound := expand(u, func() *types.Type { return u.typeOrTypeOfValue(operand, scope) })
	if !isBound {
		return undecided(scope)
	}
	return types.ConstantOf(int64(len(list)))
}

// sizes are those of a target where long and pointers have 64 bits.
var sizes = map[ast.Builtin]int64{
	ast.Bool: 1, ast.Char: 1, ast.SignedChar: 1, ast.UnsignedChar: 1, ast.Char8: 1, ast.Short: 2, ast.UnsignedShort: 2,
	ast.Char16: 2, ast.WideChar: 4, ast.Int: 4, ast.Char32: 4, ast.Unsigned: 4, ast.Long: 8, ast.UnsignedLong: 8,
	ast.LongLong: 8, ast.UnsignedLongLong: 8, ast.Int128: 16, ast.UnsignedInt128: 16, ast.Float: 4, ast.Double: 8,
	ast.LongDouble: 16, ast.NullPointer: 8,
}

func sizeOf(t *types.Type) *types.Type {
	switch t.Kind {
	case types.Builtin:
		return types.ConstantOf(sizes[t.Builtin])
	case types.Pointer:
		return types.ConstantOf(sizes[ast.NullPointer])
	case types.Array:
		return fold("*", sizeOf(t.Elem), t.Args[0])
	}
	return notConstant(t)
}

func (u *unit) binaryConstant(n *ast.Binary, scope *types.Scope) *types.Type {
	var x, y *types.Type
	left := u.aside(func() { x = u.constant(n.X, scope) })
	decides := func(t *types.Type) bool {
		return t.Kind == types.Constant && (n.Operator == "&&" && t.Value == 0 || n.Operator == "||" && t.Value != 0)
	}
	if decides(x) {
		u.lower(left)
		return fold(n.Operator, x, x)
	}
	y = u.constant(n.Y, scope)
	if decides(y) && x.Kind == types.Unknown {
		return fold(n.Operator, y, y)
	}
	u.lower(left)
	return fold(n.Operator, x, y)
}

func fold(operator string, x, y *types.Type) *types.Type {
	switch {
	case x.Kind != types.Constant && !y.IsDependent() && y.Kind != types.Invalid:
		return notConstant(x)
	case y.Kind != types.Constant:
		return notConstant(y)
	}
	if value, ok := token.ApplyBinary(operator, x.Value, y.Value); ok {
		return types.ConstantOf(value)
	}
	return types.UnknownType
}

func (u *unit) calledConstant(n *ast.Call, scope *types.Scope) *types.Type {
	name := ast.NameOf(n.Callee)
	switch {
	case name == nil && ast.IsType(n.Callee) && len(n.Args) == 1 && !n.IsBraced:
		return u.constant(n.Args[0], scope)
	case name == nil:
		return undecided(scope)
	}
	if trait := traits[name.Last().Text]; trait != nil {
		return u.evaluateTrait(trait, n.Args, scope)
	}
	if n.IsBraced {
		return u.constantCall(name, 0, scope)
	}
	return u.constantCall(name, len(n.Args), scope)
}

// constantCall evaluates name() for a class with a constant `value`, or a function that only returns a constant.
func (u *unit) constantCall(name *ast.Name, args int, scope *types.Scope) *types.Type {
	if name == nil || args > 0 || scope.IsDependent() {
		return undecided(scope)
	}
	r := resolver{unit: u, name: name, scope: scope}
	f := r.last(lookup.Anything)
	if len(f.symbols) != 1 {
		return types.UnknownType
	}
	symbol := f.symbols[0]
	if symbol.Decl.IsType() {
		value := r.lookIn(container{typ: u.typeFrom(f, name.Last(), scope)}, "value", lookup.Anything)
		return u.constantFrom(found{symbols: value.symbols}, &ast.Part{}, scope)
	}
	if symbol.Decl.Kind != ast.Function || symbol.Decl.Body == nil {
		return types.UnknownType
	}
	inner := u.declarationScope(symbol, u.bindArguments(symbol, u.templateArguments(name.Last().Args, scope)))
	if body := u.statements(symbol.Decl.Body.Block, inner); len(body) == 1 && !inner.IsDependent() {
		if returned, isReturn := body[0].(*ast.Return); isReturn {
			return u.constant(returned.X, inner)
		}
	}
	return types.UnknownType
}
