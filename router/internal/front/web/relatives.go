package web

import (
	"context"
	"slices"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/symbolview"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// maxRelatives bounds each list of relatives. Tens of thousands of records derive from TableGen's Instruction.
const maxRelatives = 500

// A kinship is a hierarchy, as deep as a page has room for.
type kinship struct {
	*api.Hierarchy
	// depth is where the walk was stopped, or zero if it came to its end.
	depth int
}

// askForKin doubles the depth until the hierarchy ends or fills the page, since a large one takes seconds to walk whole.
func (s *site) askForKin(ctx context.Context, subject api.Subject) (kinship, error) {
	for depth := 2; ; depth *= 2 {
		found, err := s.service.Hierarchy(ctx, &api.HierarchyRequest{Subject: subject, Depth: depth, Partial: true})
		if err != nil {
			return kinship{}, err
		}
		goesOn := false
		for _, relation := range found.Relations() {
			if reaches(relation.Symbols, depth) {
				if goesOn = true; len(symbolview.Merge(relation.Symbols)) > maxRelatives {
					return kinship{found, depth}, nil
				}
			}
		}
		if !goesOn {
			return kinship{Hierarchy: found}, nil
		}
	}
}

func reaches(symbols []api.Symbol, depth int) bool {
	return slices.ContainsFunc(symbols, func(found api.Symbol) bool { return found.Depth == depth })
}

// relatives are the classes or the methods above or below a symbol.
type relatives struct {
	Heading      string
	Shown, Total int
	// Depth is set if there may be further levels, which Total does not count.
	Depth int
	// Trees has one for each symbol that the name could mean.
	Trees []relativeTree
}

func (r relatives) Omitted() int { return r.Total - r.Shown }

type relativeTree struct {
	Subject, URL string
	Roots        []relative
}

type relative struct {
	Name     label
	URL      string
	File     string
	IsByName bool
	// Forks is empty for a relative that every fork of the symbol has.
	Forks    forkList
	Children []relative
}

// relativesOf lays out the trees of a page that looks in one repo, or in all.
func relativesOf(kin kinship, repo string) (lists []relatives) {
	everywhere := map[string]bool{}
	for _, subject := range kin.Symbols {
		for _, repo := range subject.Repos {
			everywhere[repo] = true
		}
	}
	add := func(heading string, symbols []api.Symbol) {
		all := symbolview.Merge(symbols)
		list := relatives{Heading: heading, Shown: min(len(all), maxRelatives), Total: len(all)}
		if reaches(symbols, kin.depth) {
			list.Depth = kin.depth
		}
		for _, tree := range symbolview.Trees(all[:list.Shown]) {
			list.Trees = append(list.Trees, relativeTree{tree.Subject, changed("/symbol", nil, "name", tree.Subject, "repo", repo), rowsOf(tree.Roots, len(everywhere))})
		}
		if list.Total > 0 {
			lists = append(lists, list)
		}
	}
	add("Base classes", kin.Bases)
	add("Derived classes", kin.Derived)
	add("Overrides", kin.Overrides)
	add("Overridden by", kin.OverriddenBy)
	return lists
}

func rowsOf(nodes []*symbolview.Node, forks int) (rows []relative) {
	for _, node := range nodes {
		repo, found := node.Latest()
		scope, name := symbol.Split(found.Name)
		if found.Kind == symbol.Method.String() {
			name = symbol.Join(bareName(scope), name)
		}
		row := relative{
			Name: label{found.Name[:len(found.Name)-len(name)], name}, File: labelOf(found.Raw()).Name,
			URL: placeURL(repo, found.Raw(), found.Line, found.Column), IsByName: found.Confidence == api.ByName,
			Children: rowsOf(node.Children, forks),
		}
		if !isDefinition(*found) {
			// Whoever follows an override wants its body.
			row.URL = fileURL(repo, found.Raw()) + "?at=" + lineAndColumn(found.Line, found.Column)
		}
		if len(node.Symbol) < forks {
			row.Forks = forksOf(node.Symbol)
		}
		rows = append(rows, row)
	}
	return rows
}
