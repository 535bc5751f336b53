package engine

import (
	"cmp"
	"context"
	"iter"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// A candidateSearch finds the lines that have a subject's bare name, nearest first.
// It does not know which of them refer to the subject: a classifier decides that.
type candidateSearch struct {
	*subject
	request wire.ReferencesRequest
	// useFallback says to ask in the way that older shards understand. See fallback.go.
	useFallback bool
}

// newCandidateSearch takes the order, the position and the bounds from options. Its Lines is how many lines of
// an entry the caller expects to classify, or zero for all. The shards describe those, and send all.
func (s *subject) newCandidateSearch(options wire.SearchRequest) *candidateSearch {
	request := wire.ReferencesRequest{
		SearchRequest: options, Names: s.names(), Tiers: s.proximity(options.ByPath),
		Describe: &wire.DescribeOptions{Lines: options.Lines, Except: []symbol.Syntax{symbol.CFamily}},
	}
	request.Question = s.question
	request.Lines = 0
	// The definition around a line can rule out a member that is named without a qualifier.
	request.NoSymbols = false
	if options.After != nil {
		// The cursor's file may have more to show, for other repos.
		request.After = &wire.Position{Key: options.After.Key}
		request.After.Key.Repo = ""
	}
	return &candidateSearch{subject: s, request: request, useFallback: needsFallback(s.Request)}
}

// entries yields the candidates in order, a long entry in several parts. files says how many to ask for next.
// With readAhead, the shards find the next ones meanwhile, and files must be safe for concurrent use.
func (c *candidateSearch) entries(ctx context.Context, files func() int, readAhead bool) iter.Seq2[*wire.Entry, error] {
	if len(c.request.Names) == 0 {
		return func(func(*wire.Entry, error) bool) {}
	}
	if c.useFallback {
		return c.fallbackEntries(ctx, files)
	}
	next := func(after *wire.Position) wire.Request {
		request := c.request
		request.After = cmp.Or(after, request.After)
		request.Files = files()
		return wire.Request{References: &request}
	}
	return mergeEntries(ctx, c.Request, next, readAhead)
}
