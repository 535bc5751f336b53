package sema

import (
	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/lookup"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

var unknownValue = types.Value{Type: types.UnknownType}

// opaqueValue returns the result of an operation that cannot be worked out for its operand.
func opaqueValue(operand *types.Type) types.Value { return types.Value{Type: notConstant(operand)} }

func basicValue(builtin ast.Builtin) types.Value { return types.Value{Type: types.Basic(builtin)} }

func (u *unit) concreteValue(v types.Value) types.Value {
	if v.Type.Guess == nil {
		return v
	}
	guess := types.ValueOf(u.concrete(v.Type))
	if guess.Category == types.PRValue {
		guess.Category = v.Category
	}
	return guess
}

// value returns the type and category of an expression.
func (u *unit) value(node ast.Node, scope *types.Scope) types.Value {
	if !u.enter() {
		return unknownValue
	}
	defer u.leave()
	if u.expansion != nil {
		return u.computeValue(node, scope)
	}
	return u.values.get(u, nodeInScope{node, scope}, unknownValue, func() types.Value {
		value := u.computeValue(node, scope)
		value.Type = u.bounded(value.Type)
		return value
	})
}

func (u *unit) computeValue(node ast.Node, scope *types.Scope) types.Value {
	switch n := node.(type) {
	case *ast.Literal:
		return u.literal(n, scope)
	case *ast.Paren:
		return u.value(n.X, scope)
	case *ast.Name, *ast.NamedType:
		return u.nameValue(ast.NameOf(n), scope)
	case *ast.Member:
		f, object := u.member(n, scope)
		return u.valueFrom(f, &object)
	case *ast.Call:
		return u.call(n, scope).result()
	case *ast.Index:
		return u.index(u.value(n.X, scope), n.Index, scope)
	case *ast.Unary:
		return u.unary(n, scope)
	case *ast.Binary:
		return u.binary(n, scope)
	case *ast.Conditional:
		return u.conditional(n, scope)
	case *ast.Cast:
		if n.Otherwise != nil && u.isReallyValue(n.Type, scope) {
			return u.value(n.Otherwise, scope)
		}
		return types.ValueOf(u.typeOf(n.Type, scope))
	case *ast.New:
		return types.Value{Type: types.PointerTo(u.value(n.Init, scope).Type)}
	case *ast.Lambda:
		symbol := types.Symbol{Decl: n.Function, Scope: captureScope(n, scope)}
		return types.Value{Type: &types.Type{Kind: types.Closure, Symbol: symbol}}
	}
	return u.rareValue(node, scope)
}

func (u *unit) rareValue(node ast.Node, scope *types.Scope) types.Value {
	switch n := node.(type) {
	case *ast.List:
		return types.Value{Type: &types.Type{Kind: types.List}, Elements: func() []types.Value {
			return u.arguments(u.elements(n.Block, scope), scope)
		}}
	case *ast.Compound:
		if !u.Spend(len(u.statements(n.Block, scope)) * comparisonsPerStep / 4) {
			return unknownValue
		}
		var last nodeInScope
		for statement, inner := range inSequence(u.statements(n.Block, scope), scope) {
			last = nodeInScope{statement, inner}
		}
		if last.node != nil {
			return types.Value{Type: u.value(last.node, last.scope).Type.Decay()}
		}
	case *ast.Sequence:
		if n.IsCut {
			u.GiveUp()
		}
	case *ast.Offsetof:
		return basicValue(ast.UnsignedLong)
	case *ast.ArrayType:
		return u.index(u.value(n.Elem, scope), n.Length, scope)
	}
	return unknownValue
}

// arguments evaluates a list of expressions.
func (u *unit) arguments(nodes []ast.Node, scope *types.Scope) []types.Value {
	if len(nodes) > 1 && !u.Spend(len(nodes)*comparisonsPerStep/2) {
		return []types.Value{unknownValue}
	}
	values := make([]types.Value, 0, len(nodes))
	for _, node := range nodes {
		if pack, isPack := node.(*ast.Expansion); isPack {
			list, _ := expand(u, func() types.Value { return u.value(pack.Pattern, scope) })
			values = append(values, list...)
		} else {
			values = append(values, u.value(node, scope))
		}
	}
	return values
}

// this returns *this, or nil outside a class.
func (u *unit) this(scope *types.Scope) *types.Value {
	isConst := false
	for ; scope != nil; scope = scope.BeyondLocals() {
		if scope.Class != nil {
			return &types.Value{Type: scope.Class.Type.WithConst(isConst), Category: types.LValue}
		}
		if d := scope.Function.Decl; d != nil && d.Ident() != nil {
			isConst = d.FunctionType().IsConst
		}
	}
	return nil
}

func (u *unit) nameValue(name *ast.Name, scope *types.Scope) types.Value {
	f := u.find(name, scope, lookup.Anything)
	if len(f.symbols) == 0 {
		return u.valueFrom(f, nil)
	}
	s := f.symbols[0]
	if args := name.Last().Args; args != nil && s.Decl.Kind == ast.Variable && !hasAuto(s.Decl.Type) {
		if isConcept(s.Decl) {
			return basicValue(ast.Bool)
		}
		t := u.typeOf(s.Decl.Type, u.declarationScope(s, u.bindArguments(s, u.templateArguments(args, scope))))
		return types.Value{Type: t.Referent().WithConst(t.IsConst || s.Decl.Is(ast.Constexpr)), Category: types.LValue}
	}
	v := u.valueFrom(f, u.this(scope))
	if v.Category == types.LValue && isConstCopy(s, scope) {
		v.Type = v.Type.WithConst(true)
	}
	return v
}

// isConstCopy says whether a lambda that is not mutable has copied a local on the way to a scope.
func isConstCopy(local types.Symbol, scope *types.Scope) bool {
	kind := local.Scope.Kind
	if kind != types.LocalScope && kind != types.FunctionScope || local.Decl.Is(ast.Static|ast.Extern) {
		return false
	}
	for ; scope != nil && scope != local.Scope; scope = scope.Parent {
		if scope.Function.Decl == nil {
			continue
		}
		copies := scope.Function.Decl.FunctionType().Copies
		if isCopy, isListed := copies[local.Decl.Text()]; isCopy || !isListed && copies[""] {
			return true
		}
	}
	return false
}

// valueFrom returns the value that a lookup found. Object is what a member would belong to.
func (u *unit) valueFrom(f found, object *types.Value) types.Value {
	if len(f.symbols) == 0 {
		return opaqueValue(&types.Type{Kind: f.failure})
	}
	symbol := f.symbols[0]
	switch d := symbol.Decl; d.Kind {
	case ast.Enumerator:
		return types.Value{Type: u.declaredType(types.Symbol{Decl: d.Parent, Scope: symbol.Scope})}
	case ast.ValueParameter:
		u.boundTo(symbol) // It may be a pack that is being expanded.
		return types.Value{Type: u.typeOf(d.Type, symbol.Scope).WithConst(false)}
	case ast.Function:
		if len(u.distinct(f.symbols)) > 1 || d.Templates != nil {
			return types.Value{Type: &types.Type{Kind: types.Overloads}}
		}
		return types.Value{Type: u.typeOf(d.Type, u.declarationScope(symbol, nil)), Category: types.LValue}
	case ast.Variable, ast.Parameter, ast.Binding:
		return u.variableValue(symbol, object)
	}
	return unknownValue
}

func (u *unit) variableValue(symbol types.Symbol, object *types.Value) types.Value {
	t := u.element(u.variableType(symbol))
	if t.Kind == types.Expansion {
		t = t.Elem
	}
	v := types.Value{Type: t.Referent(), Category: types.LValue}
	d := symbol.Decl
	if d.Is(ast.Constexpr) {
		v.Type = v.Type.WithConst(true)
	}
	if symbol.Scope.Class == nil || d.Is(ast.Static) || t.IsReference() || object == nil {
		return v
	}
	if object.Type.IsConst && !d.Is(ast.Mutable) {
		v.Type = v.Type.WithConst(true)
	}
	if object.Category != types.LValue {
		v.Category = types.XValue
	}
	return v
}

// member looks up the name after "." or "->", and returns the object too.
func (u *unit) member(n *ast.Member, scope *types.Scope) (found, types.Value) {
	object := u.object(n, scope)
	return resolver{unit: u, name: &n.Name, scope: scope, object: object.Type, guesses: true}.last(lookup.Anything), object
}

func (u *unit) object(n *ast.Member, scope *types.Scope) types.Value {
	const maxArrows = 16
	object := u.concreteValue(u.value(n.X, scope))
	if !n.IsArrow {
		return object
	}
	for i := 0; i < maxArrows && object.Type.Kind == types.Record; i++ {
		object = u.concreteValue(u.memberOperator("operator->", object, nil, scope))
	}
	if pointer := object.Type.Decay(); pointer.Kind == types.Pointer {
		return u.concreteValue(types.Value{Type: pointer.Elem, Category: types.LValue})
	}
	return opaqueValue(object.Type)
}

// isDependent says whether an expression in a template has a name whose type or value depends on a parameter.
func (u *unit) isDependent(node ast.Node, scope *types.Scope) (isDependent bool) {
	if !u.enter() {
		return true
	}
	defer u.leave()
	if member, isMember := node.(*ast.Member); isMember {
		return u.isDependent(member.X, scope)
	}
	if name, isName := node.(*ast.Name); isName {
		f := resolver{unit: u, name: name, scope: scope}.last(lookup.Anything)
		if len(f.symbols) == 0 {
			return f.failure == types.Dependent
		}
		switch s := f.symbols[0]; s.Decl.Kind {
		case ast.TypeParameter, ast.ValueParameter:
			return true
		case ast.Function:
			isDependent = s.Scope.Class != nil && s.Scope.Class.IsDependent
		case ast.Variable, ast.Parameter:
			return u.variableType(s).IsDependent()
		}
	}
	ast.Children(node, func(child ast.Node) { isDependent = isDependent || u.isDependent(child, scope) })
	return isDependent
}
