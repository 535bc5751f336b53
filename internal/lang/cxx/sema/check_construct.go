package sema

import (
	"fmt"
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/overload"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// construction checks a direct initialization. With isCast, one argument may also be cast to the type.
func (c *checker) construction(check *Check, t *types.Type, in invocation, isCast bool) bool {
	if t.IsOpaque() || t.IsDependent() || t.Kind == types.Array && !in.isBraced {
		return false
	}
	if t.Kind != types.Record {
		isConversion := len(in.args) == 1 && !isExpansion(in.args[0])
		if isConversion {
			c.directConversion(check, t, in, isCast)
		}
		return isConversion
	}
	check.Class = c.declaration(t.Class.Primary)
	if c.isIncomplete(t.Class) {
		c.failIncomplete(check, t.Class)
		return true
	}
	values, isCounted := c.argumentsOf(&in)
	if !isCounted {
		return false
	}
	all := c.constructors(t.Class)
	candidates := c.Constructors(t.Class, values)
	args := values
	if in.isBraced && values[0].Type.Kind == types.List {
		candidates, args = overload.ListConstructors(c, t.Class, values[0].ListElements())
		in.args = c.elements(in.args[0].(*ast.List).Block, in.scope)
	}
	r := overload.Resolve(c, candidates, nil, args)
	if r.Best == nil && c.constructsImplicitly(check, t, values, in) {
		return true
	}
	if len(all) == 0 {
		check.fail(fmt.Sprintf("'%s' cannot be initialized with these arguments", c.display(t)))
		check.Origins = c.origins(in.scope, append(slices.Clip(in.args), in.callee)...)
		return true
	}
	c.conclude(check, r, all, in, args)
	if r.Best == nil && check.Holds == types.No {
		check.Reason = fmt.Sprintf("no matching constructor for '%s'", c.display(t.WithConst(false)))
	}
	if check.Holds != types.No && r.Best != nil && len(r.Rivals) == 0 {
		c.checkAccess(check, r.Best.Symbol, t.Class, in.scope)
	}
	return true
}

// constructsImplicitly decides a check where a class may be made without any constructor that it declares.
func (c *checker) constructsImplicitly(check *Check, t *types.Type, values []types.Value, in invocation) bool {
	members := c.Define(t.Class).Members
	if members == nil || c.isFallback(t.Class.Primary) {
		return true
	}
	isOwn := func(d *ast.Decl) bool { return d.Kind == ast.Function }
	isEmpty := len(values) == 0 || in.isBraced && len(in.args) == 0
	holds := types.If(isEmpty && !slices.ContainsFunc(members.Named[ast.ConstructorName], isOwn))
	if len(values) == 1 {
		holds = max(holds, c.converts(values[0], t))
	}
	if holds != types.No {
		check.Holds = holds
	}
	return holds != types.No
}

// variable checks the initialization of a variable or a field.
func (c *checker) variable(s types.Symbol, scope *types.Scope) {
	d := s.Decl
	if c != nil && d.Is(ast.RangeInit) {
		c.rangeVariable(s, scope)
		return
	}
	if c == nil || d.Kind != ast.Variable || hasAuto(d.Type) {
		return
	}
	in := invocation{args: d.Args, scope: scope, callee: d.Type}
	if len(d.Args) == 1 && !d.Is(ast.DirectInit) {
		_, in.isBraced = d.Args[0].(*ast.List)
	}
	at := d.Ident()
	switch {
	case len(d.Args) == 1 && !in.isBraced && !d.Is(ast.DirectInit):
		c.conversion(at, d.Args[0], scope, d.Type, func() *types.Type { return c.variableType(s) })
	case len(d.Args) > 0 || s.Scope.Class == nil && !d.Is(ast.Extern):
		var made *types.Type
		c.apply(at, Callable, d.Text(), func(check *Check) bool {
			made = c.variableType(s)
			return c.construction(check, made, in, false)
		})
		c.instantiation(at, made)
	}
}

// memberInitializer checks the initialization of a field or a base in a constructor.
func (c *checker) memberInitializer(n *ast.Call, at *ast.Ident, scope *types.Scope, target lazyType) {
	if c != nil {
		c.apply(at, Callable, at.Text, func(check *Check) bool {
			in := invocation{args: n.Args, isBraced: n.IsBraced, scope: scope, callee: n.Callee}
			return c.construction(check, target(), in, false)
		})
	}
}

// implicitInitializers checks that the bases which a constructor does not mention can be made without arguments.
func (c *checker) implicitInitializers(s types.Symbol, scope *types.Scope) {
	d := s.Decl
	if c == nil || !d.Is(ast.Constructor) || d.Body == nil || scope.IsDependent() {
		return
	}
	c.renewEffort()
	class := c.owner(s).Class
	if class == nil {
		return
	}
	mentioned := map[*types.Class]bool{}
	for _, initializer := range d.Args {
		mentioned[c.typeOf(initializer.(*ast.Call).Callee, scope).Class] = true
	}
	for _, base := range c.Bases(class) {
		if base.Kind == types.Record && !mentioned[base.Class] && !mentioned[class] {
			c.apply(d.Ident(), Callable, base.Class.Primary.Decl.Text(), func(check *Check) bool {
				return c.construction(check, base, invocation{scope: scope}, false)
			})
		}
	}
}
