package web

import (
	"maps"
	"slices"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/symbol"
)

// A forkedSymbol is one symbol's place in each fork that has it.
type forkedSymbol map[string]*api.Symbol

// groupAcrossForks joins the symbols of one key. Two in the same fork, such as overloads, stay apart.
func groupAcrossForks(symbols []api.Symbol, key func(*api.Symbol) string) (groups []forkedSymbol) {
	byKey := map[string][]forkedSymbol{}
	for i := range symbols {
		found, k := &symbols[i], key(&symbols[i])
		at := slices.IndexFunc(byKey[k], func(group forkedSymbol) bool {
			return !slices.ContainsFunc(found.Repos, func(repo string) bool { return group[repo] != nil })
		})
		if len(found.Repos) == 0 {
			continue
		}
		if at < 0 {
			at, byKey[k] = len(byKey[k]), append(byKey[k], forkedSymbol{})
			groups = append(groups, byKey[k][at])
		}
		for _, repo := range found.Repos {
			byKey[k][at][repo] = found
		}
	}
	return groups
}

func (g forkedSymbol) repos() []string { return slices.Collect(maps.Keys(g)) }

func (g forkedSymbol) preferred() (repo string, found *api.Symbol) {
	repo = preferred(g.repos())
	return repo, g[repo]
}

func (g forkedSymbol) forks() forkList {
	return listForks(g.repos(), func(repo string) string { return placeURL(repo, g[repo].Raw(), g[repo].Line, g[repo].Column) })
}

// relatives is a tree of the classes or the methods above or below a symbol.
type relatives struct {
	Heading string
	Total   int
	Roots   []*relative
}

type relative struct {
	Name     label
	URL      string
	File     string
	IsByName bool
	// Forks is empty for a relative that every fork of the symbol has.
	Forks    forkList
	Children []*relative
}

func relativesOf(hierarchy *api.Hierarchy) (trees []relatives) {
	everywhere := map[string]bool{}
	for _, subject := range hierarchy.Symbols {
		for _, repo := range subject.Repos {
			everywhere[repo] = true
		}
	}
	add := func(heading string, symbols []api.Symbol) {
		if len(symbols) > 0 {
			trees = append(trees, treeOf(heading, symbols, len(everywhere)))
		}
	}
	add("Base classes", hierarchy.Bases)
	add("Derived classes", hierarchy.Derived)
	add("Overrides", hierarchy.Overrides)
	add("Overridden by", hierarchy.OverriddenBy)
	return trees
}

func treeOf(heading string, symbols []api.Symbol, forks int) relatives {
	// A method is listed once: where it is defined, if a fork defines it.
	defined := map[[2]string]bool{}
	for _, found := range symbols {
		for _, repo := range found.Repos {
			defined[[2]string{repo, found.Name}] = defined[[2]string{repo, found.Name}] || isDefinition(found)
		}
	}
	symbols = slices.DeleteFunc(slices.Clone(symbols), func(found api.Symbol) bool {
		return !isDefinition(found) && !slices.ContainsFunc(found.Repos, func(repo string) bool { return !defined[[2]string{repo, found.Name}] })
	})
	// Parents then come before their children, and no cycle can form.
	slices.SortStableFunc(symbols, func(a, b api.Symbol) int { return a.Depth - b.Depth })
	groups := groupAcrossForks(symbols, func(found *api.Symbol) string { return found.Parent + "\x00" + found.Name })

	tree := relatives{Heading: heading, Total: len(groups)}
	byName := map[string]*relative{}
	for _, group := range groups {
		repo, found := group.preferred()
		scope, name := symbol.Split(found.Name)
		if found.Kind == symbol.Method.String() {
			name = symbol.Join(bareName(scope), name)
		}
		node := &relative{
			Name: label{found.Name[:len(found.Name)-len(name)], name}, File: labelOf(found.Raw()).Name,
			URL: placeURL(repo, found.Raw(), found.Line, found.Column), IsByName: found.Confidence == api.ByName,
		}
		if !isDefinition(*found) {
			// Whoever follows an override wants its body.
			node.URL = fileURL(repo, found.Raw()) + "?at=" + lineAndColumn(found.Line, found.Column)
		}
		if len(group) < forks {
			node.Forks = group.forks()
		}
		if parent := byName[found.Parent]; parent != nil && found.Depth > 1 {
			parent.Children = append(parent.Children, node)
		} else {
			tree.Roots = append(tree.Roots, node)
		}
		if byName[found.Name] == nil {
			byName[found.Name] = node
		}
	}
	return tree
}
