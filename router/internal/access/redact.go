package access

import (
	"context"
	"slices"

	"github.com/tine-search/tine/internal/api"
)

// RedactStats hides from scoped callers the figures that depend on all of a store. Repos share posting lists,
// so the work behind an empty answer could tell that a hidden repo holds a word.
func RedactStats(service api.Service) api.Service { return discreet{service} }

type discreet struct{ api.Service }

func (d discreet) Search(ctx context.Context, request *api.SearchRequest) (*api.Page, error) {
	page, err := d.Service.Search(ctx, request)
	return withoutWork(ctx, page), err
}

func (d discreet) StreamSearch(ctx context.Context, request *api.SearchRequest, emit func(*api.File) error) (*api.Page, error) {
	page, err := d.Service.StreamSearch(ctx, request, emit)
	return withoutWork(ctx, page), err
}

func (d discreet) References(ctx context.Context, request *api.ReferencesRequest) (*api.Page, error) {
	page, err := d.Service.References(ctx, request)
	return withoutWork(ctx, page), err
}

func (d discreet) StreamReferences(ctx context.Context, request *api.ReferencesRequest, emit func(*api.File) error) (*api.Page, error) {
	page, err := d.Service.StreamReferences(ctx, request, emit)
	return withoutWork(ctx, page), err
}

func (d discreet) Count(ctx context.Context, request *api.CountRequest) (*api.Counts, error) {
	counts, err := d.Service.Count(ctx, request)
	if counts != nil && api.ScopeOf(ctx) != nil {
		counts.Stats = api.Stats{TookMS: counts.Stats.TookMS}
	}
	return counts, err
}

func (d discreet) Status(ctx context.Context) (*api.Status, error) {
	status, err := d.Service.Status(ctx)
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

func withoutWork(ctx context.Context, page *api.Page) *api.Page {
	if page != nil && api.ScopeOf(ctx) != nil {
		page.Stats = api.Stats{TookMS: page.Stats.TookMS}
	}
	return page
}
