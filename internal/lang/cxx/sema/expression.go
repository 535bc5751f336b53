package sema

import (
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/lookup"
	"github.com/tine-search/tine/internal/lang/cxx/parser"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

func (w *walker) unaryExpression(n *ast.Unary, scope *types.Scope) {
	if n.Operator == "++" || n.Operator == "--" {
		w.operand(n.X, scope, Write)
	} else {
		w.typeOrValue(n.X, scope)
	}
	w.checker.unaryExpression(n, scope)
}

func (w *walker) binaryExpression(n *ast.Binary, scope *types.Scope) {
	if parser.IsAssignment(n.Operator) {
		w.operand(n.X, scope, Write)
		w.initializer(n.Y, scope, func() *types.Type { return w.value(n.X, scope).Type })
	} else {
		w.children(n, scope)
	}
	w.checker.binaryExpression(n, scope)
}

func (w *walker) cast(n *ast.Cast, scope *types.Scope) {
	if n.Otherwise != nil && w.matters(n.Type) && w.isReallyValue(n.Type, scope) {
		w.node(n.Otherwise, scope)
		return
	}
	w.children(n, scope)
	w.checker.cast(n, scope)
}

// typeOrValue walks what was parsed as a type if it could be one, as the operand of sizeof is.
func (w *walker) typeOrValue(node ast.Node, scope *types.Scope) {
	switch n := node.(type) {
	case *ast.NamedType:
		if n.Elaborated {
			break
		}
		w.operand(&n.Name, scope, Read)
		return
	case *ast.ArrayType:
		w.typeOrValue(n.Elem, scope)
		w.node(n.Length, scope)
		return
	case *ast.FunctionType:
		if w.matters(n) && w.isReallyValue(n, scope) {
			w.callExpression(asCall(n.Result, n.Parameters), scope)
			return
		}
	}
	w.node(node, scope)
}

func (w *walker) lambda(n *ast.Lambda, scope *types.Scope) {
	inner := captureScope(n, scope)
	for _, capture := range n.Captures {
		if d, isDecl := capture.(*ast.Decl); isDecl {
			w.declared(types.Symbol{Decl: d, Scope: inner})
			w.each(d.Args, scope)
		} else {
			w.node(capture, scope)
		}
	}
	w.declaration(types.Symbol{Decl: n.Function, Scope: inner})
}

// captureScope adds the variables that a lambda's captures declare.
func captureScope(n *ast.Lambda, scope *types.Scope) *types.Scope {
	var declared []*ast.Decl
	for _, capture := range n.Captures {
		if d, isDecl := capture.(*ast.Decl); isDecl {
			declared = append(declared, d)
		}
	}
	if declared == nil {
		return scope
	}
	return scope.Nested(types.LocalScope, declared)
}

// operand walks an expression that is read, written or called.
func (w *walker) operand(node ast.Node, scope *types.Scope, access Access) {
	switch n := ast.Unparen(node).(type) {
	case *ast.Name:
		w.qualifiers(n, scope, nil)
		w.report(&n.Last().Ident, useOf(n, access), func(*Use) found { return w.find(n, scope, lookup.Anything) })
	case *ast.Member:
		w.memberPrefix(n, scope)
		use := useOf(&n.Name, access)
		use.IsMember = true
		w.report(&n.Name.Last().Ident, use, func(*Use) found {
			f, _ := w.member(n, scope)
			return f
		})
	default:
		w.node(n, scope)
	}
}

func (w *walker) memberPrefix(n *ast.Member, scope *types.Scope) {
	w.node(n.X, scope)
	w.checker.memberAccess(n, scope)
	w.qualifiers(&n.Name, scope, func() *types.Type { return w.object(n, scope).Type })
}

func (w *walker) callExpression(n *ast.Call, scope *types.Scope) {
	callee := ast.Unparen(n.Callee)
	name := ast.NameOf(callee)
	use := Use{Access: Call}
	if member, isMember := callee.(*ast.Member); isMember {
		w.memberPrefix(member, scope)
		name = &member.Name
		use.IsMember = true
	} else if name != nil {
		w.qualifiers(name, scope, nil)
	} else {
		w.node(callee, scope)
	}
	if name != nil {
		use.Qualifier = useOf(name, Call).Qualifier
		w.report(&name.Last().Ident, use, func(use *Use) found { return w.callee(n, name, scope, use) })
	}
	w.callArguments(n, scope, func() *call { return w.call(n, scope) })
	w.checker.callExpression(n, name, scope)
}

func (w *walker) callee(n *ast.Call, name *ast.Name, scope *types.Scope, use *Use) found {
	use.Arguments = w.writtenArguments(n.Args, scope).count
	if class, isDestructor := strings.CutPrefix(use.Name, "~"); isDestructor {
		return w.destructorCall(n, name, class, scope, use)
	}
	typed, isType := n.Callee.(*ast.NamedType)
	if !isType {
		if c := w.call(n, scope); c.class == nil {
			return c.found
		}
	}
	// The name is a type's, so its meaning does not rest on the arguments unless it names a constructor.
	w.confidence = Resolved
	f := w.find(name, scope, lookup.Anything)
	if isType {
		f = resolver{unit: w.unit, name: name, scope: scope, guesses: true}.typeName(typed.Elaborated)
	}
	return w.constructorOr(f, func() *types.Type { return w.call(n, scope).class }, n, scope, use)
}

// destructorCall resolves the name in p->~Name() to the type, with the destructor as what it calls.
func (w *walker) destructorCall(n *ast.Call, name *ast.Name, class string, scope *types.Scope, use *Use) found {
	var destructor found
	confidence := w.aside(func() { destructor = w.call(n, scope).found })
	if confidence == Resolved && len(destructor.symbols) == 1 {
		use.Constructor = w.entity(destructor.symbols[0])
	}
	use.Name = class
	use.Access = Read
	use.IsMember = false
	ident := name.Last().Ident
	ident.Text = class
	f := w.find(&ast.Name{Parts: []ast.Part{{Ident: ident}}}, scope, lookup.Types)
	if len(f.symbols) == 0 && len(destructor.symbols) > 0 && destructor.symbols[0].Scope.Class != nil {
		f.symbols = []types.Symbol{destructor.symbols[0].Scope.Class.Primary}
	}
	return f
}

// constructorOr returns the constructor that a class's name calls, or else what the name itself means.
func (w *walker) constructorOr(named found, class func() *types.Type, n *ast.Call, scope *types.Scope, use *Use) found {
	use.Access = Read
	if len(named.symbols) == 0 || named.symbols[0].Decl.Kind != ast.Class {
		return named
	}
	var constructor found
	confidence := w.aside(func() {
		// In a template, which constructor it is may differ from one instance to the next.
		t := class()
		if t == nil || t.IsDependent() || scope.IsDependent() && w.isDependent(&ast.Sequence{Parts: n.Args}, scope) {
			return
		}
		constructor = w.construct(t, n.Args, n.IsBraced, scope).found
	})
	// A constructor that is inherited has another name.
	if len(constructor.symbols) == 0 || constructor.symbols[0].Decl.Text() != named.symbols[0].Decl.Text() {
		return named
	}
	w.lower(confidence)
	use.Access = Call
	use.Also = w.entity(named.symbols[0])
	return constructor
}

// callArguments walks the arguments, and gives each braced list the type that it initializes.
func (w *walker) callArguments(n *ast.Call, scope *types.Scope, resolve func() *call) {
	for i, arg := range n.Args {
		w.initializer(arg, scope, func() *types.Type {
			c := resolve()
			if c.class != nil && n.IsBraced {
				return c.class
			}
			if c.class != nil {
				c = w.construct(c.class, n.Args, false, scope)
			}
			if c.parameters != nil && i < len(c.parameters()) {
				return c.parameters()[i]
			}
			return types.UnknownType
		})
	}
}
