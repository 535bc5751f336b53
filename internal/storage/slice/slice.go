// Package slice opens the objects of one slice, and reads its chunks, blobs and outlines by their numbers.
package slice

import (
	"bytes"
	"sort"

	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/outline"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/table"
)

// A Slice is safe for concurrent use until it is closed. Whatever reads its segments should run under Guard.
type Slice struct {
	Stored   catalog.Slice
	Table    *table.Table
	Segments []Segment

	cache    *SegmentCache
	shared   []*sharedSegment
	mappings []*mapping
}

// A Segment is stored content with its outlines.
type Segment struct {
	Content  *segment.Content
	Outlines *segment.Outlines
	// FirstBlob is the number that the slice gives to the segment's first blob.
	FirstBlob int
}

// Close unmaps the segments that no other slice uses.
func (s *Slice) Close() {
	for _, shared := range s.shared {
		s.cache.release(shared)
	}
	s.shared = nil
}

// Guard runs read, and turns a fault on the slice's mappings in this goroutine into a *segment.DamageError.
func (s *Slice) Guard(read func() error) error { return guard(s.mappings, read) }

// Chunks returns the number of chunks, including those that no row uses any more.
func (s *Slice) Chunks() int {
	if len(s.Segments) == 0 {
		return 0
	}
	last := s.Segments[len(s.Segments)-1].Content
	return last.FirstChunk + last.Chunks()
}

// Blobs returns the number of blobs, including those that no row uses any more.
func (s *Slice) Blobs() int {
	if len(s.Segments) == 0 {
		return 0
	}
	last := s.Segments[len(s.Segments)-1]
	return last.FirstBlob + len(last.Content.Blobs)
}

func (s *Slice) segmentOfBlob(blob uint32) (seg *Segment, index int) {
	i := 0
	for i+1 < len(s.Segments) && s.Segments[i+1].FirstBlob <= int(blob) {
		i++
	}
	return &s.Segments[i], int(blob) - s.Segments[i].FirstBlob
}

// Blob returns a blob's record, which is shared: do not change it.
func (s *Slice) Blob(blob uint32) *segment.Blob {
	seg, index := s.segmentOfBlob(blob)
	return &seg.Content.Blobs[index]
}

// Outline points a reader at a blob's outline. The reader must be used under Guard.
func (s *Slice) Outline(blob uint32, reader *outline.Reader) error {
	seg, index := s.segmentOfBlob(blob)
	return seg.Outlines.Open(index, reader)
}

// Names visits the blobs that have a name that the pattern picks. In each segment the names come in the order of
// their lower case, and when visit returns false the next segment begins.
func (s *Slice) Names(pattern segment.NamePattern, visit func(p symbol.Posting, blob uint32) bool) error {
	for i := range s.Segments {
		first := s.Segments[i].FirstBlob
		err := s.Segments[i].Outlines.Names(pattern, func(p symbol.Posting, blob int) bool {
			return visit(p, uint32(first+blob))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// AppendChunk appends the text of a chunk.
func (s *Slice) AppendChunk(dst []byte, chunk uint32) ([]byte, error) {
	i := 0
	for i+1 < len(s.Segments) && s.Segments[i+1].Content.FirstChunk <= int(chunk) {
		i++
	}
	return s.Segments[i].Content.AppendChunk(dst, int(chunk))
}

// AppendChunks appends the text of some of a blob's chunks.
func (s *Slice) AppendChunks(dst []byte, refs []segment.ChunkRef) (_ []byte, err error) {
	for _, ref := range refs {
		if dst, err = s.AppendChunk(dst, ref.Chunk); err != nil {
			return nil, err
		}
	}
	return dst, nil
}

// AppendOriginal appends the bytes that a blob was made from.
func (s *Slice) AppendOriginal(dst []byte, blob *segment.Blob) ([]byte, error) {
	if len(blob.Original) > 0 {
		return s.AppendChunks(dst, blob.Original)
	}
	return s.AppendChunks(dst, blob.Chunks)
}

// ChunkIndexOf returns the index of the chunk that holds one of a blob's lines.
func ChunkIndexOf(blob *segment.Blob, line int) int {
	return sort.Search(len(blob.Chunks), func(i int) bool { return int(blob.Chunks[i].Line) > line }) - 1
}

// SkipLines returns the offset after the first count lines of text, or its length if it has no more.
func SkipLines(text []byte, count int) (offset int) {
	// Counting a block's line ends at once is several times faster than finding each.
	const blockSize = 256
	for count > 8 && offset+blockSize <= len(text) {
		ends := bytes.Count(text[offset:offset+blockSize], []byte{'\n'})
		if ends >= count {
			break
		}
		offset += blockSize
		count -= ends
	}
	for ; count > 0; count-- {
		length := bytes.IndexByte(text[offset:], '\n') + 1
		if length == 0 {
			return len(text)
		}
		offset += length
	}
	return offset
}
