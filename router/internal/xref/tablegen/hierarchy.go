package tablegen

import (
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// Hierarchy returns the classes above, and the classes and records below, the TableGen symbols among the matches.
func (r *Resolver) Hierarchy(
	ctx context.Context, matches []solve.Match, bounds *solve.Bounds,
) (solve.Hierarchy, error) {
	var from []solve.Relative
	for _, m := range matches {
		isValue := m.Kind == symbol.Field || m.Kind == symbol.Variable
		if m.File.Syntax == symbol.TableGen && m.Role == symbol.Definition && !isValue {
			from = append(from, solve.Relative{Match: m})
		}
	}
	bases, err := solve.Walk(ctx, from, bounds, r.index.Upwards(r.inheritance(nil)))
	if err != nil {
		return solve.Hierarchy{}, err
	}
	derived, err := solve.Walk(ctx, from, bounds, r.derivedFrom)
	return solve.Hierarchy{Bases: bases, Derived: derived}, err
}

// inheritance relates a symbol to its parents. If names is not nil, it follows only the parents named there.
func (r *Resolver) inheritance(names map[string]bool) solve.Relation {
	return solve.Relation{
		Above: func(v *solve.View, d solve.Def) []solve.Link { return r.view(v).parents(d, names) },
		Match: solve.FileLocalMatch,
	}
}

// derivedFrom finds the symbols with a parent of the right name, and keeps those where it resolves to the right class.
func (r *Resolver) derivedFrom(ctx context.Context, from []solve.Relative) ([]solve.Relative, error) {
	repos := roaring.New()
	names := map[string]bool{}
	var lookups []wire.Lookup
	for _, parent := range from {
		if parent.Kind == symbol.Record {
			continue
		}
		repos.Or(parent.Repos)
		if !names[parent.Name] {
			names[parent.Name] = true
			lookups = append(lookups, wire.Lookup{Name: parent.Name, Kind: wire.LookupDerived, Syntax: symbol.TableGen})
		}
	}
	found, err := r.index.Lookup(ctx, lookups...)
	if err != nil {
		return nil, err
	}
	var candidates []solve.Match
	for _, d := range slices.Concat(found...) {
		candidates = append(candidates, solve.Candidate(d, repos))
	}
	edges, err := r.index.Edges(ctx, candidates, r.inheritance(names))
	return solve.Downwards(edges, from, func(m *solve.Match) solve.Entity { return m.Entity }), err
}

// parents resolves the names after the colon of a class, multiclass, def or defm: those in names, or all if it is nil.
func (v *view) parents(d solve.Def, names map[string]bool) []solve.Link {
	kind := symbol.Class
	if d.Kind == symbol.Multiclass || d.Type == symbol.DefmType {
		kind = symbol.Multiclass
	}
	var links []solve.Link
	for _, base := range d.Bases {
		if names != nil && !names[base] {
			continue
		}
		for _, r := range v.global(d.File, base, kind) {
			if r.Role == symbol.Definition && (r.Resolved || !r.File.Test) {
				links = append(links, solve.Link{Def: r.Def, Resolved: r.Resolved})
			}
		}
	}
	return links
}
