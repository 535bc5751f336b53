// Package job holds what the packages search, inspect and browse share while they answer one request:
// the open slices, the repos that the request may see, the work counters, and a way to use all cores.
package job

import (
	"context"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/storage/catalog"
)

// A Job is one request being answered. It is safe for concurrent use.
type Job struct {
	Context    context.Context //nolint:containedctx // A job lasts for one request.
	Generation *catalog.Generation
	// Repos are the only repos that the answer may depend on.
	Repos *roaring.Bitmap
	// Views are the slices to answer from, by their numbers in Slices.
	Views  []*View
	Slices []int

	// allRepos says that Repos has every repo of the generation.
	allRepos bool

	mu    sync.Mutex
	stats wire.Stats
}

// New returns a job without slices. With nil repos it sees no file.
func New(ctx context.Context, generation *catalog.Generation, repos *roaring.Bitmap) *Job {
	if repos == nil {
		repos = roaring.New()
	}
	all := generation.RepoIDs()
	allRepos := all.AndCardinality(repos) == all.GetCardinality()
	return &Job{Context: ctx, Generation: generation, Repos: repos, allRepos: allRepos}
}

// AddSlice adds a slice to answer from. Call it before the work starts.
func (j *Job) AddSlice(number int, view *View) {
	j.Slices = append(j.Slices, number)
	j.Views = append(j.Views, view)
}

// SeesAllRepos reports whether the request is about every repo.
func (j *Job) SeesAllRepos() bool { return j.allRepos }

var noRepos = roaring.New()

// Selected returns those of some repos that the request is about. The result is shared: do not change it.
func (j *Job) Selected(repos *roaring.Bitmap) *roaring.Bitmap {
	if j.allRepos {
		return repos
	}
	// Among many forks, most sets have none of the few that a request names.
	if !repos.Intersects(j.Repos) {
		return noRepos
	}
	return roaring.And(repos, j.Repos)
}

// Visible reports whether any repo of the request has a row.
func (j *Job) Visible(view *View, row int) bool {
	return j.allRepos || view.Table.Repos(row).Intersects(j.Repos)
}

// AddStats counts work.
func (j *Job) AddStats(more wire.Stats) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.stats.Add(more)
	j.stats.Planning += more.Planning
}

// Stats returns the work so far.
func (j *Job) Stats() wire.Stats {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.stats
}
