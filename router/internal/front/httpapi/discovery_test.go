package httpapi

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/membership"
)

type oneShardAndOneInProcess struct{ membership.Peers }

func (oneShardAndOneInProcess) Members() ([]membership.Member, <-chan struct{}) {
	return []membership.Member{
		{Name: "a", Role: membership.RoleShard, Zone: "east", Metrics: "127.0.0.1:7702"},
		{Name: "local", InProcess: true},
	}, nil
}

func TestDiscoveryNeedsATokenExceptOnTheMetricsListener(t *testing.T) {
	open := newFixture(t)
	guarded := newFixture(t, "ci")
	open.config.Peers = oneShardAndOneInProcess{}
	guarded.config.Peers = oneShardAndOneInProcess{}
	const want = `[{"targets":["127.0.0.1:7702"],"labels":{"node":"a","role":"shard","zone":"east"}}]` + "\n"
	handlers := map[string]http.Handler{"without tokens": open, "on the metrics listener": guarded.Monitor(false)}
	for name, handler := range handlers {
		w := httptest.NewRecorder()
		handler.ServeHTTP(w, newRequest("GET /discovery"))
		if w.Body.String() != want {
			t.Errorf("%s: got %s, want %s", name, w.Body, want)
		}
	}
	wantProblem(t, guarded.do("GET /discovery"), 401, api.Unauthorized, "Bearer")
}
