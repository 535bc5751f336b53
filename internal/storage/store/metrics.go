package store

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// instrumented is a store that counts its operations.
type instrumented struct {
	Store
	operations    *prometheus.CounterVec
	seconds       *prometheus.HistogramVec
	read, written prometheus.Counter
}

// Instrument returns the store with metrics of its use. Call it once for a registerer.
func Instrument(s Store, registerer prometheus.Registerer) Store {
	factory := promauto.With(registerer)
	bytes := factory.NewCounterVec(prometheus.CounterOpts{
		Name: "tine_store_bytes_total", Help: "Bytes read from and written to the store.",
	}, []string{"direction"})
	return &instrumented{
		Store: s,
		operations: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "tine_store_operations_total", Help: "Store operations by result: ok, absent, exists or error.",
		}, []string{"operation", "result"}),
		seconds: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: "tine_store_operation_duration_seconds", Help: "Time of store operations; for open, until the first byte.",
			Buckets: prometheus.ExponentialBuckets(100e-6, 4, 10),
		}, []string{"operation"}),
		read:    bytes.WithLabelValues("read"),
		written: bytes.WithLabelValues("written"),
	}
}

func (m *instrumented) record(operation string, start time.Time, err error) {
	result := "error"
	switch {
	case err == nil:
		result = "ok"
	case errors.Is(err, fs.ErrNotExist):
		result = "absent"
	case errors.Is(err, fs.ErrExist):
		result = "exists"
	}
	m.operations.WithLabelValues(operation, result).Inc()
	m.seconds.WithLabelValues(operation).Observe(time.Since(start).Seconds())
}

func (m *instrumented) Create(ctx context.Context, name string, content io.ReadSeeker, size int64) error {
	start := time.Now()
	return m.wrote("create", start, size, m.Store.Create(ctx, name, content, size))
}

func (m *instrumented) Replace(ctx context.Context, name string, content io.ReadSeeker, size int64) error {
	start := time.Now()
	return m.wrote("replace", start, size, m.Store.Replace(ctx, name, content, size))
}

func (m *instrumented) wrote(operation string, start time.Time, size int64, err error) error {
	m.record(operation, start, err)
	if err == nil {
		m.written.Add(float64(size))
	}
	return err
}

func (m *instrumented) Open(ctx context.Context, name string) (io.ReadCloser, error) {
	start := time.Now()
	body, err := m.Store.Open(ctx, name)
	m.record("open", start, err)
	if err != nil {
		return nil, err
	}
	return countedBody{body, m.read}, nil
}

func (m *instrumented) List(ctx context.Context, folder, after string) ([]Info, error) {
	start := time.Now()
	infos, err := m.Store.List(ctx, folder, after)
	m.record("list", start, err)
	return infos, err
}

func (m *instrumented) Delete(ctx context.Context, name string) error {
	start := time.Now()
	err := m.Store.Delete(ctx, name)
	m.record("delete", start, err)
	return err
}

type countedBody struct {
	io.ReadCloser
	bytes prometheus.Counter
}

func (c countedBody) Read(data []byte) (int, error) {
	n, err := c.ReadCloser.Read(data)
	c.bytes.Add(float64(n))
	return n, err
}
