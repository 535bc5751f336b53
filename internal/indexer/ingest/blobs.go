package ingest

import (
	"bytes"

	"github.com/tine-search/tine/internal/lang"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/slice"
)

// A blobWriter adds to a slice the blobs and chunks that it lacks.
type blobWriter struct {
	*builder
	base      *slice.Slice
	chunkSize int
	// stored has the blobs of base, and added those since.
	stored, added map[segment.BlobKey]uint32
	// chunkNumbers is read from base only when a blob is new.
	chunkNumbers map[segment.ChunkHash]uint32
	bytesNew     int64
	starts       []int
}

func newBlobWriter(b *builder, base *slice.Slice, stored map[segment.BlobKey]uint32, chunkSize int) *blobWriter {
	b.follow(base.Chunks(), base.Blobs())
	return &blobWriter{builder: b, base: base, chunkSize: chunkSize, stored: stored, added: make(map[segment.BlobKey]uint32)}
}

// content is a file's bytes. A file that is skipped has only its size.
type content struct {
	size      int
	raw, text []byte
	// tags, if set, has the symbols that ctags found in the text before.
	tags *[]symbol.Symbol
}

func (w *blobWriter) numberOf(key segment.BlobKey) (number uint32, known bool) {
	if number, known = w.stored[key]; !known {
		number, known = w.added[key]
	}
	return number, known
}

// put returns the number of the blob with the key, which it adds if need be.
func (w *blobWriter) put(key segment.BlobKey, c content) (number uint32, err error) {
	if number, known := w.numberOf(key); known {
		return number, nil
	}
	blob := &segment.Blob{BlobKey: key, Size: uint32(c.size)}
	if !bytes.Equal(c.raw, c.text) {
		if blob.Original, _, err = w.putChunks(c.raw); err != nil {
			return 0, err
		}
	}
	if blob.Parts, blob.Lines, err = w.putChunks(c.text); err != nil {
		return 0, err
	}
	if number, err = w.addBlob(blob); err != nil {
		return 0, err
	}
	w.added[key] = number
	var outline *symbol.Outline
	if len(c.text) > 0 {
		outline = lang.Scan(key.Syntax, c.text, w.starts)
		if c.tags != nil {
			outline.Symbols = *c.tags
		} else if err := w.tagger.Add(outline, key.Syntax, c.text); err != nil {
			return 0, err
		}
	}
	w.outlines.Add(outline)
	return number, nil
}

// putChunks cuts text, leaving the cuts in w.starts, and adds the chunks that the slice lacks.
func (w *blobWriter) putChunks(text []byte) (parts []segment.Part, lines uint32, err error) {
	if err := w.readChunkNumbers(); err != nil {
		return nil, 0, err
	}
	w.starts = segment.ChunkStarts(w.starts[:0], text, w.chunkSize)
	parts = make([]segment.Part, len(w.starts))
	for i, start := range w.starts {
		chunk := text[start:]
		if i+1 < len(w.starts) {
			chunk = text[start:w.starts[i+1]]
		}
		hash := segment.HashChunk(chunk)
		number, known := w.chunkNumbers[hash]
		if !known {
			if number, err = w.addChunk(chunk, hash); err != nil {
				return nil, 0, err
			}
			w.chunkNumbers[hash] = number
			w.bytesNew += int64(len(chunk))
		}
		parts[i] = segment.Part{Chunk: number, Line: lines + 1}
		lines += uint32(bytes.Count(chunk[:len(chunk)-1], []byte{'\n'})) + 1
	}
	return parts, lines, nil
}

func (w *blobWriter) readChunkNumbers() error {
	if w.chunkNumbers != nil {
		return nil
	}
	w.chunkNumbers = make(map[segment.ChunkHash]uint32, w.base.Chunks())
	for _, stored := range w.base.Segments {
		hashes, err := stored.Content.ChunkHashes()
		if err != nil {
			return err
		}
		for i, hash := range hashes {
			w.chunkNumbers[hash] = uint32(stored.Content.FirstChunk + i)
		}
	}
	return nil
}
