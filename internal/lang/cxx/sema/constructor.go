package sema

import (
	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/lookup"
	"github.com/tine-search/tine/internal/lang/cxx/overload"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// constructors returns those that a class declares or inherits.
func (u *unit) constructors(class *types.Class) []types.Symbol {
	return u.table.Member(class, ast.ConstructorName, lookup.Anything).Symbols
}

func (u *unit) construction(f found, t *types.Type, args argumentList) *call {
	if t.Kind == types.Template {
		values := args.values()
		if len(values) == 1 && values[0].Type.Kind == types.List {
			values = values[0].ListElements()
		}
		t = u.deduceClass(t, values)
	}
	return &call{found: f, class: t, result: func() types.Value { return types.ValueOf(t) }}
}

// construct picks the constructor for some arguments. It has no symbols if the compiler writes it, or none is called.
func (u *unit) construct(t *types.Type, nodes []ast.Node, isBraced bool, scope *types.Scope) *call {
	none := opaqueCall(found{})
	t = u.concrete(t)
	if t.Kind != types.Record || len(u.constructors(t.Class)) == 0 {
		return none
	}
	if t.Class.IsDependent && !scope.IsWithin(t.Class) {
		u.lower(Dependent)
	}
	if isBraced {
		nodes = u.elements(nodes[0].(*ast.List).Block, scope)
	}
	if len(nodes) == 1 {
		var arg types.Value
		u.aside(func() { arg = u.value(nodes[0], scope) })
		if u.copiesImplicitly(t.Class, arg) {
			return none
		}
	}
	if !isBraced {
		return u.choose(overloadSet{symbols: u.constructors(t.Class)}, u.writtenArguments(nodes, scope))
	}
	if _, isAggregate := u.Fields(t.Class); isAggregate && len(nodes) > 0 {
		return none
	}
	candidates, args := overload.ListConstructors(u, t.Class, u.arguments(nodes, scope))
	if r := overload.Resolve(u, candidates, nil, args); r.Best != nil {
		return u.resolvedCall(r)
	}
	return u.guessAmong(u.constructors(t.Class), knownArguments(args))
}

// copiesImplicitly says whether a class is made from an object by a copy constructor that the compiler writes.
func (u *unit) copiesImplicitly(class *types.Class, from types.Value) bool {
	if from.Type.Kind != types.Record || u.declaredSpecial(class, copyConstructor) != nil ||
		u.declaredSpecial(class, moveConstructor) != nil {
		return false
	}
	args := []types.Value{from}
	return from.Type.Class == class || overload.Resolve(u, u.Constructors(class, args), nil, args).Best == nil
}
