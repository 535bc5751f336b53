package httpapi

import (
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/tine-search/tine/internal/api"
)

func TestMetrics(t *testing.T) {
	f := newFixture(t, "open", "*open", "*")
	ages := prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: "tine_age"}, []string{"repo"})
	f.config.Registry.MustRegister(ages)
	ages.WithLabelValues("open").Set(1)
	ages.WithLabelValues("vendor").Set(1)
	ages.WithLabelValues("discover: https://host.invalid/open").Set(1)
	f.do("GET /api/v1/search?q=needle", "Authorization: Bearer secret-open")
	f.do("GET /api/v1/search?q=needle")
	f.do("GET /needle")

	public := f.do("GET /metrics").Body.String()
	for _, want := range []string{
		`tine_http_requests_total{code="200",route="search"} 1`,
		`tine_http_errors_total{problem="unauthorized",route="search"} 1`,
		`tine_http_requests_total{code="404",route="other"} 1`,
		`tine_http_request_duration_seconds_bucket{route="search",le="0.0001"}`,
	} {
		if !strings.Contains(public, want) {
			t.Errorf("the metrics lack %s", want)
		}
	}
	if strings.Contains(public, "needle") || strings.Contains(public, "repo=") {
		t.Errorf("the metrics tell too much: %s", public)
	}
	for secret, want := range map[string]int{"secret-open": 1, "secret-*open": 1, "secret-*": 3} {
		scoped := f.do("GET /metrics", "Authorization: Bearer "+secret).Body.String()
		if got := strings.Count(scoped, "repo="); got != want {
			t.Errorf("%s sees %d repos, want %d", secret, got, want)
		}
	}
	wantProblem(t, f.do("GET /metrics", "Authorization: Bearer typo"), 401, api.Unauthorized, "unknown")
	wantProblem(t, f.do("GET /debug/pprof/"), 404, api.NotFound, "")
}
