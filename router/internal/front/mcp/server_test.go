package mcp

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tine-search/tine/internal/api"
)

// faultyService blocks in Count until the context ends, and panics in every other method.
// Package router tests the tools' results.
type faultyService struct{ Service }

func (faultyService) Count(ctx context.Context, _ *api.CountRequest) (*api.Counts, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

func TestFailuresAffectOnlyOneCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		handler := Handler(faultyService{}, HTTPConfig{
			Timeout: time.Minute,
			MaxBody: 1024,
			Record:  func(_ context.Context, _ api.Request, err error) error { return err },
		})
		call := func(ctx context.Context, tool, query string) *httptest.ResponseRecorder {
			w := httptest.NewRecorder()
			params := `{"name": "` + tool + `", "arguments": {"q": "` + query + `"}}`
			body := `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": ` + params + `}`
			r := httptest.NewRequestWithContext(ctx, http.MethodPost, "/mcp", strings.NewReader(body))
			r.Header.Set("Content-Type", "application/json")
			r.Header.Set("Accept", "application/json, text/event-stream")
			handler.ServeHTTP(w, r)
			return w
		}
		for tool, want := range map[string]string{"search": "panic", "count": "the limit of 1m0s"} {
			got := call(t.Context(), tool, "x").Body.String()
			if !strings.Contains(got, want) || !strings.Contains(got, `"isError":true`) {
				t.Errorf("%s: got %.300s", tool, got)
			}
		}
		if w := call(t.Context(), "search", strings.Repeat("x", 1024)); w.Code != http.StatusRequestEntityTooLarge {
			t.Errorf("a large body got %d", w.Code)
		}

		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		start := time.Now()
		call(ctx, "count", "x")
		if took := time.Since(start); took != time.Second {
			t.Errorf("the work went on for %v, though its client left after a second", took)
		}
	})
}
