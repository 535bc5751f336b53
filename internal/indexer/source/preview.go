package source

import (
	"context"
	"strings"
)

// LocateReadOnly is Locate for a caller that fetches nothing, and so needs no mirror made.
func LocateReadOnly(ctx context.Context, location, name, cacheDir string) (*Repository, error) {
	if !IsURL(location) {
		return Locate(ctx, location, name, cacheDir)
	}
	return locateURL(location, name, cacheDir)
}

// Commits returns the commit that HEAD and each branch and tag of a URL is at now, by full name.
// It can take megabytes more than Refs.
func (r *Repository) Commits(ctx context.Context) (map[string]string, error) {
	listing, err := r.git(ctx, "", "ls-remote", "--", r.location, "HEAD", "refs/heads/*", "refs/tags/*")
	commits := map[string]string{}
	for line := range strings.Lines(listing) {
		object, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		// The commit of an annotated tag comes after the tag.
		commits[strings.TrimSuffix(name, "^{}")] = object
	}
	return commits, err
}
