package browse

import (
	"bytes"
	"cmp"
	"math"

	"github.com/tine-search/tine/internal/cluster/admit"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/slice"
	"github.com/tine-search/tine/shard/internal/job"
)

// Read returns the content at a path, or an empty reply if the request's repos have no such file.
func Read(j *job.Job, request *wire.ReadRequest) (*wire.ReadReply, error) {
	for _, view := range j.Views {
		for row, end := view.Table.Versions(request.Path); row < end; row++ {
			if j.Visible(view, row) {
				return readRow(j, view, row, request)
			}
		}
	}
	return new(wire.ReadReply), nil
}

func readRow(j *job.Job, view *job.View, row int, request *wire.ReadRequest) (*wire.ReadReply, error) {
	reply := &wire.ReadReply{File: new(fileOf(j, view, row))}
	blob := view.Blob(view.Table.Rows[row].Blob)
	isOriginal := request.From == 0 && request.To == 0
	first := max(request.From, 1)
	last := min(cmp.Or(request.To, math.MaxInt), int(blob.Lines))
	if request.Clip != nil {
		return reply, view.Guard(func() error { return readClipped(j, view, blob, first, last, request.Clip, reply) })
	}
	refs := chunksOf(blob, isOriginal, first, last)
	start := min(max(request.SkipChunks, 0), len(refs))
	room := cmp.Or(request.MaxBytes, math.MaxInt)
	size := max(min(room, int(blob.Size), (len(refs)-start)*2*segment.DefaultChunkSize), 0)
	var memory admit.Reservation
	defer memory.Release()
	if err := memory.Resize(j.Context, size+job.LongLineBytes(blob)); err != nil {
		return nil, err
	}
	text := make([]byte, 0, size)
	err := view.Guard(func() (err error) {
		for i := start; i < len(refs) && err == nil; i++ {
			if len(text) >= room {
				reply.NextChunk = i
				break
			}
			text, err = view.AppendChunk(text, refs[i].Chunk)
			err = cmp.Or(err, j.Context.Err())
		}
		return err
	})
	if !isOriginal && len(text) > 0 {
		line := int(refs[start].Line)
		text = text[:slice.SkipLines(text, last-line+1)]
		text = text[slice.SkipLines(text, max(first-line, 0)):]
	}
	reply.Content = text
	if request.MaxBytes > 0 && len(text) > 2*request.MaxBytes {
		cutLongChunk(reply, request)
	}
	j.AddStats(wire.Stats{BytesRead: int64(len(text))})
	return reply, err
}

// chunksOf returns the chunks of a blob's original bytes, or else those that hold some lines of its text.
func chunksOf(blob *segment.Blob, isOriginal bool, first, last int) []segment.ChunkRef {
	switch {
	case isOriginal && len(blob.Original) > 0:
		return blob.Original
	case isOriginal:
		return blob.Chunks
	case first > last || len(blob.Chunks) == 0:
		return nil
	}
	return blob.Chunks[slice.ChunkIndexOf(blob, first) : slice.ChunkIndexOf(blob, last)+1]
}

// cutLongChunk keeps a part of a reply that one very long line has filled, since a reply stays in memory until
// its client has read it. Each part decodes the line again, so there are only a few.
func cutLongChunk(reply *wire.ReadReply, request *wire.ReadRequest) {
	const maxParts = 8
	size := len(reply.Content)
	from := min(max(request.SkipBytes, 0), size)
	to := min(from+max(request.MaxBytes, size/maxParts+1), size)
	reply.Content = bytes.Clone(reply.Content[from:to])
	if to < size {
		reply.NextChunk = request.SkipChunks
		reply.NextByte = to
	}
}
