package maintenance

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/tine-search/tine/internal/storage/catalog"
)

type metrics struct {
	passes                                    *prometheus.CounterVec
	size                                      *prometheus.GaugeVec
	compacted, written, freed, retired, early prometheus.Counter
}

func newMetrics(registerer prometheus.Registerer) *metrics {
	factory := promauto.With(registerer)
	counter := func(name, help string) prometheus.Counter {
		return factory.NewCounter(prometheus.CounterOpts{Name: name, Help: help})
	}
	m := &metrics{
		passes: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "tine_maintenance_passes_total", Help: "Passes of automatic compaction and garbage collection.",
		}, []string{"outcome"}),
		size: factory.NewGaugeVec(prometheus.GaugeOpts{
			Name: "tine_maintenance_store_bytes",
			Help: "The store after the last pass: live, waste that compaction would free (estimated), " +
				"and retained for superseded generations.",
		}, []string{"state"}),
		compacted: counter("tine_maintenance_compacted_slices_total", "Slices rewritten by automatic compaction."),
		written:   counter("tine_maintenance_written_bytes_total", "Bytes of objects written by automatic compaction."),
		freed:     counter("tine_maintenance_freed_bytes_total", "Bytes deleted by automatic garbage collection."),
		retired:   counter("tine_maintenance_retired_generations_total", "Generations retired automatically."),
		early: counter("tine_maintenance_early_retirements_total",
			"Generations retired in less than an hour, because they took too much space."),
	}
	for _, outcome := range []string{"done", "failed"} {
		m.passes.WithLabelValues(outcome)
	}
	for _, state := range []string{"live", "waste", "retained"} {
		m.size.WithLabelValues(state)
	}
	return m
}

func (m *metrics) countPass(err error) {
	outcome := "done"
	if err != nil {
		outcome = "failed"
	}
	m.passes.WithLabelValues(outcome).Inc()
}

// countCollected counts what a collection has added to a summary.
func (m *metrics) countCollected(before GCSummary, after *GCSummary) {
	m.freed.Add(float64(after.BytesFreed - before.BytesFreed))
	m.retired.Add(float64(after.Retired - before.Retired))
}

func (m *metrics) observeStore(latest *catalog.Generation, expired *expiry) {
	var waste int64
	for i := range latest.Slices {
		waste += latest.Slices[i].Waste
	}
	m.size.WithLabelValues("live").Set(float64(storedBytes(latest) - waste))
	m.size.WithLabelValues("waste").Set(float64(waste))
	m.size.WithLabelValues("retained").Set(float64(expired.retainedBytes))
	m.early.Add(float64(expired.early))
}
