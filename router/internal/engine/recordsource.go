package engine

import (
	"context"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/query"
)

// TableGenLines is part of program.Source.
func (r *resolver) TableGenLines(ctx context.Context, pattern string) ([]*wire.Entry, error) {
	// The files are few and their lines short, and each further page would make the shards rank them all again.
	const files = 10_000
	return r.matchingLines(ctx, pattern, "lang:tablegen", wire.SearchRequest{Files: files})
}

// matchingLines returns all the lines that a regular expression matches, in the repos that the caller may see.
func (r *resolver) matchingLines(
	ctx context.Context, pattern, filter string, search wire.SearchRequest,
) (entries []*wire.Entry, _ error) {
	search.ByPath = true
	search.Query.Text = (&query.Query{Expr: &query.Text{Pattern: pattern, IsRegexp: true}}).String()
	search.Query.Filter = filter
	next := func(after *wire.Position) wire.Request {
		request := search
		request.After = after
		return wire.Request{Repos: r.visible, Search: &request}
	}
	for entry, err := range mergeEntries(ctx, r.Request, next, false) {
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry)
	}
	return entries, nil
}
