package sema

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/deduce"
	"github.com/tine-search/tine/internal/lang/cxx/lookup"
	"github.com/tine-search/tine/internal/lang/cxx/token"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// An expansion is the state of evaluating a pattern once for each element of the packs in it.
type expansion struct {
	index int
	// length is -1 until a pack is met.
	length int
}

// element picks, from a pack, the element that is being expanded.
func (u *unit) element(t *types.Type) *types.Type {
	if t.Kind != types.Pack {
		return t
	}
	if u.expansion == nil {
		return types.UnknownType
	}
	if len(t.Args) == 1 && t.Args[0].Kind == types.Expansion {
		return t.Args[0].Elem
	}
	u.expansion.length = len(t.Args)
	if u.expansion.index >= len(t.Args) {
		return types.UnknownType
	}
	return t.Args[u.expansion.index]
}

// expand evaluates a pattern for each element. If it has no bound pack, that is done once and isBound is false.
func expand[T any](u *unit, evaluate func() T) (list []T, isBound bool) {
	outer := u.expansion
	defer func() { u.expansion = outer }()
	u.expansion = &expansion{length: -1}
	var first T
	confidence := u.aside(func() { first = evaluate() })
	if u.expansion.length == 0 {
		return nil, true
	}
	u.lower(confidence)
	list = []T{first}
	for u.expansion.index = 1; u.expansion.index < u.expansion.length && u.Spend(1); u.expansion.index++ {
		list = append(list, evaluate())
	}
	return list, u.expansion.length > 0
}

func (u *unit) expandTypes(evaluate func() *types.Type) []*types.Type {
	list, isBound := expand(u, evaluate)
	if !isBound && list[0].IsDependent() {
		list[0] = &types.Type{Kind: types.Expansion, Elem: list[0]}
	}
	return list
}

// boundTo returns the argument of a template parameter, or the parameter itself if it has none.
func (u *unit) boundTo(parameter types.Symbol) *types.Type { return u.element(binding(parameter)) }

func binding(parameter types.Symbol) *types.Type {
	scope := parameter.Scope
	if i := slices.Index(scope.Decls, parameter.Decl); i >= 0 && i < len(scope.Args) && scope.Args[i] != nil {
		return scope.Args[i]
	}
	return &types.Type{Kind: types.Parameter, Symbol: parameter}
}

func (u *unit) templateArguments(nodes []ast.Node, scope *types.Scope) []*types.Type {
	if len(nodes) > types.MaxSize {
		u.GiveUp()
		return []*types.Type{types.UnknownType}
	}
	args := make([]*types.Type, 0, len(nodes))
	for _, node := range nodes {
		if pack, isPack := node.(*ast.Expansion); isPack {
			args = append(args, u.expandTypes(func() *types.Type { return u.templateArgument(pack.Pattern, scope) })...)
		} else {
			args = append(args, u.templateArgument(node, scope))
		}
	}
	return args
}

// templateArgument evaluates a type, a constant or a template.
func (u *unit) templateArgument(node ast.Node, scope *types.Scope) *types.Type {
	named, isNamed := node.(*ast.NamedType)
	switch {
	case isNamed && !named.Elaborated:
		f := resolver{unit: u, name: &named.Name, scope: scope}.argumentName()
		if len(f.symbols) > 0 && !f.symbols[0].Decl.IsType() {
			return u.constantFrom(f, named.Last(), scope)
		}
		if f.failure != types.Dependent {
			return u.typeFrom(f, named.Last(), scope)
		}
	case !ast.IsType(node):
		return u.constant(node, scope)
	}
	function, isFunction := node.(*ast.FunctionType)
	if call := asTraitCall(function); call != nil {
		return u.constant(call, scope)
	}
	if isFunction && u.isReallyValue(function, scope) {
		return u.constantCall(ast.NameOf(function.Result), len(function.Parameters), scope)
	}
	return u.typeOf(node, scope)
}

// argumentName looks up a template argument that may be a type or a constant. A member that is neither, like the one
// being declared in `Optional<Type> Type;`, does not hide a type.
func (r resolver) argumentName() found {
	f := r.last(lookup.Anything)
	if len(f.symbols) == 0 || f.symbols[0].Scope.Kind == types.NamespaceScope {
		return f
	}
	d := f.symbols[0].Decl
	isMember := f.symbols[0].Scope.Class != nil && !d.Is(ast.Static) && (d.Kind == ast.Variable || d.Kind == ast.Function)
	if isMember || d.Kind == ast.Parameter {
		if typ := r.last(lookup.Types); len(typ.symbols) > 0 {
			return typ
		}
	}
	return f
}

// apply gives a template its arguments.
func (u *unit) apply(template *types.Type, args []*types.Type) *types.Type {
	if !u.enter() {
		return types.UnknownType
	}
	defer u.leave()
	switch {
	case slices.Contains(args, types.InvalidType):
		return types.InvalidType
	case template.Kind == types.Parameter:
		return &types.Type{Kind: types.Parameter, Symbol: template.Symbol, Args: args}
	case template.Kind == types.Record:
		template = &types.Type{Kind: types.Template, Symbol: template.Class.Primary}
	case template.Kind != types.Template:
		return template
	}
	symbol := template.Symbol
	bound := u.bindArguments(symbol, args)
	switch {
	case bound == nil && slices.ContainsFunc(args, (*types.Type).IsDependent):
		return types.DependentType
	case bound == nil:
		return &types.Type{Kind: types.Unknown, Name: symbol.Decl.Text()}
	case slices.Contains(bound, types.InvalidType):
		return types.InvalidType
	case (&types.Type{Args: bound}).Size() > types.MaxSize:
		u.lower(TooComplex)
		return types.UnknownType
	case symbol.Decl.Kind == ast.Alias:
		return u.typeOf(symbol.Decl.Type, u.declarationScope(symbol, bound))
	}
	return u.instance(symbol, flatten(bound)).Type
}

// bindArguments returns an argument for each parameter of a class, alias or variable template, or nil.
func (u *unit) bindArguments(template types.Symbol, args []*types.Type) []*types.Type {
	parameters := template.Decl.TemplateParameters()
	d := deduce.New(parameters)
	if !d.Spread(args) || len(parameters) == 0 {
		return nil
	}
	for i, parameter := range parameters {
		switch arg := d.Args[i]; {
		case arg == nil:
			d.Args[i] = u.defaultArgument(template, i, d.Args)
			if d.Args[i] == nil {
				return nil
			}
		case arg.Kind == types.Expansion:
			return nil
		case arg.Kind == types.Record && parameter.Templates != nil:
			d.Args[i] = &types.Type{Kind: types.Template, Symbol: arg.Class.Primary}
		case arg.Kind == types.Constant && parameter.Type == ast.Node(ast.Bool):
			d.Args[i] = types.ConstantOf(token.Truth(arg.Value != 0))
		}
	}
	return d.Args
}

// defaultArgument returns nil if no declaration of the template has one.
func (u *unit) defaultArgument(template types.Symbol, index int, bound []*types.Type) (arg *types.Type) {
	if template.Decl.TemplateParameters()[index].Is(ast.Pack) {
		return &types.Type{Kind: types.Pack}
	}
	declarations := []types.Symbol{template}
	if template.Decl.Kind == ast.Class {
		declarations = append(declarations, u.sameName(template)...)
	}
	for _, declaration := range declarations {
		parameters := declaration.Decl.TemplateParameters()
		if len(parameters) != len(bound) || len(parameters[index].Args) == 0 || declaration.Decl.IsSpecialization() {
			continue
		}
		scope := u.declContext(declaration).Bind(parameters[:index], bound[:index])
		// An argument that is a guess matters only if something is later chosen by it.
		confidence := u.aside(func() { arg = u.templateArgument(parameters[index].Args[0], scope) })
		if confidence != Resolved && !arg.IsDependent() {
			return types.UnknownType
		}
		return arg
	}
	return nil
}

func flatten(bound []*types.Type) []*types.Type {
	if last := len(bound) - 1; last >= 0 && bound[last].Kind == types.Pack {
		return append(bound[:last:last], bound[last].Args...)
	}
	return bound
}

// specialize returns the declaration of a class or variable template that some arguments select, its bound scope,
// and the other specializations that may fit.
func (u *unit) specialize(primary types.Symbol, args []*types.Type) (types.Symbol, *types.Scope, []types.Symbol) {
	var symbols []types.Symbol
	var specializations []deduce.Specialization
	for _, s := range u.sameName(primary) {
		if !u.Spend(comparisonsPerStep / 4) {
			break
		}
		if s.Decl.Name.Last().Args == nil || s.Decl.Is(ast.Instantiation) || s.Decl.Kind == ast.Class && s.Decl.Body == nil {
			continue
		}
		symbols = append(symbols, s)
		specializations = append(specializations, deduce.Specialization{
			Pattern: deduce.Pattern{Parameters: s.Decl.TemplateParameters(), Types: u.pattern(primary, s)},
			Substitute: func(bound []*types.Type) (list []*types.Type) {
				holds, _ := u.satisfies(s, u.declarationScope(s, bound))
				if holds == types.No {
					return nil
				}
				confidence := u.aside(func() { list = u.specializationArguments(primary, s, bound) })
				if confidence != Resolved || holds == types.Maybe {
					return slices.Repeat([]*types.Type{{Kind: types.Unknown}}, len(args))
				}
				return list
			},
		})
	}
	choice := deduce.Choose(specializations, args)
	var rivals []types.Symbol
	for _, i := range choice.Rivals {
		rivals = append(rivals, symbols[i])
	}
	if choice.Index >= 0 {
		return symbols[choice.Index], u.declarationScope(symbols[choice.Index], choice.Bound), rivals
	}
	return primary, u.bindPrimary(primary, args), rivals
}

func (u *unit) bindPrimary(primary types.Symbol, args []*types.Type) *types.Scope {
	d := deduce.New(primary.Decl.TemplateParameters())
	d.Spread(args)
	if last := len(d.Args) - 1; last >= 0 && d.Args[last] == nil {
		d.Args[last] = &types.Type{Kind: types.Pack}
	}
	return u.declarationScope(primary, d.Args)
}

// pattern returns the arguments of a specialization, in terms of its own parameters.
func (u *unit) pattern(primary, specialization types.Symbol) (list []*types.Type) {
	u.aside(func() {
		list = u.patterns.get(u, specialization, nil, func() []*types.Type {
			return u.specializationArguments(primary, specialization, nil)
		})
	})
	return list
}

func (u *unit) specializationArguments(primary, specialization types.Symbol, bound []*types.Type) []*types.Type {
	scope := specialization.Scope.Bind(specialization.Decl.TemplateParameters(), bound)
	args := u.templateArguments(specialization.Decl.Name.Last().Args, scope)
	if all := u.bindArguments(primary, args); all != nil {
		return flatten(all)
	}
	return args
}
