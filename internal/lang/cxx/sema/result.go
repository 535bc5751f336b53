package sema

import (
	"iter"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// resultType returns what a function returns, given the scope of its parameters.
func (u *unit) resultType(function types.Symbol, scope *types.Scope) *types.Type {
	signature := function.Decl.FunctionType()
	switch {
	case signature.Result == nil:
		return types.Basic(ast.Int)
	case !hasAuto(signature.Result) && signature.IsTrailing:
		return u.typeOf(signature.Result, scope)
	case !hasAuto(signature.Result):
		return u.typeOf(signature.Result, scope.Parent)
	case function.Decl.Body == nil || u.deducing[function.Decl] > maxNestedDeductions:
		return types.UnknownType
	}
	wasTesting := u.isTesting
	outerExpansion := u.expansion
	u.isTesting = false
	u.expansion = nil
	u.deducing[function.Decl]++
	defer func() {
		u.isTesting = wasTesting
		u.expansion = outerExpansion
		u.deducing[function.Decl]--
	}()
	result := types.Basic(ast.Void)
	for returned, inner := range u.returns(u.statements(function.Decl.Body.Block, scope), scope) {
		if auto, isAuto := signature.Result.(*ast.AutoType); isAuto && auto.IsDecltype {
			if variable, isNamed := u.namedVariable(returned, inner); isNamed {
				return u.variableType(variable)
			}
		}
		result = u.deduceAuto(signature.Result, u.typeOf(signature.Result, scope), u.value(returned, inner))
		if !result.IsOpaque() {
			break
		}
	}
	return result
}

// maxNestedDeductions ends a recursive function with auto, yet lets a template call itself for another type.
const maxNestedDeductions = 4

// returns yields the operands of a body's return statements.
func (u *unit) returns(statements []ast.Node, scope *types.Scope) iter.Seq2[ast.Node, *types.Scope] {
	return func(yield func(ast.Node, *types.Scope) bool) { u.eachReturn(statements, scope, yield) }
}

func (u *unit) eachReturn(statements []ast.Node, scope *types.Scope, yield func(ast.Node, *types.Scope) bool) bool {
	if !u.Spend(len(statements)*comparisonsPerStep/4) || !u.enter() {
		return false
	}
	defer u.leave()
	for statement, inner := range inSequence(statements, scope) {
		more := true
		switch n := statement.(type) {
		case *ast.Return:
			more = n.X == nil || yield(n.X, inner)
		case *ast.Compound:
			more = u.eachReturn(u.statements(n.Block, inner), inner, yield)
		case *ast.Control:
			more = u.eachReturn(u.liveParts(n, inner), inner, yield)
		}
		if !more {
			return false
		}
	}
	return true
}

// liveParts drops the branches that `if constexpr` discards.
func (u *unit) liveParts(n *ast.Control, scope *types.Scope) []ast.Node {
	parts := n.Parts
	for n.IsConstexpr && len(parts) >= 2 {
		condition := u.constant(parts[0], scope)
		switch {
		case condition.Kind != types.Constant:
			u.lower(AmbiguousSpecialization)
			return parts
		case condition.Value != 0:
			return parts[1:2]
		}
		parts = parts[2:]
	}
	return parts
}
