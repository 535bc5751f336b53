package ast

import "github.com/tine-search/tine/internal/lang/cxx/token"

// Children calls visit for each node directly below one. It does not look into blocks.
func Children(node Node, visit func(Node)) {
	each := func(nodes ...Node) {
		for _, child := range nodes {
			if child != nil {
				visit(child)
			}
		}
	}
	switch n := node.(type) {
	case *Name:
		each(n.Prefix)
		for i := range n.Parts {
			each(n.Parts[i].Args...)
		}
	case *Decl:
		for _, list := range n.Templates {
			eachDecl(list, visit)
		}
		each(&n.Name, n.Type, n.Constraint)
		each(n.Args...)
		eachDecl(n.Members, visit)
	case *Control:
		each(n.Parts...)
	case *Return:
		each(n.X)
	case *Lambda:
		each(n.Captures...)
		each(n.Function)
	default:
		typeChildren(node, each)
		expressionChildren(node, each)
	}
}

func eachDecl(decls []*Decl, visit func(Node)) {
	for _, d := range decls {
		visit(d)
	}
}

func typeChildren(node Node, each func(...Node)) {
	switch n := node.(type) {
	case *NamedType:
		each(&n.Name)
	case *Decltype:
		each(n.X)
	case *ConstType:
		each(n.Elem)
	case *PointerType:
		each(n.Elem)
		if n.Class != nil {
			each(n.Class)
		}
	case *ReferenceType:
		each(n.Elem)
	case *ArrayType:
		each(n.Elem, n.Length)
	case *FunctionType:
		each(n.Result)
		for _, parameter := range n.Parameters {
			each(parameter)
		}
		each(n.Clauses...)
	case *Expansion:
		each(n.Pattern)
	}
}

func expressionChildren(node Node, each func(...Node)) {
	switch n := node.(type) {
	case *Paren:
		each(n.X)
	case *Member:
		each(n.X, &n.Name)
	case *Call:
		each(n.Callee)
		each(n.Args...)
	case *Index:
		each(n.X, n.Index)
	case *Unary:
		each(n.X)
	case *Binary:
		each(n.X, n.Y)
	case *Conditional:
		each(n.Condition, n.Then, n.Else)
	case *Cast:
		each(n.Type, n.X)
	case *New:
		each(n.Placement...)
		each(n.Init)
	case *Designated:
		each(n.Path...)
		each(n.X)
	case *Offsetof:
		each(n.Type)
		each(n.Path...)
	case *Sequence:
		each(n.Parts...)
	}
}

// BlockOf returns the block that a node has itself, or nil.
func BlockOf(node Node) *token.Block {
	switch n := node.(type) {
	case *List:
		return n.Block
	case *Compound:
		return n.Block
	case *Decl:
		if n.Body != nil {
			return n.Body.Block
		}
	}
	return nil
}

// Unparen strips the parentheses around an expression.
func Unparen(node Node) Node {
	for {
		paren, isParen := node.(*Paren)
		if !isParen {
			return node
		}
		node = paren.X
	}
}

// NameOf returns the name that a node consists of, as a type or as an expression, or nil.
func NameOf(node Node) *Name {
	switch n := node.(type) {
	case *Name:
		return n
	case *NamedType:
		return &n.Name
	}
	return nil
}
