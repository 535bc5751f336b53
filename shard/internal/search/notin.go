package search

import (
	"bytes"
	"path"
	"slices"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/linediff"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/table"
	"github.com/tine-search/tine/posting"
	"github.com/tine-search/tine/shard/internal/job"
	"github.com/tine-search/tine/shard/internal/match"
)

const (
	// minCachedDiffSize is the size of two files from which their diff is cached.
	// The lines of a large file take many replies, and each would diff it again.
	minCachedDiffSize = 256 << 10
	// diffCacheBytes bounds the cached diffs of one view.
	diffCacheBytes = 2 << 20
	// diffEntryBytes is about what a cached diff takes besides its bitmap.
	diffEntryBytes = 256
)

// addedLines returns the numbers of the lines of a row that a diff against each of some repos marks as added.
func (w *worker) addedLines(view *View, row int, bases []uint32) (*roaring.Bitmap, error) {
	r := &view.Table.Rows[row]
	others, unchanged := view.counterparts(r, bases)
	lines := roaring.New()
	if unchanged {
		return lines, nil
	}
	lines.AddRange(1, uint64(view.Blob(r.Blob).Lines)+1)
	for _, other := range others {
		if lines.IsEmpty() {
			break
		}
		added, err := w.addedAgainst(view, other, r)
		if err != nil {
			return nil, err
		}
		lines.And(added)
	}
	return lines, nil
}

// An addedCounter counts the addedLines of one row after another, without finding them where it can.
type addedCounter struct {
	diff linediff.Counter
	text []byte
}

// addedCounters are kept between slices, since growing their buffers would cost a tenth of a count.
var addedCounters = sync.Pool{New: func() any { return new(addedCounter) }}

func (c *addedCounter) count(w *worker, view *View, row int, bases []uint32) (int, error) {
	r := &view.Table.Rows[row]
	blob := view.Blob(r.Blob)
	others, unchanged := view.counterparts(r, bases)
	switch {
	case unchanged:
		return 0, nil
	case len(others) == 0:
		return int(blob.Lines), nil
	case len(others) > 1:
		lines, err := w.addedLines(view, row, bases)
		if err != nil {
			return 0, err
		}
		return int(lines.GetCardinality()), nil
	}
	before, after := trimCommonChunks(view.Blob(others[0]).Chunks, blob.Chunks)
	if len(after) == 0 {
		return 0, nil
	}
	if err := w.reserveToDiff(view, others[0], r); err != nil {
		return 0, err
	}
	if w.memory.Held() {
		c = new(addedCounter) // Its buffers must not outlast the reservation.
	}
	oldText, newText, err := w.job.ReadPairInto(c.text, view.View, before, after)
	if err != nil {
		return 0, err
	}
	c.text = oldText
	return c.diff.Added(oldText, newText), nil
}

// trimCommonChunks drops the chunks with which both versions start or end. A chunk that they share elsewhere must be
// read, because a shortest diff need not keep it.
func trimCommonChunks(a, b []segment.ChunkRef) (_, _ []segment.ChunkRef) {
	for len(a) > 0 && len(b) > 0 && a[0].Chunk == b[0].Chunk {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1].Chunk == b[len(b)-1].Chunk {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b
}

// counterparts returns the blobs that some repos have in a row's place, unless one of them has the row's content.
func (v *View) counterparts(row *table.Row, repos []uint32) (blobs []uint32, unchanged bool) {
	for _, repo := range repos {
		other, found := v.counterpart(row.Path, repo)
		if !found {
			continue
		}
		if v.Blob(other.Blob).Hash == v.Blob(row.Blob).Hash {
			return nil, true
		}
		blobs = append(blobs, other.Blob)
	}
	slices.Sort(blobs)
	return slices.Compact(blobs), false
}

// counterpart returns a repo's file at a path or, failing that, its only file of the same base name.
func (v *View) counterpart(filePath string, repo uint32) (only *table.Row, found bool) {
	for row, end := v.Table.Versions(filePath); row < end; row++ {
		if v.Table.Repos(row).Contains(repo) {
			return &v.Table.Rows[row], true
		}
	}
	name := path.Base(filePath)
	hash := uint64(stemHash(stem(filePath)))
	i, _ := slices.BinarySearch(v.stems, hash<<32)
	for ; i < len(v.stems) && v.stems[i]>>32 == hash; i++ {
		if row := int(uint32(v.stems[i])); v.Table.Repos(row).Contains(repo) && path.Base(v.Table.Rows[row].Path) == name {
			if only != nil {
				return nil, false
			}
			only = &v.Table.Rows[row]
		}
	}
	return only, only != nil
}

func (w *worker) reserveToDiff(view *View, before uint32, row *table.Row) error {
	size, allowed := job.DiffBytes(view.Blob(before), view.Blob(row.Blob))
	if !allowed {
		return tooLarge(row, "to compare: its versions pass the limit of 512 MiB, with 40 bytes added for each line")
	}
	return w.reserve(size)
}

// addedAgainst diffs a blob and a row's. The result is shared: do not change it.
func (w *worker) addedAgainst(view *View, before uint32, row *table.Row) (*roaring.Bitmap, error) {
	after := row.Blob
	if added, ok := view.diffs.Get([2]uint32{before, after}); ok {
		return added, nil
	}
	if err := w.reserveToDiff(view, before, row); err != nil {
		return nil, err
	}
	oldText, newText, err := w.job.ReadPair(view.View, view.Blob(before).Chunks, view.Blob(after).Chunks)
	if err != nil {
		return nil, err
	}
	edits, err := linediff.EditsContext(w.job.Context, oldText, newText)
	if err != nil {
		return nil, err
	}
	// A bitmap's AddRange takes time in proportion to the ranges that it already has.
	lines := posting.NewSet(int(view.Blob(after).Lines) + 1)
	for _, edit := range edits {
		for line := edit.NewStart; line < edit.NewEnd; line++ {
			lines.Add(line + 1)
		}
	}
	added := roaring.FromDense(lines, true)
	if len(oldText)+len(newText) >= minCachedDiffSize {
		view.diffs.Add([2]uint32{before, after}, added, int(added.GetSizeInBytes())+diffEntryBytes)
	}
	return added, nil
}

// addsLinesIn reports whether a chunk of the file has any added line.
func (f *file) addsLinesIn(index int) bool {
	end := f.blob.Lines + 1
	if index+1 < len(f.blob.Chunks) {
		end = f.blob.Chunks[index+1].Line
	}
	return f.addedLines.IntersectsWithInterval(uint64(f.blob.Chunks[index].Line), uint64(end))
}

// scanLines adds to w.spans an empty match on each line of a chunk.
func (w *worker) scanLines(index int) ([]byte, error) {
	text, err := w.chunkText(w.file.blob.Chunks[index].Chunk)
	start := 0
	for line := range bytes.Lines(text) {
		w.spans = append(w.spans, match.Span{Start: start, End: start})
		start += len(line)
	}
	return text, err
}
