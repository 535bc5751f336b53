package ingest

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/indexer/writer"
	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/slice"
	"github.com/tine-search/tine/internal/storage/table"
)

// A sliceBatch is the part of a run that falls into one slice.
type sliceBatch struct {
	files []listedFile

	// The rest is set once the files have been written. It is reused if another writer commits first,
	// unless that writer compacted the slice or began an epoch.
	written  bool
	lineage  uint64
	target   writer.Target
	segments []catalog.Segment
	// firstNewBlob is the number of the first blob of those segments, in the slice that they were written for.
	firstNewBlob int
	entries      []pendingEntry
	// counts has an element for each pending repo.
	counts []fileCounts
	work   Work
}

type listedFile struct {
	*source.File
	// repo indexes the run's pending repos.
	repo int
}

// A pendingEntry is a file and the pending repos that have it.
type pendingEntry struct {
	table.File
	key   segment.BlobKey
	repos *roaring.Bitmap
}

type fileCounts struct {
	bytes      int64
	skipped    map[source.Skip]int
	crLineEnds []string
}

func groupBySlice(repos []*pendingRepo, count int) []*sliceBatch {
	batches := make([]*sliceBatch, count)
	for i := range batches {
		batches[i] = new(sliceBatch)
	}
	for index, repo := range repos {
		for i := range repo.files {
			into := batches[catalog.SliceOf(repo.files[i].Path, count)]
			into.files = append(into.files, listedFile{&repo.files[i], index})
		}
	}
	return batches
}

// byPath returns the files in groups of one path. Tests come last: keeping similar files together gives posting lists
// long runs.
func (b *sliceBatch) byPath() [][]listedFile {
	slices.SortFunc(b.files, func(x, y listedFile) int {
		return cmp.Or(strings.Compare(x.Path, y.Path), cmp.Compare(x.repo, y.repo))
	})
	var sources, tests [][]listedFile
	for rest := b.files; len(rest) > 0; {
		size := 1
		for size < len(rest) && rest[size].Path == rest[0].Path {
			size++
		}
		if detect.Detect(rest[0].Path, nil).Test {
			tests = append(tests, rest[:size])
		} else {
			sources = append(sources, rest[:size])
		}
		rest = rest[size:]
	}
	return append(sources, tests...)
}

// updateSlice applies a batch to a slice, and returns the slice as it is afterwards.
func (r *run) updateSlice(
	ctx context.Context, w *writer.Worker, batch *sliceBatch, stored catalog.Slice, target writer.Target, e *edit,
) (catalog.Slice, error) {
	opened, err := r.segments.Open(ctx, stored)
	if err != nil {
		return stored, err
	}
	defer opened.Close()
	err = opened.Guard(func() error {
		blobs := writer.BlobNumbers(opened)
		if batch.written && batch.lineage == stored.Lineage && batch.target == target {
			r.progress.advance(len(batch.files))
		} else if err := r.writeBatch(ctx, w, batch, opened, blobs, target); err != nil {
			return err
		}

		rows, changed := opened.Table.Update(e.replaced, batch.tableEntries(opened, blobs, e))
		if slices.ContainsFunc(stored.Lost, e.replaced.Contains) {
			changed.Or(roaring.And(e.replaced, roaring.BitmapOf(stored.Lost...)))
			stored.Lost = slices.DeleteFunc(slices.Clone(stored.Lost), e.replaced.Contains)
		}
		if changed.IsEmpty() {
			return nil
		}
		e.addChanged(changed)
		if stored.Tables, err = r.txn.PutTable(ctx, target, stored.Tables, opened.Table, rows); err != nil {
			return err
		}
		if len(batch.segments) > 0 {
			stored.Segments, err = r.txn.MergeSegments(ctx, w, target, opened, len(batch.segments), r.change.DeferMerge)
			stored.Segments = slices.Concat(stored.Segments, batch.segments)
		}
		if err == nil && target.Format > 1 && len(opened.Segments) > 0 {
			r.estimateWaste(ctx, &stored, rows)
		}
		return err
	})
	return stored, err
}

// estimateWaste lets maintenance choose slices without opening any. If it fails, the last estimate will do.
func (r *run) estimateWaste(ctx context.Context, stored *catalog.Slice, rows *table.Table) {
	segments, err := r.segments.OpenSegments(ctx, stored.Segments)
	if err != nil {
		return
	}
	defer segments.Close()
	_ = segments.Guard(func() error {
		stored.Waste = writer.EstimateWaste(*stored, segments, rows)
		return nil
	})
}

// tableEntries gives the entries the repo ids and the blob numbers that they have once the batch's segments follow
// those of the opened slice.
func (b *sliceBatch) tableEntries(opened *slice.Slice, blobs map[segment.BlobKey]uint32, e *edit) []table.Entry {
	ids := make(map[*roaring.Bitmap]*roaring.Bitmap)
	entries := make([]table.Entry, len(b.entries))
	for i, pending := range b.entries {
		if ids[pending.repos] == nil {
			mapped := roaring.New()
			for _, index := range pending.repos.ToArray() {
				mapped.Add(e.ids[index])
			}
			ids[pending.repos] = mapped
		}
		entries[i] = table.Entry{File: pending.File, Repos: ids[pending.repos]}
		if number, known := blobs[pending.key]; known {
			entries[i].Blob = number
		} else {
			entries[i].Blob = uint32(int(pending.Blob) - b.firstNewBlob + opened.Blobs())
		}
	}
	return entries
}
