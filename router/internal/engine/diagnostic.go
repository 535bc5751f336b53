package engine

import (
	"context"

	"github.com/tine-search/tine/internal/api"
)

// Diagnostic finds the diagnostics whose format fits a message.
func (e *Engine) Diagnostic(ctx context.Context, request *api.DiagnosticRequest) (*api.Diagnostics, error) {
	return nil, api.Errorf(api.NotFound, "diagnostic is not available yet")
}
