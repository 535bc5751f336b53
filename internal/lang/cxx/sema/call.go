package sema

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/lookup"
	"github.com/tine-search/tine/internal/lang/cxx/overload"
	"github.com/tine-search/tine/internal/lang/cxx/parser"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// A call is what is known about a call, or about the construction of an object.
type call struct {
	// found has what the callee's name means, the best first.
	found
	// class is set if the callee is a type, and is then that type.
	class  *types.Type
	result func() types.Value
	// parameters is nil if the function is not known.
	parameters func() []*types.Type
}

func opaqueCall(f found) *call {
	return &call{found: f, result: func() types.Value { return opaqueValue(&types.Type{Kind: f.failure}) }}
}

// An argumentList has a call's arguments, which are evaluated only if they matter.
type argumentList struct {
	// count is -1 if there is a pack expansion among them.
	count  int
	values func() []types.Value
}

func knownArguments(values []types.Value) argumentList {
	return argumentList{count: len(values), values: func() []types.Value { return values }}
}

func (u *unit) writtenArguments(nodes []ast.Node, scope *types.Scope) argumentList {
	list := argumentList{count: len(nodes), values: func() []types.Value { return u.arguments(nodes, scope) }}
	if slices.ContainsFunc(nodes, isExpansion) {
		list.count = -1
	}
	return list
}

func isExpansion(node ast.Node) bool {
	_, is := node.(*ast.Expansion)
	return is
}

// An overloadSet is the functions that a call may mean.
type overloadSet struct {
	symbols []types.Symbol
	object  *types.Value
	// explicit are the template arguments that are written. They are not nil for f<>.
	explicit []*types.Type
	// isTested marks a call whose very validity is asked about, as in decltype.
	isTested bool
}

func (u *unit) call(n *ast.Call, scope *types.Scope) *call {
	if u.expansion != nil {
		return u.resolveCall(n, scope)
	}
	return u.calls.get(u, nodeInScope{n, scope}, opaqueCall(found{}), func() *call { return u.resolveCall(n, scope) })
}

// overloadsOf looks up what a call names. The name is nil if the callee is none. The set is empty but for functions.
func (u *unit) overloadsOf(n *ast.Call, scope *types.Scope) (f found, name *ast.Name, set overloadSet) {
	set.isTested = u.isTesting
	switch callee := ast.Unparen(n.Callee).(type) {
	case *ast.Name:
		name = callee
		set.object = u.this(scope)
		f = u.withArgumentLookup(u.find(callee, scope, lookup.Anything), n, u.writtenArguments(n.Args, scope), scope)
	case *ast.Member:
		name = &callee.Name
		set.object = new(types.Value)
		f, *set.object = u.member(callee, scope)
	}
	if len(f.symbols) > 0 && f.symbols[0].Decl.Kind == ast.Function {
		set.symbols = f.symbols
		if name.Last().Args != nil {
			set.explicit = u.explicitArguments(name.Last().Args, scope, len(f.symbols) == 1)
		}
	}
	return f, name, set
}

func (u *unit) resolveCall(n *ast.Call, scope *types.Scope) *call {
	args := u.writtenArguments(n.Args, scope)
	f, name, set := u.overloadsOf(n, scope)
	switch callee := ast.Unparen(n.Callee); {
	case name == nil && ast.IsType(callee):
		return u.construction(found{}, u.typeOf(callee, scope), args)
	case name == nil:
		return u.callValue(found{}, n, scope)
	case len(f.symbols) == 0:
		return u.undeclaredCall(f, name, n, scope)
	case f.symbols[0].Decl.IsType():
		return u.construction(f, u.typeFrom(f, name.Last(), scope), args)
	case f.symbols[0].Decl.Kind != ast.Function:
		return u.callValue(f, n, scope)
	}
	c := u.choose(set, args)
	c.in = f.in
	c.from = f.from
	if len(c.symbols) == 1 {
		c.symbols = []types.Symbol{u.memberSpecialization(c.symbols[0])}
	}
	if len(f.symbols) > 1 && len(c.symbols) > 0 {
		u.checkVisibility(c.symbols[0], &name.Last().Ident)
	}
	return c
}

// explicitArguments evaluates the T in f<T>(). If only one function has the name, a dependent T leaves it certain.
func (u *unit) explicitArguments(nodes []ast.Node, scope *types.Scope, isOnly bool) (args []*types.Type) {
	confidence := u.aside(func() { args = u.templateArguments(nodes, scope) })
	if confidence != Resolved && (!isOnly || confidence != Dependent) {
		u.lower(confidence)
	}
	return args
}

// withArgumentLookup adds the functions that argument-dependent lookup finds.
func (u *unit) withArgumentLookup(f found, n *ast.Call, args argumentList, scope *types.Scope) found {
	name, isBare := n.Callee.(*ast.Name)
	if !isBare || name.IsQualified() || u.language == parser.C || len(n.Args) == 0 {
		return f
	}
	if len(f.symbols) > 0 && (f.symbols[0].Decl.Kind != ast.Function || f.symbols[0].Scope.Kind != types.NamespaceScope) {
		return f
	}
	// In an instance of a template, functions that are declared after the template count too.
	point := scope.Point
	if scope.Enclosing(types.TemplateScope) != nil {
		point = endOfUnit
	}
	u.aside(func() { f.symbols = u.table.ByArguments(f.symbols, name.Last().Text, args.values(), point) })
	return f
}

// undeclaredCall knows the few built-in functions that macros wrap expressions in.
func (u *unit) undeclaredCall(f found, name *ast.Name, n *ast.Call, scope *types.Scope) *call {
	c := opaqueCall(f)
	switch text := name.Last().Text; {
	case text == "__builtin_va_arg" && len(n.Args) == 2:
		c.result = func() types.Value { return types.Value{Type: u.typeOf(n.Args[1], scope)} }
	case text == "__builtin_expect":
		c.result = func() types.Value { return basicValue(ast.Long) }
	}
	return c
}

// callValue calls a pointer to a function, a lambda or another object.
func (u *unit) callValue(f found, n *ast.Call, scope *types.Scope) *call {
	return &call{found: f, result: func() types.Value {
		callee := u.concreteValue(u.value(n.Callee, scope))
		t := callee.Type
		if t.Kind == types.Pointer {
			t = t.Elem
		}
		switch t.Kind {
		case types.Function:
			return types.ValueOf(t.Elem)
		case types.Record:
			return u.memberOperator("operator()", callee, n.Args, scope)
		case types.Closure:
			inner := functionScope(t.Symbol, u.declarationScope(t.Symbol, nil))
			if slices.ContainsFunc(inner.Decls, func(d *ast.Decl) bool { return hasAuto(d.Type) }) {
				for _, arg := range u.arguments(n.Args, scope) {
					inner.Args = append(inner.Args, arg.Decltype())
				}
			}
			return types.ValueOf(u.resultType(t.Symbol, inner))
		case types.Builtin, types.Enum:
			return opaqueValue(types.InvalidType)
		}
		return opaqueValue(t)
	}}
}

// choose resolves a call. If only one function takes so many arguments, their types are not looked at.
func (u *unit) choose(set overloadSet, args argumentList) *call {
	all := slices.DeleteFunc(slices.Clone(set.symbols), func(s types.Symbol) bool { return s.Decl.Kind != ast.Function })
	set.symbols = slices.DeleteFunc(slices.Clone(all), func(s types.Symbol) bool {
		return args.count >= 0 && !takes(s.Decl, args.count) || set.explicit != nil && s.Decl.Templates == nil
	})
	switch {
	case len(set.symbols) == 0 && set.isTested && len(all) > 0 && !u.isFallback(all[0]):
		return opaqueCall(found{failure: types.Invalid})
	case len(set.symbols) == 0:
		return u.guessAmong(all, args)
	case !set.isTested && len(u.distinct(set.symbols)) == 1:
		return u.onlyFunction(set, args)
	}
	values := args.values()
	r := overload.Resolve(u, u.candidates(set, values), set.object, values)
	switch {
	case set.isTested && (r.Best == nil || slices.ContainsFunc(values, isInvalid)):
		return opaqueCall(found{failure: types.Invalid})
	case r.Best == nil:
		return u.guessAmong(set.symbols, args)
	case set.isTested && r.IsGuess:
		u.lower(AmbiguousCall)
	}
	return u.resolvedCall(r)
}

func isInvalid(v types.Value) bool { return v.Type.Kind == types.Invalid }

func (u *unit) resolvedCall(r overload.Resolution) *call {
	// The repo's own function wins over a profile's. A profile's overloads in that namespace are not rivals.
	own := slices.IndexFunc(r.Rivals, func(c *overload.Candidate) bool { return !u.isFallback(c.Symbol) })
	if own >= 0 && u.isFallback(r.Best.Symbol) && r.Rivals[own].Symbol.Scope.Namespace == r.Best.Symbol.Scope.Namespace {
		r.Best = r.Rivals[own]
	}
	symbols := []types.Symbol{u.explicitSpecialization(r.Best)}
	for _, rival := range r.Rivals {
		isStandIn := u.isFallback(rival.Symbol) && rival.Symbol.Scope.Namespace == r.Best.Symbol.Scope.Namespace
		if !isStandIn && !u.isSameFunction(rival.Symbol, r.Best.Symbol) {
			symbols = append(symbols, rival.Symbol)
		}
	}
	if len(symbols) > 1 {
		u.lower(AmbiguousCall)
	}
	return &call{
		found:      found{symbols: symbols},
		result:     func() types.Value { return types.ValueOf(r.Best.Result()) },
		parameters: func() []*types.Type { return r.Best.Parameters },
	}
}

// onlyFunction describes a call of the first function in a set, without overload resolution.
func (u *unit) onlyFunction(set overloadSet, args argumentList) *call {
	symbol := set.symbols[0]
	candidate := func() (overload.Candidate, bool) {
		if symbol.Decl.TemplateParameters() == nil {
			return u.candidate(symbol, nil, nil)
		}
		if c, ok := u.candidate(symbol, set.explicit, args.values()); ok {
			return c, true
		}
		return overload.Candidate{Result: unknownType}, false
	}
	c := &call{found: found{symbols: []types.Symbol{symbol}}}
	c.parameters = func() []*types.Type {
		chosen, _ := candidate()
		return chosen.Parameters
	}
	c.result = func() types.Value {
		scope := u.declarationScope(symbol, nil)
		if symbol.Decl.TemplateParameters() == nil {
			return types.ValueOf(u.resultType(symbol, functionScope(symbol, scope)))
		}
		chosen, _ := candidate()
		return types.ValueOf(chosen.Result())
	}
	if symbol.Decl.TemplateParameters() != nil && u.isSpecialized(symbol) {
		if chosen, ok := candidate(); ok {
			c.symbols[0] = u.explicitSpecialization(&chosen)
		}
	}
	return c
}

// guessAmong answers a call that no function fits, which is an error in the code or a gap in what is known of it.
func (u *unit) guessAmong(symbols []types.Symbol, args argumentList) *call {
	symbols = slices.DeleteFunc(slices.Clone(symbols), func(s types.Symbol) bool { return s.Decl.Kind != ast.Function })
	symbols = u.distinct(symbols)
	if len(symbols) == 0 {
		return opaqueCall(found{})
	}
	// C lets a function that is declared with () take anything, and a profile does not list every overload.
	if len(symbols) > 1 || u.language != parser.C && !u.isFallback(symbols[0]) {
		u.lower(AmbiguousCall)
	}
	c := u.onlyFunction(overloadSet{symbols: symbols}, args)
	c.symbols = symbols
	return c
}
