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
	"github.com/tine-search/tine/router/internal/xref/profile"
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
	var options task
	for i := range methods {
		options.query.Requires = append(options.query.Requires, path.Base(methods[i].File.Path))
	}
	results, err := r.analyzeSites(ctx, candidates, options)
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
	step := func(_ context.Context, from []solve.Relative) (next []solve.Relative, _ error) {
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
	}
	return solve.Walk(ctx, methods, maxDepth, step)
}

func appendBelow(
	next []solve.Relative, m solve.Match, overridden *sema.Entity, parents []*solve.Relative,
) []solve.Relative {
	for _, parent := range parents {
		if parent.Repos.Intersects(m.Repos) && standsFor(&parent.Match, overridden) {
			below := solve.Relative{Match: m, Parent: parent.Entity.Name}
			below.Repos = roaring.And(m.Repos, parent.Repos)
			below.Resolved = parent.Resolved
			below.Reason = parent.Reason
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
			sites = append(sites, siteOf(m.Def, m.Repos))
			unknown = append(unknown, m)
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

// overriderCandidates returns the methods of the same name whose class may be below that of any of some methods.
func (r *Resolver) overriderCandidates(ctx context.Context, methods []solve.Relative) (sites []site, _ error) {
	repos := reposOfRelatives(methods)
	graph := baseGraph{reaches: map[string]bool{}, derived: map[string][]string{}}
	for i := range methods {
		graph.reaches[ownerOf(&methods[i].Match)] = true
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
	err = r.climb(ctx, &graph, owners)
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

// A baseGraph relates classes by their bare names, so it has every true edge and some others.
type baseGraph struct {
	// reaches has the classes that may be, or be below, a wanted one.
	reaches map[string]bool
	derived map[string][]string
}

func (g *baseGraph) mark(name string) {
	for queue := []string{name}; len(queue) > 0; queue = queue[1:] {
		if !g.reaches[queue[0]] {
			g.reaches[queue[0]] = true
			queue = append(queue, g.derived[queue[0]]...)
		}
	}
}

// climb adds the bases of some classes, and theirs in turn.
func (r *Resolver) climb(ctx context.Context, g *baseGraph, names []string) error {
	seen := map[string]bool{}
	for len(names) > 0 {
		var lookups []wire.Lookup
		for _, name := range names {
			if !seen[name] && !g.reaches[name] {
				seen[name] = true
				lookups = append(lookups, wire.Lookup{Name: name, Kind: wire.LookupTypes})
			}
		}
		found, err := r.index.Lookup(ctx, lookups...)
		if err != nil {
			return err
		}
		names = nil
		for i, lookup := range lookups {
			bases, isOpen := baseNames(lookup.Name, found[i])
			for _, base := range bases {
				g.derived[base] = append(g.derived[base], lookup.Name)
				isOpen = isOpen || g.reaches[base]
			}
			names = append(names, bases...)
			if isOpen {
				g.mark(lookup.Name)
			}
		}
	}
	return nil
}

// baseNames returns what the types of a name derive from or stand for. It is open if that may be any class.
func baseNames(name string, types []solve.Def) (bases []string, isOpen bool) {
	if len(types) == 0 {
		_, isOpen = profile.Fallback(name + ".inc")
	}
	for _, d := range types {
		for _, written := range append(slices.Clip(d.Bases), d.AliasedClass()) {
			base := symbol.BaseName(written)
			isParameter := func(parameter string) bool { return parameter == base || strings.HasPrefix(parameter, base+"=") }
			if base != "" && d.File.Syntax == symbol.CFamily && !slices.Contains(bases, base) {
				bases = append(bases, base)
				isOpen = isOpen || !d.File.Test && slices.ContainsFunc(d.Parameters, isParameter)
			}
		}
	}
	return bases, isOpen
}
