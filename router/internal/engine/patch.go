package engine

import (
	"context"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/admit"
	"github.com/tine-search/tine/router/internal/forks/patch"
)

// Patch says which of the selected repos have a change.
func (e *Engine) Patch(ctx context.Context, request *api.PatchRequest) (*api.PatchPresence, error) {
	return patch.Run(admit.WithMemory(ctx, e.memory), e.cluster, request, e.findCommit)
}
