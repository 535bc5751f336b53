package ingest

import (
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
)

// progress counts the files that are done, for Change.Progress and the metrics.
type progress struct {
	report  func(done, total int)
	pending prometheus.Gauge
	total   int
	done    atomic.Int64
}

func (p *progress) start(batches []*sliceBatch) {
	p.total = 0
	for _, batch := range batches {
		p.total += len(batch.files)
	}
	p.done.Store(0)
	p.pending.Set(float64(p.total))
}

func (p *progress) advance(files int) {
	p.pending.Sub(float64(files))
	if p.report != nil {
		p.report(int(p.done.Add(int64(files))), p.total)
	}
}
