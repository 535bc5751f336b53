package web

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tine-search/tine/internal/api"
)

// slowHierarchy has endless levels, and never answers for more than some of them.
type slowHierarchy struct {
	api.Service
	promptDepth int
}

func (s slowHierarchy) Hierarchy(ctx context.Context, request *api.HierarchyRequest) (*api.Hierarchy, error) {
	if request.Depth > s.promptDepth {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	return &api.Hierarchy{Derived: []api.Symbol{{Name: "Leaf", Depth: request.Depth, Repos: []string{"r"}}}}, nil
}

func TestASlowHierarchyLeavesTimeForTheRestOfThePage(t *testing.T) {
	for _, depth := range []int{0, 4} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
			defer cancel()
			s := &server{service: slowHierarchy{promptDepth: depth}}
			found, err := s.promptHierarchy(ctx, api.Subject{Symbol: "T"}, nil)
			if err != nil || ctx.Err() != nil || found.depth != depth || found.isDeferred != (depth == 0) {
				t.Errorf("with %d prompt levels: got %+v, %v", depth, found, err)
			}
		})
	}
}
