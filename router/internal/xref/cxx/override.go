package cxx

import (
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// overriders returns the methods below some, each with the one that it overrides directly as its parent.
func (r *Resolver) overriders(ctx context.Context, methods []solve.Relative, maxDepth int) ([]solve.Relative, error) {
	methods, err := r.virtualOnes(ctx, methods)
	if len(methods) == 0 {
		return nil, err
	}
	candidates, err := r.overriderCandidates(ctx, methods)
	if err != nil {
		return nil, err
	}
	results, err := r.analyzeSites(ctx, candidates, task{})
	if err != nil {
		return nil, err
	}
	var overriders []solve.Match
	for _, a := range slices.Concat(results...) {
		for use := range a.declared {
			if m, isInRepo := a.matchOfDeclaration(use, sema.Resolved); isInRepo && len(m.Exact.Overridden) > 0 {
				overriders = append(overriders, m)
			}
		}
	}
	return solve.Walk(ctx, methods, maxDepth, func(_ context.Context, from []solve.Relative) (next []solve.Relative, _ error) {
		parents := map[string][]*solve.Relative{}
		for i := range from {
			parents[from[i].Entity.Name] = append(parents[from[i].Entity.Name], &from[i])
		}
		for _, m := range overriders {
			for _, overridden := range m.Exact.Overridden {
				next = appendBelow(next, m, overridden, parents[overridden.Name])
			}
		}
		return next, nil
	})
}

func appendBelow(next []solve.Relative, m solve.Match, overridden *sema.Entity, parents []*solve.Relative) []solve.Relative {
	for _, parent := range parents {
		if parent.Repos.Intersects(m.Repos) && standsFor(&parent.Match, overridden) {
			below := solve.Relative{Match: m, Parent: parent.Entity.Name}
			below.Repos, below.Resolved, below.Reason = roaring.And(m.Repos, parent.Repos), parent.Resolved, parent.Reason
			next = append(next, below)
		}
	}
	return next
}

// virtualOnes keeps the methods that can be overridden.
func (r *Resolver) virtualOnes(ctx context.Context, methods []solve.Relative) (virtual []solve.Relative, _ error) {
	var sites []site
	var unknown []solve.Relative
	for _, m := range methods {
		switch {
		case m.Exact != nil && m.Exact.IsVirtual, m.Exact == nil && m.Flags&symbol.Virtual != 0:
			virtual = append(virtual, m)
		case m.Exact == nil && m.Flags&symbol.Static == 0 && !isConstructor(&m.Match):
			sites, unknown = append(sites, siteOf(m.Def, m.Repos)), append(unknown, m)
		}
	}
	results, err := r.analyzeSites(ctx, sites, task{})
	for i, analyses := range results {
		for _, a := range analyses {
			for use := range a.declared {
				if m := unknown[i]; use.Entities[0].IsVirtual {
					m.Repos = a.repos
					virtual = append(virtual, m)
				}
			}
		}
	}
	return virtual, err
}

// overriderCandidates returns sites for the methods of the same name in the classes below those of some methods.
func (r *Resolver) overriderCandidates(ctx context.Context, methods []solve.Relative) (sites []site, _ error) {
	classes, err := r.classesOf(ctx, methods)
	if err != nil {
		return nil, err
	}
	below, err := solve.Walk(ctx, classes, 0, r.derived)
	if err != nil {
		return nil, err
	}
	lookups := make([]wire.Lookup, len(below))
	for i := range below {
		if lookups[i].Name = methods[0].Name; methods[0].Name[0] == '~' {
			lookups[i].Name = "~" + below[i].Name
		}
	}
	found, err := r.index.Lookup(ctx, lookups...)
	for i := range found {
		class := &below[i]
		for _, d := range found[i] {
			_, owner := symbol.Split(d.Scope)
			if d.File.FileID == class.File.FileID && class.FirstLine <= d.Line && d.Line <= class.LastLine && owner == class.Name {
				sites = append(sites, siteOf(d, class.Repos))
			}
		}
	}
	return sites, err
}

// classesOf returns the classes that declare some methods.
func (r *Resolver) classesOf(ctx context.Context, methods []solve.Relative) (classes []solve.Relative, _ error) {
	for i := range methods {
		method := &methods[i]
		scope, _ := symbol.Split(method.Entity.Name)
		_, name := symbol.Split(scope)
		found, err := r.index.Lookup(ctx, wire.Lookup{Name: name, Kind: wire.LookupTypes})
		if err != nil {
			return nil, err
		}
		defs := slices.DeleteFunc(slices.Clone(found[0]), func(d solve.Def) bool {
			return d.Kind != symbol.Class || d.File.FileID != method.File.FileID || method.Line < d.FirstLine || method.Line > d.LastLine
		})
		matches, err := r.index.MatchEach(ctx, defs, method.Repos, r.Match)
		if err != nil {
			return nil, err
		}
		classes = append(classes, relativesWhere(matches, isClassDefinition)...)
	}
	return classes, nil
}
