package ingest

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/slice"
	"github.com/tine-search/tine/internal/storage/store"
	"github.com/tine-search/tine/internal/storage/table"
)

// maxDeltas bounds the objects that are read to open a table.
const maxDeltas = 16

// A share is the part of a run that falls into one slice.
type share struct {
	files []listedFile

	// The rest is set once the files have been written. It outlives a lost commit, unless the slice was numbered anew.
	written  bool
	lineage  uint64
	epoch    uint64
	segments []catalog.Segment
	// firstNewBlob is the number of the first blob of those segments, in the slice that they were written for.
	firstNewBlob int
	entries      []pendingEntry
	// tallies has one for each pending repo.
	tallies []tally
	work    Work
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

type tally struct {
	bytes   int64
	skipped map[source.Skip]int
}

func shareOut(repos []*pendingRepo, count int) []*share {
	shares := make([]*share, count)
	for i := range shares {
		shares[i] = new(share)
	}
	for index, repo := range repos {
		for i := range repo.files {
			into := shares[catalog.SliceOf(repo.files[i].Path, count)]
			into.files = append(into.files, listedFile{&repo.files[i], index})
		}
	}
	return shares
}

// byPath returns the files in groups of one path. Tests come last, and like files together, so that posting lists
// fall into runs.
func (s *share) byPath() [][]listedFile {
	slices.SortFunc(s.files, func(a, b listedFile) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(a.repo, b.repo))
	})
	var sources, tests [][]listedFile
	for rest := s.files; len(rest) > 0; {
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

// applyShare returns the slice as it is after the run.
func (r *run) applyShare(ctx context.Context, w *worker, s *share, stored catalog.Slice, epoch uint64, e *edit) (catalog.Slice, error) {
	opened, err := r.library.Open(ctx, stored)
	if err != nil {
		return stored, err
	}
	defer opened.Close()
	err = opened.Guard(func() error {
		blobs := blobNumbers(opened)
		if s.written && s.lineage == stored.Lineage && s.epoch == epoch {
			r.progress.advance(len(s.files))
		} else if err := r.writeShare(ctx, w, s, opened, blobs, epoch); err != nil {
			return err
		}

		rows, changed := opened.Table.Update(e.replaced, s.tableEntries(opened, blobs, e))
		if slices.ContainsFunc(stored.Lost, e.replaced.Contains) {
			changed.Or(roaring.And(e.replaced, roaring.BitmapOf(stored.Lost...)))
			stored.Lost = slices.DeleteFunc(slices.Clone(stored.Lost), e.replaced.Contains)
		}
		if changed.IsEmpty() {
			return nil
		}
		e.noteChanged(changed)
		if stored.Tables, err = r.uploads.putTable(ctx, epoch, stored.Tables, opened.Table, rows); err != nil {
			return err
		}
		if len(s.segments) > 0 {
			stored.Segments, err = mergeSmallest(w.builderFor(ctx, r.uploads, epoch), opened, len(s.segments), r.change.DeferMerge)
			stored.Segments = slices.Concat(stored.Segments, s.segments)
		}
		return err
	})
	return stored, err
}

// blobNumbers finds a slice's blobs by key. Writers that raced may have stored one twice: rows use the first.
func blobNumbers(opened *slice.Slice) map[segment.BlobKey]uint32 {
	numbers := make(map[segment.BlobKey]uint32, opened.Blobs())
	for i := opened.Blobs() - 1; i >= 0; i-- {
		numbers[opened.Blob(uint32(i)).BlobKey] = uint32(i)
	}
	return numbers
}

// tableEntries gives the entries the repo ids and the blob numbers that they have once the share's segments follow
// those of the opened slice.
func (s *share) tableEntries(opened *slice.Slice, blobs map[segment.BlobKey]uint32, e *edit) []table.Entry {
	ids := make(map[*roaring.Bitmap]*roaring.Bitmap)
	entries := make([]table.Entry, len(s.entries))
	for i, pending := range s.entries {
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
			entries[i].Blob = uint32(int(pending.Blob) - s.firstNewBlob + opened.Blobs())
		}
	}
	return entries
}

// putTable stores next, and returns the objects that make it up: a delta after those of base, or a new checkpoint.
func (u *uploads) putTable(ctx context.Context, epoch uint64, objects []store.Object, base, next *table.Table) ([]store.Object, error) {
	if len(objects) > maxDeltas {
		objects, base = nil, new(table.Table)
	}
	delta, err := next.Encode(base)
	if err != nil {
		return nil, err
	}
	object, err := u.put(ctx, epoch, "table", segment.FrameTable(delta))
	return append(slices.Clip(objects), object), err
}
