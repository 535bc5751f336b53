package main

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

// indexerMetrics are the flags with which tine index and tine sync show their metrics.
type indexerMetrics struct{ listen, file string }

func addIndexerMetricsFlags(flags *pflag.FlagSet) *indexerMetrics {
	m := new(indexerMetrics)
	flags.StringVar(&m.listen, "metrics-listen", "", "serve /metrics, /healthz and /debug/pprof/ on this `address`")
	flags.StringVar(&m.file, "metrics-file", "", "at the end, write the metrics to this `file`, for node_exporter's textfile collector")
	return m
}

// observe does some work, and shows the metrics that it registers.
func (m *indexerMetrics) observe(log *slog.Logger, work func(prometheus.Registerer) error) error {
	registry := monitor.NewRegistry()
	if m.listen != "" {
		mux := http.NewServeMux()
		mux.Handle("/", monitor.Handler(registry, true))
		mux.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})
		stop, err := serveAside(m.listen, "metrics", mux, log)
		if err != nil {
			return err
		}
		defer stop()
	}
	err := work(registry)
	if m.file != "" {
		if unwritten := prometheus.WriteToTextfile(m.file, withoutRuntime(registry)); unwritten != nil {
			err = errors.Join(err, fmt.Errorf("--metrics-file: %w", unwritten))
		}
	}
	return err
}

// withoutRuntime leaves out the metrics that would collide with node_exporter's own.
func withoutRuntime(metrics prometheus.Gatherer) prometheus.GathererFunc {
	return func() ([]*dto.MetricFamily, error) {
		families, err := metrics.Gather()
		return slices.DeleteFunc(families, func(f *dto.MetricFamily) bool { return !strings.HasPrefix(f.GetName(), "tine_") }), err
	}
}
