package inspect

import (
	"sync"

	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/lang/tablegen/tdscan"
	"github.com/tine-search/tine/internal/storage/outline"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/slice"
	"github.com/tine-search/tine/shard/internal/job"
)

// A ChunkReader appends the text of a chunk to dst.
type ChunkReader func(dst []byte, chunk uint32) ([]byte, error)

// A file reads lines of a blob. It keeps the chunks that it read last, since neighbouring uses share them.
type file struct {
	blob      *segment.Blob
	outline   *outline.Reader
	readChunk ChunkReader
	bytesRead int

	// text holds the blob's chunks from first to last.
	text        []byte
	first, last int

	describer cuse.Describer
	regions   []symbol.Region
	// recordUses is set once a word of a TableGen file has been described.
	recordUses *tdscan.UseReader
}

// filePool keeps the buffers from one file to the next.
var filePool = sync.Pool{New: func() any { return new(file) }}

// outlinePool keeps the buffers into which readers decode.
var outlinePool = sync.Pool{New: func() any { return new(outline.Reader) }}

func getOutline() *outline.Reader {
	reader, _ := outlinePool.Get().(*outline.Reader)
	return reader
}

func putOutline(reader *outline.Reader) {
	_ = reader.Reset(nil) // An empty outline is always good.
	outlinePool.Put(reader)
}

func openFile(blob *segment.Blob, outline *outline.Reader, readChunk ChunkReader) *file {
	f, _ := filePool.Get().(*file)
	f.blob = blob
	f.outline = outline
	f.readChunk = readChunk
	f.bytesRead = 0
	f.text = f.text[:0]
	return f
}

// close returns the file to the pool, without what points into a slice.
func (f *file) close() {
	f.blob = nil
	f.outline = nil
	f.readChunk = nil
	f.recordUses = nil
	filePool.Put(f)
}

// lines is a cuse.Text.
func (f *file) lines(first, last int) (text []byte, line int, state symbol.State, err error) {
	first = max(first, 1)
	last = min(last, int(f.blob.Lines))
	if first > last {
		return nil, first, 0, nil
	}
	from := slice.ChunkIndexOf(f.blob, first)
	to := slice.ChunkIndexOf(f.blob, last)
	if len(f.text) == 0 || from != f.first || to < f.last {
		f.text = f.text[:0]
		f.first = from
		f.last = from - 1
	}
	had := len(f.text)
	for _, ref := range f.blob.Chunks[f.last+1 : to+1] {
		if f.text, err = f.readChunk(f.text, ref.Chunk); err != nil {
			return nil, 0, 0, err
		}
	}
	f.bytesRead += len(f.text) - had
	f.last = to
	line = int(f.blob.Chunks[from].Line)
	return f.text[:slice.SkipLines(f.text, last-line+1)], line, f.outline.State(from), nil
}

// line returns the text of a line, and its offset in f.text.
func (f *file) line(number int) (line []byte, offset int, err error) {
	text, first, _, err := f.lines(number, number)
	offset = slice.SkipLines(text, number-first)
	return job.FirstLine(text[offset:]), offset, err
}
