package engine

import (
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/router/internal/pinned"
	"github.com/tine-search/tine/router/internal/xref"
)

// qualifiedRefs returns the names of a query's ref: terms that have a scope. A shard can answer the others alone.
func qualifiedRefs(parsed *query.Query) (names []string) {
	query.Walk(parsed.Expr, func(expr query.Expr, _ bool) {
		if term, ok := expr.(*query.Symbol); ok && !term.DefinitionsOnly && !slices.Contains(names, term.Name) {
			if _, bare := symbol.Split(term.Name); bare != term.Name && bare != "" {
				names = append(names, term.Name)
			}
		}
	})
	return names
}

// soleQualifiedRef returns the name of a qualified ref: term that is all of a query but its filters.
func soleQualifiedRef(parsed *query.Query) (name string, isSole bool) {
	if _, isTerm := parsed.Expr.(*query.Symbol); isTerm {
		if names := qualifiedRefs(parsed); len(names) == 1 {
			return names[0], true
		}
	}
	return "", false
}

// subjectOfRef returns the subject of a qualified ref: term, within a query's filters.
func (r *resolver) subjectOfRef(
	ctx context.Context, input query.Input, parsed *query.Query, name string,
) (*subject, error) {
	target, err := r.index.Named(ctx, name, r.Selected, false)
	if err != nil {
		return nil, err
	}
	s := &subject{resolver: r, filter: parsed, question: wire.Question{Query: input}, targets: []*xref.Target{target}}
	return s, s.findPrivateFiles(ctx)
}

// searchPage answers a search that is only a qualified ref: term. It takes files nearest first, as references do:
// by the bare name's rank, thousands that define other symbols of that name would have to be resolved first.
func (s *subject) searchPage(
	ctx context.Context, limits *api.Paging, options wire.SearchRequest, cursors *referenceCursors, emit emitter,
) (*api.Page, error) {
	search := s.newReferenceSearch(options, lineFilter{})
	hash, err := cursors.keepOrder(search.candidates)
	if err != nil {
		return nil, err
	}
	if len(search.candidates.request.Tiers) == 1 {
		hash = cursors.fallback // The order is a search's, and so any router can continue it.
	}
	hits := hitsOf(search.files(ctx), func(f *fileReferences) *hit { return s.hitOf(f, limits.Context, narrowRanges) })
	page, err := search.page(hits, limits, hash, emit)
	if err != nil {
		return nil, err
	}
	page.Query = s.filter.String()
	return page, nil
}

// resolveTerms finds the hits of a query's qualified ref: terms, in the files that pass its filters.
func (e *Engine) resolveTerms(
	ctx context.Context, r *pinned.Request, input query.Input, parsed *query.Query,
) (map[string][]wire.ResolvedHits, error) {
	names := qualifiedRefs(parsed)
	if len(names) == 0 {
		return nil, nil //nolint:nilnil // There is nothing to resolve.
	}
	resolved := map[string][]wire.ResolvedHits{}
	resolver := e.newResolver(r)
	places := 0
	for _, name := range names {
		s, err := resolver.subjectOfRef(ctx, input, parsed, name)
		if err != nil {
			return nil, err
		}
		hits := []wire.ResolvedHits{}
		search := s.newReferenceSearch(wire.SearchRequest{ByPath: true, Files: streamFiles, NoSymbols: true}, lineFilter{})
		for f, err := range search.files(ctx) {
			if err != nil {
				return nil, err
			}
			for _, line := range f.lines {
				places += len(line.uses)
			}
			if places > e.MaxPlaces {
				return nil, api.Errorf(api.OverLimit,
					"ref:%s passes the limit of %d places for a query's qualified ref: terms; "+
						"narrow it with repo: or path:, or ask for the symbol's references", name, e.MaxPlaces)
			}
			hits = addHits(hits, f)
		}
		resolved[name] = hits
	}
	return resolved, nil
}

// addHits adds the references of a file. They may continue the last hits, and no repo may be twice in those of a file.
func addHits(hits []wire.ResolvedHits, f *fileReferences) []wire.ResolvedHits {
	var places []wire.Place
	for _, line := range f.lines {
		for _, u := range line.uses {
			places = append(places, wire.Place{Line: line.number, Column: u.use.Column})
		}
	}
	rest := f.repos
	for i := len(hits) - 1; i >= 0 && hits[i].Path == f.key.Path && hits[i].Blob == f.key.Blob; i-- {
		earlier := hits[i]
		shared := roaring.And(earlier.Repos, f.repos)
		if shared.IsEmpty() {
			continue
		}
		rest = roaring.AndNot(rest, shared)
		hits[i].Repos = shared
		hits[i].Places = slices.Concat(earlier.Places, places)
		earlier.Repos = roaring.AndNot(earlier.Repos, shared)
		if !earlier.Repos.IsEmpty() {
			hits = append(hits, earlier)
		}
	}
	if rest.IsEmpty() {
		return hits
	}
	return append(hits, wire.ResolvedHits{Path: f.key.Path, Blob: f.key.Blob, Repos: rest, Places: places})
}
