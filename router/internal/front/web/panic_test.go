package web

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
)

// faultyService panics on every request but the list of repos.
type faultyService struct{ api.Service }

func (faultyService) Repos(context.Context, *api.ReposRequest) (*api.Repos, error) {
	return &api.Repos{}, nil
}

func TestPanicBehindASymbolPageIsOneError(t *testing.T) {
	s := &server{service: faultyService{}}
	r := httptest.NewRequest(http.MethodGet, "/symbol?name=cost", nil)
	err := s.symbol(&pageRequest{Request: r, params: r.URL.Query()})
	if err == nil || !strings.HasPrefix(err.Error(), "panic: ") {
		t.Errorf("got %v", err)
	}
}
