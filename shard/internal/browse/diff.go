package browse

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/linediff"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/table"
	"github.com/tine-search/tine/shard/internal/job"
)

// A changedPath is a path at which two repos differ.
type changedPath struct {
	view *job.View
	path string
	// sides are the base's row and the repo's. One may be nil.
	sides [2]*table.Row
}

// Diff finds the changed paths from the tables alone, and reads only the files of the reply.
func Diff(j *job.Job, request *wire.DiffRequest) (*wire.DiffReply, error) {
	if request.Files <= 0 || request.Bytes <= 0 || !j.Repos.Contains(request.Base) || !j.Repos.Contains(request.Repo) {
		return nil, api.Errorf(api.BadRequest, "a diff must be of two selected repos, and have room for a file")
	}
	parsed, err := job.ParseQuery(request.Query)
	if err != nil {
		return nil, err
	}
	filter := job.FilterOf(parsed)
	bySlice := make([][]changedPath, len(j.Views))
	err = j.ForEachView(func(index int, view *job.View) error {
		bySlice[index] = changedPaths(view, request, filter)
		return nil
	})
	if err != nil {
		return nil, err
	}
	changed := slices.Concat(bySlice...)
	slices.SortFunc(changed, func(a, b changedPath) int { return strings.Compare(a.path, b.path) })

	// Workers take the paths in order and finish what they take, so the changes have no gap.
	changes := make([]wire.Change, min(len(changed), request.Files))
	var next, patchBytes atomic.Int64
	err = j.Parallel(len(changes), func(running func() bool) error {
		for running() && patchBytes.Load() < int64(request.Bytes) {
			i := int(next.Add(1)) - 1
			if i >= len(changes) {
				break
			}
			err := changed[i].view.Guard(func() error { return diffFile(j, &changed[i], request.Context, &changes[i]) })
			if err != nil {
				return err
			}
			patchBytes.Add(int64(len(changes[i].Patch)))
		}
		return nil
	})
	taken := min(int(next.Load()), len(changes))
	return &wire.DiffReply{Changes: changes[:taken], More: taken < len(changed)}, err
}

// changedPaths returns a slice's first changed paths after request.After: as many as are asked for, and one more.
func changedPaths(view *job.View, request *wire.DiffRequest, filter job.Filter) (changed []changedPath) {
	has := make([][2]bool, len(view.Table.Sets))
	for i, set := range view.Table.Sets {
		has[i] = [2]bool{set.Contains(request.Base), set.Contains(request.Repo)}
	}
	rows := view.Table.Rows
	for row := view.Table.Search(request.After + "\x00"); row < len(rows) && len(changed) <= request.Files; {
		c := changedPath{view: view, path: rows[row].Path}
		for ; row < len(rows) && rows[row].Path == c.path; row++ {
			for side, present := range has[rows[row].Set] {
				if present {
					c.sides[side] = &rows[row]
				}
			}
		}
		before := c.sides[0]
		after := c.sides[1]
		if before == after || before != nil && after != nil && view.Blob(before.Blob).Hash == view.Blob(after.Blob).Hash {
			continue
		}
		if before != nil && filter.Passes(before) || after != nil && filter.Passes(after) {
			changed = append(changed, c)
		}
	}
	return changed
}

func diffFile(j *job.Job, c *changedPath, context int, change *wire.Change) error {
	*change = wire.Change{Path: c.path, InBase: c.sides[0] != nil, InRepo: c.sides[1] != nil}
	var (
		refs  [2][]segment.ChunkRef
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
		refs[side] = blob.Chunks
		if len(blob.Original) > 0 {
			refs[side] = blob.Original
		}
		files[side] = &linediff.File{Path: c.path}
	}
	if change.Skip != source.NotSkipped {
		return nil
	}
	oldText, newText, err := j.ReadPair(c.view, refs[0], refs[1])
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
