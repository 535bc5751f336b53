package web

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
)

// faulty panics on every question but the list of repos.
type faulty struct{ api.Service }

func (faulty) Repos(context.Context, *api.ReposRequest) (*api.Repos, error) { return &api.Repos{}, nil }

func TestPanicBehindASymbolPageIsOneError(t *testing.T) {
	s := &site{service: faulty{}}
	r := httptest.NewRequest(http.MethodGet, "/symbol?name=cost", nil)
	if err := s.symbol(&visit{Request: r, params: r.URL.Query()}); err == nil || !strings.HasPrefix(err.Error(), "panic: ") {
		t.Errorf("got %v", err)
	}
}
