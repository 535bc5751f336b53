// Package solve runs name resolution for many repos at once, in any language.
//
// A resolver's rules are plain functions of a View, which is the index as a set of repos sees it. When a rule needs
// data that has not been fetched, Solve interrupts it, fetches what all rules are missing in one round, and runs it
// again. When a rule meets a file that only some of the repos have, Solve partitions the set and runs the rule for
// each partition. So repos that agree are resolved once, and the number of rounds is the depth of the lookups.
//
// The package also holds the plain data that resolvers answer with: Match, Classification and Hierarchy.
package solve

import (
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
)

// A Job is a number of steps to run for a set of repos.
// Run must have no side effects, because it can be interrupted and repeated.
type Job[Result any] struct {
	Repos *roaring.Bitmap
	Steps int
	Run   func(v *View, step int) Result
}

// An Outcome has the result of each step of a job, for a set of repos that agree on all of them.
type Outcome[Result any] struct {
	Repos   *roaring.Bitmap
	Results []Result
}

// An interruption is the panic value that unwinds a step.
type interruption struct {
	// partition is the subset of the view's repos that have the file that the step met.
	// It is nil if the step is waiting for a fetch.
	partition *roaring.Bitmap
}

// A task is a job in progress for one partition of its repos.
type task[Result any] struct {
	Outcome[Result]
	job     int
	pending []int
}

func newTask[Result any](number int, job Job[Result]) task[Result] {
	t := task[Result]{job: number, pending: make([]int, job.Steps)}
	t.Repos = job.Repos
	t.Results = make([]Result, job.Steps)
	for step := range t.pending {
		t.pending[step] = step
	}
	return t
}

// split narrows the task to a partition, and returns a copy for the other repos.
func (t *task[Result]) split(partition *roaring.Bitmap) task[Result] {
	rest := task[Result]{job: t.job, pending: slices.Clone(t.pending)}
	rest.Repos = roaring.AndNot(t.Repos, partition)
	rest.Results = slices.Clone(t.Results)
	t.Repos = partition
	return rest
}

// advance runs the pending steps. It stops early, and returns a partition, if a step finds that the repos differ.
func (t *task[Result]) advance(v *View, run func(*View, int) Result) (partition *roaring.Bitmap) {
	pending := t.pending[:0]
	for _, step := range t.pending {
		if partition == nil {
			interrupted := attempt(func() { t.Results[step] = run(v, step) })
			if interrupted == nil {
				continue
			}
			partition = interrupted.partition
		}
		pending = append(pending, step)
	}
	t.pending = pending
	return partition
}

func attempt(step func()) (interrupted *interruption) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *interruption:
			interrupted = cause
		default:
			panic(cause)
		}
	}()
	step()
	return nil
}

// Solve returns the outcomes of each job. The outcomes of one job partition its repos.
func Solve[Result any](ctx context.Context, x *Index, jobs []Job[Result]) ([][]Outcome[Result], error) {
	outcomes := make([][]Outcome[Result], len(jobs))
	var waiting []task[Result]
	for i, job := range jobs {
		if !job.Repos.IsEmpty() {
			waiting = append(waiting, newTask(i, job))
		}
	}
	for len(waiting) > 0 {
		ready := waiting
		waiting = nil
		for i := 0; i < len(ready); i++ {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			t := ready[i]
			partition := t.advance(x.view(t.Repos), jobs[t.job].Run)
			switch {
			case partition != nil:
				rest := t.split(partition)
				ready = append(ready, t, rest)
			case len(t.pending) > 0:
				waiting = append(waiting, t)
			default:
				outcomes[t.job] = append(outcomes[t.job], t.Outcome)
			}
		}
		if err := x.fetch(ctx); err != nil {
			return nil, err
		}
	}
	for _, ofJob := range outcomes {
		slices.SortFunc(ofJob, func(a, b Outcome[Result]) int { return int(a.Repos.Minimum()) - int(b.Repos.Minimum()) })
	}
	return outcomes, nil
}

// One solves a single job of a single step. Each outcome has one result.
func One[Result any](
	ctx context.Context, x *Index, repos *roaring.Bitmap, run func(*View) Result,
) ([]Outcome[Result], error) {
	job := Job[Result]{Repos: repos, Steps: 1, Run: func(v *View, _ int) Result { return run(v) }}
	outcomes, err := Solve(ctx, x, []Job[Result]{job})
	if err != nil {
		return nil, err
	}
	return outcomes[0], nil
}
