package web

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/router/internal/access"
	"github.com/tine-search/tine/router/internal/front/httpapi"
)

// faultyService panics on every request but the list of repos.
type faultyService struct{ api.Service }

func (faultyService) Repos(context.Context, *api.ReposRequest) (*api.Repos, error) {
	return &api.Repos{}, nil
}

func TestPanicBehindASymbolPageIsOneError(t *testing.T) {
	logger := slog.New(slog.DiscardHandler)
	guard, err := access.New(access.Config{Logger: logger})
	if err != nil {
		t.Fatal(err)
	}
	page := httptest.NewRecorder()
	httpapi.New(httpapi.Config{
		Service: faultyService{}, Pages: New(faultyService{}, guard), Guard: guard,
		Registry: prometheus.NewRegistry(), Logger: logger,
	}).ServeHTTP(page, httptest.NewRequest(http.MethodGet, "/symbol?name=cost", nil))
	if page.Code != http.StatusInternalServerError || strings.Count(page.Body.String(), ">panic: ") != 1 {
		t.Errorf("got %d: %s", page.Code, page.Body)
	}
}
