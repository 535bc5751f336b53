package engine

import (
	"context"
	"strconv"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/query"
)

// streamFiles bounds the entries of one reply in a stream. Mostly the shard's bound on bytes comes first.
const streamFiles = 8192

// Search returns a page of the files that match a query.
func (e *Engine) Search(ctx context.Context, request *api.SearchRequest) (*api.Page, error) {
	return e.search(ctx, *request, nil)
}

// StreamSearch gives every hit to emit, a long entry in several parts, and returns the page without its files.
func (e *Engine) StreamSearch(ctx context.Context, request *api.SearchRequest, emit func(*api.File) error) (*api.Page, error) {
	return e.search(ctx, *request, emit)
}

func (e *Engine) search(ctx context.Context, request api.SearchRequest, emit func(*api.File) error) (page *api.Page, err error) {
	if err := checkPaging(&request.Paging); err != nil {
		return nil, err
	}
	t := topicOf("search", request.Query, strconv.FormatBool(request.Literal), request.Filter, request.Sort)
	at, after, err := resume(request.At, request.Cursor, t)
	if err != nil {
		return nil, err
	}
	q, err := e.begin(ctx, at, request.Partial)
	if err != nil {
		return nil, err
	}
	parsed, question, err := q.prepareSearch(ctx, query.Input{Text: request.Query, Literal: request.Literal, Filter: request.Filter})
	if err != nil {
		return nil, err
	}

	asked := wire.SearchRequest{
		Question: question, ByPath: request.Sort == api.SortPath, After: after,
		Files: request.Limit + 1, Lines: request.Lines, AfterLine: request.AfterLine, Context: request.Context,
	}
	if emit != nil {
		asked.Files = streamFiles
		asked.Lines = 0
	}
	hits := func(yield func(*hit, error) bool) {
		for entry, err := range q.entries(ctx, asked, emit != nil) {
			if err != nil {
				yield(nil, err)
				return
			}
			if !yield(q.hitOf(entry), nil) {
				return
			}
		}
	}
	if emit != nil {
		page, err = q.stream(hits, emit)
	} else {
		page, err = q.page(hits, &request.Paging, t)
	}
	if err != nil {
		return nil, err
	}
	page.Query = parsed.String()
	return page, nil
}

// prepareSearch is prepare for a query that the user wrote.
func (q *inquiry) prepareSearch(ctx context.Context, input query.Input) (*query.Query, wire.Question, error) {
	parsed, question, err := q.prepare(input)
	if err == nil {
		question.Resolved, err = q.resolveTerms(ctx, parsed)
	}
	return parsed, question, err
}

// Count returns how many files and lines match in each selected repo.
func (e *Engine) Count(ctx context.Context, request *api.CountRequest) (*api.Counts, error) {
	q, err := e.begin(ctx, request.At, request.Partial)
	if err != nil {
		return nil, err
	}
	parsed, question, err := q.prepareSearch(ctx, query.Input{Text: request.Query, Literal: request.Literal, Filter: request.Filter})
	if err != nil {
		return nil, err
	}
	replies, err := q.ask(ctx, wire.Request{Count: &wire.CountRequest{Question: question}})
	if err != nil {
		return nil, err
	}
	counts := &api.Counts{Query: parsed.String(), Repos: []api.RepoCount{}, Coverage: q.coverage()}
	for _, repo := range q.visible {
		if !q.selected.Contains(repo.ID) {
			continue
		}
		var total wire.Count
		for _, reply := range replies {
			total = total.Plus(reply.Count.Repos[repo.ID])
		}
		counts.Repos = append(counts.Repos, api.RepoCount{Repo: repo.Name, Searched: total.Searched, Files: total.Files, Lines: total.Lines})
	}
	counts.Stats = q.stats()
	return counts, nil
}
