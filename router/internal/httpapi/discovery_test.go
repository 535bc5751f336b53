package httpapi

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster"
	"github.com/tine-search/tine/router/internal/access"
)

type oneShardAndOneInProcess struct{ cluster.Peers }

func (oneShardAndOneInProcess) Members() ([]cluster.Member, <-chan struct{}) {
	return []cluster.Member{{Name: "a", Role: cluster.RoleShard, Zone: "east", Metrics: "127.0.0.1:7702"}, {Name: "local", InProcess: true}}, nil
}

func TestDiscoveryNeedsATokenExceptOnTheMetricsListener(t *testing.T) {
	tokens := filepath.Join(t.TempDir(), "tokens.yaml")
	if err := os.WriteFile(tokens, []byte(`tokens: [{name: ci, sha256: `+strings.Repeat("ab", 32)+`, repos: ["*"]}]`), 0o600); err != nil {
		t.Fatal(err)
	}
	logger := slog.New(slog.DiscardHandler)
	server := func(tokenFile string) *Server {
		guard, err := access.New(access.Config{TokenFile: tokenFile, Logger: logger})
		if err != nil {
			t.Fatal(err)
		}
		return New(Config{Service: struct{ api.Service }{}, Peers: oneShardAndOneInProcess{}, Guard: guard, Registry: prometheus.NewRegistry(), Logger: logger})
	}
	ask := func(handler http.Handler) *httptest.ResponseRecorder {
		answer := httptest.NewRecorder()
		handler.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/discovery", nil))
		return answer
	}
	const want = `[{"targets":["127.0.0.1:7702"],"labels":{"node":"a","role":"shard","zone":"east"}}]` + "\n"
	for name, handler := range map[string]http.Handler{"without tokens": server(""), "on the metrics listener": server(tokens).Monitor(false)} {
		if got := ask(handler).Body.String(); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
	if got := ask(server(tokens)).Code; got != http.StatusUnauthorized {
		t.Errorf("with tokens: got status %d, want 401", got)
	}
}
