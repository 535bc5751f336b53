package symbolview

import "github.com/tine-search/tine/internal/api"

// An IncludeNode is a file of an include tree, with those that were reached through it.
type IncludeNode struct {
	*api.Include
	Children []*IncludeNode
}

// IncludeTree nests a page of includes. A file that was reached from one on an earlier page is a root.
func IncludeTree(files []api.Include) (roots []*IncludeNode) {
	type key struct {
		path  string
		depth int
	}
	earlier := map[key]*IncludeNode{}
	for i := range files {
		node := &IncludeNode{Include: &files[i]}
		if parent := earlier[key{node.From, node.Depth - 1}]; parent != nil {
			parent.Children = append(parent.Children, node)
		} else {
			roots = append(roots, node)
		}
		if own := (key{node.Path, node.Depth}); earlier[own] == nil && !node.Missing {
			earlier[own] = node
		}
	}
	return roots
}
