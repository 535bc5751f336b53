package engine

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/storage/catalog"
)

// An inquiry is one request to the engine, on one generation, however many rounds it takes.
type inquiry struct {
	*Engine
	generation *catalog.Generation
	// visible are the repos that the caller may see, by name. Nothing may depend on any other.
	visible []catalog.Repo
	// selected are the ids of those that the request is about.
	selected *roaring.Bitmap
	partial  bool
	started  time.Time

	mu      sync.Mutex
	missing []int
	work    wire.Stats
}

// ask puts a question to the shards. It asks every slice about the selected repos, unless the request names others.
// A slice that cannot be asked is an error or, if the caller accepts a partial answer, noted in the coverage.
// It is safe for concurrent use.
func (q *inquiry) ask(ctx context.Context, request wire.Request) ([]*wire.Reply, error) {
	request.Generation = q.generation.Number
	if request.Repos == nil {
		request.Repos = q.selected
	}
	if request.Slices == nil {
		request.Slices = make([]int, len(q.generation.Slices))
		for i := range request.Slices {
			request.Slices[i] = i
		}
	}
	if len(request.Slices) == 0 {
		return nil, nil
	}
	replies, missing, err := q.cluster.Gather(ctx, &request)
	if err != nil {
		return nil, err
	}
	if len(missing) > 0 && !q.partial {
		slices.Sort(missing)
		problem := api.Errorf(api.Incomplete, "%d of %d slices cannot be searched just now, so there is no complete answer",
			len(missing), len(q.generation.Slices))
		problem.Missing = missing
		return nil, problem
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.missing = append(q.missing, missing...)
	for _, reply := range replies {
		q.work.Add(reply.Stats)
	}
	return replies, nil
}

// sliceOf returns the one slice that can hold a path, as a request's list.
func (q *inquiry) sliceOf(path string) []int {
	if len(q.generation.Slices) == 0 {
		return []int{}
	}
	return []int{catalog.SliceOf(path, len(q.generation.Slices))}
}

func (q *inquiry) coverage() api.Coverage {
	q.mu.Lock()
	defer q.mu.Unlock()
	slices.Sort(q.missing)
	q.missing = slices.Compact(q.missing)
	return api.Coverage{Complete: len(q.missing) == 0, Missing: append([]int{}, q.missing...), Generation: q.generation.Number}
}

func (q *inquiry) stats() api.Stats {
	q.mu.Lock()
	defer q.mu.Unlock()
	return api.Stats{
		Candidates: q.work.Candidates, BytesRead: q.work.BytesRead, ListsRead: q.work.ListsRead,
		TookMS: float64(time.Since(q.started).Microseconds()) / 1000,
	}
}
