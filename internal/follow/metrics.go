package follow

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/tine-search/tine/internal/ingest"
)

// metrics label a repo with its entry's name, so that their number follows the file and not the remotes' branches.
type metrics struct {
	lastSuccess                        *prometheus.GaugeVec
	failures, webhooks, runs           *prometheus.CounterVec
	configValid, generation            prometheus.Gauge
	duration                           prometheus.Histogram
	files, bytesRead, newText, written prometheus.Counter
}

func newMetrics(registerer prometheus.Registerer) *metrics {
	factory := promauto.With(registerer)
	counter := func(name, help string) prometheus.Counter {
		return factory.NewCounter(prometheus.CounterOpts{Name: name, Help: help})
	}
	counters := func(name, help, label string, values ...string) *prometheus.CounterVec {
		vector := factory.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{label})
		for _, value := range values {
			vector.WithLabelValues(value)
		}
		return vector
	}
	m := &metrics{
		lastSuccess: factory.NewGaugeVec(prometheus.GaugeOpts{
			Name: "tine_sync_last_success_timestamp_seconds", Help: "When all of a configured repo was last found or made current; 0 until then.",
		}, []string{"repo"}),
		failures: counters("tine_sync_failures_total", "Syncs of a configured repo that failed, wholly or for one of its refs.", "repo"),
		webhooks: counters("tine_sync_webhooks_total", "Requests to the webhook.", "outcome", "accepted", "ignored", "refused"),
		configValid: factory.NewGauge(prometheus.GaugeOpts{
			Name: "tine_sync_config_valid", Help: "0 while the configuration file has a mistake and the last good one is in use.",
		}),
		runs: counters("tine_index_runs_total", "Runs of the indexer.", "outcome", "committed", "unchanged", "failed"),
		duration: factory.NewHistogram(prometheus.HistogramOpts{
			Name: "tine_index_duration_seconds", Help: "Time that a run of the indexer took.", Buckets: prometheus.ExponentialBuckets(0.01, 4, 10),
		}),
		generation: factory.NewGauge(prometheus.GaugeOpts{Name: "tine_index_generation", Help: "The store's generation after the last run."}),
		files:      counter("tine_index_read_files_total", "Files read from the sources."),
		bytesRead:  counter("tine_index_read_bytes_total", "Bytes read from the sources."),
		newText:    counter("tine_index_new_bytes_total", "Bytes of text that the store had no chunks for."),
		written:    counter("tine_index_written_bytes_total", "Bytes of objects added to the store."),
	}
	m.configValid.Set(1)
	return m
}

func (m *metrics) follow(name string) {
	m.lastSuccess.WithLabelValues(name)
	m.failures.WithLabelValues(name)
}

func (m *metrics) forget(name string) {
	m.lastSuccess.DeleteLabelValues(name)
	m.failures.DeleteLabelValues(name)
}

func (m *metrics) synced(name string, succeeded bool) {
	if succeeded {
		m.lastSuccess.WithLabelValues(name).SetToCurrentTime()
	} else {
		m.failures.WithLabelValues(name).Inc()
	}
}

// indexed counts a run, which has no summary if it failed.
func (m *metrics) indexed(summary *ingest.Summary, took time.Duration) {
	m.duration.Observe(took.Seconds())
	switch {
	case summary == nil:
		m.runs.WithLabelValues("failed").Inc()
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
