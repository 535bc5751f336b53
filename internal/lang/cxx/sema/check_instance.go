package sema

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/lookup"
	"github.com/tine-search/tine/internal/lang/cxx/overload"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// templateBody checks what the body of a function template asks of its type arguments, as `require<Pass>()` does
// with `T::ID`. The checks stand at the call, since that is the line to change. The function may be nil.
func (c *checker) templateBody(at *ast.Ident, function *overload.Candidate) {
	if function == nil || function.TemplateArgs == nil || function.Symbol.Decl.Body == nil {
		return
	}
	names := c.parameterMembers(function.Symbol)
	if len(names) == 0 {
		return
	}
	scope := c.declarationScope(function.Symbol, function.TemplateArgs)
	for _, name := range names {
		c.apply(at, Declared, "::"+name.Last().Text, func(check *Check) bool {
			f := resolver{unit: c.unit, name: name, scope: scope}.last(lookup.Anything)
			if f.in == nil || f.in.typ == nil || f.in.typ.Kind != types.Record || f.in.typ.IsDependent() {
				return false
			}
			check.IsWritten = false
			check.Class = c.declaration(f.in.typ.Class.Primary)
			if len(f.symbols) == 0 {
				c.explainAbsence(check, name.Last().Text, f)
			} else if check.Subject = c.declaration(f.symbols[0]); check.Subject != nil {
				check.Holds = types.Yes
			}
			return true
		})
	}
}

// parameterMembers returns the names like T::member in a template's body, outside code that an instance may discard.
func (c *checker) parameterMembers(template types.Symbol) (names []*ast.Name) {
	const maxNames = 16
	d := template.Decl
	if known, isKnown := c.required[d]; isKnown {
		return known
	}
	c.renewEffort()
	c.eachInstantiated(&ast.Compound{Block: d.Body.Block}, template.Scope, func(node ast.Node, _ *types.Scope) bool {
		name, isName := node.(*ast.Name)
		isQualifier := func(parameter *ast.Decl) bool { return parameter.Text() == name.Parts[0].Text }
		if isName && len(name.Parts) == 2 && !name.Global && slices.ContainsFunc(d.TemplateParameters(), isQualifier) {
			names = append(names, name)
		}
		return len(names) < maxNames
	})
	c.required[d] = names
	return names
}

// eachInstantiated visits the nodes of a template's body, outermost first, until visit returns false.
// It leaves out lambdas, decltype, and branches that an instance may discard.
func (c *checker) eachInstantiated(
	node ast.Node, scope *types.Scope, visit func(ast.Node, *types.Scope) bool,
) (more bool) {
	if !c.enter() {
		return false
	}
	defer c.leave()
	var statements []ast.Node
	switch n := node.(type) {
	case *ast.Lambda, *ast.Decltype:
		return true
	case *ast.Compound:
		statements = c.statements(n.Block, scope)
	case *ast.Control:
		if n.IsConstexpr {
			return true
		}
		statements = n.Parts
	}
	more = visit(node, scope)
	if statements == nil {
		ast.Children(node, func(child ast.Node) { more = more && c.eachInstantiated(child, scope, visit) })
	}
	for statement, inner := range inSequence(statements, scope) {
		more = more && c.eachInstantiated(statement, inner, visit)
	}
	return more
}
