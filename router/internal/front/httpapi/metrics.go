package httpapi

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	dto "github.com/prometheus/client_model/go"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/monitor"
	"github.com/tine-search/tine/router/internal/access"
)

type metrics struct {
	requests, errors, bytes *prometheus.CounterVec
	duration                *prometheus.HistogramVec
	inFlight                prometheus.Gauge
}

func newMetrics(registry prometheus.Registerer, guard *access.Guard) *metrics {
	factory := promauto.With(registry)
	factory.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "tine_token_file_stale",
		Help: "1 while the token file cannot be used and older tokens are in force.",
	}, func() float64 {
		if guard.Stale() {
			return 1
		}
		return 0
	})
	return &metrics{
		requests: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "tine_http_requests_total", Help: "Requests answered, by route and status code.",
		}, []string{"route", "code"}),
		errors: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "tine_http_errors_total",
			Help: "Requests that were rejected or failed, including broken streams, by route and problem.",
		}, []string{"route", "problem"}),
		bytes: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "tine_http_response_bytes_total", Help: "Bytes of answers as sent, by route.",
		}, []string{"route"}),
		duration: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: "tine_http_request_duration_seconds", Help: "Time to answer a request, by route.",
			Buckets: []float64{
				.0001, .00025, .0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 60, 300,
			},
		}, []string{"route"}),
		inFlight: factory.NewGauge(prometheus.GaugeOpts{
			Name: "tine_http_requests_in_flight", Help: "Requests being answered.",
		}),
	}
}

func (m *metrics) observe(state *requestState, took time.Duration) {
	route := state.route
	if state.streamed {
		// A stream's duration depends on its reader, so keep it out of the histogram of pages.
		route += "_stream"
	}
	m.inFlight.Dec()
	m.requests.WithLabelValues(route, strconv.Itoa(state.status)).Inc()
	m.bytes.WithLabelValues(route).Add(float64(state.written))
	m.duration.WithLabelValues(route).Observe(took.Seconds())
	if state.problem != "" {
		m.errors.WithLabelValues(route, string(state.problem)).Inc()
	}
}

// Monitor returns the handler of a separate listener, with /metrics, /discovery and /debug/pprof/.
// LocalOnly is as in Config, for that listener.
func (s *Server) Monitor(localOnly bool) http.Handler {
	handler := http.NewServeMux()
	handler.Handle("/", s.monitor(true))
	handler.HandleFunc("GET /discovery", s.discovery)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		state, r := s.begin(w, r)
		defer s.finish(state, r)
		state.route = "metrics"
		if err := access.CheckRequestHost(r, s.config.AllowedHosts); localOnly && err != nil {
			writeProblem(state, r, err)
			return
		}
		handler.ServeHTTP(state, r)
	})
}

// monitor shows metrics to anyone, but a series with a repo label only to those who may see that repo.
func (s *Server) monitor(withProfiles bool) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, err := s.authenticate(r)
		if err != nil && r.Header.Get("Authorization") != "" {
			writeProblem(w, r, err)
			return
		}
		monitor.Handler(prometheus.GathererFunc(func() ([]*dto.MetricFamily, error) {
			families, err := s.config.Registry.Gather()
			return withinScope(families, api.ScopeOf(ctx)), err
		}), withProfiles).ServeHTTP(w, r)
	})
}

func withinScope(families []*dto.MetricFamily, scope api.Scope) []*dto.MetricFamily {
	if scope == nil {
		return families
	}
	hidden := func(label *dto.LabelPair) bool {
		// A value with a colon names no repo, but a source that sync discovers. No pattern is meant for that.
		return label.GetName() == "repo" && (strings.Contains(label.GetValue(), ":") || !scope(label.GetValue()))
	}
	return slices.DeleteFunc(families, func(family *dto.MetricFamily) bool {
		family.Metric = slices.DeleteFunc(family.Metric, func(series *dto.Metric) bool {
			return slices.ContainsFunc(series.Label, hidden)
		})
		return len(family.Metric) == 0
	})
}
