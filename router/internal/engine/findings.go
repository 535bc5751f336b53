package engine

import (
	"context"
	"iter"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/router/internal/pinned"
	"github.com/tine-search/tine/router/internal/xref"
)

// largestBatch is how many files are resolved together once the first have not filled a page.
const largestBatch = 256

// A sweep says which lines that name a subject are wanted.
type sweep struct {
	filter string
	// request is what the shards are asked, but for the question. Its Lines is how many are enough for a file, or zero for all.
	request wire.SearchRequest
	// roles is a set of 1<<role. Zero is all.
	roles uint
	// budget, if set, ends the sweep once so many lines have been judged, and is then told where it ended.
	budget *budget
}

type budget struct {
	lines   int
	endedAt *wire.Key
}

// A finding is the lines of an entry that count, in some repos.
type finding struct {
	key   wire.Key
	repos *roaring.Bitmap
	entry *wire.Entry
	lines []judgedLine
}

// findings yields, in order, the entries that have a use of the subject. Without a bound on lines, a long one comes in parts.
func (s *subject) findings(ctx context.Context, w sweep) iter.Seq2[*finding, error] {
	return func(yield func(*finding, error) bool) {
		var batch []*wire.Entry
		size := min(w.request.Files, largestBatch)
		flush := func() bool {
			found, err := s.judge(ctx, batch, &w)
			if err != nil {
				yield(nil, err)
				return false
			}
			for _, f := range found {
				if after := w.request.After; (after == nil || after.Key.Compare(&f.key) < 0) && !yield(f, nil) {
					return false
				}
			}
			batch = batch[:0]
			size = min(max(size-len(found), size/4, 1)*2, largestBatch)
			return true
		}
		for entry, err := range s.occurrences(ctx, w) {
			if err != nil {
				yield(nil, err)
				return
			}
			if last := len(batch) - 1; last >= 0 && w.request.Lines > 0 && batch[last].Key == entry.Key {
				batch[last].Lines = slices.Concat(batch[last].Lines, entry.Lines)
				batch[last].MoreLines = entry.MoreLines
			} else {
				batch = append(batch, entry)
			}
			isFull := len(batch) >= size && (!entry.MoreLines || w.request.Lines == 0)
			if isFull && !flush() {
				return
			}
			if isFull && w.budget != nil && w.budget.lines < 0 {
				// No repo's name sorts after this one, so the file is not come back to.
				w.budget.endedAt = new(entry.Key)
				w.budget.endedAt.Repo = "\xff"
				return
			}
		}
		flush()
	}
}

func (s *subject) names() (names []string) {
	for _, target := range s.targets {
		if !slices.Contains(names, target.Name) {
			names = append(names, target.Name)
		}
	}
	return names
}

// resolveTerms finds the places of a query's qualified ref: terms.
func (e *Engine) resolveTerms(ctx context.Context, r *pinned.Request, parsed *query.Query) (map[string][]wire.ResolvedHits, error) {
	var names []string
	query.Walk(parsed.Expr, func(expr query.Expr, _ bool) {
		if term, ok := expr.(*query.Symbol); ok && !term.DefinitionsOnly && !slices.Contains(names, term.Name) {
			if _, bare := symbol.Split(term.Name); bare != term.Name && bare != "" {
				names = append(names, term.Name)
			}
		}
	})
	if len(names) == 0 {
		return nil, nil //nolint:nilnil // No term is given.
	}
	given := map[string][]wire.ResolvedHits{}
	res := e.newResolver(r)
	w := sweep{request: wire.SearchRequest{ByPath: true, Files: streamFiles, NoSymbols: true}}
	if len(parsed.Filters) > 0 {
		w.filter = (&query.Query{Filters: parsed.Filters}).String()
	}
	places := 0
	for _, name := range names {
		target, err := res.index.Named(ctx, name, r.Selected)
		if err != nil {
			return nil, err
		}
		hits := []wire.ResolvedHits{}
		for f, err := range (&subject{resolver: res, targets: []*xref.Target{target}}).findings(ctx, w) {
			if err != nil {
				return nil, err
			}
			for _, line := range f.lines {
				places += len(line.columns)
			}
			if places > e.MaxPlaces {
				return nil, api.Errorf(api.OverLimit, "ref:%s passes the limit of %d places for a query's qualified ref: terms; "+
					"narrow it with repo: or path:, or ask for the symbol's references", name, e.MaxPlaces)
			}
			hits = addGiven(hits, f)
		}
		given[name] = hits
	}
	return given, nil
}

// addGiven adds a finding, which may go on from the last ones, so that no repo is twice in the hits of a file.
func addGiven(hits []wire.ResolvedHits, f *finding) []wire.ResolvedHits {
	var places []wire.Place
	for _, line := range f.lines {
		for _, column := range line.columns {
			places = append(places, wire.Place{Line: line.number, Column: column})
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
		hits[i].Repos, hits[i].Places = shared, slices.Concat(earlier.Places, places)
		if earlier.Repos = roaring.AndNot(earlier.Repos, shared); !earlier.Repos.IsEmpty() {
			hits = append(hits, earlier)
		}
	}
	if rest.IsEmpty() {
		return hits
	}
	return append(hits, wire.ResolvedHits{Path: f.key.Path, Blob: f.key.Blob, Repos: rest, Places: places})
}
