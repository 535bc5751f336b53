package sema

import (
	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/lookup"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// reread returns the variable that was parsed as a function, or else the symbol as it is.
func (u *unit) reread(s types.Symbol) types.Symbol {
	if s.Decl.Kind != ast.Function || s.Scope.Class != nil || s.Decl.Body != nil {
		return s
	}
	s.Decl = u.rereads.get(u, s.Decl, s.Decl, func() (d *ast.Decl) {
		d = s.Decl
		u.aside(func() {
			if u.isReallyVariable(s) {
				d = asVariable(d)
			}
		})
		return d
	})
	return s
}

// isReallyVariable is true for `Type name(a, b);` outside a function, where a is a value.
func (u *unit) isReallyVariable(s types.Symbol) bool {
	function := s.Decl.FunctionType()
	if s.Decl.Kind != ast.Function || s.Scope.Class != nil || s.Decl.Body != nil || function.Result == nil {
		return false
	}
	return len(function.Parameters) > 0 && function.Parameters[0].Ident() == nil &&
		u.isReallyValue(function.Parameters[0].Type, u.declContext(s))
}

func asVariable(d *ast.Decl) *ast.Decl {
	variable := *d
	variable.Kind = ast.Variable
	variable.Type = d.FunctionType().Result
	variable.Specifiers |= ast.DirectInit
	variable.Args = asCall(nil, d.FunctionType().Parameters).Args
	return &variable
}

// asCall rereads f(a, b) that was parsed as a function's type or declaration.
func asCall(callee ast.Node, parameters []*ast.Decl) *ast.Call {
	call := &ast.Call{Callee: callee}
	if name := ast.NameOf(callee); name != nil {
		call.Callee = name
	}
	for _, parameter := range parameters {
		switch t := parameter.Type.(type) {
		case *ast.FunctionType:
			call.Args = append(call.Args, asCall(t.Result, t.Parameters))
		case *ast.NamedType:
			call.Args = append(call.Args, &t.Name)
		default:
			call.Args = append(call.Args, t)
		}
	}
	return call
}

// isReallyValue says whether what was parsed as a type, like a, a[1] or a(b), starts with the name of a value.
func (u *unit) isReallyValue(node ast.Node, scope *types.Scope) (isValue bool) {
	switch n := node.(type) {
	case *ast.ArrayType:
		return u.isReallyValue(n.Elem, scope)
	case *ast.FunctionType:
		return u.isReallyValue(n.Result, scope)
	case *ast.NamedType:
		u.aside(func() {
			symbols := u.find(&n.Name, scope, lookup.Anything).symbols
			isValue = !n.Elaborated && len(symbols) > 0 && !symbols[0].Decl.IsType()
		})
	}
	return isValue
}
