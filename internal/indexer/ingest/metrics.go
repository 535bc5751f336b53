package ingest

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// Metrics count the runs of a process, which makes them one at a time.
type Metrics struct {
	runs                               *prometheus.CounterVec
	duration                           prometheus.Histogram
	generation, pending                prometheus.Gauge
	files, bytesRead, newText, written prometheus.Counter
}

// NewMetrics registers the metrics, unless the registerer is nil.
func NewMetrics(registerer prometheus.Registerer) *Metrics {
	factory := promauto.With(registerer)
	counter := func(name, help string) prometheus.Counter {
		return factory.NewCounter(prometheus.CounterOpts{Name: name, Help: help})
	}
	gauge := func(name, help string) prometheus.Gauge {
		return factory.NewGauge(prometheus.GaugeOpts{Name: name, Help: help})
	}
	m := &Metrics{
		runs: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "tine_index_runs_total", Help: "Runs of the indexer.",
		}, []string{"outcome"}),
		duration: factory.NewHistogram(prometheus.HistogramOpts{
			Name: "tine_index_duration_seconds", Help: "Time that a run of the indexer took.",
			Buckets: prometheus.ExponentialBuckets(0.01, 4, 10),
		}),
		generation: gauge("tine_index_generation", "The store's generation after the last run."),
		pending:    gauge("tine_index_pending_files", "Files that the run under way has yet to index."),
		files:      counter("tine_index_read_files_total", "Files read from the sources."),
		bytesRead:  counter("tine_index_read_bytes_total", "Bytes read from the sources."),
		newText:    counter("tine_index_new_bytes_total", "Bytes of text that the store had no chunks for."),
		written:    counter("tine_index_written_bytes_total", "Bytes of objects added to the store."),
	}
	for _, outcome := range []string{"committed", "unchanged", "failed"} {
		m.runs.WithLabelValues(outcome)
	}
	return m
}

// CountFailure counts a run that could not start, because a source could not be opened.
func (m *Metrics) CountFailure() { m.runs.WithLabelValues("failed").Inc() }

// observe counts a run, which has no summary if it failed.
func (m *Metrics) observe(summary *Summary, started time.Time) {
	m.duration.Observe(time.Since(started).Seconds())
	m.pending.Set(0)
	switch {
	case summary == nil:
		m.CountFailure()
		return
	case summary.Committed:
		m.runs.WithLabelValues("committed").Inc()
	default:
		m.runs.WithLabelValues("unchanged").Inc()
	}
	m.generation.Set(float64(summary.Generation))
	m.files.Add(float64(summary.FilesRead))
	m.bytesRead.Add(float64(summary.BytesRead))
	m.newText.Add(float64(summary.BytesNew))
	m.written.Add(float64(summary.BytesWritten))
}
