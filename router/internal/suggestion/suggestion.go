// Package suggestion adds to a search or a count without hits the query that was probably meant.
package suggestion

import (
	"context"
	"errors"
	"time"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/query"
)

// maxWait bounds the time that an answer waits for its suggestion.
const maxWait = 2 * time.Second

// Wrap returns a service that suggests. It tries each correction as the caller, who so learns of no hidden repo.
func Wrap(service api.Service) api.Service { return suggester{service} }

type suggester struct{ api.Service }

func (s suggester) Search(ctx context.Context, request *api.SearchRequest) (*api.Page, error) {
	page, err := s.Service.Search(ctx, request)
	if err != nil {
		return nil, s.explain(ctx, request, err)
	}
	if len(page.Files) == 0 && page.Next == "" {
		page.Suggestion = s.forNoHit(ctx, request, page.Coverage)
	}
	return page, nil
}

func (s suggester) StreamSearch(
	ctx context.Context, request *api.SearchRequest, emit func(*api.File) error,
) (*api.Page, error) {
	found := false
	page, err := s.Service.StreamSearch(ctx, request, func(file *api.File) error {
		found = true
		return emit(file)
	})
	if err != nil {
		return nil, s.explain(ctx, request, err)
	}
	if !found {
		page.Suggestion = s.forNoHit(ctx, request, page.Coverage)
	}
	return page, nil
}

func (s suggester) Count(ctx context.Context, request *api.CountRequest) (*api.Counts, error) {
	search := &api.SearchRequest{At: request.At, Query: request.Query, Literal: request.Literal, Filter: request.Filter}
	counts, err := s.Service.Count(ctx, request)
	if err != nil {
		return nil, s.explain(ctx, search, err)
	}
	if !counts.HasHits() {
		counts.Suggestion = s.forNoHit(ctx, search, counts.Coverage)
	}
	return counts, nil
}

// forNoHit suggests nothing if the hits may be on an earlier page or in a missing slice.
func (s suggester) forNoHit(ctx context.Context, request *api.SearchRequest, coverage api.Coverage) string {
	if request.NoSuggestion || request.Cursor != "" || request.AfterLine != 0 || !coverage.Complete {
		return ""
	}
	return s.suggest(ctx, request, api.At{Generation: coverage.Generation}, query.NoHit)
}

// explain adds a suggestion to the error about a bad query.
func (s suggester) explain(ctx context.Context, request *api.SearchRequest, err error) error {
	bad := asBadQuery(err)
	if bad == nil || request.NoSuggestion {
		return err
	}
	explained := *bad
	explained.Suggestion = s.suggest(ctx, request, request.At, query.Rejected)
	return &explained
}

func asBadQuery(err error) *api.Error {
	if failure, ok := errors.AsType[*api.Error](err); ok && failure.Problem == api.BadQuery {
		return failure
	}
	return nil
}

func (s suggester) suggest(ctx context.Context, request *api.SearchRequest, at api.At, outcome query.Outcome) string {
	wait := maxWait
	if deadline, ok := ctx.Deadline(); ok {
		wait = min(wait, time.Until(deadline)/2)
	}
	deadline := time.Now().Add(wait)
	return query.Suggest(query.Input{Text: request.Query, Literal: request.Literal}, outcome,
		func(text string) query.Outcome {
			ctx, cancel := context.WithDeadline(ctx, deadline)
			defer cancel()
			page, err := s.Service.Search(ctx, &api.SearchRequest{
				At: at, Paging: api.Paging{Limit: 1, Lines: 1}, Query: text, Literal: request.Literal, Filter: request.Filter,
			})
			switch {
			case asBadQuery(err) != nil:
				return query.Rejected
			case err == nil && len(page.Files) > 0:
				return query.Hit
			}
			// A suggestion is an extra, so a correction that fails to run is only passed over.
			return query.NoHit
		})
}
