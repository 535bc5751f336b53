package engine

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"strconv"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/router/internal/paging"
	"github.com/tine-search/tine/router/internal/pinned"
)

// streamFiles bounds the entries of one reply in a stream. Mostly the shard's bound on bytes comes first.
const streamFiles = 8192

// Search returns a page of the files that match a query.
func (e *Engine) Search(ctx context.Context, request *api.SearchRequest) (*api.Page, error) {
	return e.search(ctx, *request, nil)
}

// StreamSearch gives every hit to emit, a long entry in several parts, and returns the page without its files.
func (e *Engine) StreamSearch(ctx context.Context, request *api.SearchRequest, emit emitter) (*api.Page, error) {
	return e.search(ctx, *request, emit)
}

func (e *Engine) search(ctx context.Context, request api.SearchRequest, emit emitter) (page *api.Page, err error) {
	if err := paging.Normalize(&request.Paging); err != nil {
		return nil, err
	}
	hash := paging.HashQuery("search", request.Query, strconv.FormatBool(request.Literal), request.Filter, request.Sort)
	cursors := &referenceCursors{fallback: hash, proximity: paging.HashQuery("nearest", fmt.Sprint(hash))}
	at, after, err := cursors.resume(request.At, request.Cursor)
	if err != nil {
		return nil, err
	}
	r, err := pinned.Begin(ctx, e.cluster, at, request.Partial)
	if err != nil {
		return nil, err
	}
	input := query.Input{Text: request.Query, Literal: request.Literal, Filter: request.Filter}
	parsed, question, err := r.ParseQuery(input)
	if err != nil {
		return nil, err
	}
	options := searchOptions(&request.Paging, after, emit != nil)
	options.Question = question
	if name, isSole := soleQualifiedRef(parsed); isSole {
		s, err := e.newResolver(r).subjectOfRef(ctx, input, parsed, name)
		if err != nil {
			return nil, err
		}
		s.question = question
		return s.searchPage(ctx, &request.Paging, options, cursors, emit)
	}
	if options.Resolved, err = e.resolveTerms(ctx, r, input, parsed); err != nil {
		return nil, err
	}
	hits := hitsOf(searchEntries(ctx, r, options), (&hitMaker{request: r, reuse: emit != nil}).hitOf)
	if emit != nil {
		page, err = streamHits(r, hits, emit)
	} else {
		page, err = collectPage(r, hits, &request.Paging, hash)
	}
	if err != nil {
		return nil, err
	}
	page.Query = parsed.String()
	return page, nil
}

// searchEntries yields the shards' entries for a search, in order.
func searchEntries(ctx context.Context, r *pinned.Request, options wire.SearchRequest) iter.Seq2[*wire.Entry, error] {
	next := func(after *wire.Position) wire.Request {
		search := options
		search.After = cmp.Or(after, search.After)
		return wire.Request{Search: &search}
	}
	isStream := options.Lines == 0
	return mergeEntries(ctx, r, next, isStream)
}

// searchOptions returns what to ask of the shards for a page or a stream, but for the question.
func searchOptions(p *api.Paging, after *wire.Position, isStream bool) wire.SearchRequest {
	options := wire.SearchRequest{
		ByPath: p.Sort == api.SortPath, After: after, Files: p.Limit + 1, Lines: p.Lines,
		AfterLine: p.AfterLine, Context: p.Context,
	}
	if isStream {
		options.Files = streamFiles
		options.Lines = 0
	}
	return options
}

// Count returns how many files and lines match in each selected repo.
func (e *Engine) Count(ctx context.Context, request *api.CountRequest) (*api.Counts, error) {
	r, err := pinned.Begin(ctx, e.cluster, request.At, request.Partial)
	if err != nil {
		return nil, err
	}
	input := query.Input{Text: request.Query, Literal: request.Literal, Filter: request.Filter}
	parsed, question, err := r.ParseQuery(input)
	if err != nil {
		return nil, err
	}
	if question.Resolved, err = e.resolveTerms(ctx, r, input, parsed); err != nil {
		return nil, err
	}
	count := &wire.CountRequest{Question: question, Grouped: r.Protocol() >= wire.ProtocolForks}
	replies, err := r.Ask(ctx, wire.Request{Count: count})
	if err != nil {
		return nil, err
	}
	sum := wire.CountSum{}
	for _, reply := range replies {
		sum.AddReply(reply.Count)
	}
	totals := sum.ByRepo()
	counts := &api.Counts{Query: parsed.String(), Repos: []api.RepoCount{}, Coverage: r.Coverage()}
	for _, repo := range r.Visible {
		if !r.Selected.Contains(repo.ID) {
			continue
		}
		total := totals[repo.ID]
		counts.Repos = append(counts.Repos, api.RepoCount{
			Repo: repo.Name, Searched: total.Searched, Files: total.Files, Lines: total.Lines,
		})
	}
	counts.Stats = r.Stats()
	return counts, nil
}
