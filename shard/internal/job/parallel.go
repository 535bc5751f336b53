package job

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

var errPanicked = errors.New("a worker panicked")

// Parallel runs work on up to maxWorkers goroutines, this one included, and returns the first error.
// work should return once running reports false, which means that another worker failed or the request ended.
// A worker's panic is raised again in the caller, after all workers have stopped using the slices.
func (j *Job) Parallel(maxWorkers int, work func(running func() bool) error) error {
	var failure atomic.Pointer[error]
	running := func() bool { return failure.Load() == nil && j.Context.Err() == nil }
	run := func() {
		defer func() {
			if cause := recover(); cause != nil {
				failure.Store(new(fmt.Errorf("%w: %v\n%s", errPanicked, cause, debug.Stack())))
			}
		}()
		if err := work(running); err != nil {
			failure.CompareAndSwap(nil, &err)
		}
	}
	var group sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxWorkers) - 1 {
		group.Go(run)
	}
	run()
	group.Wait()

	err := failure.Load()
	if err == nil {
		return j.Context.Err()
	}
	if errors.Is(*err, errPanicked) {
		panic(*err)
	}
	return *err
}

// ForEach calls do for each index below count, on all cores.
func (j *Job) ForEach(count int, do func(index int) error) error {
	var next atomic.Int64
	return j.Parallel(count, func(running func() bool) error {
		for running() {
			index := int(next.Add(1)) - 1
			if index >= count {
				break
			}
			if err := do(index); err != nil {
				return err
			}
		}
		return nil
	})
}

// ForEachView calls do for each of the job's views, on all cores. A fault on a view's mappings becomes an error.
func (j *Job) ForEachView(do func(index int, view *View) error) error {
	return j.ForEach(len(j.Views), func(index int) error {
		view := j.Views[index]
		return view.Guard(func() error { return do(index, view) })
	})
}
