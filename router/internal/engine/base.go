package engine

import (
	"context"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/router/internal/forks/base"
)

// Base lists the other repos by their distance from one.
func (e *Engine) Base(ctx context.Context, request *api.BaseRequest) (*api.Bases, error) {
	return base.Run(ctx, e.cluster, request)
}
