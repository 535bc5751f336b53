package sema

import (
	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// outside returns the scope in which a declaration's own type is read, where a local does not hide outer names yet.
func outside(symbol types.Symbol) *types.Scope {
	if symbol.Scope.Kind == types.LocalScope {
		return symbol.Scope.Parent
	}
	return symbol.Scope
}

// declContext returns the scope that a declaration belongs to. For `void A::f()` that is the class A.
// It includes the template parameters of such classes, but not the declaration's own.
func (u *unit) declContext(symbol types.Symbol) *types.Scope {
	d := symbol.Decl
	if !d.Name.IsQualified() || d.Kind == ast.Using || d.Kind == ast.UsingDirective {
		return symbol.Scope
	}
	return u.declContexts.get(u, symbol, symbol.Scope, func() *types.Scope {
		heads := d.Templates
		if d.TemplateParameters() != nil {
			heads = heads[:len(heads)-1]
		}
		in := resolver{unit: u, name: &d.Name, scope: bindAll(symbol.Scope, heads), guesses: true}.declarationQualifier()
		scope := *symbol.Scope
		switch {
		case in.typ == nil:
			scope.Namespace = in.namespace
		case in.typ.Kind == types.Record:
			scope = *u.Define(in.typ.Class).Scope
			scope.Point = symbol.Scope.Point
			scope.Inclusion = symbol.Scope.Inclusion
		default:
			u.lower(UnknownType)
		}
		return bindAll(&scope, heads)
	})
}

// declarationQualifier is qualifier for a declared name, where each class named is the current instantiation.
func (r resolver) declarationQualifier() (in container) {
	confidence := r.aside(func() { in = r.qualifier() })
	if confidence != Dependent {
		r.lower(confidence)
	}
	return in
}

func bindAll(scope *types.Scope, heads [][]*ast.Decl) *types.Scope {
	for _, parameters := range heads {
		scope = scope.Bind(parameters, nil)
	}
	return scope
}

// owner skips the template parameters that declContext puts around a class or namespace.
func (u *unit) owner(symbol types.Symbol) *types.Scope {
	scope := u.declContext(symbol)
	for scope.Kind == types.TemplateScope && scope != symbol.Scope {
		scope = scope.Parent
	}
	return scope
}

// declarationScope is where the names in a declaration are looked up, with its own template parameters.
func (u *unit) declarationScope(symbol types.Symbol, args []*types.Type) *types.Scope {
	return u.declContext(symbol).Bind(symbol.Decl.TemplateParameters(), args)
}

// headScope is where the result type and the qualifiers of `T A<T>::f()` are looked up: outside the class.
func headScope(s types.Symbol, inner *types.Scope) *types.Scope {
	if !s.Decl.Name.IsQualified() {
		return inner
	}
	return bindAll(s.Scope, s.Decl.Templates)
}
