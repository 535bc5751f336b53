package sema

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/lookup"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// maxOriginNodes bounds the nodes that are searched for where a type comes from, or for a name to place a check at.
const maxOriginNodes = 256

// origins lists the names in some expressions, outermost first. For a local it goes on in its type or initializer.
func (c *checker) origins(scope *types.Scope, nodes ...ast.Node) (keys []CheckKey) {
	var queue []nodeInScope
	for _, node := range nodes {
		queue = append(queue, nodeInScope{node, scope})
	}
	for i := 0; i < len(queue) && i < maxOriginNodes; i++ {
		next := queue[i]
		switch n := next.node.(type) {
		case *ast.Lambda:
			queue = append(queue, nodeInScope{n.Function.Type, next.scope})
			continue
		case *ast.Member:
			keys = c.appendOrigin(keys, &n.Name)
			queue = append(queue, nodeInScope{n.X, next.scope})
			continue
		case *ast.Name:
			keys = c.appendOrigin(keys, n)
			queue = append(queue, c.sourcesOfLocal(n, next.scope)...)
		}
		ast.Children(next.node, func(child ast.Node) { queue = append(queue, nodeInScope{child, next.scope}) })
	}
	return keys
}

func (c *checker) appendOrigin(keys []CheckKey, name *ast.Name) []CheckKey {
	last := name.Last()
	if key := (CheckKey{last.Offset, Declared, last.Text}); last.File == c.walker.file && !slices.Contains(keys, key) {
		return append(keys, key)
	}
	return keys
}

// sourcesOfLocal returns what gives a local its type, or nothing for any other name.
func (c *checker) sourcesOfLocal(name *ast.Name, scope *types.Scope) (sources []nodeInScope) {
	var symbols []types.Symbol
	c.aside(func() { symbols = c.find(name, scope, lookup.Anything).symbols })
	if len(symbols) != 1 || symbols[0].Scope.Kind == types.NamespaceScope || symbols[0].Scope.Class != nil {
		return nil
	}
	d := symbols[0].Decl
	if d.Kind == ast.Binding {
		d = d.Parent
	}
	if !hasAuto(d.Type) {
		return []nodeInScope{{d.Type, outside(symbols[0])}}
	}
	for _, arg := range d.Args {
		sources = append(sources, nodeInScope{arg, outside(symbols[0])})
	}
	return sources
}

// anchor returns the outermost name of an expression that is wanted, or nil. Only names have a position.
func (c *checker) anchor(node ast.Node) *ast.Ident {
	queue := append(make([]ast.Node, 0, 8), node)
	for i := 0; i < len(queue) && i < maxOriginNodes; i++ {
		name := ast.NameOf(queue[i])
		if member, isMember := queue[i].(*ast.Member); isMember {
			name = &member.Name
		}
		if name != nil && c.walker.wants(&name.Last().Ident) {
			return &name.Last().Ident
		}
		if list, isList := queue[i].(*ast.List); isList && list.Open.File == c.walker.file {
			if marks := c.walker.marksIn(list.Block); len(marks) > 0 {
				return &ast.Ident{File: c.walker.file, Offset: marks[0]}
			}
		}
		ast.Children(queue[i], func(child ast.Node) { queue = append(queue, child) })
	}
	return nil
}

// offsetOf returns zero for an expression without a name.
func (c *checker) offsetOf(node ast.Node) int32 {
	if name := c.anchor(node); name != nil {
		return name.Offset
	}
	return 0
}
