package reposync

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// metrics label a repo with its entry's name, so that the number of series depends on the file and not on
// the remotes' branches. The listing of a source counts as one more entry.
type metrics struct {
	lastSuccess        *prometheus.GaugeVec
	failures, webhooks *prometheus.CounterVec
	configValid        prometheus.Gauge
	discovered         *prometheus.GaugeVec
}

func newMetrics(registerer prometheus.Registerer) *metrics {
	factory := promauto.With(registerer)
	counters := func(name, help, label string, values ...string) *prometheus.CounterVec {
		vector := factory.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{label})
		for _, value := range values {
			vector.WithLabelValues(value)
		}
		return vector
	}
	m := &metrics{
		lastSuccess: factory.NewGaugeVec(prometheus.GaugeOpts{
			Name: "tine_sync_last_success_timestamp_seconds",
			Help: "When all of a configured repo was last found or made current; 0 until then.",
		}, []string{"repo"}),
		failures: counters("tine_sync_failures_total",
			"Syncs of a configured repo that failed, wholly or for one of its refs.", "repo"),
		webhooks: counters("tine_sync_webhooks_total",
			"Requests to the webhook.", "outcome", "accepted", "ignored", "refused"),
		configValid: factory.NewGauge(prometheus.GaugeOpts{
			Name: "tine_sync_config_valid",
			Help: "0 while the configuration file has a mistake and the last good one is in use.",
		}),
		discovered: factory.NewGaugeVec(prometheus.GaugeOpts{
			Name: "tine_sync_discovered_repositories",
			Help: "Repositories that the code hosts list, by what the configuration makes of them.",
		}, []string{"state"}),
	}
	m.configValid.Set(1)
	return m
}

func (m *metrics) setDiscovered(counts map[verdict]int) {
	for _, state := range []verdict{selected, skipped, private} {
		m.discovered.WithLabelValues(string(state)).Set(float64(counts[state]))
	}
}

func (m *metrics) addEntry(name string) {
	m.lastSuccess.WithLabelValues(name)
	m.failures.WithLabelValues(name)
}

func (m *metrics) removeEntry(name string) {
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
