package search

import (
	"sync"
	"sync/atomic"

	"github.com/tine-search/tine/internal/cluster/admit"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/outline"
	"github.com/tine-search/tine/internal/storage/words"
	"github.com/tine-search/tine/posting"
	"github.com/tine-search/tine/shard/internal/job"
	"github.com/tine-search/tine/shard/internal/match"
)

// A searchJob is a job with what only a search needs.
type searchJob struct {
	*job.Job
	// views are the job's, in the same order.
	views []*View
	sets  setArena
}

// newSearchJob picks the job's views from those of the node. The caller releases the job's sets.
func newSearchJob(j *job.Job, views map[int]*View) *searchJob {
	s := &searchJob{Job: j, views: make([]*View, len(j.Slices))}
	for i, number := range j.Slices {
		s.views[i] = views[number]
	}
	return s
}

// runWorkers calls step on up to maxWorkers goroutines, each with a worker of its own, until it has no more to do.
func (j *searchJob) runWorkers(maxWorkers int, step func(w *worker) (more bool, err error)) error {
	return j.Parallel(maxWorkers, func(running func() bool) (err error) {
		w := newWorker(j)
		var memory admit.Reservation
		defer memory.Release()
		w.memory = &memory
		for more := true; more && err == nil && running(); {
			more, err = step(w)
		}
		if memory.Held() {
			w.freeMemory()
		}
		// A worker that panicked may be in any state, so this is not deferred.
		w.release()
		return err
	})
}

// eachView calls do with the index of each view, on all cores. A fault on a view's mappings becomes an error.
func (j *searchJob) eachView(do func(w *worker, index int) error) error {
	var next atomic.Int64
	return j.runWorkers(len(j.views), func(w *worker) (bool, error) {
		index := int(next.Add(1)) - 1
		if index >= len(j.views) {
			return false, nil
		}
		return true, j.views[index].Guard(func() error { return do(w, index) })
	})
}

// A worker is one goroutine's share of a job, with the memory that it reuses from file to file and from job to job.
type worker struct {
	job   *searchJob
	stats wire.Stats
	// memory is that of the large file that the worker is reading, if any. It is released even after a panic.
	memory *admit.Reservation

	evaluator posting.Evaluator
	finder    words.Finder
	// wordSets has room for the chunks at each depth of a plan of words.
	wordSets []posting.Set
	effort   effort
	// scanners has one for each term of the job's program that has needed it.
	scanners []*match.Scanner
	cache    chunkCache
	file     file
	outline  outline.Reader
	out      output

	spans   []match.Span
	regions []symbol.Region
	names   []outline.Name
	// whole is room for the text of a file, for the terms that span lines.
	whole []byte
}

var workers = sync.Pool{New: func() any { return new(worker) }}

func newWorker(j *searchJob) *worker {
	w, _ := workers.Get().(*worker)
	w.job = j
	return w
}

// release adds the worker's counters to the job's, and returns it to the pool without what points into the job.
func (w *worker) release() {
	w.job.AddStats(w.stats)
	clear(w.scanners)
	_ = w.outline.Reset(nil) // An empty outline is always good.
	w.job = nil
	w.stats = wire.Stats{}
	w.scanners = w.scanners[:0]
	w.file = file{}
	w.out = output{lines: w.out.lines}
	w.cache.shrink()
	workers.Put(w)
}

func (w *worker) scanner(t *term) *match.Scanner {
	for len(w.scanners) <= t.index {
		w.scanners = append(w.scanners, nil)
	}
	if w.scanners[t.index] == nil {
		w.scanners[t.index] = t.matcher.NewScanner()
		w.scanners[t.index].StopOn(w.job.Context.Done())
	}
	return w.scanners[t.index]
}
