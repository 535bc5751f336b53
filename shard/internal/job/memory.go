package job

import (
	"github.com/tine-search/tine/internal/storage/segment"
)

const (
	// diffBytesPerLine is about what a diff needs for each line of both versions, besides their text.
	diffBytesPerLine = 40
	maxDiffBytes     = 512 << 20
)

// LongLineBytes estimates how much of a blob is in lines too long for an ordinary chunk, and so the memory that
// reading it chunk by chunk may take.
func LongLineBytes(blob *segment.Blob) int {
	return max(int(blob.Size)-len(blob.Chunks)*segment.DefaultChunkSize, 0)
}

// DiffBytes returns about how much memory a diff of the versions of a file takes, and whether that is within the limit.
func DiffBytes(versions ...*segment.Blob) (bytes int, allowed bool) {
	for _, blob := range versions {
		if len(blob.Chunks) > 0 {
			bytes += int(blob.Size) + diffBytesPerLine*int(blob.Lines)
		}
	}
	return bytes, bytes <= maxDiffBytes
}
