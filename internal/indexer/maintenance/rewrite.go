package maintenance

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/indexer/writer"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/slice"
	"github.com/tine-search/tine/internal/storage/table"
)

// A draft is a slice that a compaction has written and not yet committed.
type draft struct {
	catalog.Slice
	target writer.Target
	// from are the slices whose files it has, once it is finished.
	from []catalog.Slice
}

// A liveRow is a row of one of the slices that a new one is made from.
type liveRow struct {
	*table.Row
	from *slice.Slice
	// mayBeLost says that verify has found damage in that slice.
	mayBeLost bool
}

// rewrite adds to a draft all the files of base that belong in it.
func (c *compactor) rewrite(
	ctx context.Context, w *writer.Worker, base *catalog.Generation, target writer.Target, index int,
) error {
	d := &c.drafts[index]
	if d.Lineage == 0 || d.target != target {
		*d = draft{Slice: catalog.Slice{Lineage: newLineage()}, target: target}
	}
	// A slice is a range of hashes, so its rows come from the old slices whose ranges overlap it.
	old := len(base.Slices)
	count := len(c.drafts)
	from := base.Slices[index*old/count : ((index+1)*old+count-1)/count]
	if slices.EqualFunc(from, d.from, func(a, b catalog.Slice) bool { return a.Equal(b) }) {
		return nil
	}
	d.from = nil
	var rows []liveRow
	lost := roaring.New()
	all := base.RepoIDs()
	for _, stored := range from {
		lost.AddMany(stored.Lost)
		marked := c.anyMarked(stored.Objects())
		opened, err := c.segments.Open(ctx, stored)
		if marked && writer.IsDamage(err) {
			lost.Or(all)
			continue
		}
		if err != nil {
			return err
		}
		defer opened.Close()
		for r := range opened.Table.Rows {
			if row := &opened.Table.Rows[r]; catalog.SliceOf(row.Path, count) == index {
				rows = append(rows, liveRow{row, opened, marked})
			}
		}
	}
	slices.SortStableFunc(rows, func(a, b liveRow) int {
		return cmp.Or(compareTestsLast(a.Test, b.Test), strings.Compare(a.Path, b.Path))
	})

	entries, err := c.copyRows(ctx, w, d, rows, lost)
	if err != nil {
		return err
	}
	empty := new(table.Table)
	next, _ := empty.Update(all, entries)
	d.Tables = nil
	d.Lost = lost.ToArray()
	if len(next.Rows) > 0 {
		if d.Tables, err = c.txn.PutTable(ctx, d.target, nil, empty, next); err != nil {
			return err
		}
	}
	d.from = from
	return nil
}

// newLineage returns a random number that is not zero, and that has at most the 53 bits that any JSON reader keeps.
func newLineage() uint64 { return rand.Uint64()>>11 | 1 }

// copyRows adds to the draft the blobs that it lacks, and returns the rows with their new blob numbers.
// The repos of a row that cannot be read any more are added to lost.
func (c *compactor) copyRows(
	ctx context.Context, w *writer.Worker, d *draft, rows []liveRow, lost *roaring.Bitmap,
) ([]table.Entry, error) {
	written, err := c.segments.OpenSegments(ctx, d.Segments)
	if err != nil {
		return nil, err
	}
	defer written.Close()
	blobs := c.txn.NewBlobWriter(ctx, w, d.target, written, writer.BlobNumbers(written), c.ChunkSize)

	entries := make([]table.Entry, 0, len(rows))
	var added []catalog.Segment
	err = written.Guard(func() (err error) {
		for _, row := range rows {
			if err := ctx.Err(); err != nil {
				return err
			}
			entry := table.Entry{File: row.File, Repos: row.from.Table.Sets[row.Set]}
			key := row.from.Blob(row.Blob).BlobKey
			var known bool
			if entry.Blob, known = blobs.Lookup(key); !known {
				stored, err := w.ReadStored(row.from, row.Row)
				if row.mayBeLost && writer.IsDamage(err) {
					lost.Or(entry.Repos)
					continue
				}
				if err != nil {
					return err
				}
				if entry.Blob, err = blobs.Put(key, stored); err != nil {
					return err
				}
			}
			entries = append(entries, entry)
		}
		added, err = blobs.Finish()
		return err
	})
	if err != nil {
		return nil, err
	}
	d.Segments = slices.Concat(d.Segments, added)
	return entries, nil
}

// compareTestsLast orders files as they are written. Keeping similar files together gives posting lists long runs.
func compareTestsLast(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}
