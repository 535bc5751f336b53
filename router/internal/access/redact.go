package access

import (
	"context"
	"slices"

	"github.com/tine-search/tine/internal/api"
)

// RedactStats hides from scoped callers the statistics that depend on the whole store. Repos share posting lists,
// so the work done for an empty answer could reveal that a hidden repo contains a word.
func RedactStats(service api.Service) api.Service { return statsRedactor{service} }

// A statsRedactor passes on unchanged the answers of the methods that it does not override.
type statsRedactor struct{ api.Service }

func (s statsRedactor) Search(ctx context.Context, request *api.SearchRequest) (*api.Page, error) {
	page, err := s.Service.Search(ctx, request)
	return redactPage(ctx, page), err
}

func (s statsRedactor) StreamSearch(
	ctx context.Context, request *api.SearchRequest, emit func(*api.File) error,
) (*api.Page, error) {
	page, err := s.Service.StreamSearch(ctx, request, emit)
	return redactPage(ctx, page), err
}

func (s statsRedactor) References(ctx context.Context, request *api.ReferencesRequest) (*api.Page, error) {
	page, err := s.Service.References(ctx, request)
	return redactPage(ctx, page), err
}

func (s statsRedactor) StreamReferences(
	ctx context.Context, request *api.ReferencesRequest, emit func(*api.File) error,
) (*api.Page, error) {
	page, err := s.Service.StreamReferences(ctx, request, emit)
	return redactPage(ctx, page), err
}

func (s statsRedactor) Count(ctx context.Context, request *api.CountRequest) (*api.Counts, error) {
	counts, err := s.Service.Count(ctx, request)
	if counts != nil && api.ScopeOf(ctx) != nil {
		counts.Stats = api.Stats{TookMS: counts.Stats.TookMS}
	}
	return counts, err
}

func (s statsRedactor) Status(ctx context.Context) (*api.Status, error) {
	status, err := s.Service.Status(ctx)
	if err != nil || api.ScopeOf(ctx) == nil {
		return status, err
	}
	shown := *status
	shown.Slices = slices.Clone(status.Slices)
	for i := range shown.Slices {
		shown.Slices[i].Bytes = 0
	}
	return &shown, nil
}

func redactPage(ctx context.Context, page *api.Page) *api.Page {
	if page != nil && api.ScopeOf(ctx) != nil {
		page.Stats = api.Stats{TookMS: page.Stats.TookMS}
	}
	return page
}
