package web

import (
	"context"
	"slices"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/symbolview"
	"github.com/tine-search/tine/internal/lang/symbol"
)

const (
	// maxHierarchyRows limits each list of a hierarchy. Tens of thousands of records derive from TableGen's Instruction.
	maxHierarchyRows = 500
	// The hierarchy of a name that means more than maxEagerSubjects symbols is fetched only on request.
	maxEagerSubjects = 20
)

// A limitedHierarchy is a hierarchy that is only as deep as a page has room for.
type limitedHierarchy struct {
	*api.Hierarchy
	// depth is where the walk was stopped, or zero if it came to its end.
	depth int
}

type hierarchyResult struct {
	Sections []hierarchySection
	// IsNamed says that each tree must name its subject.
	IsNamed bool
	// Empty is set only if the reader was led to expect some.
	Empty *notice
}

func (s *server) hierarchyPart(r *pageRequest, symbols []api.Symbol) part[hierarchyResult] {
	const name, label = "hierarchy", "Show bases and derived classes"
	subjects := map[string]bool{}
	for _, found := range symbols {
		if slices.Contains(hierarchyKinds, found.Kind) {
			subjects[found.Name] = true
		}
	}
	if len(subjects) > maxEagerSubjects && !r.waitsFor(name) {
		return part[hierarchyResult]{Later: r.later(name, label)}
	}
	return startPart(r, name, label, s.hierarchyOf)()
}

var hierarchyKinds = []string{
	symbol.Class.String(), symbol.Typedef.String(), symbol.Method.String(), symbol.Record.String(),
	symbol.Multiclass.String(),
}

// hierarchyOf is the part of a symbol's page with its trees. At a limit it has the levels that were fetched by then.
func (s *server) hierarchyOf(r *pageRequest) (*hierarchyResult, error) {
	subject, _ := r.subject()
	found, err := s.fetchHierarchy(r.Context(), subject)
	err = wrapTimeout(r.Request, ignoreNotFound(err))
	isAtLimit := isProblem(err, api.OverLimit) || isProblem(err, api.TimedOut) && r.waitsFor("hierarchy")
	if err != nil && (found.depth == 0 || !isAtLimit) {
		return nil, err
	}
	r.layout.addMissing(found.Coverage)
	isAnother := func(other api.Symbol) bool { return other.Name != found.Symbols[0].Name }
	result := &hierarchyResult{
		Sections: hierarchySections(found, subject.Repo), IsNamed: slices.ContainsFunc(found.Symbols, isAnother),
	}
	if len(result.Sections) == 0 && found.Truncated {
		return nil, api.Errorf(api.OverLimit, "there are too many files to analyse; qualify the name, or choose one fork")
	}
	if len(result.Sections) == 0 && r.waitsFor("hierarchy") {
		result.Empty = r.emptyNotice("No base, derived class or override was found.", "")
	}
	return result, nil
}

// fetchHierarchy doubles the depth until the hierarchy ends or fills the page.
// A large one takes seconds to fetch whole. With an error it returns the last depth that it fetched.
func (s *server) fetchHierarchy(ctx context.Context, subject api.Subject) (limitedHierarchy, error) {
	last := limitedHierarchy{Hierarchy: &api.Hierarchy{}}
	for depth := 2; ; depth *= 2 {
		found, err := s.service.Hierarchy(ctx, &api.HierarchyRequest{Subject: subject, Depth: depth, Partial: true})
		if err != nil {
			return last, err
		}
		last = limitedHierarchy{Hierarchy: found, depth: depth}
		mayBeDeeper := false
		for _, relation := range found.Relations() {
			if !reaches(relation.Symbols, depth) {
				continue
			}
			if found.Truncated || len(symbolview.Merge(relation.Symbols)) > maxHierarchyRows {
				return last, nil
			}
			mayBeDeeper = true
		}
		if !mayBeDeeper {
			return limitedHierarchy{Hierarchy: found}, nil
		}
	}
}

func reaches(symbols []api.Symbol, depth int) bool {
	return slices.ContainsFunc(symbols, func(found api.Symbol) bool { return found.Depth == depth })
}

// A hierarchySection lists the classes or methods in one relation to a symbol, such as its bases.
type hierarchySection struct {
	Heading      string
	Shown, Total int
	// Depth is set if there may be further levels, which Total does not count.
	Depth int
	// IsTruncated says that a limit of the service left some out.
	IsTruncated bool
	// Trees has one for each symbol that the name could mean.
	Trees []hierarchyTree
}

func (r hierarchySection) Omitted() int { return r.Total - r.Shown }

type hierarchyTree struct {
	Subject, URL string
	Roots        []hierarchyRow
}

type hierarchyRow struct {
	Name  pathLabel
	URL   string
	File  string
	Guess string
	// Forks is empty if every fork that has the subject has this too.
	Forks    forkList
	Children []hierarchyRow
}

// hierarchySections builds the sections of a hierarchy. Repo is the page's repo, or empty for all.
func hierarchySections(hierarchy limitedHierarchy, repo string) (lists []hierarchySection) {
	subjectRepos := reposOf(hierarchy.Symbols)
	add := func(heading string, symbols []api.Symbol) {
		all := symbolview.Merge(symbols)
		list := hierarchySection{Heading: heading, Shown: min(len(all), maxHierarchyRows), Total: len(all)}
		list.IsTruncated = hierarchy.Truncated
		if reaches(symbols, hierarchy.depth) {
			list.Depth = hierarchy.depth
		}
		for _, tree := range symbolview.Trees(all[:list.Shown]) {
			list.Trees = append(list.Trees, hierarchyTree{
				Subject: tree.Subject,
				URL:     urlWith("/symbol", nil, "name", tree.Subject, "repo", repo),
				Roots:   rowsOf(tree.Roots, len(subjectRepos)),
			})
		}
		if list.Total > 0 {
			lists = append(lists, list)
		}
	}
	add("Base classes", hierarchy.Bases)
	add("Derived classes", hierarchy.Derived)
	add("Overrides", hierarchy.Overrides)
	add("Overridden by", hierarchy.OverriddenBy)
	return lists
}

func rowsOf(nodes []*symbolview.Node, forks int) (rows []hierarchyRow) {
	for _, node := range nodes {
		repo, found := node.Latest()
		row := hierarchyRow{
			Name:     nameLabel(found),
			File:     labelOf(found.Raw()).Name,
			URL:      lineURL(repo, found.Raw(), found.Line, found.Column),
			Guess:    found.Guess(),
			Children: rowsOf(node.Children, forks),
		}
		if !isDefinition(*found) {
			// Link to the definition, since the reader wants an override's body.
			row.URL = fileURL(repo, found.Raw()) + "?at=" + lineAndColumn(found.Line, found.Column)
		}
		if len(node.Symbol) < forks {
			row.Forks = forksOf(node.Symbol)
		}
		rows = append(rows, row)
	}
	return rows
}

// nameLabel sets a symbol's own name, with the class of a method, apart from its scope.
func nameLabel(found *api.Symbol) pathLabel {
	scope, name := symbol.Split(found.Name)
	if found.Kind == symbol.Method.String() {
		name = symbol.Join(bareName(scope), name)
	}
	return pathLabel{found.Name[:len(found.Name)-len(name)], name}
}

func reposOf(symbols []api.Symbol) map[string]bool {
	repos := map[string]bool{}
	for i := range symbols {
		for _, repo := range symbols[i].Repos {
			repos[repo] = true
		}
	}
	return repos
}
