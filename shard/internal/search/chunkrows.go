package search

import (
	"github.com/tine-search/tine/internal/storage/slice"
	"github.com/tine-search/tine/posting"
)

// runEnd marks an entry that stands for all rows after the entry before it, up to its own.
const runEnd = 1 << 31

// chunkRows is an inverted index from chunks to the rows that have them. The versions of a file are neighbours and
// share most chunks, so it stores runs of rows, and a thousand versions cost little more than two.
type chunkRows struct{ starts, entries []uint32 }

func newChunkRows(s *slice.Slice) chunkRows {
	// The counts go two places up, so that filling moves each start to where it belongs.
	starts := make([]uint32, s.Chunks()+2)
	eachRun(s, func(chunk, _ uint32, replacesLast bool) {
		if !replacesLast {
			starts[chunk+2]++
		}
	})
	for i := 2; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	entries := make([]uint32, starts[len(starts)-1])
	eachRun(s, func(chunk, entry uint32, replacesLast bool) {
		if !replacesLast {
			starts[chunk+1]++
		}
		entries[starts[chunk+1]-1] = entry
	})
	return chunkRows{starts: starts[:s.Chunks()+1], entries: entries}
}

// eachRun visits each chunk's entries in order. An entry that makes a run longer replaces the run's last.
func eachRun(s *slice.Slice, visit func(chunk, entry uint32, replacesLast bool)) {
	// lastPlusOne is zero for a chunk that has no entry yet.
	lastPlusOne := make([]uint32, s.Chunks())
	for i := range s.Table.Rows {
		row := uint32(i)
		for _, ref := range s.Blob(s.Table.Rows[i].Blob).Chunks {
			last := lastPlusOne[ref.Chunk]
			entry := row
			switch next := last &^ runEnd; {
			case next == row+1:
				continue
			case next == row && last != 0:
				entry |= runEnd
			}
			visit(ref.Chunk, entry, entry&last&runEnd != 0)
			lastPlusOne[ref.Chunk] = entry + 1
		}
	}
}

// addRows adds to a set the rows that have any of some chunks.
func (x *chunkRows) addRows(rows, chunks posting.Set) {
	for chunk := range chunks.All() {
		var first uint32
		for _, entry := range x.entries[x.starts[chunk]:x.starts[chunk+1]] {
			if entry&runEnd == 0 {
				first = entry
				rows.Add(int(entry))
			} else {
				addRange(rows, first, entry&^runEnd)
			}
		}
	}
}

// addRange inserts the integers from first to last, both included.
func addRange(set posting.Set, first, last uint32) {
	mask := ^uint64(0) << (first & 63)
	for word := first >> 6; word < last>>6; word++ {
		set[word] |= mask
		mask = ^uint64(0)
	}
	set[last>>6] |= mask & (^uint64(0) >> (63 - last&63))
}
