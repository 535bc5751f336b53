package segment

import (
	"crypto/sha256"

	"github.com/tine-search/tine/internal/lang/symbol"
)

// A BlobKey identifies a blob in a slice. Content that two scanners read is two blobs, which share all their chunks.
type BlobKey struct {
	// Hash is the SHA-256 of the original bytes.
	Hash   [sha256.Size]byte
	Syntax symbol.Syntax
}

// A Blob is the content of a file.
type Blob struct {
	BlobKey
	// Size is that of the original bytes.
	Size  uint32
	Lines uint32
	// Chunks make up the text that is searched. A file that is empty or skipped has none.
	Chunks []ChunkRef
	// Original, if not empty, makes up the original bytes, because decoding changed them.
	Original []ChunkRef
}

// A ChunkRef refers to a chunk from its place in a blob.
type ChunkRef struct {
	// Chunk counts through all the segments of a slice.
	Chunk uint32
	// Line is the number of its first line in the blob, from 1.
	Line uint32
}

// A ChunkHash identifies a chunk: the first half of its SHA-256.
type ChunkHash [sha256.Size / 2]byte

// HashChunk returns the hash of a chunk's text.
func HashChunk(text []byte) ChunkHash {
	sum := sha256.Sum256(text)
	return ChunkHash(sum[:len(ChunkHash{})])
}
