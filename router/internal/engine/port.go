package engine

import (
	"context"

	"github.com/tine-search/tine/internal/api"
)

// Port lists what a repo's own code uses that changes between two releases.
func (e *Engine) Port(ctx context.Context, request *api.PortRequest) (*api.Port, error) {
	return nil, api.Errorf(api.NotFound, "port is not available yet")
}
