package ingest

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/slice"
	"github.com/tine-search/tine/internal/storage/store"
	"github.com/tine-search/tine/posting"
)

// A Compaction says how to rewrite a store.
type Compaction struct {
	// Slices is the new number of slices. Zero keeps the number.
	Slices int
	// ChunkSize and Jobs are as in a Change.
	ChunkSize, Jobs int
	// Progress, if set, is told from any goroutine how many of the slices are done.
	Progress func(done, total int)
}

// Compacted says what a compaction did.
type Compacted struct {
	// Generation is the store's newest afterwards.
	Generation uint64
	// Committed says whether the compaction made it.
	Committed bool
	// Rewritten counts the slices that were not compact already, of all Slices.
	Rewritten, Slices int
	// BytesBefore and BytesAfter are the sizes of all that the generation names.
	BytesBefore, BytesAfter int64
}

// compactor is the state of one compaction.
type compactor struct {
	Compaction
	uploads *uploads
	library *slice.SegmentCache
	// damaged are the objects that verify has marked. A slice with one is rewritten from what can still be read.
	damaged     map[string]bool
	onlyDamaged bool
	// drafts are the new slices. They outlive a lost commit: the next attempt only adds what the winner brought.
	drafts  []draft
	summary Compacted
}

// Compact rewrites each slice that is not as a fresh index would write it: one with content that no repo has any more,
// many small segments, or outlines from an older scanner. Answers stay the same, but for what a newer scanner finds.
func Compact(ctx context.Context, s store.Store, files store.Files, how Compaction) (*Compacted, error) {
	if err := checkSliceCount(how.Slices); err != nil {
		return nil, err
	}
	c := newCompactor(s, files, how)
	if _, _, err := c.run(ctx); err != nil {
		return nil, err
	}
	return &c.summary, nil
}

func newCompactor(s store.Store, files store.Files, how Compaction) *compactor {
	return &compactor{Compaction: how, uploads: &uploads{store: s, files: files}, library: slice.NewSegmentCache(files)}
}

func (c *compactor) run(ctx context.Context) (_ *catalog.Generation, committed bool, err error) {
	defer c.uploads.discardUnkept(ctx)
	if c.damaged, err = readMarks(ctx, c.uploads.store); err != nil {
		return nil, false, err
	}
	base, restored, err := LatestRestored(ctx, c.uploads.store)
	if err != nil || c.onlyDamaged && len(c.damaged) == 0 {
		return base, false, err
	}
	generation, committed, err := c.uploads.commit(ctx, base, c.apply)
	if err != nil {
		return nil, false, err
	}
	c.summary.Generation, c.summary.Committed, c.summary.BytesAfter = generation.Number, committed || restored, storedBytes(generation)
	return generation, c.summary.Committed, nil
}

func storedBytes(generation *catalog.Generation) (size int64) {
	for _, object := range generation.Objects() {
		size += object.Size
	}
	return size
}

func (c *compactor) apply(ctx context.Context, base *catalog.Generation) (*catalog.Generation, error) {
	next := base.Next()
	if len(base.Slices) > 0 {
		next.Slices = make([]catalog.Slice, cmp.Or(c.Slices, len(base.Slices)))
	}
	if len(c.drafts) != len(next.Slices) {
		c.drafts = make([]draft, len(next.Slices))
	}
	var done, rewritten atomic.Int64
	err := forEach(ctx, len(next.Slices), jobsOrDefault(c.Jobs), func(ctx context.Context, w *worker, i int) error {
		needed, err := c.needsRewrite(ctx, base, i, len(next.Slices))
		switch {
		case err != nil:
		case needed:
			rewritten.Add(1)
			if c.drafts[i].Lineage == 0 || c.drafts[i].epoch != base.Epoch {
				c.drafts[i] = draft{Slice: catalog.Slice{Lineage: rand.Uint64()>>11 | 1}, epoch: base.Epoch}
			}
			err = c.rewrite(ctx, w, base, i)
			next.Slices[i] = c.drafts[i].Slice
		default:
			next.Slices[i] = base.Slices[i]
		}
		if c.Progress != nil {
			c.Progress(int(done.Add(1)), len(next.Slices))
		}
		return err
	})
	c.summary = Compacted{Rewritten: int(rewritten.Load()), Slices: len(next.Slices), BytesBefore: storedBytes(base)}
	if err != nil || c.summary.Rewritten == 0 {
		return nil, err
	}
	return next, nil
}

func (c *compactor) isDamaged(stored *catalog.Slice) bool {
	return slices.ContainsFunc(stored.Objects(), func(object store.Object) bool { return c.damaged[object.Name] })
}

func (c *compactor) needsRewrite(ctx context.Context, base *catalog.Generation, index, count int) (bool, error) {
	if count != len(base.Slices) || c.isDamaged(&base.Slices[index]) {
		return true, nil
	}
	stored := base.Slices[index]
	if c.onlyDamaged {
		return false, nil
	}
	if len(stored.Tables) > 1 || slices.ContainsFunc(stored.Segments, func(s catalog.Segment) bool { return s.Scanner != symbol.Version }) {
		return true, nil
	}
	opened, err := c.library.Open(ctx, stored)
	if err != nil {
		return false, err
	}
	defer opened.Close()
	used := posting.NewSet(opened.Blobs())
	for i := range opened.Table.Rows {
		used.Add(int(opened.Table.Rows[i].Blob))
	}
	from, to := cheapestMerge(opened.Segments)
	return used.Count() < opened.Blobs() || from != to, nil
}
