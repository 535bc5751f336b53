package engine

import (
	"context"

	"github.com/tine-search/tine/internal/api"
)

// Patch says which of the selected repos have a change.
func (e *Engine) Patch(ctx context.Context, request *api.PatchRequest) (*api.PatchPresence, error) {
	if _, err := request.Files(); err != nil {
		return nil, err
	}
	return nil, api.Errorf(api.NotFound, "patch is not available yet")
}
