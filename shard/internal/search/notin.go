package search

import (
	"path"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/linediff"
	"github.com/tine-search/tine/internal/storage/table"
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
	blob := view.Blob(r.Blob)
	var others []uint32
	for _, base := range bases {
		other, found := view.counterpart(r.Path, base)
		if !found {
			continue
		}
		if view.Blob(other.Blob).Hash == blob.Hash {
			return roaring.New(), nil
		}
		others = append(others, other.Blob)
	}
	slices.Sort(others)
	lines := roaring.New()
	lines.AddRange(1, uint64(blob.Lines)+1)
	for _, other := range slices.Compact(others) {
		if lines.IsEmpty() {
			break
		}
		added, err := w.addedAgainst(view, other, r.Blob)
		if err != nil {
			return nil, err
		}
		lines.And(added)
	}
	return lines, nil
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

// addedAgainst diffs two blobs. The result is shared: do not change it.
func (w *worker) addedAgainst(view *View, before, after uint32) (*roaring.Bitmap, error) {
	if added, ok := view.diffs.Get([2]uint32{before, after}); ok {
		return added, nil
	}
	oldText, newText, err := w.job.ReadPair(view.View, view.Blob(before).Chunks, view.Blob(after).Chunks)
	if err != nil {
		return nil, err
	}
	added := roaring.New()
	for _, edit := range linediff.Edits(oldText, newText) {
		added.AddRange(uint64(edit.NewStart)+1, uint64(edit.NewEnd)+1)
	}
	if len(oldText)+len(newText) >= minCachedDiffSize {
		view.diffs.Add([2]uint32{before, after}, added, int(added.GetSizeInBytes())+diffEntryBytes)
	}
	return added, nil
}
