package patch

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/router/internal/forks/patch/patchfile"
)

// A series is the patches of a request.
type series struct {
	patches []api.Patch
	hunks   []api.PatchHunk
	// starts has the index of each patch's first hunk, and then the number of hunks.
	starts []int
	files  []*filePatch
	// byPath finds a file by the path that it has after the changes so far.
	byPath map[string]*filePatch
	// byRest does so by that path without its first component, if it is not from git.
	byRest map[string]*filePatch
}

// A filePatch is all the changes to one file, in order.
type filePatch struct {
	changes []*patchfile.Change
	// paths has the file's first path, and its path after each rename.
	paths []string
	// hunks indexes those of the series.
	hunks []int
}

func (t *filePatch) addsOrDeletes() bool {
	return t.changes[0].OldPath == "" || t.changes[0].NewPath == ""
}

func readSeries(files []api.PatchFile) (*series, error) {
	s := &series{byPath: map[string]*filePatch{}, byRest: map[string]*filePatch{}}
	canCompare := false
	for i := range files {
		file := &files[i]
		patches, err := patchfile.Parse(file.Raw())
		if err != nil && file.Name != "" {
			return nil, api.Errorf(api.BadRequest, "%q: %v", file.Name, err)
		}
		if err != nil {
			return nil, api.Errorf(api.BadRequest, "%v", err)
		}
		if file.Reverse {
			slices.Reverse(patches)
		}
		for _, patch := range patches {
			if file.Reverse {
				patch.Reverse()
			}
			s.starts = append(s.starts, len(s.hunks))
			for _, change := range patch.Changes {
				s.add(change)
				canCompare = canCompare || change.Opaque == "" || change.OldPath != change.NewPath || change.NewSum != nil
			}
			s.patches = append(s.patches, api.Patch{Name: file.Name, Subject: strings.ToValidUTF8(patch.Subject, "\uFFFD")})
		}
	}
	s.starts = append(s.starts, len(s.hunks))
	if !canCompare {
		return nil, api.Errorf(api.BadRequest,
			"the patch changes only modes, links, submodules or binary files whose content it lacks, which cannot be compared")
	}
	return s, nil
}

func (s *series) add(change *patchfile.Change) {
	path := cmp.Or(change.OldPath, change.NewPath)
	t := s.filePatchAt(path, change.Git)
	if t == nil || change.Copy {
		t = &filePatch{paths: []string{path}}
		s.files = append(s.files, t)
	}
	if change.Renames() {
		t.paths = append(t.paths, change.NewPath)
		if !change.Copy {
			delete(s.byPath, path)
		}
	}
	s.byPath[change.Path()] = t
	if rest := withoutFirst(change.Path()); !change.Git && rest != "" {
		s.byRest[rest] = t
	}
	t.changes = append(t.changes, change)

	hunk := api.PatchHunk{Patch: len(s.patches), FilePath: api.NewFilePath(change.Path())}
	for i := range max(len(change.Hunks), 1) {
		if len(change.Hunks) > 0 {
			hunk.Line = change.Hunks[i].OldLine
			hunk.Added = change.Hunks[i].Count(patchfile.Added)
			hunk.Removed = change.Hunks[i].Count(patchfile.Removed)
		}
		t.hunks = append(t.hunks, len(s.hunks))
		s.hunks = append(s.hunks, hunk)
	}
}

// filePatchAt finds the earlier changes to a file. The patches of a series may come from different tools,
// and a path that is not from git may have kept a leading directory.
func (s *series) filePatchAt(path string, isGit bool) *filePatch {
	t := cmp.Or(s.byPath[path], s.byRest[path])
	if t == nil && !isGit {
		t = s.byPath[withoutFirst(path)]
	}
	return t
}

// withoutFirst drops a path's first component, unless only a base name would be left, which many files share.
func withoutFirst(path string) string {
	_, rest, _ := strings.Cut(path, "/")
	if !strings.Contains(rest, "/") {
		return ""
	}
	return rest
}
