// Package browse answers the requests that need no search: listing and reading files, completing names,
// and comparing repos.
package browse

import (
	"cmp"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/shard/internal/job"
)

// List returns the files that a request picks.
func List(j *job.Job, request *wire.ListRequest) (*wire.ListReply, error) {
	l := &lister{job: j, window: request.Window}
	if l.window != nil && l.window.Paths <= 0 {
		return nil, api.Errorf(api.BadRequest, "a list must have room for a path")
	}
	for _, view := range j.Views {
		switch {
		case len(request.BaseNames) > 0:
			l.addNamed(view, request.BaseNames, "")
		case request.Mode == wire.ListEnding:
			baseName := request.Path[strings.LastIndexByte(request.Path, '/')+1:]
			l.addNamed(view, []string{baseName}, request.Path)
		case request.Mode == wire.ListDirectory:
			l.addDirectory(view, request.Path)
		default:
			l.addSkipped(view)
		}
		if err := cmp.Or(j.Context.Err(), wire.CheckListedFiles(len(l.files))); err != nil {
			return nil, err
		}
	}
	l.trim()
	return &wire.ListReply{Files: l.files}, nil
}

// A lister collects files. With a window it never holds many more than that has room for.
type lister struct {
	job    *job.Job
	window *wire.ListWindow
	files  []wire.File
	// kept counts the files that the last trim left. If they filled the window, last is where it ends at the latest.
	kept int
	last *wire.File
}

func (l *lister) wants(file *wire.File) bool {
	if l.window == nil {
		return len(l.files) <= wire.MaxListedFiles
	}
	return !l.window.StartsAfter(file) && (l.last == nil || wire.CompareListed(file, l.last) <= 0)
}

func (l *lister) add(file wire.File) {
	l.files = append(l.files, file)
	if l.window != nil && len(l.files)/2 > max(l.kept, l.window.Paths) {
		l.trim()
	}
}

func (l *lister) trim() {
	if l.window == nil {
		return
	}
	files, isFull := l.window.Cut(l.files)
	l.files = files
	l.kept = len(files)
	if isFull {
		l.last = new(files[len(files)-1])
	}
}

func (l *lister) addRow(view *job.View, row int) {
	if l.wants(&wire.File{Path: view.Table.Rows[row].Path}) && l.job.Visible(view, row) {
		l.add(fileOf(l.job, view, row))
	}
}

// addNamed adds the files with some base names whose path has an ending, which may be empty.
func (l *lister) addNamed(view *job.View, baseNames []string, ending string) {
	for _, name := range baseNames {
		for row := range view.RowsNamed(name) {
			before, found := strings.CutSuffix(view.Table.Rows[row].Path, ending)
			if found && (ending == "" || before == "" || strings.HasSuffix(before, "/")) {
				l.addRow(view, row)
			}
		}
	}
}

func (l *lister) addSkipped(view *job.View) {
	for row := range view.Table.Rows {
		if r := &view.Table.Rows[row]; r.Skip != source.NotSkipped || r.CRLineEnds {
			l.addRow(view, row)
		}
	}
}

func (l *lister) addDirectory(view *job.View, directory string) {
	if directory != "" {
		directory += "/"
	}
	rows := view.Table.Rows
	for row := view.Table.Search(directory); row < len(rows) && strings.HasPrefix(rows[row].Path, directory); row++ {
		name, _, nested := strings.Cut(rows[row].Path[len(directory):], "/")
		if !nested {
			l.addRow(view, row)
			continue
		}
		if !l.job.Visible(view, row) {
			continue
		}
		subdirectory := wire.File{Path: directory + name, IsDirectory: true}
		if l.wants(&subdirectory) {
			l.add(subdirectory)
		}
		// Skip the subdirectory's files. The digit zero is the byte after the slash.
		row = view.Table.Search(subdirectory.Path+"0") - 1
	}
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
