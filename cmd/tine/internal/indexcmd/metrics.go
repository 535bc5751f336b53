package indexcmd

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	dto "github.com/prometheus/client_model/go"
	"github.com/spf13/pflag"

	"github.com/tine-search/tine/internal/cluster/monitor"
)

// Metrics holds the flags that export the metrics of tine index and tine sync.
type Metrics struct{ listen, file string }

// AddMetricsFlags defines --metrics-listen and --metrics-file.
func AddMetricsFlags(flags *pflag.FlagSet) *Metrics {
	m := new(Metrics)
	flags.StringVar(&m.listen, "metrics-listen", "", "serve /metrics, /healthz and /debug/pprof/ on this `address`")
	flags.StringVar(&m.file, "metrics-file", "",
		"at the end, write the metrics to this `file`, for node_exporter's textfile collector")
	return m
}

// Observe calls work, and exports the metrics that it registers.
func (m *Metrics) Observe(log *slog.Logger, work func(prometheus.Registerer) error) error {
	registry := monitor.NewRegistry()
	if m.listen != "" {
		mux := http.NewServeMux()
		mux.Handle("/", monitor.Handler(registry, true))
		mux.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})
		stop, err := serveInBackground(m.listen, "metrics", mux, log)
		if err != nil {
			return err
		}
		defer stop()
	}
	err := work(registry)
	if m.file != "" {
		if writeErr := prometheus.WriteToTextfile(m.file, withoutRuntime(registry)); writeErr != nil {
			err = errors.Join(err, fmt.Errorf("--metrics-file: %w", writeErr))
		}
	}
	return err
}

// withoutRuntime leaves out the metrics that would collide with node_exporter's own.
func withoutRuntime(metrics prometheus.Gatherer) prometheus.GathererFunc {
	return func() ([]*dto.MetricFamily, error) {
		families, err := metrics.Gather()
		isRuntime := func(family *dto.MetricFamily) bool { return !strings.HasPrefix(family.GetName(), "tine_") }
		return slices.DeleteFunc(families, isRuntime), err
	}
}
