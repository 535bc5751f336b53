package symbolview

import (
	"path"
	"slices"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// A Tree holds the entries of a hierarchy that were reached from the subjects of one name.
type Tree struct {
	Subject string
	Roots   []*Node
}

// A Node is an entry of a hierarchy, with those that were reached through it.
type Node struct {
	Symbol
	Children []*Node
}

// Subjects returns the subjects of a hierarchy that have a base, a derived class or an override, or all if none has.
// This drops the constructors and forward declarations that a class's name also finds.
func Subjects(hierarchy *api.Hierarchy) []Symbol {
	hasEntries := map[string]bool{}
	for _, relation := range hierarchy.Relations() {
		for i := range relation.Symbols {
			if entry := &relation.Symbols[i]; entry.Depth == 1 {
				hasEntries[entry.Parent] = true
			}
		}
	}
	subjects := Merge(hierarchy.Symbols)
	isUnrelated := func(subject Symbol) bool {
		_, found := subject.Latest()
		return !hasEntries[found.Name]
	}
	if related := slices.DeleteFunc(slices.Clone(subjects), isUnrelated); len(related) > 0 {
		return related
	}
	return subjects
}

// Merge groups one list of a hierarchy across repos, nearest to the subject first.
// A declaration is left out if all its repos have the definition.
func Merge(symbols []api.Symbol) []Symbol {
	type nameInRepo struct{ repo, name string }
	isDefinition := func(found api.Symbol) bool { return found.Role == symbol.Definition.String() }
	defined := map[nameInRepo]bool{}
	for _, found := range symbols {
		if isDefinition(found) {
			for _, repo := range found.Repos {
				defined[nameInRepo{repo, found.Name}] = true
			}
		}
	}
	symbols = slices.DeleteFunc(slices.Clone(symbols), func(found api.Symbol) bool {
		lacksDefinition := func(repo string) bool { return !defined[nameInRepo{repo, found.Name}] }
		return !isDefinition(found) && !slices.ContainsFunc(found.Repos, lacksDefinition)
	})
	slices.SortStableFunc(symbols, func(a, b api.Symbol) int { return a.Depth - b.Depth })
	// The directory separates two back ends' classes of the same name, even where a repo has only one of them.
	type key struct{ parent, name, directory string }
	return Group(symbols, func(found *api.Symbol) key { return key{found.Parent, found.Name, path.Dir(found.Raw())} })
}

// Trees nests the result of Merge, or a prefix of it.
func Trees(merged []Symbol) (trees []Tree) {
	type parent struct {
		*Node
		path string
	}
	// Only what came earlier can be a parent, so no cycle forms.
	earlier := map[string][]parent{}
	for _, entry := range merged {
		node := &Node{Symbol: entry}
		_, found := entry.Latest()
		if candidates := earlier[found.Parent]; found.Depth > 1 && len(candidates) > 0 {
			// A response gives only the parent's name. If several have it, take the closest in the source tree.
			closest := slices.MaxFunc(candidates, func(a, b parent) int {
				return commonPrefixLen(a.path, found.Raw()) - commonPrefixLen(b.path, found.Raw())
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

func commonPrefixLen(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}
