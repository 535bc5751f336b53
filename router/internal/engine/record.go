package engine

import (
	"context"

	"github.com/tine-search/tine/internal/api"
)

// Record evaluates the TableGen records that a subject names.
func (e *Engine) Record(ctx context.Context, request *api.RecordRequest) (*api.Records, error) {
	return nil, api.Errorf(api.NotFound, "record is not available yet")
}
