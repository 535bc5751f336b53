package segment

import (
	"encoding/binary"

	"github.com/tine-search/tine/internal/storage/gram"
	"github.com/tine-search/tine/internal/storage/words"
	"github.com/tine-search/tine/internal/varint"
	"github.com/tine-search/tine/posting"
)

// A ContentWriter builds a segment's content in memory. It can be started again, and then reuses that memory.
type ContentWriter struct {
	frame                   frameWriter
	version                 int
	firstChunk, sharedBelow int

	chunks, blobs int
	text          chunkBuffer
	chunkHashes   []byte
	blobRecords   []byte
	refs          int
	trigrams      gram.Trigrams
	// Format 1 has identifiers, and later ones words.
	identifiers gram.Identifiers
	words       words.Collector
}

// Start begins a segment whose first chunk has the given number. The chunks below sharedBelow are committed already.
// Those from there on are of this run, and move up if another writer's are committed first.
func (w *ContentWriter) Start(version, firstChunk, sharedBelow int) {
	w.frame.start(contentKind, version)
	w.version = version
	w.words = words.Collector{}
	w.firstChunk = firstChunk
	w.sharedBelow = sharedBelow
	w.chunks = 0
	w.blobs = 0
	w.refs = 0
	w.text.reset()
	w.chunkHashes = w.chunkHashes[:0]
	w.blobRecords = w.blobRecords[:0]
}

// Full reports whether the segment must be finished before anything more is added.
func (w *ContentWriter) Full() bool {
	return w.chunks == posting.MaxIDs || w.blobs == posting.MaxIDs || len(w.text.data) > MaxBytes
}

// AddChunk stores and indexes the next chunk.
func (w *ContentWriter) AddChunk(text []byte, hash ChunkHash) {
	w.text.add(text, w.version)
	w.chunkHashes = append(w.chunkHashes, hash[:]...)
	w.trigrams.Add(uint16(w.chunks), text)
	if w.version == 1 {
		w.identifiers.Add(uint16(w.chunks), text)
	} else {
		w.words.Add(uint16(w.chunks), text)
	}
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
	var dictionary []byte
	blockOf := w.text.s2Block
	if w.version > 1 {
		dictionary = w.text.train()
		blockOf = w.text.smallestBlock
	}
	for chunk := range w.chunks {
		block := blockOf(chunk)
		w.frame.WriteBlock(block)
		directory = varint.Append(directory, len(block))
	}
	directory = varint.Append(directory, w.frame.WriteBlock(w.chunkHashes), w.blobs, w.refs)
	directory = append(directory, w.blobRecords...)
	if w.version == 1 {
		directory = varint.AppendBytes(directory, posting.WriteKeys(&w.frame, w.trigrams.Drain))
		return w.frame.finish(varint.AppendBytes(directory, posting.WriteKeys(&w.frame, w.identifiers.Drain)))
	}
	directory = varint.AppendBytes(directory, posting.WritePackedKeys(&w.frame, w.trigrams.Drain))
	directory = varint.AppendBytes(directory, w.words.Write(&w.frame))
	return w.frame.finish(varint.AppendBytes(directory, dictionary))
}
