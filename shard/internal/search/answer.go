package search

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/storage/catalog"
)

// A job is one request being answered.
type job struct {
	ctx        context.Context //nolint:containedctx // A job lasts for one call of Answer.
	generation *catalog.Generation
	// views are those of the slices that are asked for and at hand.
	views []*View
	// repos are the only ones that the answer may depend on. everyRepo says that the generation has no other.
	repos     *roaring.Bitmap
	everyRepo bool

	sets setArena

	mu    sync.Mutex
	stats wire.Stats
}

// Answer answers a request for those of its slices that have a view. A bad request is an *api.Error,
// and an object that cannot be trusted is a *segment.DamageError.
func Answer(ctx context.Context, generation *catalog.Generation, views map[int]*View, request *wire.Request) (reply *wire.Reply, err error) {
	j := &job{ctx: ctx, generation: generation, repos: request.Repos, views: make([]*View, 0, len(request.Slices))}
	defer j.sets.release()
	if j.repos == nil {
		j.repos = roaring.New()
	}
	j.everyRepo = true
	for i := range generation.Repos {
		j.everyRepo = j.everyRepo && j.repos.Contains(generation.Repos[i].ID)
	}
	reply = &wire.Reply{Slices: make([]int, 0, len(request.Slices))}
	for _, number := range request.Slices {
		if view := views[number]; view != nil {
			j.views = append(j.views, view)
			reply.Slices = append(reply.Slices, number)
		}
	}

	switch {
	case request.Search != nil:
		reply.Search, err = j.search(request.Search)
	case request.Count != nil:
		reply.Count, err = j.count(request.Count)
	case request.List != nil:
		reply.List = j.list(request.List)
	case request.Read != nil:
		reply.Read, err = j.read(request.Read)
	case request.Names != nil:
		reply.Names, err = j.names(request.Names)
	case request.Diff != nil:
		reply.Diff, err = j.diff(request.Diff)
	case request.Symbols != nil:
		reply.Symbols, err = j.symbols(request.Symbols)
	case request.Inspect != nil:
		reply.Inspect, err = j.inspect(request.Inspect, reply.Slices)
	default:
		err = api.Errorf(api.BadRequest, "the shard does not know this question; it may be older than the router")
	}
	if err == nil {
		// A scanner that was stopped has missed matches.
		err = ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	reply.Stats = j.stats
	return reply, nil
}

// selected returns those of some repos that the request is about. The result is shared: do not change it.
func (j *job) selected(repos *roaring.Bitmap) *roaring.Bitmap {
	if j.everyRepo {
		return repos
	}
	return roaring.And(repos, j.repos)
}

// sees reports whether any repo of the request has a row.
func (j *job) sees(view *View, row int) bool {
	return j.everyRepo || view.Table.Repos(row).Intersects(j.repos)
}

// firstByName returns the name of the first of some repos.
func (j *job) firstByName(repos *roaring.Bitmap) string {
	for i := range j.generation.Repos {
		if repo := &j.generation.Repos[i]; repos.Contains(repo.ID) {
			return repo.Name
		}
	}
	return ""
}

var errPanicked = errors.New("a worker panicked")

// onAllCores runs step on up to most goroutines, this one included, each with a worker, until it has no more to do.
func (j *job) onAllCores(most int, step func(w *worker) (more bool, err error)) error {
	var (
		group  sync.WaitGroup
		failed atomic.Pointer[error]
	)
	work := func() {
		// A panic is passed to the caller, who can recover, once the other workers have let go of the slices.
		defer func() {
			if cause := recover(); cause != nil {
				failed.Store(new(fmt.Errorf("%w: %v\n%s", errPanicked, cause, debug.Stack())))
			}
		}()
		w := newWorker(j)
		for more := true; more && failed.Load() == nil; {
			err := j.ctx.Err()
			if err == nil {
				more, err = step(w)
			}
			if err != nil {
				cause := err
				failed.CompareAndSwap(nil, &cause)
			}
		}
		j.mu.Lock()
		j.stats.Add(w.stats)
		j.mu.Unlock()
		w.release()
	}
	for range min(runtime.GOMAXPROCS(0), most) - 1 {
		group.Go(work)
	}
	work()
	group.Wait()
	err := failed.Load()
	if err == nil {
		return nil
	}
	if errors.Is(*err, errPanicked) {
		panic(*err)
	}
	return *err
}

// eachView runs do, guarded against faults, for each of the job's views by its index, on all cores.
func (j *job) eachView(do func(w *worker, index int) error) error {
	var next atomic.Int64
	return j.onAllCores(len(j.views), func(w *worker) (bool, error) {
		index := int(next.Add(1)) - 1
		if index >= len(j.views) {
			return false, nil
		}
		return true, j.views[index].Guard(func() error { return do(w, index) })
	})
}
