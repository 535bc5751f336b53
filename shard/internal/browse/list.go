// Package browse answers the requests that need no search: listing and reading files, completing names,
// and comparing repos.
package browse

import (
	"strings"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/shard/internal/job"
)

// List returns the files that a request picks.
func List(j *job.Job, request *wire.ListRequest) (*wire.ListReply, error) {
	var files []wire.File
	for _, view := range j.Views {
		switch {
		case len(request.BaseNames) > 0:
			files = appendNamed(files, j, view, request.BaseNames, "")
		case request.Mode == wire.ListEnding:
			baseName := request.Path[strings.LastIndexByte(request.Path, '/')+1:]
			files = appendNamed(files, j, view, []string{baseName}, request.Path)
		case request.Mode == wire.ListDirectory:
			files = appendDirectory(files, j, view, request.Path)
		default:
			files = appendSkipped(files, j, view)
		}
		if err := wire.CheckListedFiles(len(files)); err != nil {
			return nil, err
		}
	}
	return &wire.ListReply{Files: files}, nil
}

// appendNamed appends the files with some base names whose path has an ending, which may be empty.
func appendNamed(files []wire.File, j *job.Job, view *job.View, baseNames []string, ending string) []wire.File {
	for _, name := range baseNames {
		for row := range view.RowsNamed(name) {
			before, found := strings.CutSuffix(view.Table.Rows[row].Path, ending)
			if found && (ending == "" || before == "" || strings.HasSuffix(before, "/")) && j.Visible(view, row) {
				files = append(files, fileOf(j, view, row))
			}
		}
	}
	return files
}

func appendSkipped(files []wire.File, j *job.Job, view *job.View) []wire.File {
	for row := range view.Table.Rows {
		if r := &view.Table.Rows[row]; (r.Skip != source.NotSkipped || r.CRLineEnds) && j.Visible(view, row) {
			files = append(files, fileOf(j, view, row))
		}
	}
	return files
}

func appendDirectory(files []wire.File, j *job.Job, view *job.View, directory string) []wire.File {
	if directory != "" {
		directory += "/"
	}
	rows := view.Table.Rows
	for row := view.Table.Search(directory); row < len(rows) && strings.HasPrefix(rows[row].Path, directory); row++ {
		if !j.Visible(view, row) {
			continue
		}
		name, _, nested := strings.Cut(rows[row].Path[len(directory):], "/")
		if !nested {
			files = append(files, fileOf(j, view, row))
			continue
		}
		files = append(files, wire.File{Path: directory + name, IsDirectory: true})
		// Skip the subdirectory's files. The digit zero is the byte after the slash.
		row = view.Table.Search(directory+name+"0") - 1
	}
	return files
}

// fileOf returns a row as the request's repos have it.
func fileOf(j *job.Job, view *job.View, row int) wire.File {
	r := &view.Table.Rows[row]
	blob := view.Blob(r.Blob)
	return wire.File{
		Path: r.Path, Blob: blob.Hash, Repos: j.Selected(view.Table.Repos(row)), Language: r.Language,
		Generated: r.Generated, Skip: r.Skip, Size: int64(blob.Size), Lines: int(blob.Lines), CRLineEnds: r.CRLineEnds,
	}
}
