package engine

import (
	"context"

	"github.com/tine-search/tine/internal/api"
)

// Rebase says how each of a repo's changed files would merge onto another release.
func (e *Engine) Rebase(ctx context.Context, request *api.RebaseRequest) (*api.Rebase, error) {
	return nil, api.Errorf(api.NotFound, "rebase is not available yet")
}
