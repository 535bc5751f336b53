package cxx

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// overriders returns the methods below some, each with the one that it overrides directly as its parent.
func (w walker) overriders(ctx context.Context, methods []solve.Relative) ([]solve.Relative, error) {
	methods, err := w.virtualOnes(ctx, methods)
	if len(methods) == 0 {
		return nil, err
	}
	candidates, err := w.overriderCandidates(ctx, methods)
	if err != nil {
		return nil, err
	}
	var options task
	for i := range methods {
		options.query.Requires = append(options.query.Requires, path.Base(methods[i].File.Path))
	}
	options.query.Requires = sortedSet(options.query.Requires)
	results, err := w.analyzeSites(ctx, candidates, options)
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
	byOverridden := map[string][]*solve.Match{}
	for i := range overriders {
		for _, overridden := range overriders[i].Exact.Overridden {
			byOverridden[overridden.Name] = append(byOverridden[overridden.Name], &overriders[i])
		}
	}
	step := func(_ context.Context, from []solve.Relative) (next []solve.Relative, _ error) {
		for i := range from {
			next = appendBelow(next, &from[i], byOverridden[from[i].Entity.Name])
		}
		return next, nil
	}
	return solve.Walk(ctx, methods, w.bounds, step)
}

// appendBelow appends those of some methods that override a parent.
func appendBelow(next []solve.Relative, parent *solve.Relative, methods []*solve.Match) []solve.Relative {
	isParent := func(overridden *sema.Entity) bool { return standsFor(&parent.Match, overridden) }
	for _, m := range methods {
		if parent.Repos.Intersects(m.Repos) && slices.ContainsFunc(m.Exact.Overridden, isParent) {
			below := solve.Relative{Match: *m, Parent: parent.Entity.Name}
			below.Repos = roaring.And(m.Repos, parent.Repos)
			below.Resolved = parent.Resolved
			below.Reason = parent.Reason
			next = append(next, below)
		}
	}
	return next
}

// virtualOnes keeps the methods that can be overridden.
func (w walker) virtualOnes(ctx context.Context, methods []solve.Relative) (virtual []solve.Relative, _ error) {
	var sites []site
	var unknown []solve.Relative
	for _, m := range methods {
		switch {
		case m.Exact != nil && m.Exact.IsVirtual, m.Exact == nil && m.Flags&symbol.Virtual != 0:
			virtual = append(virtual, m)
		case m.Exact == nil && m.Flags&symbol.Static == 0 && !isConstructor(&m.Match):
			sites = append(sites, siteOf(m.Def, m.Repos))
			unknown = append(unknown, m)
		}
	}
	results, err := w.analyzeSites(ctx, sites, task{})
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

// overriderCandidates returns the methods of the same name whose class may be below that of any of some methods.
func (r *Resolver) overriderCandidates(ctx context.Context, methods []solve.Relative) (sites []site, _ error) {
	repos := reposOfRelatives(methods)
	graph := newBaseGraph(nil)
	for i := range methods {
		graph.mark(ownerOf(&methods[i].Match))
	}
	defs, err := r.methodsLike(ctx, methods)
	if err != nil {
		return nil, err
	}
	defs = slices.DeleteFunc(defs, func(d solve.Def) bool {
		takesAsMany := func(m solve.Relative) bool { return takes(&m.Match, int(d.Signature.Accepted)) }
		isOutOfLine := d.Qualifier != "" && d.Role == symbol.Definition
		return d.Kind != symbol.Method || isOutOfLine && d.Flags&(symbol.Virtual|symbol.InFunction) == 0 ||
			d.File.Syntax != symbol.CFamily || !d.File.Repos.Intersects(repos) || !slices.ContainsFunc(methods, takesAsMany)
	})
	owners := make([]string, len(defs))
	for i, d := range defs {
		_, owners[i] = symbol.Split(d.Scope)
	}
	err = r.climb(ctx, graph, owners)
	for i, d := range defs {
		if graph.reaches[owners[i]] {
			sites = append(sites, siteOf(d, repos))
		}
	}
	return sites, err
}

// methodsLike returns the symbols with the name of some methods, or for destructors those of the classes below.
func (r *Resolver) methodsLike(ctx context.Context, methods []solve.Relative) ([]solve.Def, error) {
	lookups := []wire.Lookup{{Name: methods[0].Name}}
	if class, isDestructor := strings.CutPrefix(methods[0].Name, "~"); isDestructor {
		const maxClasses = 10_000
		names, err := r.namesBelow(ctx, []string{class}, maxClasses)
		if err != nil {
			return nil, err
		}
		for _, name := range names[min(1, len(names)):] {
			lookups = append(lookups, wire.Lookup{Name: "~" + name})
		}
	}
	found, err := r.index.Lookup(ctx, lookups...)
	return slices.Concat(found...), err
}
