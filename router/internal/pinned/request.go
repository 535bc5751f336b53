// Package pinned is one API request, pinned to one generation for as many rounds to the shards as it takes.
//
// To answer a route, call Begin, narrow the selected repos with ParseFilter or SelectRepo, send questions with Ask,
// and put Coverage into the answer.
package pinned

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/router/internal/fanout"
)

// A Request knows its generation, the repos that it is about, and which slices have failed to answer.
// Once its repos are selected, it is safe for concurrent use.
type Request struct {
	Generation *catalog.Generation
	// Visible are the repos that the caller may see, sorted by name. Nothing may depend on any other.
	Visible []catalog.Repo
	// Selected are the ids of the visible repos that the request is about.
	Selected *roaring.Bitmap

	visibleIDs *roaring.Bitmap
	cluster    fanout.Cluster
	isScoped   bool
	partial    bool
	started    time.Time

	mu      sync.Mutex
	missing []int
	work    wire.Stats
}

// Begin pins a generation, and selects every repo that the caller may see.
// With partial, a slice that cannot be reached is noted in the coverage instead of failing the request.
func Begin(ctx context.Context, cluster fanout.Cluster, at api.At, partial bool) (*Request, error) {
	started := time.Now()
	generation, err := cluster.Pin(ctx, at)
	if err != nil {
		return nil, err
	}
	r := &Request{Generation: generation, Visible: generation.Repos, cluster: cluster, partial: partial, started: started}
	r.visibleIDs = generation.RepoIDs()
	if scope := api.ScopeOf(ctx); scope != nil {
		r.isScoped = true
		r.Visible = nil
		for _, repo := range generation.Repos {
			if scope(repo.Name) {
				r.Visible = append(r.Visible, repo)
			}
		}
		r.visibleIDs = r.ReposWhere(func(string) bool { return true })
	}
	r.Selected = r.visibleIDs.Clone()
	return r, nil
}

// At names the request's generation, for a further request that must see the same files.
func (r *Request) At() api.At { return api.At{Generation: r.Generation.Number} }

// Protocol returns the newest version of the wire protocol that every shard speaks.
func (r *Request) Protocol() int { return r.cluster.Protocol() }

// NeedProtocol returns an error unless every shard speaks a version of the wire protocol.
func (r *Request) NeedProtocol(version int) error {
	if r.Protocol() < version {
		return api.Errorf(api.NotReady, "some shards are older than this router and cannot answer this; upgrade them")
	}
	return nil
}

// Ask sends a question to the shards. It asks every slice about the selected repos, unless the request names others.
func (r *Request) Ask(ctx context.Context, request wire.Request) ([]*wire.Reply, error) {
	request.Generation = r.Generation.Number
	if request.Repos == nil {
		request.Repos = r.Selected
	}
	if request.Slices == nil {
		request.Slices = make([]int, len(r.Generation.Slices))
		for i := range request.Slices {
			request.Slices[i] = i
		}
	}
	if len(request.Slices) == 0 {
		return nil, nil
	}
	replies, missing, err := r.cluster.Gather(ctx, &request)
	if err != nil {
		return nil, err
	}
	if len(missing) > 0 && !r.partial {
		return nil, r.IncompleteError(missing)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.missing = append(r.missing, missing...)
	for _, reply := range replies {
		r.work.Add(reply.Stats)
	}
	return replies, nil
}

// IncompleteError refuses an answer that needs some missing slices.
func (r *Request) IncompleteError(missing []int) error {
	problem := api.Errorf(api.Incomplete,
		"%d of %d slices cannot be searched just now, so there is no complete answer",
		len(missing), len(r.Generation.Slices))
	problem.Missing = slices.Sorted(slices.Values(missing))
	return problem
}

// sliceOf returns, as a list, the one slice that can hold a path.
func (r *Request) sliceOf(path string) []int {
	if len(r.Generation.Slices) == 0 {
		return []int{}
	}
	return []int{catalog.SliceOf(path, len(r.Generation.Slices))}
}

// Complete reports whether every slice has answered so far.
func (r *Request) Complete() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.missing) == 0
}

// Coverage says which slices the answer lacks.
func (r *Request) Coverage() api.Coverage {
	r.mu.Lock()
	defer r.mu.Unlock()
	slices.Sort(r.missing)
	r.missing = slices.Compact(r.missing)
	return api.Coverage{
		Complete: len(r.missing) == 0, Missing: append([]int{}, r.missing...), Generation: r.Generation.Number,
	}
}

// Stats returns the work that the shards have done, and the time since Begin.
func (r *Request) Stats() api.Stats {
	r.mu.Lock()
	defer r.mu.Unlock()
	return api.Stats{
		Candidates: r.work.Candidates, BytesRead: r.work.BytesRead, ListsRead: r.work.ListsRead,
		TookMS: float64(time.Since(r.started).Microseconds()) / 1000,
	}
}
