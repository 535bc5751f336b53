package browse

import (
	"bytes"

	"github.com/tine-search/tine/internal/cluster/admit"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/shard/internal/job"
)

// readClipped fills a reply with some lines, clipping the long ones. It holds one chunk at a time.
func readClipped(
	j *job.Job, view *job.View, blob *segment.Blob, first, last int, clip *wire.Clip, reply *wire.ReadReply,
) error {
	var memory admit.Reservation
	defer memory.Release()
	if err := memory.Resize(j.Context, job.LongLineBytes(blob)); err != nil {
		return err
	}
	var chunk []byte
	for _, ref := range chunksOf(blob, false, first, last) {
		err := j.Context.Err()
		if err == nil {
			chunk, err = view.AppendChunk(chunk[:0], ref.Chunk)
		}
		if err != nil {
			return err
		}
		j.AddStats(wire.Stats{BytesRead: int64(len(chunk))})
		number := int(ref.Line)
		for line := range bytes.Lines(chunk) {
			if first <= number && number <= last {
				appendClipped(reply, number, line, clip)
			}
			number++
		}
	}
	return nil
}

func appendClipped(reply *wire.ReadReply, number int, line []byte, clip *wire.Clip) {
	text := job.FirstLine(line)
	room := max(clip.Bytes, 0)
	if len(text) <= room {
		reply.Content = append(reply.Content, line...)
		return
	}
	from := 0
	if number == clip.Line {
		from = min(max(clip.Byte-room/2, 0), len(text)-room)
	}
	reply.Content = append(reply.Content, text[from:from+room]...)
	reply.Content = append(reply.Content, line[len(text):]...)
	if reply.Clipped == nil {
		reply.Clipped = map[int]wire.Clipped{}
	}
	reply.Clipped[number] = wire.Clipped{Before: from, After: len(text) - from - room}
}
