package rebase

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/linediff"
	"github.com/tine-search/tine/router/internal/forks/moved"
)

const (
	// minSimilarity is git's default for a rename.
	minSimilarity = 0.5
	// minSoleSimilarity is enough if one file of a name went and one came.
	minSoleSimilarity = 0.2
	// maxCandidates bounds the files that are read to find one that moved.
	maxCandidates = 12
	// searchedLines is how many lines of a file are searched for, if no file of its name is like it.
	searchedLines = 4
)

// findByName returns the file that a file of one repo has become in another, or nil.
// That has the same base name and similar text, at a path that the first repo lacks.
func (m *merger) findByName(ctx context.Context, file *wire.File, from, to uint32) (*wire.File, error) {
	named := m.named[path.Base(file.Path)]
	candidates := onlyIn(named, to, from)
	threshold := minSimilarity
	if len(candidates) == 1 && len(onlyIn(named, from, to)) == 1 {
		threshold = minSoleSimilarity
	}
	return m.bestMatch(ctx, file, candidates, threshold)
}

// isFollowedByText reports whether a file is found after a move that also changed it. Several are in memory at once.
func isFollowedByText(file *wire.File) bool {
	const maxBytes = 4 << 20
	return file.Skip == source.NotSkipped && file.Size <= maxBytes
}

// findByText returns the file that a file of the base has become in onto under another name, or nil.
func (m *merger) findByText(ctx context.Context, file *wire.File) (*wire.File, error) {
	if !isFollowedByText(file) {
		return nil, nil
	}
	content, err := m.request.Content(ctx, file.Path, file.Blob)
	if err != nil {
		return nil, err
	}
	for _, line := range moved.RareLines(strings.Split(string(content.Text), "\n"), searchedLines) {
		found, err := m.request.FilesWithText(ctx, roaring.BitmapOf(m.onto), line, maxCandidates)
		if err != nil {
			return nil, err
		}
		candidates, err := m.newInOnto(ctx, found)
		if err != nil {
			return nil, err
		}
		if best, err := m.bestMatch(ctx, file, candidates, minSimilarity); best != nil || err != nil {
			return best, err
		}
	}
	return nil, nil
}

// findInRepo returns what the repo has made of a file that it lacks at the base's path, or nil if it has deleted it.
func (m *merger) findInRepo(ctx context.Context, v versions) (*wire.File, error) {
	file, err := m.findByName(ctx, v.base, m.base, m.repo)
	if file != nil || err != nil || v.theirs == nil || path.Base(v.theirs.Path) == path.Base(v.base.Path) {
		return file, err
	}
	// The repo may have given it the same new name as onto.
	named, err := m.request.FilesNamed(ctx, []string{path.Base(v.theirs.Path)})
	return fileAt(named, m.repo, v.theirs.Path), err
}

// newInOnto returns those of some files of onto whose paths the base lacks.
func (m *merger) newInOnto(ctx context.Context, found []wire.File) (candidates []*wire.File, _ error) {
	names := make([]string, len(found))
	for i := range found {
		names[i] = path.Base(found[i].Path)
	}
	named, err := m.request.FilesNamed(ctx, names)
	for i := range found {
		if file := fileAt(named, m.onto, found[i].Path); file != nil && fileAt(named, m.base, file.Path) == nil {
			candidates = append(candidates, file)
		}
	}
	return candidates, err
}

// onlyIn returns a repo's files at the paths that another lacks.
func onlyIn(files []wire.File, repo, other uint32) (only []*wire.File) {
	for i := range files {
		file := &files[i]
		if file.Repos.Contains(repo) && !file.Repos.Contains(other) && fileAt(files, other, file.Path) == nil {
			only = append(only, file)
		}
	}
	return only
}

// bestMatch returns the candidate whose text is most like a file's, if it reaches a threshold.
// Of equals it takes the one whose path ends most alike.
func (m *merger) bestMatch(
	ctx context.Context, file *wire.File, candidates []*wire.File, threshold float64,
) (best *wire.File, _ error) {
	sizeRatio := func(c *wire.File) float64 {
		return float64(min(c.Size, file.Size)) / float64(max(c.Size, file.Size, 1))
	}
	slices.SortStableFunc(candidates, func(a, b *wire.File) int {
		return cmp.Or(
			cmp.Compare(moved.CommonSuffix(b.Path, file.Path), moved.CommonSuffix(a.Path, file.Path)),
			cmp.Compare(sizeRatio(b), sizeRatio(a)),
		)
	})
	// Empty files are all alike.
	if i := slices.IndexFunc(candidates, func(c *wire.File) bool { return c.Blob == file.Blob }); i >= 0 && file.Size > 0 {
		return candidates[i], nil
	}
	candidates = slices.DeleteFunc(candidates, func(c *wire.File) bool {
		return c.Skip != source.NotSkipped || sizeRatio(c) < threshold
	})
	if len(candidates) == 0 || !isFollowedByText(file) {
		return nil, nil
	}
	content, err := m.request.Content(ctx, file.Path, file.Blob)
	if err != nil {
		return nil, err
	}
	for _, candidate := range candidates[:min(len(candidates), maxCandidates)] {
		other, err := m.request.Content(ctx, candidate.Path, candidate.Blob)
		if err != nil {
			return nil, err
		}
		similarity := linediff.Similarity(content.Text, other.Text)
		if similarity > threshold || best == nil && similarity == threshold {
			best = candidate
			threshold = similarity
		}
	}
	return best, nil
}
