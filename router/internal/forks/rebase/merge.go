package rebase

import (
	"bytes"
	"context"
	"path"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/admit"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/linediff"
	"github.com/tine-search/tine/router/internal/forks/diff"
	"github.com/tine-search/tine/router/internal/forks/moved"
	"github.com/tine-search/tine/router/internal/pinned"
)

// versions are one file in the three repos, perhaps at different paths. A repo that lacks it has nil.
type versions struct{ base, ours, theirs *wire.File }

func (m *merger) merge(ctx context.Context, change *wire.Change) (api.RebaseFile, error) {
	file := api.RebaseFile{
		FilePath: api.NewFilePath(change.Path), Change: diff.Status(change.InBase, change.InRepo),
		Conflicts: []api.MergeConflict{},
	}
	v, err := m.versionsOf(ctx, change)
	if err != nil {
		return file, err
	}
	if v.theirs != nil {
		file.OntoPath = api.NewFilePath(v.theirs.Path).Path
	}
	if v.base != nil && v.base.Path != change.Path {
		file.Reason = "the repo moved it from " + api.NewFilePath(v.base.Path).Path
	}
	switch {
	case v.ours == nil:
		err = m.mergeDeletion(ctx, v, &file)
	case v.theirs == nil && v.base == nil:
		file.Status = api.Clean
	case v.theirs == nil:
		file.Status = api.Gone
	case v.ours.Blob == v.theirs.Blob:
		file.Status = api.Upstream
	case v.base != nil && v.base.Blob == v.theirs.Blob:
		file.Status = api.Clean
	default:
		err = m.mergeTexts(ctx, v, &file)
	}
	// A move that onto has not made is still the repo's own change.
	if file.Status == api.Upstream && !change.InBase && v.theirs.Path != change.Path {
		file.Status = api.Clean
	}
	return file, err
}

func (m *merger) finder(from, to uint32) moved.Finder {
	return moved.Finder{Request: m.request, From: from, To: to}
}

// versionsOf follows a file that the repo has moved, and one that onto has.
func (m *merger) versionsOf(ctx context.Context, change *wire.Change) (v versions, err error) {
	v.base = change.Before
	v.ours = change.After
	named := m.named[path.Base(change.Path)]
	if v.base == nil {
		if v.base, err = m.finder(m.repo, m.base).ByName(ctx, v.ours, named); err != nil {
			return v, err
		}
	}
	if v.theirs = moved.FileAt(named, m.onto, change.Path); v.theirs != nil || v.base == nil {
		return v, nil
	}
	if v.theirs = moved.FileAt(named, m.onto, v.base.Path); v.theirs != nil {
		return v, nil
	}
	if v.theirs, err = m.finder(m.base, m.onto).ByName(ctx, v.base, named); v.theirs != nil || err != nil {
		return v, err
	}
	v.theirs, err = m.finder(m.base, m.onto).ByText(ctx, v.base)
	return v, err
}

func (m *merger) mergeDeletion(ctx context.Context, v versions, file *api.RebaseFile) error {
	movedTo, err := m.findInRepo(ctx, v)
	if err != nil {
		return err
	}
	switch {
	case v.theirs == nil || movedTo != nil && movedTo.Path == v.theirs.Path:
		file.Status = api.Upstream
	case movedTo != nil:
		// Its text is merged under the new path.
		file.Status = api.Clean
		file.Reason = "the repo moved it to " + api.NewFilePath(movedTo.Path).Path
	case v.theirs.Blob == v.base.Blob:
		file.Status = api.Clean
	default:
		file.Status = api.Conflict
		file.Reason = "the repo deleted it, and onto changed it"
	}
	return nil
}

// findInRepo returns what the repo has made of a file that it lacks at the base's path, or nil if it has deleted it.
func (m *merger) findInRepo(ctx context.Context, v versions) (*wire.File, error) {
	file, err := m.finder(m.base, m.repo).ByName(ctx, v.base, m.named[path.Base(v.base.Path)])
	if file != nil || err != nil || v.theirs == nil || path.Base(v.theirs.Path) == path.Base(v.base.Path) {
		return file, err
	}
	// The repo may have given it the same new name as onto.
	named, err := m.request.FilesNamed(ctx, []string{path.Base(v.theirs.Path)})
	return moved.FileAt(named, m.repo, v.theirs.Path), err
}

func (m *merger) mergeTexts(ctx context.Context, v versions, file *api.RebaseFile) error {
	all := [3]*wire.File{v.base, v.ours, v.theirs}
	size := 0
	for _, version := range all {
		switch {
		case version == nil:
			file.Reason = "the repo and onto both added it"
		case pinned.SkipOf(version) != source.NotSkipped:
			file.Status = api.Conflict
			file.Reason = "both changed it, and it cannot be merged by lines: " + pinned.SkipOf(version).String()
			return nil
		default:
			size += pinned.TextMemory(version)
		}
	}
	var memory admit.Reservation
	defer memory.Release()
	err := memory.Resize(ctx, size)
	if err != nil {
		return err
	}
	var contents [3]*pinned.Content
	for i, version := range all {
		if version == nil {
			contents[i] = new(pinned.Content)
		} else if contents[i], err = m.request.Content(ctx, version.Path, version.Blob); err != nil {
			return err
		}
	}
	ours := contents[1]
	theirs := contents[2]
	merged, conflicts := linediff.Merge(contents[0].Text, ours.Text, theirs.Text)
	for _, c := range conflicts {
		in := ours.Outline.DefinitionIn(c.OldStart, c.OldEnd)
		if in == "" {
			in = theirs.Outline.DefinitionIn(c.NewStart, c.NewEnd)
		}
		line := min(c.OldStart+1, max(v.ours.Lines, 1))
		file.Conflicts = append(file.Conflicts, api.MergeConflict{Line: line, OntoLine: c.NewStart + 1, In: in})
	}
	switch {
	case len(conflicts) > 0:
		file.Status = api.Conflict
	case bytes.Equal(merged, theirs.Text):
		file.Status = api.Upstream
	default:
		file.Status = api.Clean
	}
	return nil
}
