package web

import (
	"context"
	"net/http"
	"net/http/httptest"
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

func requestWithin(t *testing.T, limit time.Duration, address string) *pageRequest {
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	t.Cleanup(cancel)
	request := httptest.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	return &pageRequest{Request: request, params: request.URL.Query()}
}

func TestASlowPartLeavesTimeForTheRestOfThePage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &server{service: slowHierarchy{promptDepth: 4}}
		start := time.Now()
		later := s.hierarchyPart(requestWithin(t, 10*time.Second, "/symbol?name=T"), nil).Later
		if later == nil || !later.IsEager || time.Since(start) != time.Second {
			t.Fatalf("got %+v after %v", later, time.Since(start))
		}
		found, err := s.hierarchyOf(requestWithin(t, 10*time.Second, "/symbol?name=T&part=hierarchy"))
		if err != nil || found.Sections[0].Depth != 4 {
			t.Errorf("the part alone has %+v, %v", found, err)
		}
	})
}
