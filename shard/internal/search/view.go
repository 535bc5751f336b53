// Package search answers a router's questions from open slices: it plans, ranks before reading, and verifies.
package search

import (
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/lru"
	"github.com/tine-search/tine/internal/storage/slice"
	"github.com/tine-search/tine/posting"
)

// A View is a slice with the inverse of its table: from chunks, blobs and file names to rows.
// It is built when the slice is opened, in a few milliseconds, and is safe for concurrent use.
type View struct {
	*slice.Slice
	// rowsOfChunk has a row once for each time that its blob has the chunk.
	rowsOfChunk, rowsOfBlob inverse
	// stems holds stemHash<<32|row, sorted.
	stems   []uint64
	classOf []class
	inClass [classCount]posting.Set
	allRows posting.Set
	// rowsInSet counts the rows of each of the table's sets of repos.
	rowsInSet []int
	// signatures has one for every 64 rows.
	signatures []signature
	// diffs caches added lines by the numbers of the old and the new blob.
	diffs *lru.Cache[[2]uint32, *roaring.Bitmap]
}

// NewView indexes a slice's table.
func NewView(s *slice.Slice) *View {
	rows := s.Table.Rows
	v := &View{
		Slice: s, stems: make([]uint64, len(rows)), classOf: make([]class, len(rows)),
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
	v.signatures = signPaths(rows)
	v.rowsOfBlob = invert(s.Blobs(), len(rows), func(row int, link func(uint32)) { link(rows[row].Blob) })
	v.rowsOfChunk = invert(s.Chunks(), len(rows), func(row int, link func(uint32)) {
		for _, part := range s.Blob(rows[row].Blob).Parts {
			link(part.Chunk)
		}
	})
	return v
}

// An inverse lists, for each of some numbered things, the rows that have it.
type inverse struct{ starts, rows []uint32 }

func (v *inverse) of(thing int) []uint32 { return v.rows[v.starts[thing]:v.starts[thing+1]] }

func invert(things, rows int, thingsOf func(row int, link func(thing uint32))) inverse {
	// The counts go two places up, so that filling moves each start to where it belongs.
	starts := make([]uint32, things+2)
	count := func(thing uint32) { starts[thing+2]++ }
	for row := range rows {
		thingsOf(row, count)
	}
	for i := 2; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	linked := make([]uint32, starts[len(starts)-1])
	var row int
	fill := func(thing uint32) {
		linked[starts[thing+1]] = uint32(row)
		starts[thing+1]++
	}
	for row = range rows {
		thingsOf(row, fill)
	}
	return inverse{starts: starts[:things+1], rows: linked}
}
