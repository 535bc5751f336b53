package search

import (
	"slices"
	"strings"
	"sync"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/linediff"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/table"
)

// A changedPath is one at which two repos differ.
type changedPath struct {
	view *View
	path string
	// sides are the base's row and the repo's. One may be nil.
	sides [2]*table.Row
}

// diff finds the changed paths in the tables alone, and reads only the files of the reply.
func (j *job) diff(request *wire.DiffRequest) (*wire.DiffReply, error) {
	if request.Files <= 0 || request.Bytes <= 0 || !j.repos.Contains(request.Base) || !j.repos.Contains(request.Repo) {
		return nil, api.Errorf(api.BadRequest, "a diff must be of two selected repos, and have room for a file")
	}
	p, err := j.compile(&request.Question)
	if err != nil {
		return nil, err
	}
	bySlice := make([][]changedPath, len(j.views))
	err = j.eachView(func(_ *worker, index int) error {
		bySlice[index] = j.views[index].changedPaths(request, p)
		return nil
	})
	if err != nil {
		return nil, err
	}
	changed := slices.Concat(bySlice...)
	slices.SortFunc(changed, func(a, b changedPath) int { return strings.Compare(a.path, b.path) })

	var (
		changes      = make([]wire.Change, min(len(changed), request.Files))
		mu           sync.Mutex
		taken, bytes int
	)
	err = j.onAllCores(len(changes), func(w *worker) (more bool, err error) {
		mu.Lock()
		i := taken
		if more = i < len(changes) && bytes < request.Bytes; more {
			taken++
		}
		mu.Unlock()
		if !more {
			return false, nil
		}
		err = changed[i].view.Guard(func() error { return w.describeChange(&changed[i], request.Context, &changes[i]) })
		mu.Lock()
		bytes += len(changes[i].Patch)
		mu.Unlock()
		return true, err
	})
	return &wire.DiffReply{Changes: changes[:taken], More: taken < len(changed)}, err
}

// changedPaths returns the first of them after the request's path, and one more if there is any.
func (v *View) changedPaths(request *wire.DiffRequest, p *program) (changed []changedPath) {
	has := make([][2]bool, len(v.Table.Sets))
	for i, set := range v.Table.Sets {
		has[i] = [2]bool{set.Contains(request.Base), set.Contains(request.Repo)}
	}
	rows := v.Table.Rows
	for row := v.Table.Search(request.After + "\x00"); row < len(rows) && len(changed) <= request.Files; {
		c := changedPath{view: v, path: rows[row].Path}
		for ; row < len(rows) && rows[row].Path == c.path; row++ {
			for side, present := range has[rows[row].Set] {
				if present {
					c.sides[side] = &rows[row]
				}
			}
		}
		before := c.sides[0]
		after := c.sides[1]
		if before == after || before != nil && after != nil && v.Blob(before.Blob).Hash == v.Blob(after.Blob).Hash {
			continue
		}
		if before != nil && p.passes(before) || after != nil && p.passes(after) {
			changed = append(changed, c)
		}
	}
	return changed
}

func (w *worker) describeChange(c *changedPath, context int, change *wire.Change) error {
	*change = wire.Change{Path: c.path, InBase: c.sides[0] != nil, InRepo: c.sides[1] != nil}
	var (
		parts [2][]segment.Part
		files [2]*linediff.File
	)
	for side, row := range c.sides {
		if row == nil {
			continue
		}
		if row.Skip != source.NotSkipped {
			change.Skip = row.Skip
		}
		blob := c.view.Blob(row.Blob)
		if parts[side] = blob.Original; len(blob.Original) == 0 {
			parts[side] = blob.Parts
		}
		files[side] = &linediff.File{Path: c.path}
	}
	if change.Skip != source.NotSkipped {
		return nil
	}
	oldText, newText, err := w.readPair(c.view, parts[0], parts[1])
	if err != nil {
		return err
	}
	for side, text := range [2][]byte{oldText, newText} {
		if files[side] != nil {
			files[side].Text = text
		}
	}
	change.Patch = linediff.Unified(files[0], files[1], context)
	return nil
}
