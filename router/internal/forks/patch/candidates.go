package patch

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/router/internal/forks/moved"
)

// An alignment says how a repo's path relates to a patch's.
type alignment uint8

// The alignments, from worst to best.
const (
	// elsewhere is a file that would have had to move.
	elsewhere alignment = iota
	// inSubdirectory is a path that ends in the patch's, as when the patch was made for one project of the repo.
	inSubdirectory
	// stripped is a path that the patch's ends in, as with patch -p.
	stripped
	equal
)

// A rank says how likely a path is to be the one that a patch means.
type rank struct {
	// common counts the components that both end in.
	common    int
	alignment alignment
}

func (r rank) compare(other rank) int {
	return cmp.Or(cmp.Compare(r.common, other.common), cmp.Compare(r.alignment, other.alignment))
}

func rankOf(repoPath, patchPath string) rank {
	r := rank{common: moved.CommonSuffix(repoPath, patchPath)}
	switch {
	case repoPath == patchPath:
		r.alignment = equal
	case r.common == strings.Count(repoPath, "/")+1:
		r.alignment = stripped
	case r.common == strings.Count(patchPath, "/")+1:
		r.alignment = inSubdirectory
	}
	return r
}

// isNamed reports whether the patch names the path, so that no likeness of the text is needed.
// A base name alone does not: CMakeLists.txt at the root is not the one that a patch adds to a directory.
func (r rank) isNamed() bool { return r.alignment == equal || r.alignment != elsewhere && r.common > 1 }

// A candidate is a file of some repos that may be the one that a file patch changes.
type candidate struct {
	*wire.File
	rank
	// renames indexes the file patch's path that it is most like.
	renames int
}

// rankIn returns the best rank of a path among those of a file patch. Of equals, the later path counts.
func (t *filePatch) rankIn(repoPath string) (best rank, renames int) {
	for i, patchPath := range t.paths {
		if r := rankOf(repoPath, patchPath); r.compare(best) >= 0 {
			best = r
			renames = i
		}
	}
	return best, renames
}

// candidates returns the files that have one of a file patch's base names, best first.
func (e *evaluator) candidates(t *filePatch) (all []candidate) {
	for _, name := range t.baseNames() {
		for i := range e.named[name] {
			c := candidate{File: &e.named[name][i]}
			c.rank, c.renames = t.rankIn(c.Path)
			if c.alignment == equal || !e.isAnothers(c.Path, c.rank) {
				all = append(all, c)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return b.compare(a.rank) })
	return all
}

// isAnothers reports whether the patch names a path better for another of its files.
func (e *evaluator) isAnothers(repoPath string, own rank) bool {
	return slices.ContainsFunc(e.patchPaths[lastTwo(repoPath)], func(patchPath string) bool {
		r := rankOf(repoPath, patchPath)
		return r.isNamed() && r.compare(own) > 0
	})
}

// lastTwo returns the last two components of a path. Paths that name the same file agree in them.
func lastTwo(filePath string) string {
	return path.Join(path.Base(path.Dir(filePath)), path.Base(filePath))
}

func (t *filePatch) baseNames() []string {
	names := make([]string, len(t.paths))
	for i, p := range t.paths {
		names[i] = path.Base(p)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
