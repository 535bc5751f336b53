package engine

import (
	"context"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/admit"
	"github.com/tine-search/tine/router/internal/forks/compare"
	"github.com/tine-search/tine/router/internal/forks/diff"
	"github.com/tine-search/tine/router/internal/pinned"
)

// Diff returns a page of the files that a repo changes against a base.
func (e *Engine) Diff(ctx context.Context, request *api.DiffRequest) (*api.Diff, error) {
	return diff.Run(ctx, e.cluster, request)
}

// StreamDiff gives every changed file to emit, and returns the page without them.
func (e *Engine) StreamDiff(
	ctx context.Context, request *api.DiffRequest, emit func(*api.FileDiff) error,
) (*api.Diff, error) {
	return diff.Stream(admit.WithMemory(ctx, e.memory), e.cluster, request, emit)
}

// Compare groups the selected repos by their text of a definition or a file.
func (e *Engine) Compare(ctx context.Context, request *api.CompareRequest) (*api.Comparison, error) {
	return compare.Run(admit.WithMemory(ctx, e.memory), e.cluster, e.findDefinitions, request)
}

// findDefinitions is a compare.DefinitionFinder. A place stands for the name that it resolves to, in every repo.
func (e *Engine) findDefinitions(
	ctx context.Context, r *pinned.Request, text, filter string,
) (string, []api.Symbol, error) {
	asked, places, err := parseSubject(api.Subject{Symbol: text})
	if err != nil {
		return "", nil, err
	}
	if len(places) > 0 {
		meant, err := e.Definition(ctx, &api.DefinitionRequest{At: r.At(), Subject: asked})
		if err != nil {
			return "", nil, err
		}
		if len(meant.Symbols) == 0 {
			return "", nil, api.Errorf(api.NotFound, "nothing that is defined is named at %s", text)
		}
		asked = api.Subject{Symbol: meant.Symbols[0].Name}
	}
	found, err := e.Definition(ctx, &api.DefinitionRequest{At: r.At(), Subject: asked, Filter: filter})
	if err != nil {
		return "", nil, err
	}
	if found.Next != "" {
		return "", nil, api.Errorf(api.OverLimit, "%s has too many definitions to compare; qualify it, or add a filter", text)
	}
	return asked.Symbol, found.Symbols, nil
}
