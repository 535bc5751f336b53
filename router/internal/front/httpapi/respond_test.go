package httpapi

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/storage/catalog"
)

func TestETags(t *testing.T) {
	f := newFixture(t, "a", "b")
	page := &api.Page{Coverage: api.Coverage{Complete: true, Generation: 1}}
	calls := 0
	f.search = func(context.Context, *api.SearchRequest) (*api.Page, error) { calls++; return page, nil }
	const line = "GET /api/v1/search?q=x"
	const asA = "Authorization: Bearer secret-a"
	cached := `If-None-Match: "other", ` + f.do(line, asA).Header().Get("ETag")
	if w := f.do(line, asA, cached); w.Code != http.StatusNotModified || calls != 1 {
		t.Errorf("got %d after %d searches", w.Code, calls)
	}
	wantAnswer := func(why string, w *httptest.ResponseRecorder) {
		if w.Code != http.StatusOK {
			t.Errorf("%s: got %d", why, w.Code)
		}
	}
	wantAnswer("another query", f.do(line+"y", asA, cached))
	wantAnswer("other rights", f.do(line, "Authorization: Bearer secret-b", cached))
	wantProblem(t, f.do(line, cached), 401, api.Unauthorized, "Bearer")
	f.generation.CommittedAt = time.Unix(1, 0)
	wantAnswer("a store made anew", f.do(line, asA, cached))
	f.generation = catalog.Generation{Number: 2}
	wantAnswer("a new generation", f.do(line, asA, cached))
	page.Complete = false
	if tag := f.do(line, asA).Header().Get("ETag"); tag != "" {
		t.Errorf("a partial answer has the tag %s", tag)
	}
}
