package ingest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/outline"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/slice"
	"github.com/tine-search/tine/internal/storage/table"
)

// A draft is a slice that a compaction has written and not yet committed.
type draft struct {
	catalog.Slice
	epoch uint64
}

// A liveRow is a row of one of the slices that a new one is made from.
type liveRow struct {
	*table.Row
	from *slice.Slice
	// mayBeLost says that verify has found damage in that slice.
	mayBeLost bool
}

// rewrite brings a draft up to all the files of base that belong in it.
func (c *compactor) rewrite(ctx context.Context, w *worker, base *catalog.Generation, index int) error {
	var (
		rows []liveRow
		lost = roaring.New()
		all  = allRepos(base)
	)
	// A slice is a range of hashes, so it draws on the old slices whose ranges overlap it.
	old := len(base.Slices)
	count := len(c.drafts)
	for i := index * old / count; i*count < (index+1)*old; i++ {
		lost.AddMany(base.Slices[i].Lost)
		marked := c.isDamaged(&base.Slices[i])
		opened, err := c.library.Open(ctx, base.Slices[i])
		if marked && isDamage(err) {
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

	d := &c.drafts[index]
	entries, err := c.copyRows(ctx, w, d, rows, lost)
	if err != nil {
		return err
	}
	empty := new(table.Table)
	next, _ := empty.Update(all, entries)
	d.Tables, d.Lost = nil, lost.ToArray()
	if len(next.Rows) > 0 {
		d.Tables, err = c.uploads.putTable(ctx, d.epoch, nil, empty, next)
	}
	return err
}

func allRepos(generation *catalog.Generation) *roaring.Bitmap {
	ids := roaring.New()
	for _, repo := range generation.Repos {
		ids.Add(repo.ID)
	}
	return ids
}

// copyRows adds to the draft the blobs that it lacks, and returns the rows with their new blob numbers.
// The repos of a row that cannot be read any more are added to lost.
func (c *compactor) copyRows(ctx context.Context, w *worker, d *draft, rows []liveRow, lost *roaring.Bitmap) ([]table.Entry, error) {
	written, err := c.library.OpenSegments(ctx, d.Segments)
	if err != nil {
		return nil, err
	}
	defer written.Close()
	blobs := newBlobWriter(w.builderFor(ctx, c.uploads, d.epoch), written, blobNumbers(written), cmp.Or(c.ChunkSize, segment.DefaultChunkSize))

	entries := make([]table.Entry, 0, len(rows))
	err = written.Guard(func() error {
		for _, row := range rows {
			if err := ctx.Err(); err != nil {
				return err
			}
			entry := table.Entry{File: row.File, Repos: row.from.Table.Sets[row.Set]}
			key := row.from.Blob(row.Blob).BlobKey
			var known bool
			if entry.Blob, known = blobs.numberOf(key); !known {
				stored, err := w.readStored(row.from, row.Row)
				if row.mayBeLost && isDamage(err) {
					lost.Or(entry.Repos)
					continue
				}
				if err != nil {
					return err
				}
				if entry.Blob, err = blobs.put(key, stored); err != nil {
					return err
				}
			}
			entries = append(entries, entry)
		}
		return blobs.flush()
	})
	if err != nil {
		return nil, err
	}
	d.Segments = slices.Concat(d.Segments, blobs.segments)
	return entries, nil
}

// readStored returns the content of a row, checked against its hash. It is good until the worker reads again.
func (w *worker) readStored(from *slice.Slice, row *table.Row) (content, error) {
	blob := from.Blob(row.Blob)
	c := content{size: int(blob.Size)}
	if row.Skip != source.NotSkipped {
		return c, nil
	}
	err := from.Guard(func() (err error) {
		if c.raw, err = from.AppendOriginal(w.raw[:0], blob); err != nil {
			return err
		}
		if w.raw, c.text = c.raw, c.raw; sha256.Sum256(c.raw) != blob.Hash {
			return &segment.DamageError{Object: "of " + row.Path, Cause: errors.New("the content does not have its hash")}
		}
		if len(blob.Original) > 0 {
			if c.text, err = from.AppendParts(nil, blob.Parts); err != nil {
				return err
			}
		}
		if blob.Syntax&symbol.Tagged != 0 {
			var outline outline.Reader
			err = from.Outline(row.Blob, &outline)
			c.tags = new(outline.All())
			return err
		}
		return nil
	})
	return c, err
}

// compareTestsLast orders files as they are written. Like files together make posting lists fall into runs.
func compareTestsLast(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}
