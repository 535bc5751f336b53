package sema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/parser"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// function checks a method against those of its bases, or a definition against its declaration.
func (c *checker) function(s types.Symbol) {
	d := s.Decl
	switch {
	case c == nil || d.Ident() == nil || d.Templates != nil || d.Is(ast.Friend) || c.language == parser.C:
	case d.Name.IsQualified():
		c.apply(d.Ident(), Matches, d.Text(), func(check *Check) bool { return c.matchDeclaration(check, s) })
	case s.Scope.Class != nil && !d.Is(ast.Static|ast.Constructor) && !strings.HasPrefix(d.Text(), "~"):
		c.apply(d.Ident(), Overrides, d.Text(), func(check *Check) bool { return c.findOverridden(check, s) })
	}
}

func (c *checker) matchDeclaration(check *Check, definition types.Symbol) bool {
	owner := c.owner(definition)
	if owner == definition.Scope || owner.Class != nil && !c.isFullyKnown(owner.Class.Type) {
		return false
	}
	declared := slices.DeleteFunc(slices.Clone(c.sameName(definition)), func(s types.Symbol) bool {
		return s.Decl.Name.IsQualified()
	})
	for _, s := range declared {
		if same := min(c.haveSameParameters(s, definition), c.haveFittingResults(s, definition)); same != types.No {
			check.Holds = same
			check.Subject = c.declaration(s)
			return true
		}
	}
	check.fail(fmt.Sprintf("the definition of '%s' matches no declaration", check.Text))
	check.Candidates = c.declarationsOf(declared)
	return true
}

func (c *checker) haveSameParameters(a, b types.Symbol) (same types.Answer) {
	if !haveSameShape(a.Decl, b.Decl) {
		return types.No
	}
	if confidence := c.aside(func() {
		same = types.SameList(c.declaredParameters(a), c.declaredParameters(b))
	}); !isCertain(confidence) {
		return types.Maybe
	}
	return same
}

// haveFittingResults allows for a covariant result.
func (c *checker) haveFittingResults(base, derived types.Symbol) (fits types.Answer) {
	resultOf := func(s types.Symbol) *types.Type {
		return c.typeOf(s.Decl.FunctionType().Result, functionScope(s, c.declarationScope(s, nil)))
	}
	confidence := c.aside(func() {
		wanted := resultOf(base)
		given := resultOf(derived)
		fits = types.Same(given, wanted)
		switch {
		case base.Decl.FunctionType().Result == nil:
			fits = types.Yes
		case wanted.IsDependent() || given.IsDependent():
			fits = types.Maybe
		case fits == types.No && given.Kind == wanted.Kind && given.Elem != nil && given.Elem.Kind == types.Record:
			fits = c.converts(types.ValueOf(given), wanted)
			if c.isIncomplete(given.Elem.Class) {
				fits = types.Maybe
			}
		}
	})
	if !isCertain(confidence) {
		return types.Maybe
	}
	return fits
}

// namesakes returns the methods of a class's bases that are named like one, nearest first.
func (c *checker) namesakes(class *types.Class, d *ast.Decl) (methods []types.Symbol, isOpen bool) {
	_, answer := types.FindBase(c, class, func(base *types.Class) types.Answer {
		if base != class {
			methods = append(methods, c.declaredIn(base, d)...)
		}
		definition := c.Define(base)
		if definition.Members == nil || definition.Rivals != nil {
			return types.Maybe
		}
		return types.No
	})
	return methods, answer != types.No
}

// overridden returns the index of the first virtual one among some methods that has a method's parameters, or -1.
func (c *checker) overridden(methods []types.Symbol, method types.Symbol) int {
	return slices.IndexFunc(methods, func(other types.Symbol) bool {
		if c.haveSameParameters(other, method) == types.No {
			return false
		}
		e := c.entity(other)
		return e != nil && e.IsVirtual
	})
}

func (c *checker) findOverridden(check *Check, method types.Symbol) bool {
	class := method.Scope.Class
	if len(c.Bases(class)) == 0 {
		return false
	}
	methods, isOpen := c.namesakes(class, method.Decl)
	at := c.overridden(methods, method)
	switch {
	case at < 0 && isOpen:
		return true
	case at < 0 && method.Decl.Is(ast.Override):
		check.fail(fmt.Sprintf("'%s' is marked override, but no longer overrides", check.Text))
	case at < 0:
		check.fail(fmt.Sprintf("'%s' silently stops overriding", check.Text))
	case methods[at].Decl.Is(ast.Final):
		check.fail(fmt.Sprintf("'%s' overrides a final method", check.Text))
		methods = methods[at : at+1]
	case c.haveFittingResults(methods[at], method) == types.No:
		check.fail(fmt.Sprintf("'%s' has another return type than the method that it overrides", check.Text))
		methods = methods[at : at+1]
	default:
		check.Holds = min(c.haveSameParameters(methods[at], method), c.haveFittingResults(methods[at], method))
		check.Subject = c.declaration(methods[at])
		return true
	}
	if d := method.Decl; d.Is(ast.Override) && d.Ident().IsWritten() {
		// A compiler points at the keyword, which ends the head.
		check.Operand = d.End - 1
		if d.Body != nil {
			check.Operand = d.Body.Open.Offset
		}
	}
	check.Candidates = c.declarationsOf(methods)
	check.Origins = c.origins(method.Scope, method.Decl.Type)
	return true
}

// class checks the definition of a class.
func (c *checker) class(s types.Symbol) {
	if c == nil || len(s.Decl.Args) == 0 {
		return
	}
	c.renewEffort()
	if self := c.self(s); self != nil {
		c.instantiation(s.Decl.Ident(), self.Type)
	}
	for _, written := range s.Decl.Args {
		if name := ast.NameOf(written); name != nil {
			c.base(&name.Last().Ident, written, c.declarationScope(s, nil))
		}
	}
}

func (c *checker) base(at *ast.Ident, written ast.Node, scope *types.Scope) {
	c.apply(at, Typed, "base", func(check *Check) bool {
		t := c.typeOf(written, scope)
		if t.Kind != types.Record {
			return false
		}
		check.Holds = types.Yes
		check.Class = c.declaration(t.Class.Primary)
		if c.isIncomplete(t.Class) {
			c.failIncomplete(check, t.Class)
		} else if c.Define(t.Class).Symbol.Decl.Is(ast.Final) {
			check.fail(fmt.Sprintf("the base '%s' is final", at.Text))
		}
		return true
	})
}

// instantiation checks that a class, which may be nil, is not abstract.
func (c *checker) instantiation(at *ast.Ident, t *types.Type) {
	if t == nil || t.Kind != types.Record {
		return
	}
	c.apply(at, Concrete, "", func(check *Check) bool {
		check.Holds = types.Yes
		if pure := c.pureMethods(t.Class, 0); len(pure) > 0 {
			check.fail(fmt.Sprintf("'%s' is abstract", c.display(t.WithConst(false))))
			check.Candidates = c.declarationsOf(pure)
		}
		return true
	})
}

// pureMethods returns those that a class certainly leaves without an overrider.
func (c *checker) pureMethods(class *types.Class, depth int) (pure []types.Symbol) {
	if known, isKnown := c.pure[class]; isKnown || depth == maxOverriddenClasses || !c.enter() {
		return known
	}
	defer c.leave()
	c.pure[class] = nil
	definition := c.Define(class)
	if definition.Members == nil || c.isFallback(class.Primary) || c.hasGap(definition.Symbol.Decl.Body) {
		return nil
	}
	for _, base := range c.Bases(class) {
		if base.Kind != types.Record {
			continue
		}
		for _, method := range c.pureMethods(base.Class, depth+1) {
			if c.Spend(len(pure)) && !slices.Contains(pure, method) && !c.implements(class, method) {
				pure = append(pure, method)
			}
		}
	}
	for _, d := range definition.Members.Decls {
		if d.Is(ast.Pure) && !strings.HasPrefix(d.Text(), "~") {
			pure = append(pure, types.Symbol{Decl: d, Scope: definition.Scope})
		}
	}
	c.pure[class] = pure
	return pure
}

func (c *checker) hasGap(body *ast.Body) bool {
	return slices.ContainsFunc(c.gaps, func(gap Gap) bool { return !gap.InEnum && isInside(body.Block, gap.Pos) })
}

// implements also counts a method that was meant to: it has the name, but overrides nothing, and fails by itself.
func (c *checker) implements(class *types.Class, pure types.Symbol) bool {
	return slices.ContainsFunc(c.declaredIn(class, pure.Decl), func(own types.Symbol) bool {
		if c.haveSameParameters(pure, own) != types.No {
			return true
		}
		methods, _ := c.namesakes(class, own.Decl)
		return c.overridden(methods, own) < 0
	})
}
