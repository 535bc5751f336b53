package engine

import (
	"context"

	"github.com/tine-search/tine/internal/api"
)

// Base lists the other repos by their distance from one.
func (e *Engine) Base(ctx context.Context, request *api.BaseRequest) (*api.Bases, error) {
	return nil, api.Errorf(api.NotFound, "base is not available yet")
}
