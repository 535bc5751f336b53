package sema

import (
	"fmt"
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/lookup"
	"github.com/tine-search/tine/internal/lang/cxx/overload"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

func (c *checker) unaryExpression(n *ast.Unary, scope *types.Scope) {
	if c == nil {
		return
	}
	switch n.Operator {
	case "!", "*", "-", "~", "++", "--":
		c.operator(n.Operator, scope, n.X)
	}
}

// control checks the conditions of a statement, each of which may declare a variable.
func (c *checker) control(n *ast.Control, scope *types.Scope) {
	if c == nil {
		return
	}
	conditions := n.Conditions
	index := 0
	for part, inner := range inSequence(n.Parts, scope) {
		if len(conditions) > 0 && conditions[0] == index {
			conditions = conditions[1:]
			if d, isDecl := part.(*ast.Decl); isDecl {
				part = &d.Name
			}
			c.condition(part, inner)
		}
		index++
	}
}

// condition checks an expression that is converted to bool.
func (c *checker) condition(node ast.Node, scope *types.Scope) {
	if c != nil {
		c.operator(asCondition, scope, node)
	}
}

// asCondition stands for an operator that converts its operand to bool.
const asCondition = "?"

func (c *checker) binaryExpression(n *ast.Binary, scope *types.Scope) {
	switch {
	case c == nil || n.Operator == "," || n.Operator == ".*" || n.Operator == "->*":
	case n.Operator == "&&" || n.Operator == "||":
		c.condition(n.X, scope)
		c.condition(n.Y, scope)
	case n.Operator == "=":
		c.assignment(n, scope)
	default:
		c.operator(n.Operator, scope, n.X, n.Y)
	}
}

// operator checks one that is overloaded or built in.
func (c *checker) operator(operator string, scope *types.Scope, nodes ...ast.Node) {
	at := c.anchor(nodes[len(nodes)-1])
	if at == nil {
		at = c.anchor(nodes[0])
	}
	c.apply(at, Typed, operator, func(check *Check) bool {
		operands := c.certainValues(nodes, scope)
		if slices.ContainsFunc(operands, func(v types.Value) bool { return v.Type.IsOpaque() }) {
			return false
		}
		c.noteClass(check, operands[len(operands)-1].Type, operands[0].Type)
		if r := c.resolveOperator(operator, operands, scope); r.Best != nil {
			c.pass(check, r)
			return true
		}
		if check.Holds = c.isBuiltinValid(operator, operands); check.Holds != types.No {
			return true
		}
		last := operands[len(operands)-1]
		switch {
		case operator == asCondition:
			check.fail(fmt.Sprintf("no conversion from '%s' to 'bool'", c.displayValue(last)))
		case len(operands) == 1:
			check.fail(fmt.Sprintf("invalid operand '%s' to '%s'", c.displayValue(last), operator))
		default:
			check.fail(fmt.Sprintf("invalid operands '%s' and '%s' to '%s'",
				c.displayValue(operands[0]), c.displayValue(last), operator))
		}
		check.Origins = c.origins(scope, nodes...)
		return true
	})
}

// isBuiltinValid says whether a built-in operator takes some operands. It knows the common mistakes only.
func (c *checker) isBuiltinValid(operator string, operands []types.Value) types.Answer {
	if slices.ContainsFunc(operands, func(v types.Value) bool { return !c.isFullyKnown(v.Type) }) {
		return types.Maybe
	}
	first := operands[0]
	last := operands[len(operands)-1]
	isComparison := slices.Contains([]string{"==", "!=", "<", ">", "<=", ">="}, operator)
	switch {
	case first.Type.Is(ast.Void) || last.Type.Is(ast.Void):
		return types.No
	case operator == "!" || operator == asCondition:
		truth := types.Basic(ast.Bool)
		return types.If(first.Type.Is(ast.NullPointer) || c.converts(first, truth) != types.No ||
			c.convertsExplicitly(first, truth))
	case c.isOnlyClass(first) || c.isOnlyClass(last):
		if isComparison && c.mayDeriveComparison(first.Type, last.Type) {
			return types.Maybe
		}
		return types.No
	case isScopedEnum(first.Type) || isScopedEnum(last.Type):
		hasClass := first.Type.Kind == types.Record || last.Type.Kind == types.Record
		return types.If(isComparison && (hasClass || types.SameUnqualified(first.Type, last.Type) == types.Yes))
	case operator == "*" && len(operands) == 1:
		return types.If(!c.scalar(first).IsArithmetic())
	}
	return types.Yes
}

// mayDeriveComparison says whether C++20 may make one comparison of a class from another that is declared.
func (c *checker) mayDeriveComparison(a, b *types.Type) bool {
	return types.SameUnqualified(a, b) != types.No && !c.hasKnownOperators(a)
}

func isScopedEnum(t *types.Type) bool { return t.Kind == types.Enum && t.Symbol.Decl.Is(ast.Scoped) }

func (c *checker) assignment(n *ast.Binary, scope *types.Scope) {
	c.apply(c.anchor(n.X), Typed, "=", func(check *Check) bool {
		to := c.certainValue(n.X, scope)
		from := c.certainValue(n.Y, scope)
		in := invocation{args: []ast.Node{n.Y}, scope: scope, callee: n.X}
		switch {
		case to.Type.IsOpaque():
			return false
		case to.Type.Kind != types.Record && (to.Type.IsConst || to.Category != types.LValue),
			to.Type.Kind == types.Function:
			check.fail(fmt.Sprintf("cannot assign to '%s'", c.display(to.Type)))
			check.Origins = c.origins(scope, n.X)
			return true
		case to.Type.Kind == types.Record && c.converts(from, to.Type) == types.No:
			values := []types.Value{from}
			operators := c.candidates(overloadSet{symbols: c.membersOf(to.Type, "operator=")}, values)
			if !c.isFullyKnown(to.Type) {
				return true
			}
			if r := overload.Resolve(c, operators, &to, values); r.Best != nil {
				c.pass(check, r)
				return true
			}
		}
		c.decideConversion(check, from, to.Type, in)
		return true
	})
}

func (c *checker) membersOf(t *types.Type, name string) []types.Symbol {
	return c.table.Member(t.Class, name, lookup.Anything).Symbols
}
