package job

import (
	"hash/maphash"
	"iter"
	"path"
	"sync"

	"github.com/tine-search/tine/internal/storage/slice"
)

// A View is an open slice with a map from its blobs back to its rows. It is safe for concurrent use.
type View struct {
	*slice.Slice
	RowsByBlob RowIndex
	// rowsByName is keyed by nameBucket. It is built when it is first needed.
	rowsByName func() RowIndex
}

// NewView indexes a slice's table.
func NewView(s *slice.Slice) *View {
	rows := s.Table.Rows
	blobOf := func(row int, add func(uint32)) { add(rows[row].Blob) }
	bucketOf := func(row int, add func(uint32)) { add(nameBucket(path.Base(rows[row].Path))) }
	return &View{
		Slice: s, RowsByBlob: NewRowIndex(s.Blobs(), len(rows), blobOf),
		rowsByName: sync.OnceValue(func() RowIndex { return NewRowIndex(nameBuckets, len(rows), bucketOf) }),
	}
}

const nameBuckets = 4096

var nameSeed = maphash.MakeSeed()

func nameBucket(baseName string) uint32 {
	return uint32(maphash.String(nameSeed, baseName) % nameBuckets)
}

// RowsNamed yields, in order, the rows whose path has a base name.
func (v *View) RowsNamed(baseName string) iter.Seq[int] {
	return func(yield func(int) bool) {
		index := v.rowsByName()
		for _, row := range index.Rows(int(nameBucket(baseName))) {
			if path.Base(v.Table.Rows[row].Path) == baseName && !yield(int(row)) {
				return
			}
		}
	}
}

// A RowIndex is an inverted index from small integers, such as blob or chunk numbers, to the rows that have them.
type RowIndex struct{ starts, rows []uint32 }

// Rows returns the rows that have a key, in order.
func (x *RowIndex) Rows(key int) []uint32 { return x.rows[x.starts[key]:x.starts[key+1]] }

// NewRowIndex builds an index by counting sort. keysOf lists a row's keys, and is called twice for each row.
func NewRowIndex(keys, rows int, keysOf func(row int, add func(key uint32))) RowIndex {
	// The counts go two places up, so that filling moves each start to where it belongs.
	starts := make([]uint32, keys+2)
	count := func(key uint32) { starts[key+2]++ }
	for row := range rows {
		keysOf(row, count)
	}
	for i := 2; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	sorted := make([]uint32, starts[len(starts)-1])
	var row int
	fill := func(key uint32) {
		sorted[starts[key+1]] = uint32(row)
		starts[key+1]++
	}
	for row = range rows {
		keysOf(row, fill)
	}
	return RowIndex{starts: starts[:keys+1], rows: sorted}
}
