package browse

import (
	"math"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/admit"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/linediff"
	"github.com/tine-search/tine/internal/storage/outline"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/table"
	"github.com/tine-search/tine/shard/internal/job"
)

const noRow = -1

// A changedPath is a path at which two repos differ.
type changedPath struct {
	view *job.View
	path string
	// rows are the base's row and the repo's. One may be noRow.
	rows [2]int
}

// side returns the base's row or the repo's, or nil.
func (c *changedPath) side(side int) *table.Row {
	if c.rows[side] == noRow {
		return nil
	}
	return &c.view.Table.Rows[c.rows[side]]
}

func (c *changedPath) blobs() (blobs []*segment.Blob) {
	for side := range c.rows {
		if row := c.side(side); row != nil {
			blobs = append(blobs, c.view.Blob(row.Blob))
		}
	}
	return blobs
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
	var next, size atomic.Int64
	err = j.Parallel(len(changes), func(running func() bool) error {
		for running() && size.Load() < int64(request.Bytes) {
			i := int(next.Add(1)) - 1
			if i >= len(changes) {
				break
			}
			err := changed[i].view.Guard(func() error { return diffFile(j, &changed[i], request, &changes[i]) })
			if err != nil {
				return err
			}
			size.Add(int64(changes[i].Size()))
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
		c := changedPath{view: view, path: rows[row].Path, rows: [2]int{noRow, noRow}}
		for ; row < len(rows) && rows[row].Path == c.path; row++ {
			for side, present := range has[rows[row].Set] {
				if present {
					c.rows[side] = row
				}
			}
		}
		before := c.side(0)
		after := c.side(1)
		if before == after || before != nil && after != nil && view.Blob(before.Blob).Hash == view.Blob(after.Blob).Hash {
			continue
		}
		if before != nil && filter.Passes(before) || after != nil && filter.Passes(after) {
			changed = append(changed, c)
		}
	}
	return changed
}

func diffFile(j *job.Job, c *changedPath, request *wire.DiffRequest, change *wire.Change) error {
	*change = wire.Change{Path: c.path, InBase: c.side(0) != nil, InRepo: c.side(1) != nil}
	for side := range c.rows {
		if row := c.side(side); row != nil && row.Skip != source.NotSkipped {
			change.Skip = row.Skip
		}
	}
	if request.View == wire.DiffFiles || request.View != wire.DiffPlain && change.Skip != source.NotSkipped {
		if change.InBase {
			change.Before = new(fileOf(j, c.view, c.rows[0]))
		}
		if change.InRepo {
			change.After = new(fileOf(j, c.view, c.rows[1]))
		}
		return nil
	}
	if change.Skip != source.NotSkipped {
		return nil
	}
	size, allowed := job.DiffBytes(c.blobs()...)
	if !allowed {
		change.Skip = source.TooLarge
		return nil
	}
	var memory admit.Reservation
	defer memory.Release()
	// A patch can be as long as both versions.
	if err := memory.Resize(j.Context, 2*size); err != nil {
		return err
	}
	before, after, err := c.read(j, request.View)
	if err != nil {
		return err
	}
	if request.View == wire.DiffPlain || request.View == wire.DiffHeadings {
		return addPatch(j, change, before.file, after.file, request)
	}
	edits, err := linediff.EditsContext(j.Context, before.text, after.text)
	if err != nil {
		return err
	}
	for _, edit := range edits {
		change.Added += edit.NewEnd - edit.NewStart
		change.Removed += edit.OldEnd - edit.OldStart
	}
	if request.View == wire.DiffSymbols {
		change.Symbols = changedSymbols(before, after)
	}
	return nil
}

// addPatch gives a change its patch, or only the part of it that is in the request's window.
func addPatch(j *job.Job, change *wire.Change, before, after *linediff.File, request *wire.DiffRequest) error {
	patch := linediff.Patch{Room: math.MaxInt}
	if window := request.Window; window != nil {
		patch.Room = max(window.Bytes, 0)
		if change.Path == window.Path {
			patch.Offset = max(window.Offset, 0)
		}
	}
	if err := patch.Fill(j.Context, before, after, request.Context); err != nil {
		return err
	}
	change.Patch = patch.Text
	if len(patch.Text) < patch.Size {
		change.Added = patch.Added
		change.Removed = patch.Removed
		change.CutBefore = min(patch.Offset, patch.Size)
		change.CutAfter = patch.Size - change.CutBefore - len(patch.Text)
	}
	return nil
}

// A version is one side of a changed path. It is empty if the repo lacks the path.
type version struct {
	file    *linediff.File
	text    []byte
	outline outline.Reader
}

// read returns both sides, with as much as a view needs.
func (c *changedPath) read(j *job.Job, view wire.DiffView) (before, after *version, err error) {
	var refs [2][]segment.ChunkRef
	for side := range c.rows {
		if row := c.side(side); row != nil {
			blob := c.view.Blob(row.Blob)
			refs[side] = blob.Chunks
			// A patch must apply to the original bytes, but an outline is of the decoded text.
			if len(blob.Original) > 0 && view != wire.DiffSymbols {
				refs[side] = blob.Original
			}
		}
	}
	before = new(version)
	after = new(version)
	if before.text, after.text, err = j.ReadPair(c.view, refs[0], refs[1]); err != nil {
		return nil, nil, err
	}
	for side, v := range [2]*version{before, after} {
		row := c.side(side)
		if row == nil {
			continue
		}
		v.file = &linediff.File{Path: c.path, Text: v.text}
		if view == wire.DiffHeadings || view == wire.DiffSymbols {
			if err := c.view.Outline(row.Blob, &v.outline); err != nil {
				return nil, nil, err
			}
		}
		// A hunk that is the whole file lies in no definition.
		if view == wire.DiffHeadings && c.side(1-side) != nil {
			v.file.Heading = v.outline.DefinitionIn
		}
	}
	return before, after, nil
}
