package browse

import (
	"cmp"
	"math"

	"github.com/tine-search/tine/internal/cluster/wire"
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
	err := view.Guard(func() (err error) {
		switch {
		case len(blob.Chunks)+len(blob.Original) == 0:
		case request.From == 0 && request.To == 0:
			reply.Content, err = view.AppendOriginal(make([]byte, 0, blob.Size), blob)
		default:
			reply.Content, err = view.Lines(blob, request.From, cmp.Or(request.To, math.MaxInt))
		}
		return err
	})
	j.AddStats(wire.Stats{BytesRead: int64(len(reply.Content))})
	return reply, err
}
