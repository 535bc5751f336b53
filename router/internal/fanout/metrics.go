package fanout

import (
	"errors"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/tine-search/tine/internal/api"
)

type metrics struct {
	requests, retries, hedges, incomplete, refusals prometheus.Counter
}

func newMetrics(registerer prometheus.Registerer) *metrics {
	counter := func(name, help string) prometheus.Counter {
		return promauto.With(registerer).NewCounter(prometheus.CounterOpts{Name: name, Help: help})
	}
	return &metrics{
		requests:   counter("tine_fanout_requests_total", "Requests fanned out to shards; a query makes one or more."),
		retries:    counter("tine_fanout_retries_total", "Calls to another replica after one failed or lacked a slice."),
		hedges:     counter("tine_fanout_hedges_total", "Calls to another replica while one was late."),
		incomplete: counter("tine_fanout_incomplete_total", "Requests for which some slice could not be searched."),
		refusals:   counter("tine_fanout_refusals_total", "Requests refused because the router or the shards were overloaded."),
	}
}

func (m *metrics) record(missing []int, err error) {
	m.requests.Inc()
	if len(missing) > 0 {
		m.incomplete.Inc()
	}
	if refusal, ok := errors.AsType[*api.Error](err); ok && refusal.Problem == api.Overloaded {
		m.refusals.Inc()
	}
}

// registerGauges reports the chart as it is at each scrape.
func (f *Coordinator) registerGauges() {
	gauge := func(name, help string, value func(*chart) int) {
		promauto.With(f.config.Registerer).NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 {
			return float64(value(f.chart.Load()))
		})
	}
	slicesOnFewer := func(c *chart, than int) (count int) {
		for _, holders := range c.holders(c.current) {
			if len(holders) < than {
				count++
			}
		}
		return count
	}
	gauge("tine_cluster_generation", "The generation that queries are answered from.", func(c *chart) int { return int(c.current.Number) })
	gauge("tine_cluster_generation_lag", "Committed generations that are not yet served.", (*chart).lag)
	gauge("tine_cluster_generation_lag_seconds", "How long the served generation has had an unserved successor.", func(c *chart) int {
		return min(c.lag(), 1) * int(time.Since(c.behindSince).Seconds())
	})
	gauge("tine_cluster_slices", "Slices of the served generation.", func(c *chart) int { return len(c.current.Slices) })
	gauge("tine_cluster_slices_missing", "Slices that no shard has ready.", func(c *chart) int { return slicesOnFewer(c, 1) })
	gauge("tine_cluster_slices_under_replicated", "Slices on fewer shards than --replicas.", func(c *chart) int {
		return slicesOnFewer(c, c.crew.placement.Replicas())
	})
	gauge("tine_cluster_slices_lost", "Slices that lack files until their repos are indexed again.", func(c *chart) (count int) {
		for _, slice := range c.current.Slices {
			count += min(len(slice.Lost), 1)
		}
		return count
	})
	gauge("tine_cluster_shards_unreachable", "Members that are shards and do not answer this router.", func(c *chart) (count int) {
		for _, r := range c.reports {
			if r.down {
				count++
			}
		}
		return count
	})
	gauge("tine_cluster_store_unreadable", "1 while the router cannot read the store.", func(*chart) int {
		if f.follower.Err() != nil {
			return 1
		}
		return 0
	})
	gauge("tine_fanout_requests_running", "Requests waiting for shards.", func(*chart) int { return f.lane.Running() })
	if f.config.Registerer != nil {
		f.config.Registerer.MustRegister(replicaCollector{f, prometheus.NewDesc(
			"tine_cluster_slice_replicas", "Shards that have the slice ready.", []string{"slice"}, nil)})
	}
}

func (c *chart) lag() int { return int(c.latest.Number - min(c.latest.Number, c.current.Number)) }

// replicaCollector has a series for each slice, however many the generation has.
type replicaCollector struct {
	fleet *Coordinator
	desc  *prometheus.Desc
}

func (r replicaCollector) Describe(descs chan<- *prometheus.Desc) { descs <- r.desc }

func (r replicaCollector) Collect(samples chan<- prometheus.Metric) {
	c := r.fleet.chart.Load()
	for slice, holders := range c.holders(c.current) {
		samples <- prometheus.MustNewConstMetric(r.desc, prometheus.GaugeValue, float64(len(holders)), strconv.Itoa(slice))
	}
}
