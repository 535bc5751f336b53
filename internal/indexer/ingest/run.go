package ingest

import (
	"cmp"
	"context"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tine-search/tine/internal/indexer/ctags"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/slice"
	"github.com/tine-search/tine/internal/storage/store"
)

// defaultMaxJobs keeps a run under 2 GB on a machine with many cores.
const defaultMaxJobs = 4

func jobsOrDefault(jobs int) int {
	return cmp.Or(max(jobs, 0), min(runtime.GOMAXPROCS(0), defaultMaxJobs))
}

// checkSliceCount lets zero pass, which leaves the number to the store.
func checkSliceCount(count int) error {
	return catalog.CheckSliceCount(cmp.Or(count, catalog.DefaultSlices))
}

// run is the state of one Run.
type run struct {
	change  Change
	uploads *uploads
	library *slice.SegmentCache
	repos   []*pendingRepo
	// shares holds, for each slice, the files that fall into it and what has been written of them.
	shares   []*share
	progress progress
}

// Run applies a change to the store's newest generation and commits the result, unless that changes nothing.
// If another writer commits first, the change is applied to that generation instead.
func Run(ctx context.Context, s store.Store, files store.Files, change Change) (summary *Summary, err error) {
	if change.Metrics == nil {
		change.Metrics = NewMetrics(nil)
	}
	defer func(started time.Time) { change.Metrics.ended(summary, started) }(time.Now())
	if err := checkSliceCount(change.Slices); err != nil {
		return nil, err
	}
	if change.Ctags {
		if err := ctags.Check(); err != nil {
			return nil, err
		}
	}
	change.ChunkSize = cmp.Or(change.ChunkSize, segment.DefaultChunkSize)
	change.Jobs = jobsOrDefault(change.Jobs)
	r := &run{change: change, uploads: &uploads{store: s, files: files}, library: slice.NewSegmentCache(files)}
	r.progress.report = change.Progress
	r.progress.pending = change.Metrics.pending
	defer r.uploads.discardUnkept(ctx)

	base, repaired, err := latestRepaired(ctx, s, files, change.Jobs)
	if err != nil {
		return nil, err
	}
	if err := r.listRepos(ctx, s, base); err != nil {
		return nil, err
	}
	generation, committed, err := r.uploads.commit(ctx, base, r.apply)
	if err != nil {
		return nil, err
	}
	r.rememberFingerprints(ctx, s, generation)
	return r.summary(generation, committed || repaired), nil
}

// apply writes all that the generation after base needs, and returns it, or nil if it would equal base.
func (r *run) apply(ctx context.Context, base *catalog.Generation) (*catalog.Generation, error) {
	next := base.Next()
	if len(next.Slices) == 0 {
		next.Slices = make([]catalog.Slice, cmp.Or(r.change.Slices, catalog.DefaultSlices))
	}
	edit, err := r.assignIDs(next)
	if err != nil {
		return nil, err
	}
	if !edit.replaced.IsEmpty() {
		if len(r.shares) != len(next.Slices) {
			r.shares = shareOut(r.repos, len(next.Slices))
		}
		r.progress.start(r.shares)
		err := forEach(ctx, len(next.Slices), r.change.Jobs, func(ctx context.Context, w *worker, i int) (err error) {
			next.Slices[i], err = r.applyShare(ctx, w, r.shares[i], next.Slices[i], next.Epoch, edit)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	if !r.describeRepos(base, next, edit) {
		return nil, nil //nolint:nilnil // No generation is the answer when nothing changed.
	}
	return next, nil
}

// forEach runs do for each index below count on some goroutines, each with a worker of its own.
func forEach(ctx context.Context, count, jobs int, do func(ctx context.Context, w *worker, i int) error) error {
	indexes := make(chan int, count)
	for i := range count {
		indexes <- i
	}
	close(indexes)
	group, ctx := errgroup.WithContext(ctx)
	for range min(jobs, count) {
		group.Go(func() error {
			w := new(worker)
			defer w.tagger.Close()
			for i := range indexes {
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := do(ctx, w, i); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

func (r *run) summary(generation *catalog.Generation, committed bool) *Summary {
	summary := &Summary{Generation: generation.Number, Committed: committed}
	for _, repo := range r.repos {
		summary.Repos = append(summary.Repos, repo.summary)
	}
	for _, share := range r.shares {
		summary.add(share.work)
	}
	summary.BytesWritten = r.uploads.keptBytes
	return summary
}
