package job

import (
	"bytes"
	"slices"

	"github.com/tine-search/tine/internal/cluster/admit"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/storage/segment"
)

// FirstLine returns text up to its first line end, which is LF or CRLF.
func FirstLine(text []byte) []byte {
	end := bytes.IndexByte(text, '\n')
	if end < 0 {
		return text
	}
	if end > 0 && text[end-1] == '\r' {
		end--
	}
	return text[:end]
}

// ReadPair returns two versions of a file. It decompresses a chunk that they share only once.
func (j *Job) ReadPair(view *View, before, after []segment.ChunkRef) (oldText, newText []byte, err error) {
	return j.ReadPairInto(nil, view, before, after)
}

// ReadPairInto is ReadPair with a buffer to use if it is large enough. oldText[:0] can be the next call's.
func (j *Job) ReadPairInto(
	buffer []byte, view *View, before, after []segment.ChunkRef,
) (oldText, newText []byte, err error) {
	text := slices.Grow(buffer[:0], (len(before)+len(after)+2)*segment.DefaultChunkSize*5/4)
	read := make(map[uint32][2]int, len(before))
	var (
		ends  [2]int
		stats wire.Stats
	)
	for side, refs := range [2][]segment.ChunkRef{before, after} {
		for _, ref := range refs {
			if err := j.Context.Err(); err != nil {
				return nil, nil, err
			}
			if span, known := read[ref.Chunk]; known {
				text = append(text, text[span[0]:span[1]]...)
				continue
			}
			start := len(text)
			if text, err = view.AppendChunk(text, ref.Chunk); err != nil {
				return nil, nil, err
			}
			read[ref.Chunk] = [2]int{start, len(text)}
			stats.BytesRead += int64(len(text) - start)
			admit.Spend(j.Context, len(text)-start)
		}
		ends[side] = len(text)
	}
	j.AddStats(stats)
	return text[:ends[0]], text[ends[0]:], nil
}
