package sema

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/overload"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// A function such as emplace_back takes any arguments, and only the constructor that it passes them on to can refuse
// them. This file follows them there.

// maxForwardingDepth bounds the functions that a pack is followed through.
const maxForwardingDepth = 3

// madeByLibrary returns the class that a function of the standard library makes from its arguments, or nil.
func madeByLibrary(set overloadSet) (made *types.Type) {
	s := set.symbols[0]
	switch name := s.Decl.Text(); {
	case s.Scope.Namespace != "std":
	case (name == "make_unique" || name == "make_shared") && len(set.explicit) == 1:
		made = set.explicit[0]
	case (name == "emplace_back" || name == "emplace_front") && s.Scope.Class != nil && len(s.Scope.Class.Args) > 0:
		made = s.Scope.Class.Args[0]
	}
	if made == nil || made.Kind != types.Record {
		return nil
	}
	return made
}

// followForwarding replaces the outcome of a check by that of the constructor which a function passes its pack on to.
func (c *checker) followForwarding(check *Check, function *overload.Candidate, in invocation) {
	d := function.Symbol.Decl
	isPack := func(parameter *ast.Decl) bool { return parameter.Is(ast.Pack) }
	if d.Body == nil || function.TemplateArgs == nil || c.forwardingDepth == maxForwardingDepth ||
		!slices.ContainsFunc(d.FunctionType().Parameters, isPack) || function.Symbol.Scope.IsDependent() {
		return
	}
	c.forwardingDepth++
	defer func() { c.forwardingDepth-- }()
	scope := functionScope(function.Symbol, c.declarationScope(function.Symbol, function.TemplateArgs))
	c.eachInstantiated(&ast.Compound{Block: d.Body.Block}, scope, func(node ast.Node, scope *types.Scope) bool {
		n, isCall := node.(*ast.Call)
		if !isCall || !slices.ContainsFunc(n.Args, isExpansion) {
			return true
		}
		inner := Check{CheckKey: check.CheckKey, Holds: types.Maybe, IsWritten: check.IsWritten}
		confidence := c.aside(func() { c.invoke(&inner, n, scope) })
		leadsToConstructor := inner.Class != nil && (inner.Holds == types.No || inner.Subject != nil)
		if !isCertain(confidence) || !leadsToConstructor {
			return true
		}
		inner.Operand = 0
		if inner.Holds == types.No {
			inner.Origins = c.origins(in.scope, in.args...)
		}
		*check = inner
		return false
	})
}
