package search

import (
	"sync"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/posting"
	"github.com/tine-search/tine/shard/internal/match"
)

// A worker is one goroutine's share of a job, with the memory that it reuses from file to file and from job to job.
type worker struct {
	job   *job
	stats wire.Stats

	evaluator posting.Evaluator
	// scanners has one for each term of the job's program that has needed it.
	scanners []*match.Scanner
	memo     memo
	file     file
	outline  symbol.Reader
	out      output

	spans   []match.Span
	regions []symbol.Region
	// whole is room for the text of a file, for the terms that span lines.
	whole []byte
}

var workers = sync.Pool{New: func() any { return new(worker) }}

func newWorker(j *job) *worker {
	w, _ := workers.Get().(*worker)
	w.job = j
	return w
}

// release returns the worker to the pool, without what points into the job or its slices.
func (w *worker) release() {
	clear(w.scanners)
	_ = w.outline.Reset(nil) // An empty outline is always good.
	w.job, w.stats, w.scanners, w.file, w.out = nil, wire.Stats{}, w.scanners[:0], file{}, output{lines: w.out.lines}
	w.memo.shrink()
	workers.Put(w)
}

func (w *worker) scanner(t *term) *match.Scanner {
	for len(w.scanners) <= t.index {
		w.scanners = append(w.scanners, nil)
	}
	if w.scanners[t.index] == nil {
		w.scanners[t.index] = t.matcher.NewScanner()
		w.scanners[t.index].StopOn(w.job.ctx.Done())
	}
	return w.scanners[t.index]
}
