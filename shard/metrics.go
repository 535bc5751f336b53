package shard

import (
	"context"
	"errors"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/admit"
	"github.com/tine-search/tine/internal/cluster/wire"
)

type metrics struct {
	answered, refused, cancelled, failed prometheus.Counter
	seconds                              prometheus.Histogram
	waiting, planning, verifying         prometheus.Observer
	candidates, bytesRead                prometheus.Counter
	damage, openFailures                 prometheus.Counter
}

func newMetrics(registerer prometheus.Registerer) *metrics {
	factory := promauto.With(registerer)
	counter := func(name, help string) prometheus.Counter {
		return factory.NewCounter(prometheus.CounterOpts{Name: name, Help: help})
	}
	requests := factory.NewCounterVec(prometheus.CounterOpts{
		Name: "tine_shard_requests_total", Help: "Requests from routers, by result.",
	}, []string{"result"})
	stages := factory.NewHistogramVec(prometheus.HistogramOpts{
		Name: "tine_shard_stage_duration_seconds", Help: "Time of a search by stage: wait, plan or verify.",
		Buckets: prometheus.ExponentialBuckets(25e-6, 4, 11),
	}, []string{"stage"})
	return &metrics{
		waiting:   stages.WithLabelValues("wait"),
		planning:  stages.WithLabelValues("plan"),
		verifying: stages.WithLabelValues("verify"),
		answered:  requests.WithLabelValues("answered"),
		refused:   requests.WithLabelValues("refused"),
		cancelled: requests.WithLabelValues("cancelled"),
		failed:    requests.WithLabelValues("failed"),
		seconds: factory.NewHistogram(prometheus.HistogramOpts{
			Name: "tine_shard_request_duration_seconds", Help: "Time to answer a router, queueing included.",
			Buckets: prometheus.ExponentialBuckets(100e-6, 2, 18),
		}),
		candidates:   counter("tine_shard_candidates_total", "Files that the index admitted and that were then verified."),
		bytesRead:    counter("tine_shard_read_bytes_total", "Text decompressed for queries."),
		damage:       counter("tine_shard_damaged_objects_total", "Objects found damaged."),
		openFailures: counter("tine_shard_open_failures_total", "Failed tries to fetch or open a slice."),
	}
}

func (m *metrics) record(start time.Time, reply *wire.Reply, err error) {
	problem, _ := errors.AsType[*api.Error](err)
	switch {
	case err == nil:
		m.answered.Inc()
		m.seconds.Observe(time.Since(start).Seconds())
		m.candidates.Add(float64(reply.Stats.Candidates))
		m.bytesRead.Add(float64(reply.Stats.BytesRead))
	case problem != nil && problem.Problem == api.Overloaded:
		m.refused.Inc()
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		m.cancelled.Inc()
	default:
		m.failed.Inc()
	}
}

func (m *metrics) recordStages(arrived, admitted time.Time, planning time.Duration) {
	m.waiting.Observe(admitted.Sub(arrived).Seconds())
	m.planning.Observe(planning.Seconds())
	m.verifying.Observe((time.Since(admitted) - planning).Seconds())
}

func (n *Node) registerGauges() {
	factory := promauto.With(n.config.Registerer)
	labelledGauge := func(name, help string, labels prometheus.Labels, value func() int) {
		factory.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help, ConstLabels: labels}, func() float64 {
			n.mu.Lock()
			defer n.mu.Unlock()
			return float64(value())
		})
	}
	gauge := func(name, help string, value func() int) { labelledGauge(name, help, nil, value) }
	gauge("tine_shard_slices_ready", "Slices of the newest generation that are open here.",
		func() int { return len(n.latest.ready()) })
	gauge("tine_shard_slices_owned", "Slices of the newest generation that the placement gives this shard.",
		func() int { return len(n.owned) })
	gauge("tine_shard_generations_held", "Generations with slices open here.", func() int { return len(n.generations) })
	gauge("tine_shard_generation_lag", "Generations since the last one whose slices were all open here.", n.lag)
	gauge("tine_shard_held_bytes", "Size of the objects that the shard holds or is fetching.", n.heldBytes)
	gauge("tine_shard_problem", "1 while the shard cannot read the store or open a slice; tine status says why.",
		func() int { return min(len(n.problem()), 1) })
	for name, lane := range map[string]*admit.Limiter{"quick": n.scheduler.quick, "slow": n.scheduler.slow} {
		labels := prometheus.Labels{"lane": name}
		labelledGauge("tine_shard_requests_running", "Requests being worked on.", labels, lane.Running)
		labelledGauge("tine_shard_requests_waiting", "Requests in a queue.", labels, lane.Waiting)
	}
}

func (n *Node) lag() int {
	if n.lastReady == nil {
		return int(n.latest.generation.Number)
	}
	return int(n.latest.generation.Number - n.lastReady.generation.Number)
}

func (n *Node) heldBytes() (size int) {
	for _, object := range n.objects() {
		size += int(object.Size)
	}
	return size
}
