package solve

import (
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
)

// A Relative is a class or a method above or below another in a hierarchy.
type Relative struct {
	Match
	Depth int
	// Parent is the qualified name of the symbol that it was reached from.
	Parent string
}

// A Hierarchy holds the relatives of some symbols. Each list is ordered by depth.
type Hierarchy struct{ Bases, Derived, Overrides, OverriddenBy []Relative }

// A Step returns the direct relatives of some symbols, in one direction.
type Step func(ctx context.Context, from []Relative) ([]Relative, error)

// Bounds limit the walks of one request. A bound of zero is none.
type Bounds struct {
	// Depth bounds the levels of a walk, and Symbols the symbols that it starts from and those that it finds.
	Depth, Symbols int
	// Files bounds the files that the C++ front end reads for them all. Read counts those.
	Files, Read int
	// IsCut says that a bound other than Depth has left something out.
	IsCut bool
}

// Walk searches breadth first. In each repo a symbol is listed once, at its smallest depth.
func Walk(ctx context.Context, from []Relative, bounds *Bounds, step Step) ([]Relative, error) {
	var all []Relative
	seen := map[Location]*roaring.Bitmap{}
	from = Cut(bounds, from)
	for depth := 1; len(from) > 0 && (bounds.Depth == 0 || depth <= bounds.Depth); depth++ {
		next, err := step(ctx, from)
		if err != nil {
			return nil, err
		}
		slices.SortStableFunc(next, func(a, b Relative) int { return CompareDefs(a.Def, b.Def) })
		from = nil
		for _, r := range next {
			before := seen[r.Location()]
			if before == nil {
				seen[r.Location()] = r.Repos
			} else {
				seen[r.Location()] = roaring.Or(r.Repos, before)
				r.Repos = roaring.AndNot(r.Repos, before)
				if r.Repos.IsEmpty() {
					continue
				}
			}
			r.Depth = depth
			from = appendRelative(from, r)
		}
		if all = append(all, from...); bounds.Symbols > 0 && len(all) > bounds.Symbols {
			return Cut(bounds, all), nil
		}
	}
	return all, nil
}

// Cut returns as many of some symbols as the bounds allow.
func Cut[Symbol any](bounds *Bounds, symbols []Symbol) []Symbol {
	if bounds.Symbols == 0 || len(symbols) <= bounds.Symbols {
		return symbols
	}
	bounds.IsCut = true
	return symbols[:bounds.Symbols]
}

// appendRelative merges r into the last relative if only their repos differ.
func appendRelative(relatives []Relative, r Relative) []Relative {
	if len(relatives) > 0 {
		last := &relatives[len(relatives)-1]
		if last.Location() == r.Location() && last.Parent == r.Parent && last.Resolved == r.Resolved {
			last.Repos = roaring.Or(last.Repos, r.Repos)
			return relatives
		}
	}
	return append(relatives, r)
}

// A Link points to a base class or an overridden method.
type Link struct {
	Def
	Resolved bool
}

// A Relation is a language's rule for what is directly above a symbol.
type Relation struct {
	Above func(*View, Def) []Link
	Match MatchFunc
}

// An Edge joins a symbol to one directly above it. Both ends have the same repos.
type Edge struct{ Below, Above Match }

// Edges returns the edges that lead up from each match, in the match's repos.
func (x *Index) Edges(ctx context.Context, from []Match, relation Relation) ([]Edge, error) {
	jobs := make([]Job[[]Edge], len(from))
	for i, start := range from {
		jobs[i] = Job[[]Edge]{Repos: start.Repos, Steps: 1, Run: func(v *View, _ int) (edges []Edge) {
			for _, link := range relation.Above(v, start.Def) {
				below, _ := relation.Match(v, start.Def)
				above, _ := relation.Match(v, link.Def)
				below.Resolved = link.Resolved && start.Resolved
				above.Resolved = below.Resolved
				edges = append(edges, Edge{below, above})
			}
			return edges
		}}
	}
	outcomes, err := Solve(ctx, x, jobs)
	var edges []Edge
	for _, outcome := range slices.Concat(outcomes...) {
		for _, e := range outcome.Results[0] {
			e.Below.Repos = outcome.Repos
			e.Above.Repos = outcome.Repos
			edges = append(edges, e)
		}
	}
	return edges, err
}

// Upwards returns the step that follows a relation up.
func (x *Index) Upwards(relation Relation) Step {
	return func(ctx context.Context, from []Relative) ([]Relative, error) {
		starts := make([]Match, len(from))
		for i := range from {
			starts[i] = from[i].Match
		}
		edges, err := x.Edges(ctx, starts, relation)
		var next []Relative
		for _, e := range edges {
			next = append(next, Relative{Match: e.Above, Parent: e.Below.Entity.Name})
		}
		return next, err
	}
}

// Downwards returns the lower ends of the edges whose upper ends are in from. Matches with equal keys are the same.
func Downwards[Key comparable](edges []Edge, from []Relative, key func(*Match) Key) []Relative {
	byKey := map[Key][]*Relative{}
	for i := range from {
		k := key(&from[i].Match)
		byKey[k] = append(byKey[k], &from[i])
	}
	var next []Relative
	for _, e := range edges {
		for _, parent := range byKey[key(&e.Above)] {
			if parent.Repos.Intersects(e.Below.Repos) {
				r := Relative{Match: e.Below, Parent: parent.Entity.Name}
				r.Repos = roaring.And(parent.Repos, r.Repos)
				r.Resolved = r.Resolved && parent.Resolved
				next = append(next, r)
			}
		}
	}
	return next
}

// Candidate makes a symbol a starting point for Edges, in those of the repos that have its file.
func Candidate(d Def, repos *roaring.Bitmap) Match {
	return Match{Def: d, Repos: roaring.And(d.File.Repos, repos), Resolved: true}
}
