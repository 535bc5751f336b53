package patch

import (
	"context"
	"path"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/forks/moved"
	"github.com/tine-search/tine/router/internal/forks/patch/match"
	"github.com/tine-search/tine/router/internal/forks/patch/patchfile"
)

const (
	// maxSearchedHunks is the size of the largest patch whose hunks are looked for in files of other names.
	maxSearchedHunks = 500
	// maxSearchResults is the most files, over all repos, that a line can be in and still point to a hunk.
	maxSearchResults = 200
)

// searchHunks finds the hunks whose code is in a file of another name, as after a rename or a split.
func (l *locator) searchHunks(ctx context.Context) error {
	index := 0
	for _, change := range l.patch.changes {
		for i := range change.Hunks {
			for _, line := range searchLines(&change.Hunks[i]) {
				if err := l.searchHunk(ctx, index+i, line); err != nil {
					return err
				}
			}
		}
		index += max(len(change.Hunks), 1)
	}
	return nil
}

// searchLines returns a line of context, which a file has with or without the change, and then a line of each side.
func searchLines(hunk *patchfile.Hunk) (rare []string) {
	lines := map[patchfile.Op][]string{}
	for _, line := range hunk.Lines {
		lines[line.Op] = append(lines[line.Op], line.Text)
	}
	for _, op := range []patchfile.Op{patchfile.Context, patchfile.Added, patchfile.Removed} {
		rare = append(rare, moved.RareLines(lines[op], 1)...)
	}
	return rare
}

// searchHunk tries the files that have a line, in the repos in which a hunk is still not found.
func (l *locator) searchHunk(ctx context.Context, hunk int, line string) error {
	lacking := roaring.New()
	for repo, found := range l.outcomes {
		if found[hunk].isUnplaced() {
			lacking.Add(repo)
		}
	}
	if lacking.IsEmpty() {
		return nil
	}
	files, err := l.request.FilesWithText(ctx, lacking, line, maxSearchResults)
	if err != nil {
		return err
	}
	candidates := l.soleFiles(files)
	found, err := l.match(ctx, candidates)
	if err != nil {
		return err
	}
	for i, c := range candidates {
		if !found[i][hunk].IsDistinctive() {
			continue
		}
		for repo := range roaring.Values(c.Repos) {
			l.outcomes[repo] = l.outcomes[repo].filledFrom(found[i])
		}
	}
	return nil
}

// soleFiles keeps the files of the file patch's type, each for the repos that have no other among them.
// Code that a repo has in several files is an idiom, and not one that has moved.
func (l *locator) soleFiles(files []wire.File) (candidates []candidate) {
	files = slices.DeleteFunc(files, func(file wire.File) bool {
		return !isSameType(file.Path, l.patch.paths[0]) || !l.passes(&file)
	})
	several := reposWithSeveral(files)
	for _, file := range files {
		file.Repos = roaring.AndNot(file.Repos, several)
		if !file.Repos.IsEmpty() && !l.isAnothers(file.Path, rank{}) {
			candidates = append(candidates, candidate{File: &file, renames: len(l.patch.paths) - 1})
		}
	}
	return candidates
}

// isSameType reports whether code could move from one file to another, as it can from a header to a source file.
func isSameType(a, b string) bool {
	isCFamily := func(name string) bool { return detect.SyntaxOf(detect.Detect(name, nil).Language) == symbol.CFamily }
	return path.Ext(a) == path.Ext(b) || isCFamily(a) && isCFamily(b)
}

// filledFrom returns the outcome with the hunks that it lacks taken from that of another file.
func (o outcome) filledFrom(other outcome) outcome {
	filled := slices.Clone(o)
	for i := range filled {
		// If the repo has no file of the patch's name, the other one is that file.
		if o[i].isUnplaced() && (other[i].IsDistinctive() || o[i].path == "" && !other[i].isUnplaced()) {
			filled[i] = other[i]
		}
	}
	return filled
}

func (p *placed) isUnplaced() bool {
	return p.Status == match.Inapplicable && !p.Unchecked && p.LikelyLine == 0
}
