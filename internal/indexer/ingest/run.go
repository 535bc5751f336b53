package ingest

import (
	"cmp"
	"context"
	"time"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/indexer/ctags"
	"github.com/tine-search/tine/internal/indexer/maintenance"
	"github.com/tine-search/tine/internal/indexer/writer"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/slice"
	"github.com/tine-search/tine/internal/storage/store"
)

// run is the state of one Run.
type run struct {
	change   Change
	txn      *writer.Txn
	segments *slice.SegmentCache
	repos    []*pendingRepo
	// current has the stored repos that were indexed by the current rules.
	current *roaring.Bitmap
	// batches holds, for each slice, the files that fall into it and what has been written of them.
	batches  []*sliceBatch
	progress progress
}

// Run applies a change to the store's newest generation and commits the result, unless that changes nothing.
// If another writer commits first, the change is applied to that generation instead.
func Run(ctx context.Context, s store.Store, files store.Files, change Change) (summary *Summary, err error) {
	if change.Metrics == nil {
		change.Metrics = NewMetrics(nil)
	}
	defer func(started time.Time) { change.Metrics.observe(summary, started) }(time.Now())
	if err := catalog.CheckSliceCount(cmp.Or(change.Slices, catalog.DefaultSlices)); err != nil {
		return nil, err
	}
	if change.Ctags {
		if err := ctags.Check(); err != nil {
			return nil, err
		}
	}
	r := &run{change: change, txn: writer.Begin(s, files), segments: slice.NewSegmentCache(files)}
	r.progress.report = change.Progress
	r.progress.pending = change.Metrics.pending
	defer r.txn.Close(ctx)

	base, repaired, err := maintenance.Repair(ctx, s, files, change.Jobs)
	if err != nil {
		return nil, err
	}
	if err := r.listRepos(ctx, s, base); err != nil {
		return nil, err
	}
	generation, committed, err := r.txn.Commit(ctx, base, r.apply)
	if err != nil {
		return nil, err
	}
	r.writeHints(ctx, s, generation)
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
		if err := r.updateSlices(ctx, next, edit); err != nil {
			return nil, err
		}
	}
	if !r.describeRepos(base, next, edit) {
		return nil, nil //nolint:nilnil // No generation is the answer when nothing changed.
	}
	return next, nil
}

func (r *run) updateSlices(ctx context.Context, next *catalog.Generation, e *edit) error {
	if len(r.batches) != len(next.Slices) {
		r.batches = groupBySlice(r.repos, len(next.Slices))
	}
	r.progress.start(r.batches)
	update := func(ctx context.Context, w *writer.Worker, i int) (err error) {
		next.Slices[i], err = r.updateSlice(ctx, w, r.batches[i], next.Slices[i], r.txn.Target(next), e)
		return err
	}
	return writer.ForEach(ctx, len(next.Slices), r.change.Jobs, update)
}

func (r *run) summary(generation *catalog.Generation, committed bool) *Summary {
	summary := &Summary{Generation: generation.Number, Committed: committed}
	for _, repo := range r.repos {
		summary.Repos = append(summary.Repos, repo.summary)
	}
	for _, batch := range r.batches {
		summary.add(batch.work)
	}
	summary.BytesWritten = r.txn.BytesCommitted()
	return summary
}
