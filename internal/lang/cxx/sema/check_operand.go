package sema

import (
	"fmt"
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/overload"
	"github.com/tine-search/tine/internal/lang/cxx/parser"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// certainValue gives an expression an unknown type, which fits anything, unless its type is certain.
// So one error does not lead to others. C's conversions are laxer than those that are implemented, and go unchecked.
func (c *checker) certainValue(node ast.Node, scope *types.Scope) (v types.Value) {
	if list, isList := node.(*ast.List); isList && c.language == parser.Cxx {
		return types.Value{Type: &types.Type{Kind: types.List}, Elements: func() []types.Value {
			return c.certainValues(c.elements(list.Block, scope), scope)
		}}
	}
	confidence := c.aside(func() { v = c.value(node, scope) })
	if !isCertain(confidence) || v.Type.IsOpaque() || v.Type.IsDependent() || c.language == parser.C {
		return unknownValue
	}
	return v
}

func (c *checker) certainValues(nodes []ast.Node, scope *types.Scope) []types.Value {
	if !c.Spend(len(nodes) * comparisonsPerStep / 2) {
		nodes = nodes[:min(len(nodes), 2)]
	}
	values := make([]types.Value, len(nodes))
	for i, node := range nodes {
		values[i] = c.certainValue(node, scope)
	}
	return values
}

func (c *checker) displayValue(v types.Value) string {
	switch v.Type.Kind {
	case types.List:
		return "{...}"
	case types.Closure:
		return "a lambda"
	case types.Overloads:
		return "an overloaded function"
	}
	return c.display(v.Type)
}

// converts says whether a value converts implicitly to a type.
func (c *checker) converts(from types.Value, to *types.Type) types.Answer {
	if to.IsDependent() || from.Type.IsDependent() || from.Type.Kind == types.Invalid || to.Kind == types.Invalid {
		return types.Maybe
	}
	return overload.Convert(c, from, to).Possible()
}

// decideConversion checks that the one argument of an invocation converts. Its callee is what gives the type.
func (c *checker) decideConversion(check *Check, from types.Value, to *types.Type, in invocation) {
	conversion := overload.Convert(c, from, to)
	wanted := callbackType(to)
	if conversion.Possible() == types.No || wanted != nil && !c.canBeCalledAs(from.Type, wanted) {
		c.failConversion(check, from, to, in)
		return
	}
	check.Holds = conversion.Possible()
	c.noteClass(check, from.Type, to)
	if conversion.Function.Decl != nil {
		check.Subject = c.declaration(conversion.Function)
	}
}

func (c *checker) failConversion(check *Check, from types.Value, to *types.Type, in invocation) {
	check.fail(fmt.Sprintf("no conversion from '%s' to '%s'", c.displayValue(from), c.display(to)))
	check.Origins = c.origins(in.scope, append(slices.Clip(in.args), in.callee)...)
	check.Operand = c.offsetOf(in.args[0])
	c.noteClass(check, from.Type, to)
}

// noteClass sets the class or enum of a check to the first among some types, or what they point to.
func (c *checker) noteClass(check *Check, list ...*types.Type) {
	for _, t := range list {
		for t.Kind == types.Pointer || t.IsReference() {
			t = t.Elem
		}
		switch {
		case t.Kind == types.Enum:
			check.Class = c.declaration(t.Symbol)
		case t.Kind == types.Record && !c.isFallback(t.Class.Primary):
			check.Class = c.declaration(t.Class.Primary)
			check.IsIncomplete = c.isIncomplete(t.Class)
		default:
			continue
		}
		return
	}
}

// conversion checks a copy-initialization. Written is the node that gives the target's type.
func (c *checker) conversion(at *ast.Ident, node ast.Node, scope *types.Scope, written ast.Node, target lazyType) {
	if c == nil {
		return
	}
	c.apply(at, Typed, "init", func(check *Check) bool {
		to := target()
		if to.IsOpaque() || to.IsDependent() || to.Kind == types.Array {
			return false
		}
		c.decideConversion(check, c.certainValue(node, scope), to, invocation{
			args: []ast.Node{node}, scope: scope, callee: written,
		})
		return true
	})
}

// directConversion checks T(x) where T is no class, which may also use an explicit conversion function.
func (c *checker) directConversion(check *Check, to *types.Type, in invocation, isCast bool) {
	from := c.certainValue(in.args[0], in.scope)
	if from.Type.Kind == types.List && len(from.ListElements()) == 1 && to.Kind != types.Array {
		from = from.ListElements()[0]
	}
	if isCast && from.Type.Kind != types.Record || c.convertsExplicitly(from, to) {
		check.Holds = types.Yes
		return
	}
	c.decideConversion(check, from, to, in)
}

// convertsExplicitly says whether an object may have a conversion function, explicit or not, for a type.
func (c *checker) convertsExplicitly(from types.Value, to *types.Type) bool {
	if from.Type.Kind != types.Record {
		return false
	}
	isForTarget := func(function overload.Candidate) bool {
		mayBeCast := !to.Is(ast.Bool) && !function.Symbol.Decl.Is(ast.Explicit)
		return mayBeCast || c.converts(types.ValueOf(function.Result()), to) != types.No
	}
	return !c.isFullyKnown(from.Type) || slices.ContainsFunc(c.Conversions(from.Type.Class, to), isForTarget)
}

// isFullyKnown is false for a type that may have members or operators that are not declared.
func (c *checker) isFullyKnown(t *types.Type) bool {
	if t.Kind != types.Record {
		return !t.IsOpaque() && t.Kind != types.List && t.Kind != types.Overloads
	}
	_, hasMore := types.FindBase(c, t.Class, func(class *types.Class) types.Answer {
		definition := c.Define(class)
		return types.If(definition.Members == nil || definition.Rivals != nil || c.isFallback(class.Primary))
	})
	return hasMore == types.No
}

func (c *checker) cast(n *ast.Cast, scope *types.Scope) {
	if c == nil {
		return
	}
	c.apply(c.anchor(n.X), Typed, "cast", func(check *Check) bool {
		to := c.typeOf(n.Type, scope)
		if to.Is(ast.Void) || to.IsReference() {
			return false
		}
		return c.construction(check, to, invocation{args: []ast.Node{n.X}, scope: scope, callee: n.Type}, true)
	})
}

func (c *checker) returnStatement(n *ast.Return, scope *types.Scope) {
	inner := scope.Enclosing(types.FunctionScope)
	if c == nil || inner == nil || inner.Function.Decl == nil {
		return
	}
	written := inner.Function.Decl.FunctionType().Result
	if written == nil || hasAuto(written) {
		return
	}
	c.apply(c.anchor(n.X), Typed, "return", func(check *Check) bool {
		to := c.resultType(inner.Function, inner)
		if to.IsOpaque() || to.IsDependent() {
			return false
		}
		from := c.certainValue(n.X, scope)
		if moved := declval(from.Type); from.Category == types.LValue && c.converts(moved, to) != types.No {
			// A local is moved from.
			from = moved
		}
		c.decideConversion(check, from, to, invocation{args: []ast.Node{n.X}, scope: scope, callee: written})
		return true
	})
}

func (c *checker) rangeVariable(s types.Symbol, scope *types.Scope) {
	d := s.Decl
	c.apply(c.anchor(d.Args[0]), Typed, "range", func(check *Check) bool {
		sequence := c.certainValue(d.Args[0], scope)
		c.noteClass(check, sequence.Type)
		switch t := sequence.Type; {
		case t.IsOpaque():
			return false
		case t.Kind == types.Record && c.isIncomplete(t.Class):
			c.failIncomplete(check, t.Class)
		case t.Kind == types.Array || t.Kind == types.List || t.Kind == types.Record && c.mayHaveBegin(sequence):
			check.Holds = types.Yes
		default:
			check.fail(fmt.Sprintf("'%s' is not a range", c.display(t)))
			check.Origins = c.origins(scope, d.Args[0])
		}
		return true
	})
	if hasAuto(d.Type) {
		return
	}
	c.apply(d.Ident(), Typed, "for", func(check *Check) bool {
		element := c.rangeElement(c.certainValue(d.Args[0], scope), scope)
		to := c.variableType(s)
		if element.Type.IsOpaque() || element.Type.IsDependent() || to.IsOpaque() || to.IsDependent() {
			return false
		}
		c.decideConversion(check, element, to, invocation{args: d.Args, scope: scope, callee: d.Type})
		return true
	})
}

func (c *checker) mayHaveBegin(sequence types.Value) bool {
	if !c.lacksMember(sequence.Type.Class, "begin") {
		return true
	}
	args := []types.Value{sequence}
	functions := overloadSet{symbols: c.table.ByArguments(nil, "begin", args, endOfUnit)}
	return overload.Resolve(c, c.candidates(functions, args), nil, args).Best != nil
}

// memberAccess checks that "." follows an object, and "->" something like a pointer.
func (c *checker) memberAccess(n *ast.Member, scope *types.Scope) {
	if c == nil {
		return
	}
	c.member = nodeInScope{n, scope}
	c.apply(&n.Name.Last().Ident, Typed, ".", func(check *Check) bool {
		t := c.certainValue(n.X, scope).Type.Decay()
		switch {
		case t.IsOpaque():
			return false
		case n.IsArrow && t.Kind != types.Pointer && (t.Kind != types.Record || c.lacksMember(t.Class, "operator->")):
			check.fail(fmt.Sprintf("'%s' is not a pointer", c.display(t)))
		case !n.IsArrow && t.Kind != types.Record:
			check.fail(fmt.Sprintf("'%s' is not a class", c.display(t)))
		default:
			check.Holds = types.Yes
			return true
		}
		check.Origins = c.origins(scope, n.X)
		return true
	})
}
