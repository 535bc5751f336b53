package engine

import (
	"context"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/admit"
	"github.com/tine-search/tine/router/internal/forks/rebase"
)

// Rebase says how each of a repo's changed files would merge onto another release.
func (e *Engine) Rebase(ctx context.Context, request *api.RebaseRequest) (*api.Rebase, error) {
	return rebase.Run(admit.WithMemory(ctx, e.memory), e.cluster, request)
}
