package sema

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/lookup"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// autoParameter stands for auto, which is deduced like a template parameter.
var (
	autoParameter = &ast.Decl{Kind: ast.TypeParameter}
	autoType      = &types.Type{Kind: types.Parameter, Symbol: types.Symbol{Decl: autoParameter}}
)

// typeOf evaluates a written type.
func (u *unit) typeOf(node ast.Node, scope *types.Scope) *types.Type {
	if !u.enter() {
		return types.UnknownType
	}
	defer u.leave()
	switch n := node.(type) {
	case ast.Builtin:
		return types.Basic(n)
	case *ast.NamedType:
		return u.namedType(n, scope)
	case *ast.Name:
		return u.namedType(&ast.NamedType{Name: *n}, scope)
	case *ast.DefinedType:
		return u.definedType(n.Decl, scope)
	case *ast.AutoType:
		return autoType
	case *ast.Decltype:
		return u.decltype(n, scope)
	case *ast.ConstType:
		return u.typeOf(n.Elem, scope).WithConst(true)
	case *ast.PointerType:
		if n.Class != nil {
			class := u.typeOf(n.Class, scope)
			return u.bounded(&types.Type{Kind: types.MemberPointer, Elem: u.typeOf(n.Elem, scope), Args: []*types.Type{class}})
		}
		return types.PointerTo(u.typeOf(n.Elem, scope))
	case *ast.ReferenceType:
		if n.IsRValue {
			return types.ReferenceTo(types.RValueRef, u.typeOf(n.Elem, scope))
		}
		return types.ReferenceTo(types.LValueRef, u.typeOf(n.Elem, scope))
	case *ast.ArrayType:
		return types.ArrayOf(u.typeOf(n.Elem, scope), u.arrayLength(n.Length, scope))
	case *ast.FunctionType:
		return u.bounded(u.functionType(n, scope))
	}
	return types.UnknownType
}

// bounded gives up on a type that is too large.
func (u *unit) bounded(t *types.Type) *types.Type {
	if size := t.Size(); !u.Spend(size) || size > types.MaxSize {
		u.GiveUp()
		return types.UnknownType
	}
	return t
}

// unbounded is the length of an array that is declared without one.
var unbounded = &types.Type{Kind: types.Unknown, Name: "[]"}

func (u *unit) arrayLength(node ast.Node, scope *types.Scope) (length *types.Type) {
	if node == nil {
		return unbounded
	}
	confidence := u.aside(func() { length = u.constant(node, scope) })
	if confidence != Resolved || length.Kind == types.Invalid {
		return types.UnknownType
	}
	return length
}

func (u *unit) functionType(n *ast.FunctionType, scope *types.Scope) *types.Type {
	t := &types.Type{
		Kind: types.Function, Args: u.parameterTypes(n, scope), IsVariadic: n.IsVariadic, IsConstMethod: n.IsConst,
	}
	if n.IsTrailing {
		scope = scope.Nested(types.FunctionScope, n.Parameters)
	}
	t.Elem = u.typeOf(n.Result, scope)
	if t.Elem.Kind == types.Invalid || slices.Contains(t.Args, types.InvalidType) {
		return types.InvalidType
	}
	return t
}

// parameterTypes adjusts them as a call does, and spreads out packs.
func (u *unit) parameterTypes(function *ast.FunctionType, scope *types.Scope) []*types.Type {
	if len(function.Parameters) > types.MaxSize {
		u.GiveUp()
		return nil
	}
	list := make([]*types.Type, 0, len(function.Parameters))
	outer := scope
	for i, parameter := range function.Parameters {
		if _, isDecltype := baseOf(parameter.Type).(*ast.Decltype); isDecltype {
			scope = outer.Nested(types.FunctionScope, function.Parameters[:i])
		}
		evaluate := func() *types.Type { return adjustParameter(u.typeOf(parameter.Type, scope)) }
		if parameter.Is(ast.Pack) {
			list = append(list, u.expandTypes(evaluate)...)
		} else {
			list = append(list, evaluate())
		}
	}
	return list
}

func adjustParameter(t *types.Type) *types.Type {
	if t.IsReference() {
		return t
	}
	return t.Decay()
}

func (u *unit) namedType(n *ast.NamedType, scope *types.Scope) *types.Type {
	r := resolver{unit: u, name: &n.Name, scope: scope}
	f := r.typeName(n.Elaborated)
	if f.failure != types.Dependent {
		return u.typeFrom(f, n.Last(), scope)
	}
	r.guesses = true
	return &types.Type{Kind: types.Dependent, Name: n.Last().Text, Guess: func() *types.Type {
		return u.typeFrom(r.typeName(n.Elaborated), n.Last(), scope)
	}}
}

// typeName looks up a name where only a type can stand.
func (r resolver) typeName(isElaborated bool) found {
	if !isElaborated {
		return r.last(lookup.Types)
	}
	f := r.last(lookup.Tags)
	if len(f.symbols) == 0 && !r.name.IsQualified() {
		f.symbols = []types.Symbol{r.impliedTag(r.name, r.scope)}
	}
	return f
}

// impliedTag returns the class that `struct Name` declares where none is visible.
func (u *unit) impliedTag(name *ast.Name, scope *types.Scope) types.Symbol {
	for _, later := range u.table.All(name.Last().Text) {
		if !u.Spend(1) {
			break
		}
		if isTag(later.Decl) && later.Scope.Namespace == scope.Namespace && lookup.IsFindable(later.Decl) {
			return later
		}
	}
	key := types.Join(scope.Namespace, name.Last().Text)
	if u.implied[key].Decl == nil {
		offset := name.Last().Offset
		u.implied[key] = types.Symbol{
			Decl:  &ast.Decl{Kind: ast.Class, Name: *name, Start: offset, End: offset + 1},
			Scope: &types.Scope{Namespace: scope.Namespace, Point: scope.Point, Inclusion: scope.Inclusion},
		}
	}
	return u.implied[key]
}

func isTag(d *ast.Decl) bool { return d.Kind == ast.Class || d.Kind == ast.Enum }

// typeFrom returns the type that a lookup found, with the template arguments that follow its name.
func (u *unit) typeFrom(f found, part *ast.Part, scope *types.Scope) *types.Type {
	if len(f.symbols) == 0 {
		if f.failure == types.Invalid {
			return types.InvalidType
		}
		return &types.Type{Kind: f.failure, Name: part.Text}
	}
	t := u.declaredType(f.symbols[0])
	if part.Args == nil {
		return t
	}
	return u.apply(t, u.templateArguments(part.Args, scope))
}

// declaredType returns the type that a declaration names, or the template.
func (u *unit) declaredType(symbol types.Symbol) *types.Type {
	switch d := symbol.Decl; d.Kind {
	case ast.Class:
		if lookup.IsInjected(u, symbol) {
			return symbol.Scope.Class.Type
		}
		symbol = u.canonical(symbol)
		if symbol.Decl.TemplateParameters() != nil {
			return &types.Type{Kind: types.Template, Symbol: symbol}
		}
		return u.instance(symbol, nil).Type
	case ast.Enum:
		return &types.Type{Kind: types.Enum, Symbol: u.canonical(symbol)}
	case ast.Alias:
		if d.TemplateParameters() != nil {
			return &types.Type{Kind: types.Template, Symbol: symbol}
		}
		return u.symbolTypes.get(u, symbol, types.UnknownType, func() *types.Type {
			return u.bounded(u.typeOf(d.Type, outside(symbol)))
		})
	case ast.TypeParameter, ast.ValueParameter:
		return u.boundTo(symbol)
	case ast.Using:
		if symbol.Scope.IsDependent() {
			return &types.Type{Kind: types.Dependent, Name: d.Text()}
		}
	}
	return &types.Type{Kind: types.Unknown, Name: symbol.Decl.Text()}
}

// definedType returns a class or enum that is defined in the declaration being read, and so in the nearest scope.
func (u *unit) definedType(d *ast.Decl, scope *types.Scope) *types.Type {
	owner := scope
	for owner.Parent != nil && owner.Kind != types.ClassScope && !slices.Contains(owner.Decls, d) {
		if !u.Spend(1 + len(owner.Decls)) {
			return types.UnknownType
		}
		owner = owner.Parent
	}
	if owner.Kind == types.NamespaceScope && scope.Kind != types.NamespaceScope {
		owner = scope
	}
	return u.declaredType(types.Symbol{Decl: d, Scope: owner})
}

func (u *unit) decltype(n *ast.Decltype, scope *types.Scope) *types.Type {
	evaluate := func() *types.Type {
		if n.IsTypeof {
			t := u.typeOrTypeOfValue(n.X, scope)
			if n.IsUnderlying && t.Kind == types.Enum {
				return u.Underlying(t)
			}
			return t
		}
		if symbol, isNamed := u.namedVariable(n.X, scope); isNamed {
			return u.element(u.variableType(symbol))
		}
		wasTesting := u.isTesting
		u.isTesting = scope.Enclosing(types.TemplateScope) != nil && !scope.IsDependent()
		defer func() { u.isTesting = wasTesting }()
		return u.value(n.X, scope).Decltype()
	}
	if scope.IsDependent() {
		return &types.Type{Kind: types.Dependent, Name: "decltype", Guess: evaluate}
	}
	return evaluate()
}

// namedVariable returns the variable or field that an expression is just the name of.
func (u *unit) namedVariable(node ast.Node, scope *types.Scope) (types.Symbol, bool) {
	var f found
	switch n := node.(type) {
	case *ast.Name:
		f = u.find(n, scope, lookup.Anything)
	case *ast.Member:
		f, _ = u.member(n, scope)
	}
	if len(f.symbols) == 1 && (f.symbols[0].Decl.Kind == ast.Variable || f.symbols[0].Decl.Kind == ast.Parameter) {
		return f.symbols[0], true
	}
	return types.Symbol{}, false
}

// typeOrTypeOfValue evaluates the operand of typeof or sizeof.
func (u *unit) typeOrTypeOfValue(node ast.Node, scope *types.Scope) *types.Type {
	if ast.IsType(node) && !u.isReallyValue(node, scope) {
		return u.typeOf(node, scope)
	}
	return u.value(node, scope).Type
}
