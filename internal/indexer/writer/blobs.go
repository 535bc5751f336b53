package writer

import (
	"bytes"
	"cmp"
	"context"

	"github.com/tine-search/tine/internal/lang"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/slice"
)

// A BlobWriter adds to a slice the blobs and chunks that it lacks.
type BlobWriter struct {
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

// NewBlobWriter returns a writer whose segments follow those of base. stored is BlobNumbers(base).
func (t *Txn) NewBlobWriter(
	ctx context.Context, w *Worker, target Target, base *slice.Slice, stored map[segment.BlobKey]uint32, chunkSize int,
) *BlobWriter {
	b := t.newBuilder(ctx, w, target)
	b.startAfter(base.Chunks(), base.Blobs())
	return &BlobWriter{
		builder: b, base: base, chunkSize: cmp.Or(chunkSize, segment.DefaultChunkSize),
		stored: stored, added: make(map[segment.BlobKey]uint32),
	}
}

// Finish uploads the last segment, and returns all that the writer has added.
func (w *BlobWriter) Finish() ([]catalog.Segment, error) {
	err := w.flush()
	return w.segments, err
}

// BytesNew returns the size of the text that the slice had no chunks for.
func (w *BlobWriter) BytesNew() int64 { return w.bytesNew }

// Content is a file's bytes. A file that is skipped has only its size.
type Content struct {
	Size int
	// Raw is the file as it was read, and Text is Raw as UTF-8 without a byte order mark.
	Raw, Text []byte
	// tags, if set, has the symbols that ctags found in the text before.
	tags *[]symbol.Symbol
}

// Lookup returns the number of a blob that the slice has, or that the writer has added.
func (w *BlobWriter) Lookup(key segment.BlobKey) (number uint32, known bool) {
	if number, known = w.stored[key]; !known {
		number, known = w.added[key]
	}
	return number, known
}

// Put returns the number of the blob with the key, which it adds if it is new.
func (w *BlobWriter) Put(key segment.BlobKey, c Content) (number uint32, err error) {
	if number, known := w.Lookup(key); known {
		return number, nil
	}
	blob := &segment.Blob{BlobKey: key, Size: uint32(c.Size)}
	if !bytes.Equal(c.Raw, c.Text) {
		if blob.Original, _, err = w.putChunks(c.Raw); err != nil {
			return 0, err
		}
	}
	if blob.Chunks, blob.Lines, err = w.putChunks(c.Text); err != nil {
		return 0, err
	}
	if number, err = w.addBlob(blob); err != nil {
		return 0, err
	}
	w.added[key] = number
	var outline *symbol.Outline
	if len(c.Text) > 0 {
		outline = lang.Scan(key.Syntax, c.Text, w.starts)
		if c.tags != nil {
			outline.Symbols = *c.tags
		} else if err := w.tagger.Add(outline, key.Syntax, c.Text); err != nil {
			return 0, err
		}
	}
	w.outlines.Add(outline)
	return number, nil
}

// putChunks cuts text, leaving the cuts in w.starts, and adds the chunks that the slice lacks.
func (w *BlobWriter) putChunks(text []byte) (refs []segment.ChunkRef, lines uint32, err error) {
	if err := w.readChunkNumbers(); err != nil {
		return nil, 0, err
	}
	w.starts = segment.ChunkStarts(w.starts[:0], text, w.chunkSize)
	refs = make([]segment.ChunkRef, len(w.starts))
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
		refs[i] = segment.ChunkRef{Chunk: number, Line: lines + 1}
		lines += uint32(bytes.Count(chunk[:len(chunk)-1], []byte{'\n'})) + 1
	}
	return refs, lines, nil
}

func (w *BlobWriter) readChunkNumbers() error {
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

// BlobNumbers finds a slice's blobs by key. Writers that raced may have stored one twice: rows use the first.
func BlobNumbers(opened *slice.Slice) map[segment.BlobKey]uint32 {
	numbers := make(map[segment.BlobKey]uint32, opened.Blobs())
	for i := opened.Blobs() - 1; i >= 0; i-- {
		numbers[opened.Blob(uint32(i)).BlobKey] = uint32(i)
	}
	return numbers
}
