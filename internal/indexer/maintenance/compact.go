package maintenance

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"github.com/tine-search/tine/internal/indexer/writer"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/slice"
	"github.com/tine-search/tine/internal/storage/store"
	"github.com/tine-search/tine/posting"
)

// CompactOptions say how to rewrite a store.
type CompactOptions struct {
	// Slices is the new number of slices. Zero keeps the number.
	Slices int
	// ChunkSize is the mean size of a chunk, and Jobs is how many slices are written at once. Zero takes the default.
	ChunkSize, Jobs int
	// Progress, if set, is called from any goroutine with the number of slices that are done.
	Progress func(done, total int)
}

// A CompactSummary says what a compaction did.
type CompactSummary struct {
	// Generation is the store's newest afterwards.
	Generation uint64
	// Format is that generation's.
	Format int
	// Committed says whether the compaction made it.
	Committed bool
	// Rewritten counts the slices that were not compact already, of all Slices.
	Rewritten, Slices int
	// BytesBefore and BytesAfter are the sizes of all that the generation names.
	BytesBefore, BytesAfter int64
}

// compactor is the state of one compaction.
type compactor struct {
	CompactOptions
	store    store.Store
	txn      *writer.Txn
	segments *slice.SegmentCache
	// damaged are the objects that verify has marked. A slice with one is rewritten from what can still be read.
	damaged map[string]bool
	// chosen, if not nil, limits the compaction to marked slices and these, by number, while they have this lineage.
	chosen map[int]uint64
	// upgrade rewrites all slices of a store that has an older format, and none of any other.
	upgrade bool
	// drafts are the new slices. They are kept if another writer commits first, so that the next attempt only has to
	// add that writer's files.
	drafts  []draft
	summary CompactSummary
}

// Compact rewrites each slice that is not as a fresh index would write it: one with content that no repo has any more,
// many small segments, or outlines from an older scanner. Answers stay the same, except for what a newer scanner finds.
func Compact(ctx context.Context, s store.Store, files store.Files, options CompactOptions) (*CompactSummary, error) {
	if err := catalog.CheckSliceCount(cmp.Or(options.Slices, catalog.DefaultSlices)); err != nil {
		return nil, err
	}
	c := newCompactor(s, files, options)
	if _, _, err := c.run(ctx); err != nil {
		return nil, err
	}
	return &c.summary, nil
}

func newCompactor(s store.Store, files store.Files, options CompactOptions) *compactor {
	return &compactor{
		CompactOptions: options, store: s, txn: writer.Begin(s, files), segments: slice.NewSegmentCache(files),
	}
}

func (c *compactor) run(ctx context.Context) (_ *catalog.Generation, committed bool, err error) {
	defer c.txn.Close(ctx)
	if c.damaged, err = readMarks(ctx, c.store); err != nil {
		return nil, false, err
	}
	base, restored, err := RestoreCatalog(ctx, c.store)
	if err != nil || c.chosen != nil && len(c.chosen)+len(c.damaged) == 0 {
		return base, false, err
	}
	generation, committed, err := c.txn.Commit(ctx, base, c.apply)
	if err != nil {
		return nil, false, err
	}
	c.summary.Generation = generation.Number
	c.summary.Format = generation.Format
	c.summary.Committed = committed || restored
	c.summary.BytesAfter = storedBytes(generation)
	return generation, c.summary.Committed, nil
}

func storedBytes(generation *catalog.Generation) int64 { return sizeOf(generation.Objects()) }

func sizeOf(objects []store.Object) (size int64) {
	for _, object := range objects {
		size += object.Size
	}
	return size
}

func (c *compactor) apply(ctx context.Context, base *catalog.Generation) (*catalog.Generation, error) {
	next := base.Next()
	if c.upgrade {
		next.Format = catalog.Format
	}
	markedLayers := c.anyMarked(base.Layers())
	if markedLayers {
		next.DropLayers()
	}
	if len(base.Slices) > 0 {
		next.Slices = make([]catalog.Slice, cmp.Or(c.Slices, len(base.Slices)))
	}
	if len(c.drafts) != len(next.Slices) {
		c.drafts = make([]draft, len(next.Slices))
	}
	var done, rewritten atomic.Int64
	err := writer.ForEach(ctx, len(next.Slices), c.Jobs, func(ctx context.Context, w *writer.Worker, i int) error {
		needed, err := c.needsRewrite(ctx, base, i, len(next.Slices))
		if needed {
			rewritten.Add(1)
			err = c.rewrite(ctx, w, base, c.txn.Target(next), i)
			next.Slices[i] = c.drafts[i].Slice
		} else if err == nil {
			next.Slices[i] = base.Slices[i]
		}
		if c.Progress != nil {
			c.Progress(int(done.Add(1)), len(next.Slices))
		}
		return err
	})
	c.summary = CompactSummary{Rewritten: int(rewritten.Load()), Slices: len(next.Slices), BytesBefore: storedBytes(base)}
	if err != nil || c.summary.Rewritten == 0 && !markedLayers {
		return nil, err
	}
	return next, nil
}

func (c *compactor) anyMarked(objects []store.Object) bool {
	return slices.ContainsFunc(objects, func(object store.Object) bool { return c.damaged[object.Name] })
}

func (c *compactor) needsRewrite(ctx context.Context, base *catalog.Generation, index, count int) (bool, error) {
	if count != len(base.Slices) || c.anyMarked(base.Slices[index].Objects()) {
		return true, nil
	}
	stored := base.Slices[index]
	if c.upgrade {
		return base.Format < catalog.Format, nil
	}
	if c.chosen != nil {
		lineage, isChosen := c.chosen[index]
		return isChosen && lineage == stored.Lineage, nil
	}
	otherScanner := func(s catalog.Segment) bool { return s.Scanner != symbol.Version }
	if len(stored.Tables) > 1 || slices.ContainsFunc(stored.Segments, otherScanner) {
		return true, nil
	}
	opened, err := c.segments.Open(ctx, stored)
	if err != nil {
		return false, err
	}
	defer opened.Close()
	used := posting.NewSet(opened.Blobs())
	for i := range opened.Table.Rows {
		used.Add(int(opened.Table.Rows[i].Blob))
	}
	return used.Count() < opened.Blobs() || writer.CanMerge(opened.Segments), nil
}
