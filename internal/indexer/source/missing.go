package source

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// maxListedPaths bounds the paths that an error lists.
const maxListedPaths = 50

// missingObjects returns the ids, in hexadecimal, of the objects below a tree that git lacks. It fetches nothing.
// Asking cat-file would not do, since in a partial clone some versions of git die at the first.
func (r *Repository) missingObjects(ctx context.Context, tree string) (map[string]bool, error) {
	listing, err := r.git(ctx, "", "rev-list", "--objects", "--missing=print", "--quiet", tree)
	missing := map[string]bool{}
	for line := range strings.Lines(listing) {
		if id, found := strings.CutPrefix(strings.TrimSpace(line), "?"); found {
			missing[id] = true
		}
	}
	return missing, err
}

// missingError describes all the files and folders that git lacks, and sorts their paths.
func (r *Repository) missingError(paths []string) error {
	slices.Sort(paths)
	count := "1 file"
	if len(paths) > 1 {
		count = fmt.Sprintf("%d files", len(paths))
	}
	var list []string
	for _, path := range paths[:min(len(paths), maxListedPaths)] {
		list = append(list, fmt.Sprintf("%q", path))
	}
	if len(paths) > len(list) {
		list = append(list, fmt.Sprintf("and %d more", len(paths)-len(list)))
	}
	return fmt.Errorf("git lacks the content of %s in %q, which is a partial clone or is damaged: %s; "+
		"fetch it again in full, or index the rest with --skip-missing (in a sync file, skip_missing: true)",
		count, r, strings.Join(list, ", "))
}
