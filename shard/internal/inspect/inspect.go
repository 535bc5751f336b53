// Package inspect gives a router what it needs to resolve names: the symbols of a name, a file's outline and text,
// and descriptions of the uses on a line.
package inspect

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/cluster/admit"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/shard/internal/job"
)

// maxLineBytes bounds the line that is shown with a symbol.
const maxLineBytes = 400

// Files reads the outlines, uses and lines of given files. It leaves out a file that the job's slices do not have.
func Files(j *job.Job, request *wire.InspectRequest) (*wire.InspectReply, error) {
	inspected := make([]wire.Inspected, len(request.Files))
	err := j.ForEach(len(request.Files), func(index int) error {
		asked := &request.Files[index]
		view, row, found := findRow(j, asked.FileID)
		if !found {
			return nil
		}
		r := &view.Table.Rows[row]
		inspected[index] = wire.Inspected{Index: index, File: SourceFile(view, row, j.Selected(view.Table.Repos(row)))}
		return view.Guard(func() error { return inspectBlob(j, view, r.Blob, asked, &inspected[index]) })
	})
	inspected = slices.DeleteFunc(inspected, func(i wire.Inspected) bool { return i.File.Repos == nil })
	return &wire.InspectReply{Files: inspected}, err
}

func findRow(j *job.Job, id wire.FileID) (view *job.View, row int, found bool) {
	index := slices.Index(j.Slices, catalog.SliceOf(id.Path, len(j.Generation.Slices)))
	if index < 0 {
		return nil, 0, false
	}
	view = j.Views[index]
	for row, end := view.Table.Versions(id.Path); row < end; row++ {
		if view.Blob(view.Table.Rows[row].Blob).Hash == id.Blob && j.Visible(view, row) {
			return view, row, true
		}
	}
	return nil, 0, false
}

func inspectBlob(j *job.Job, view *job.View, id uint32, asked *wire.Inspection, answer *wire.Inspected) (err error) {
	outline := getOutline()
	defer putOutline(outline)
	if asked.Outline || len(asked.UseLines) > 0 {
		if err := view.Outline(id, outline); err != nil {
			return err
		}
	}
	if asked.Outline {
		answer.Outline = bytes.Clone(outline.Stored())
	}
	blob := view.Blob(id)
	var memory admit.Reservation
	defer memory.Release()
	if len(asked.TextLines)+len(asked.UseLines) > 0 {
		if err := memory.Resize(j.Context, job.LongLineBytes(blob)); err != nil {
			return err
		}
	}
	f := openFile(blob, outline, view.AppendChunk)
	defer f.close()
	for _, number := range asked.TextLines {
		line, _, err := f.line(number)
		if err != nil {
			return err
		}
		line = line[:min(len(line), maxLineBytes)]
		answer.Texts = append(answer.Texts, strings.ToValidUTF8(string(line), "\uFFFD"))
	}
	if asked.Text && (asked.MaxTextBytes == 0 || int64(blob.Size) <= asked.MaxTextBytes) {
		if answer.Text, err = view.AppendChunks(make([]byte, 0, blob.Size), blob.Chunks); err != nil {
			return err
		}
	} else if asked.Text {
		answer.OmittedBytes = int64(blob.Size)
	}
	answer.Uses, err = f.describe(asked.Names, asked.UseLines)
	j.AddStats(wire.Stats{BytesRead: int64(f.bytesRead + len(answer.Text))})
	return err
}
