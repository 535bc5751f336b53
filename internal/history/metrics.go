package history

import (
	"context"
	"errors"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/tine-search/tine/internal/api"
)

type metrics struct {
	requests, blames *prometheus.CounterVec
	duration         *prometheus.HistogramVec
	repos            *prometheus.GaugeVec
}

func newMetrics(registerer prometheus.Registerer, s *Service) *metrics {
	factory := promauto.With(registerer)
	gauge := func(name, help string, value func() int) {
		factory.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(value()) })
	}
	gauge("tine_history_git_running", "Git processes that are answering history requests.", s.processes.Running)
	gauge("tine_history_git_waiting", "History requests that wait for their turn to run git.", s.processes.Waiting)
	gauge("tine_history_commits", "Commits that are held in memory.", s.graph.Len)
	m := &metrics{
		requests: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "tine_history_requests_total", Help: "History requests, by outcome: ok, refused, overloaded or failed.",
		}, []string{"kind", "outcome"}),
		duration: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: "tine_history_request_duration_seconds", Help: "The time of history requests.",
			Buckets: prometheus.ExponentialBuckets(0.005, 3, 9),
		}, []string{"kind"}),
		blames: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "tine_history_blames_total", Help: "Blames, by how they were made: cached, extended or computed.",
		}, []string{"how"}),
		repos: factory.NewGaugeVec(prometheus.GaugeOpts{
			Name: "tine_history_repos", Help: "Repos whose history is kept, by state: readable or unreadable.",
		}, []string{"state"}),
	}
	// Prometheus sees no increase in a series that starts at one.
	m.repos.WithLabelValues("unreadable")
	for _, kind := range []string{"log", "blame", "commit"} {
		m.duration.WithLabelValues(kind)
		for _, outcome := range []string{"ok", "refused", "overloaded", "failed"} {
			m.requests.WithLabelValues(kind, outcome)
		}
	}
	for _, how := range []string{"cached", "extended", "computed"} {
		m.blames.WithLabelValues(how)
	}
	return m
}

// observe is deferred at the start of a request.
func (m *metrics) observe(kind string, started time.Time, err *error) {
	outcome := "failed"
	switch failure, _ := errors.AsType[*api.Error](*err); {
	case *err == nil:
		outcome = "ok"
	case errors.Is(*err, context.Canceled):
		return
	case failure == nil || failure.Problem == api.Internal || failure.Problem == api.NotReady:
	case failure.Problem == api.Overloaded:
		outcome = "overloaded"
	default:
		outcome = "refused"
	}
	m.requests.WithLabelValues(kind, outcome).Inc()
	m.duration.WithLabelValues(kind).Observe(time.Since(started).Seconds())
}
