package engine

// This file serves references while some shard is older than wire.ProtocolReferences. It makes one plain search for
// the names, and the classifier then inspects the files, as it does whenever an entry has no descriptions.
// The lines are the same, but they come in the order of a search and not by proximity.
// A subject with several spellings is always served this way, as a request for references has only bare names.

import (
	"cmp"
	"context"
	"iter"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/router/internal/paging"
	"github.com/tine-search/tine/router/internal/pinned"
)

// minFallbackFiles is the fewest entries to ask for, since those outside the tiers are dropped only here.
const minFallbackFiles = 64

func needsFallback(r *pinned.Request) bool { return r.Protocol() < wire.ProtocolReferences }

func (c *candidateSearch) fallbackEntries(ctx context.Context, files func() int) iter.Seq2[*wire.Entry, error] {
	search := c.request.SearchRequest
	expr := c.request.Expr()
	if c.isSpelled() {
		expr = c.spelledExpr()
	}
	search.Query = query.Input{
		Text:   (&query.Query{Expr: expr}).String(),
		Filter: (&query.Query{Filters: c.filter.Filters}).String(),
	}
	next := func(after *wire.Position) wire.Request {
		request := search
		request.After = cmp.Or(after, request.After)
		request.Files = max(files(), minFallbackFiles)
		return wire.Request{Search: &request}
	}
	return func(yield func(*wire.Entry, error) bool) {
		for entry, err := range mergeEntries(ctx, c.Request, next, false) {
			// An entry does not say whether it is a test. That could move it to a later tier, but not out of all.
			if err == nil && c.request.Tiers.TierOf(entry.Key.Path, &detect.Traits{Language: entry.Language}) < 0 {
				continue
			}
			if !yield(entry, err) {
				return
			}
		}
	}
}

// referenceCursors keeps the cursors of the two orders apart, by giving each order its own query hash.
type referenceCursors struct {
	proximity, fallback paging.QueryHash
	// resumedFallback says that the request's cursor is in the fallback's order.
	resumedFallback bool
}

func newReferenceCursors(parts ...string) *referenceCursors {
	return &referenceCursors{
		proximity: paging.HashQuery(parts...),
		fallback:  paging.HashQuery(append(parts, "fallback")...),
	}
}

// resume is paging.QueryHash.Resume for a cursor of either order.
func (c *referenceCursors) resume(at api.At, cursor string) (api.At, *wire.Position, error) {
	if resumed, after, err := c.fallback.Resume(at, cursor); err == nil && after != nil {
		c.resumedFallback = true
		return resumed, after, nil
	}
	return c.proximity.Resume(at, cursor)
}

// keepOrder makes a search go on in the order of its cursor, and returns the hash for the next cursor.
func (c *referenceCursors) keepOrder(search *candidateSearch) (paging.QueryHash, error) {
	search.useFallback = search.useFallback || c.resumedFallback || search.isSpelled()
	switch {
	case !search.useFallback || len(search.request.Tiers) == 1: // With one tier the two orders are the same.
		return c.proximity, nil
	case search.request.After != nil && !c.resumedFallback:
		return 0, api.Errorf(api.BadCursor,
			"the cursor cannot be continued while some shards run an older version; start again from the first page")
	}
	return c.fallback, nil
}

// listEach asks for the files of each base name by itself, since older shards cannot be asked for several.
func (r *resolver) listEach(baseNames []string) (requests []wire.Request) {
	for _, name := range baseNames {
		list := &wire.ListRequest{Mode: wire.ListEnding, Path: name}
		requests = append(requests, wire.Request{Slices: r.slicesOf([]string{name}), List: list})
	}
	return requests
}
