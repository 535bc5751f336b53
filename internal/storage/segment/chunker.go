package segment

import (
	"bytes"

	"github.com/zeebo/xxh3"
)

// DefaultChunkSize balances the size of the posting lists, which small chunks grow, against the text read per hit.
const DefaultChunkSize = 4096

// cutWindow is how much of the text before a line end decides whether to cut there.
// It spans short lines, such as a lone brace.
const cutWindow = 64

// ChunkStarts appends the offsets at which text is cut into chunks of whole lines, about size bytes each.
// The text around a line end decides, so an edit moves only the cuts next to it. Empty text has no chunks.
func ChunkStarts(starts []int, text []byte, size int) []int {
	for start := 0; start < len(text); start = chunkEnd(text, start, size) {
		starts = append(starts, start)
	}
	return starts
}

func chunkEnd(text []byte, start, size int) int {
	minSize := max(size/2, 1)
	maxSize := 3 * size
	for at := start + minSize - 1; at < len(text); {
		length := bytes.IndexByte(text[at:], '\n') + 1
		if length == 0 {
			break
		}
		at += length
		// A line ends the chunk with a chance in proportion to its length, so the mean chunk has twice minSize.
		roll := xxh3.Hash(text[max(at-cutWindow, 0):at]) >> 32 * uint64(minSize) >> 32
		if roll < uint64(length) || at-start >= maxSize {
			return at
		}
	}
	return len(text)
}
