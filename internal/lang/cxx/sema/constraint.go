package sema

import (
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/lookup"
	"github.com/tine-search/tine/internal/lang/cxx/overload"
	"github.com/tine-search/tine/internal/lang/cxx/token"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// isConcept is true for a concept, which parses as a variable template whose type is named "concept".
func isConcept(d *ast.Decl) bool {
	named, isNamed := d.Type.(*ast.NamedType)
	return isNamed && d.Kind == ast.Variable && d.Templates != nil && named.Last().Text == "concept"
}

// conceptOf returns the concept in the template parameter `Concept T`, or nil.
func (u *unit) conceptOf(parameter *ast.Decl, scope *types.Scope) (concept *types.Symbol) {
	named, isNamed := parameter.Type.(*ast.NamedType)
	if !isNamed || parameter.Ident() == nil {
		return nil
	}
	u.aside(func() {
		symbols := resolver{unit: u, name: &named.Name, scope: scope}.last(lookup.Anything).symbols
		if len(symbols) == 1 && isConcept(symbols[0].Decl) {
			concept = &symbols[0]
		}
	})
	return concept
}

// satisfies evaluates the constraints of a declaration, in the scope that binds its template parameters.
func (u *unit) satisfies(s types.Symbol, scope *types.Scope) (holds types.Answer, isConstrained bool) {
	holds = types.Yes
	require := func(evaluate func() *types.Type) {
		var value *types.Type
		isConstrained = true
		confidence := u.aside(func() { value = evaluate() })
		switch {
		case confidence != Resolved || value.Kind != types.Constant && value.Kind != types.Invalid:
			holds = min(holds, types.Maybe)
		case value.Value == 0:
			holds = types.No
		}
	}
	for _, parameter := range s.Decl.TemplateParameters() {
		concept := u.conceptOf(parameter, s.Scope)
		if concept == nil {
			continue
		}
		for _, arg := range flatten([]*types.Type{binding(types.Symbol{Decl: parameter, Scope: scope})}) {
			require(func() *types.Type {
				others := u.templateArguments(ast.NameOf(parameter.Type).Last().Args, scope)
				return u.variableTemplate(*concept, append([]*types.Type{arg}, others...))
			})
		}
	}
	if s.Decl.Constraint != nil {
		if s.Decl.Kind == ast.Function {
			scope = functionScope(s, scope)
		}
		require(func() *types.Type { return u.constant(s.Decl.Constraint, scope) })
	}
	return holds, isConstrained
}

// checkConstraints returns false if they rule a candidate out.
func (u *unit) checkConstraints(c *overload.Candidate, scope *types.Scope) bool {
	var holds types.Answer
	holds, c.IsConstrained = u.satisfies(c.Symbol, scope)
	c.IsGuess = c.IsGuess || holds == types.Maybe
	return holds != types.No
}

// requirements evaluates a requires-expression. Only the requirements that are plain expressions can be known to hold.
func (u *unit) requirements(function *ast.Decl, scope *types.Scope) *types.Type {
	if scope.IsDependent() {
		return types.DependentType
	}
	wasTesting := u.isTesting
	u.isTesting = true
	defer func() { u.isTesting = wasTesting }()
	inner := functionScope(types.Symbol{Decl: function, Scope: scope}, scope)
	isKnown := true
	for _, requirement := range u.statements(function.Body.Block, inner) {
		t := u.value(requirement, inner).Type
		if t.Kind == types.Invalid {
			return types.ConstantOf(token.Truth(false))
		}
		isKnown = isKnown && !t.IsOpaque()
	}
	if !isKnown {
		return types.UnknownType
	}
	return types.ConstantOf(token.Truth(true))
}

// constraintNames tells apart functions that differ only in their constraints.
func constraintNames(d *ast.Decl) string {
	var text strings.Builder
	var add func(ast.Node)
	add = func(node ast.Node) {
		switch n := node.(type) {
		case *ast.Name:
			text.WriteString(n.Last().Text + " ")
		case *ast.Unary:
			text.WriteString(n.Operator)
			add(n.X)
		case *ast.Paren, *ast.Binary:
			ast.Children(n, add)
		}
	}
	add(d.Constraint)
	for _, parameter := range d.TemplateParameters() {
		if name := ast.NameOf(parameter.Type); name != nil {
			add(name)
		}
	}
	return text.String()
}
