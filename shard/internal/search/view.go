// Package search finds the lines that match a query. It picks candidate files from the posting lists,
// ranks them without reading them, and then verifies the best until the reply is full.
package search

import (
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/lru"
	"github.com/tine-search/tine/internal/storage/slice"
	"github.com/tine-search/tine/posting"
	"github.com/tine-search/tine/shard/internal/job"
)

// A View is an open slice with the indexes that a search needs: from chunks, file names and classes to rows.
// It is built when the slice is opened, in a few milliseconds, and is safe for concurrent use.
type View struct {
	*job.View
	rowsByChunk chunkRows
	// stems holds stemHash<<32|row, sorted.
	stems   []uint64
	classOf []class
	inClass [classCount]posting.Set
	allRows posting.Set
	// rowsInSet counts the rows of each of the table's sets of repos.
	rowsInSet []int
	// blooms has one for every 64 rows.
	blooms []pathBloom
	// diffs caches added lines by the numbers of the old and the new blob.
	diffs *lru.Cache[[2]uint32, *roaring.Bitmap]
}

// NewView indexes a slice's table.
func NewView(s *slice.Slice) *View {
	rows := s.Table.Rows
	v := &View{
		View: job.NewView(s), stems: make([]uint64, len(rows)), classOf: make([]class, len(rows)),
		allRows: posting.NewSet(len(rows)), rowsInSet: make([]int, len(s.Table.Sets)),
		diffs: lru.New[[2]uint32, *roaring.Bitmap](diffCacheBytes),
	}
	v.allRows.Fill(len(rows))
	for c := range v.inClass {
		v.inClass[c] = posting.NewSet(len(rows))
	}
	for i := range rows {
		v.classOf[i] = classify(rows[i].Traits)
		v.inClass[v.classOf[i]].Add(i)
		v.stems[i] = uint64(stemHash(stem(rows[i].Path)))<<32 | uint64(i)
		v.rowsInSet[rows[i].Set]++
	}
	slices.Sort(v.stems)
	v.blooms = pathBlooms(rows)
	v.rowsByChunk = newChunkRows(s)
	return v
}
