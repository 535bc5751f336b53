package symbolview

import (
	"path"
	"slices"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// A Tree holds the relatives that were reached from the subjects of one name.
type Tree struct {
	Subject string
	Roots   []*Node
}

// A Node is a relative, with those that were reached through it.
type Node struct {
	Symbol
	Children []*Node
}

// Subjects returns the subjects of a hierarchy that have relatives, or all if none has.
// A class's name also finds its constructors and forward declarations, by the hundred.
func Subjects(hierarchy *api.Hierarchy) []Symbol {
	hasRelatives := map[string]bool{}
	for _, relation := range hierarchy.Relations() {
		for i := range relation.Symbols {
			if relative := &relation.Symbols[i]; relative.Depth == 1 {
				hasRelatives[relative.Parent] = true
			}
		}
	}
	subjects := Relatives(hierarchy.Symbols)
	isAlone := func(subject Symbol) bool {
		_, found := subject.Latest()
		return !hasRelatives[found.Name]
	}
	if related := slices.DeleteFunc(slices.Clone(subjects), isAlone); len(related) > 0 {
		return related
	}
	return subjects
}

// Relatives folds one list of a hierarchy, nearest first. A declaration is left out where its repos have the definition.
func Relatives(symbols []api.Symbol) []Symbol {
	isDefinition := func(found api.Symbol) bool { return found.Role == symbol.Definition.String() }
	defined := map[[2]string]bool{}
	for _, found := range symbols {
		for _, repo := range found.Repos {
			defined[[2]string{repo, found.Name}] = defined[[2]string{repo, found.Name}] || isDefinition(found)
		}
	}
	symbols = slices.DeleteFunc(slices.Clone(symbols), func(found api.Symbol) bool {
		return !isDefinition(found) && !slices.ContainsFunc(found.Repos, func(repo string) bool { return !defined[[2]string{repo, found.Name}] })
	})
	slices.SortStableFunc(symbols, func(a, b api.Symbol) int { return a.Depth - b.Depth })
	// The directory keeps apart the namesakes of two back ends, even where a repo has only one of them.
	return Group(symbols, func(found *api.Symbol) [3]string { return [3]string{found.Parent, found.Name, path.Dir(found.Raw())} })
}

// Trees nests what Relatives returned, or the start of it.
func Trees(relatives []Symbol) (trees []Tree) {
	type parent struct {
		*Node
		path string
	}
	// Only what came earlier can be a parent, so no cycle forms.
	earlier := map[string][]parent{}
	for _, relative := range relatives {
		node := &Node{Symbol: relative}
		_, found := relative.Latest()
		if namesakes := earlier[found.Parent]; found.Depth > 1 && len(namesakes) > 0 {
			// An answer only names the parent. Of several, the one that is meant is as a rule the closest in the source tree.
			closest := slices.MaxFunc(namesakes, func(a, b parent) int {
				return sharedStart(a.path, found.Raw()) - sharedStart(b.path, found.Raw())
			})
			closest.Children = append(closest.Children, node)
		} else {
			at := slices.IndexFunc(trees, func(tree Tree) bool { return tree.Subject == found.Parent })
			if at < 0 {
				at = len(trees)
				trees = append(trees, Tree{Subject: found.Parent})
			}
			trees[at].Roots = append(trees[at].Roots, node)
		}
		earlier[found.Name] = append(earlier[found.Name], parent{node, found.Raw()})
	}
	return trees
}

func sharedStart(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}
