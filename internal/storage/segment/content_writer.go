package segment

import (
	"encoding/binary"

	"github.com/tine-search/tine/internal/storage/gram"
	"github.com/tine-search/tine/internal/varint"
	"github.com/tine-search/tine/posting"
)

// A ContentWriter builds a segment's content in memory. It can be started again, and then reuses that memory.
type ContentWriter struct {
	frame                   frameWriter
	firstChunk, sharedBelow int

	chunks, blobs int
	chunkSizes    []byte
	chunkHashes   []byte
	blobRecords   []byte
	refs          int
	trigrams      gram.Trigrams
	identifiers   gram.Identifiers
	compressed    []byte
}

// Start begins a segment whose first chunk has the given number. The chunks below sharedBelow are committed already.
// Those from there on are of this run, and move up if another writer's are committed first.
func (w *ContentWriter) Start(firstChunk, sharedBelow int) {
	w.frame.start(contentKind)
	w.firstChunk = firstChunk
	w.sharedBelow = sharedBelow
	w.chunks = 0
	w.blobs = 0
	w.refs = 0
	w.chunkSizes = w.chunkSizes[:0]
	w.chunkHashes = w.chunkHashes[:0]
	w.blobRecords = w.blobRecords[:0]
}

// Full reports whether the segment must be finished before anything more is added.
func (w *ContentWriter) Full() bool {
	return w.chunks == posting.MaxIDs || w.blobs == posting.MaxIDs || len(w.frame.data) > MaxBytes
}

// AddChunk stores and indexes the next chunk.
func (w *ContentWriter) AddChunk(text []byte, hash ChunkHash) {
	w.compressed = compress(w.compressed, text)
	w.frame.WriteBlock(w.compressed)
	w.chunkSizes = varint.Append(w.chunkSizes, len(w.compressed))
	w.chunkHashes = append(w.chunkHashes, hash[:]...)
	w.trigrams.Add(uint16(w.chunks), text)
	w.identifiers.Add(uint16(w.chunks), text)
	w.chunks++
}

// AddBlob stores the next blob, whose chunks are in this segment or an earlier one.
func (w *ContentWriter) AddBlob(blob *Blob) {
	record := append(append(w.blobRecords, blob.Hash[:]...), byte(blob.Syntax))
	record = varint.Append(record, int(blob.Size), int(blob.Lines))
	for _, refs := range [][]ChunkRef{blob.Chunks, blob.Original} {
		record = varint.Append(record, len(refs))
		var previous ChunkRef
		for _, ref := range refs {
			// The delta is signed, and zigzag-coded: it is small unless the chunk was stored for an earlier blob.
			record = binary.AppendVarint(record, int64(ref.Chunk)-int64(previous.Chunk))
			record = varint.Append(record, int(ref.Line-previous.Line))
			previous = ref
		}
		w.refs += len(refs)
	}
	w.blobRecords = record
	w.blobs++
}

// Finish returns the object, which is valid until the next Start.
func (w *ContentWriter) Finish() []byte {
	directory := varint.Append(nil, w.firstChunk, w.sharedBelow, w.chunks)
	directory = append(directory, w.chunkSizes...)
	directory = varint.Append(directory, w.frame.WriteBlock(w.chunkHashes), w.blobs, w.refs)
	directory = append(directory, w.blobRecords...)
	directory = varint.AppendBytes(directory, posting.WriteKeys(&w.frame, w.trigrams.Drain))
	directory = varint.AppendBytes(directory, posting.WriteKeys(&w.frame, w.identifiers.Drain))
	return w.frame.finish(directory)
}
