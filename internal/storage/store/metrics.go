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

func (s *instrumented) record(operation string, start time.Time, err error) {
	result := "error"
	switch {
	case err == nil:
		result = "ok"
	case errors.Is(err, fs.ErrNotExist):
		result = "absent"
	case errors.Is(err, fs.ErrExist):
		result = "exists"
	}
	s.operations.WithLabelValues(operation, result).Inc()
	s.seconds.WithLabelValues(operation).Observe(time.Since(start).Seconds())
}

func (s *instrumented) Create(ctx context.Context, name string, content io.ReadSeeker, size int64) error {
	start := time.Now()
	return s.recordWrite("create", start, size, s.Store.Create(ctx, name, content, size))
}

func (s *instrumented) Replace(ctx context.Context, name string, content io.ReadSeeker, size int64) error {
	start := time.Now()
	return s.recordWrite("replace", start, size, s.Store.Replace(ctx, name, content, size))
}

func (s *instrumented) recordWrite(operation string, start time.Time, size int64, err error) error {
	s.record(operation, start, err)
	if err == nil {
		s.written.Add(float64(size))
	}
	return err
}

func (s *instrumented) Open(ctx context.Context, name string) (io.ReadCloser, error) {
	start := time.Now()
	body, err := s.Store.Open(ctx, name)
	s.record("open", start, err)
	if err != nil {
		return nil, err
	}
	return countedBody{body, s.read}, nil
}

func (s *instrumented) List(ctx context.Context, folder, after string) ([]Info, error) {
	start := time.Now()
	infos, err := s.Store.List(ctx, folder, after)
	s.record("list", start, err)
	return infos, err
}

func (s *instrumented) Delete(ctx context.Context, name string) error {
	start := time.Now()
	err := s.Store.Delete(ctx, name)
	s.record("delete", start, err)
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
