package moved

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
	"github.com/tine-search/tine/router/internal/pinned"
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

// A Finder finds what a file of the repo From has become in the repo To. The request must select both.
type Finder struct {
	Request  *pinned.Request
	From, To uint32
}

// ByName returns a file with similar text at a path that From lacks, or nil.
// It looks among named, which are both repos' files of the same base name.
func (f Finder) ByName(ctx context.Context, file *wire.File, named []wire.File) (*wire.File, error) {
	candidates := onlyIn(named, f.To, f.From)
	threshold := minSimilarity
	if len(candidates) == 1 && len(onlyIn(named, f.From, f.To)) == 1 {
		threshold = minSoleSimilarity
	}
	return f.bestMatch(ctx, file, candidates, threshold)
}

// isFollowedByText reports whether a file is found after a move that also changed it. Several are in memory at once.
func isFollowedByText(file *wire.File) bool {
	const maxBytes = 4 << 20
	return file.Skip == source.NotSkipped && file.Size <= maxBytes
}

// ByText returns a file of any name with similar text, at a path that From lacks, or nil.
func (f Finder) ByText(ctx context.Context, file *wire.File) (*wire.File, error) {
	if !isFollowedByText(file) {
		return nil, nil
	}
	content, err := f.Request.Content(ctx, file.Path, file.Blob)
	if err != nil {
		return nil, err
	}
	for _, line := range RareLines(strings.Split(string(content.Text), "\n"), searchedLines) {
		found, err := f.Request.FilesWithText(ctx, roaring.BitmapOf(f.To), line, maxCandidates)
		if err != nil {
			return nil, err
		}
		candidates, err := f.atNewPaths(ctx, found)
		if err != nil {
			return nil, err
		}
		if best, err := f.bestMatch(ctx, file, candidates, minSimilarity); best != nil || err != nil {
			return best, err
		}
	}
	return nil, nil
}

// atNewPaths returns those of some files of To whose paths From lacks.
func (f Finder) atNewPaths(ctx context.Context, found []wire.File) (candidates []*wire.File, _ error) {
	names := make([]string, len(found))
	for i := range found {
		names[i] = path.Base(found[i].Path)
	}
	named, err := f.Request.FilesNamed(ctx, names)
	for i := range found {
		if file := FileAt(named, f.To, found[i].Path); file != nil && FileAt(named, f.From, file.Path) == nil {
			candidates = append(candidates, file)
		}
	}
	return candidates, err
}

// onlyIn returns a repo's files at the paths that another lacks.
func onlyIn(files []wire.File, repo, other uint32) (only []*wire.File) {
	for i := range files {
		file := &files[i]
		if file.Repos.Contains(repo) && !file.Repos.Contains(other) && FileAt(files, other, file.Path) == nil {
			only = append(only, file)
		}
	}
	return only
}

// bestMatch returns the candidate whose text is most like a file's, if it reaches a threshold.
// Of equals it takes the one whose path ends most alike.
func (f Finder) bestMatch(
	ctx context.Context, file *wire.File, candidates []*wire.File, threshold float64,
) (best *wire.File, _ error) {
	sizeRatio := func(c *wire.File) float64 {
		return float64(min(c.Size, file.Size)) / float64(max(c.Size, file.Size, 1))
	}
	slices.SortStableFunc(candidates, func(a, b *wire.File) int {
		return cmp.Or(
			cmp.Compare(CommonSuffix(b.Path, file.Path), CommonSuffix(a.Path, file.Path)),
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
	content, err := f.Request.Content(ctx, file.Path, file.Blob)
	if err != nil {
		return nil, err
	}
	for _, candidate := range candidates[:min(len(candidates), maxCandidates)] {
		other, err := f.Request.Content(ctx, candidate.Path, candidate.Blob)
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

// FileAt returns a repo's file at a path, or nil, from files that are sorted by path.
func FileAt(files []wire.File, repo uint32, filePath string) *wire.File {
	i, _ := slices.BinarySearchFunc(files, filePath, func(f wire.File, p string) int { return strings.Compare(f.Path, p) })
	for ; i < len(files) && files[i].Path == filePath; i++ {
		if files[i].Repos.Contains(repo) {
			return &files[i]
		}
	}
	return nil
}
