package sema

import (
	"iter"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/token"
	"github.com/tine-search/tine/internal/lang/cxx/types"
	"github.com/tine-search/tine/internal/lang/symbol"
)

func (w *walker) block(block *token.Block, scope *types.Scope) {
	w.within(block, func() { w.noteScope(block, w.sequence(w.statements(block, scope), scope)) })
}

// sequence returns the scope after the last statement.
func (w *walker) sequence(statements []ast.Node, scope *types.Scope) *types.Scope {
	last := scope
	for statement, inner := range inSequence(statements, scope) {
		last = inner
		if d, isDecl := statement.(*ast.Decl); isDecl {
			w.local(d, inner)
		} else {
			w.node(statement, inner)
		}
	}
	return last
}

func (w *walker) local(d *ast.Decl, scope *types.Scope) {
	if d.Kind == ast.Label {
		w.label(d.Ident(), scope, symbol.Definition)
	} else if w.matters(d) {
		w.declaration(types.Symbol{Decl: d, Scope: scope})
	}
}

func (w *walker) statement(node ast.Node, scope *types.Scope) {
	switch n := node.(type) {
	case *ast.Compound:
		w.block(n.Block, scope)
	case *ast.Control:
		w.sequence(n.Parts, scope)
		w.checker.control(n, scope)
	case *ast.Conditional:
		w.children(n, scope)
		w.checker.condition(n.Condition, scope)
	case *ast.Goto:
		w.label(&n.Label, scope, symbol.Reference)
	case *ast.Return:
		w.initializer(n.X, scope, func() *types.Type {
			if inner := scope.Enclosing(types.FunctionScope); inner != nil && inner.Function.Decl != nil {
				return w.typeOf(inner.Function.Decl.FunctionType().Result, inner)
			}
			return types.UnknownType
		})
		w.checker.returnStatement(n, scope)
	default:
		w.children(node, scope)
	}
}

func (w *walker) label(name *ast.Ident, scope *types.Scope, role symbol.Role) {
	w.report(name, Use{Role: role}, func(*Use) found {
		inner := scope.Enclosing(types.FunctionScope)
		if inner == nil || inner.Function.Decl == nil || inner.Function.Decl.Body == nil {
			return found{}
		}
		function := inner.Function.Decl
		if w.labels[function] == nil {
			w.labels[function] = map[string]types.Symbol{}
			w.findLabels(w.labels[function], &ast.Compound{Block: function.Body.Block}, inner, 0)
		}
		if label, isFound := w.labels[function][name.Text]; isFound {
			return found{symbols: []types.Symbol{label}}
		}
		return found{}
	})
}

func (w *walker) findLabels(labels map[string]types.Symbol, node ast.Node, scope *types.Scope, depth int) {
	if !w.descend() {
		return
	}
	defer w.ascend()
	switch n := node.(type) {
	case *ast.Lambda:
	case *ast.Compound:
		if depth < maxBlockDepth {
			w.findLabels(labels, &ast.Control{Parts: w.statements(n.Block, scope)}, scope, depth+1)
		}
	case *ast.Decl:
		if n.Kind == ast.Label {
			labels[n.Text()] = types.Symbol{Decl: n, Scope: scope}
		}
	default:
		ast.Children(node, func(child ast.Node) { w.findLabels(labels, child, scope, depth) })
	}
}

// inSequence yields statements, each with the scope that has what it and those before it declare.
func inSequence(statements []ast.Node, scope *types.Scope) iter.Seq2[ast.Node, *types.Scope] {
	return func(yield func(ast.Node, *types.Scope) bool) {
		for _, statement := range statements {
			if d, isDecl := statement.(*ast.Decl); isDecl && d.Kind != ast.Label {
				scope = scope.Nested(types.LocalScope, declaredBy(d))
			}
			if !yield(statement, scope) {
				return
			}
		}
	}
}

// declaredBy returns a local declaration, and then the others that it brings into its scope.
func declaredBy(d *ast.Decl) []*ast.Decl {
	decls := []*ast.Decl{d}
	switch {
	case d.Is(ast.Anonymous) && d.Body.Parsed != nil:
		return append(decls, d.Body.Parsed.Decls...)
	case d.Kind == ast.Class && d.Body != nil && d.Body.Parsed != nil:
		// In C, a tag inside a struct belongs to the block.
		for _, member := range d.Body.Parsed.Decls {
			if isTag(member) && !member.Is(ast.Anonymous) {
				decls = append(decls, declaredBy(member)...)
			}
		}
	case !d.Is(ast.Scoped):
		return append(decls, d.Members...)
	}
	return decls
}
