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
		refusals:   counter("tine_fanout_refusals_total", "Requests refused by an overloaded router or shard."),
	}
}

func (m *metrics) record(missing []int, err error) {
	m.requests.Inc()
	if len(missing) > 0 {
		m.incomplete.Inc()
	}
	if apiErr, ok := errors.AsType[*api.Error](err); ok && apiErr.Problem == api.Overloaded {
		m.refusals.Inc()
	}
}

// registerGauges reports the routing table as it is at each scrape.
func (c *Coordinator) registerGauges() {
	factory := promauto.With(c.config.Registerer)
	gauge := func(name, help string, value func(*routingTable) int) {
		factory.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 {
			return float64(value(c.table.Load()))
		})
	}
	gauge("tine_cluster_generation", "The generation that queries are answered from.",
		func(t *routingTable) int { return int(t.current.Number) })
	gauge("tine_cluster_generation_lag", "Committed generations that are not yet served.", (*routingTable).lag)
	gauge("tine_cluster_generation_lag_seconds", "How long the served generation has had an unserved successor.",
		func(t *routingTable) int { return min(t.lag(), 1) * int(time.Since(t.lagSince).Seconds()) })
	gauge("tine_cluster_slices", "Slices of the served generation.",
		func(t *routingTable) int { return len(t.current.Slices) })
	gauge("tine_cluster_slices_missing", "Slices that no shard has ready.",
		func(t *routingTable) int { return t.slicesBelow(1) })
	gauge("tine_cluster_slices_under_replicated", "Slices on fewer shards than --replicas.",
		func(t *routingTable) int { return t.slicesBelow(t.peers.placement.Replicas()) })
	gauge("tine_cluster_slices_lost", "Slices that lack files until their repos are indexed again.",
		(*routingTable).lostSlices)
	gauge("tine_cluster_shards_unreachable", "Members that are shards and do not answer this router.",
		(*routingTable).downShards)
	gauge("tine_cluster_store_unreadable", "1 while the router cannot read the store.", func(*routingTable) int {
		if c.follower.Err() != nil {
			return 1
		}
		return 0
	})
	gauge("tine_fanout_requests_running", "Requests waiting for shards.",
		func(*routingTable) int { return int(c.running.Load()) })
	if c.config.Registerer != nil {
		c.config.Registerer.MustRegister(replicaCollector{c, prometheus.NewDesc(
			"tine_cluster_slice_replicas", "Shards that have the slice ready.", []string{"slice"}, nil)})
	}
}

// slicesBelow counts the slices that are ready on fewer than minReplicas shards.
func (t *routingTable) slicesBelow(minReplicas int) (count int) {
	for _, replicas := range t.replicas(t.current) {
		if len(replicas) < minReplicas {
			count++
		}
	}
	return count
}

func (t *routingTable) lostSlices() (count int) {
	for _, slice := range t.current.Slices {
		count += min(len(slice.Lost), 1)
	}
	return count
}

func (t *routingTable) downShards() (count int) {
	for _, state := range t.states {
		if state.down {
			count++
		}
	}
	return count
}

// replicaCollector has a series for each slice, however many the generation has.
type replicaCollector struct {
	coordinator *Coordinator
	desc        *prometheus.Desc
}

func (r replicaCollector) Describe(descs chan<- *prometheus.Desc) { descs <- r.desc }

func (r replicaCollector) Collect(samples chan<- prometheus.Metric) {
	t := r.coordinator.table.Load()
	for slice, replicas := range t.replicas(t.current) {
		count := float64(len(replicas))
		samples <- prometheus.MustNewConstMetric(r.desc, prometheus.GaugeValue, count, strconv.Itoa(slice))
	}
}
