package search

import (
	"math"
	"strings"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/segment"
)

// describeFile returns a row as the request's repos have it.
func (j *job) describeFile(view *View, row int) wire.File {
	r := &view.Table.Rows[row]
	blob := view.Blob(r.Blob)
	return wire.File{
		Path: r.Path, Blob: blob.Hash, Repos: j.selected(view.Table.Repos(row)), Language: r.Language,
		Generated: r.Generated, Skip: r.Skip, Size: int64(blob.Size), Lines: int(blob.Lines),
	}
}

func (j *job) list(request *wire.ListRequest) *wire.ListReply {
	reply := new(wire.ListReply)
	for _, view := range j.views {
		if request.Mode == wire.ListDirectory {
			reply.Files = j.appendDirectory(reply.Files, view, request.Path)
			continue
		}
		for row := range view.Table.Rows {
			r := &view.Table.Rows[row]
			wanted := r.Skip != source.NotSkipped
			if request.Mode == wire.ListEnding {
				before, ends := strings.CutSuffix(r.Path, request.Path)
				wanted = ends && (before == "" || strings.HasSuffix(before, "/"))
			}
			if wanted && j.sees(view, row) {
				reply.Files = append(reply.Files, j.describeFile(view, row))
			}
		}
	}
	return reply
}

func (j *job) appendDirectory(files []wire.File, view *View, directory string) []wire.File {
	if directory != "" {
		directory += "/"
	}
	rows := view.Table.Rows
	for row := view.Table.Search(directory); row < len(rows) && strings.HasPrefix(rows[row].Path, directory); row++ {
		if !j.sees(view, row) {
			continue
		}
		name, _, nested := strings.Cut(rows[row].Path[len(directory):], "/")
		if !nested {
			files = append(files, j.describeFile(view, row))
			continue
		}
		files = append(files, wire.File{Path: directory + name, IsDirectory: true})
		// The digit zero is the byte after the slash.
		row = view.Table.Search(directory+name+"0") - 1
	}
	return files
}

func (j *job) read(request *wire.ReadRequest) (*wire.ReadReply, error) {
	reply := new(wire.ReadReply)
	for _, view := range j.views {
		for row, end := view.Table.Versions(request.Path); row < end; row++ {
			if !j.sees(view, row) {
				continue
			}
			reply.File = new(j.describeFile(view, row))
			blob := view.Blob(view.Table.Rows[row].Blob)
			err := view.Guard(func() (err error) {
				switch {
				case len(blob.Parts)+len(blob.Original) == 0:
				case request.From == 0 && request.To == 0:
					reply.Content, err = view.AppendOriginal(make([]byte, 0, blob.Size), blob)
				case request.To == 0:
					reply.Content, err = view.Lines(blob, request.From, math.MaxInt)
				default:
					reply.Content, err = view.Lines(blob, request.From, request.To)
				}
				return err
			})
			j.stats.BytesRead += int64(len(reply.Content))
			return reply, err
		}
	}
	return reply, nil
}

// names returns from each segment every spelling of the first names, so that the router can pick the first of all.
func (j *job) names(request *wire.NamesRequest) (*wire.NamesReply, error) {
	p, err := j.compile(&request.Question)
	if err != nil {
		return nil, err
	}
	found := make([][]symbol.Posting, len(j.views))
	err = j.eachView(func(_ *worker, index int) error {
		view := j.views[index]
		for _, s := range view.Segments {
			var last symbol.Posting
			distinct := 0
			err := s.Outlines.Names(segment.NamePrefix(request.Prefix), func(name symbol.Posting, blob int) bool {
				if name.Role != symbol.Definition || name == last || !j.seesBlob(view, s.FirstBlob+blob, p) {
					return j.ctx.Err() == nil
				}
				if segment.CompareNames(name.Name, last.Name) != 0 {
					distinct++
				}
				if last = name; distinct <= request.Limit {
					found[index] = append(found[index], name)
				}
				return distinct <= request.Limit
			})
			if err != nil {
				return err
			}
		}
		return j.ctx.Err()
	})
	reply := new(wire.NamesReply)
	for _, names := range found {
		reply.Names = append(reply.Names, names...)
	}
	return reply, err
}

// seesBlob reports whether any repo of the request has a blob in a file that passes the program's filters.
func (j *job) seesBlob(view *View, blob int, p *program) bool {
	for _, row := range view.rowsOfBlob.of(blob) {
		if j.sees(view, int(row)) && p.passes(&view.Table.Rows[row]) {
			return true
		}
	}
	return false
}
