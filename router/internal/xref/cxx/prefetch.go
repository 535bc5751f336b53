package cxx

import (
	"context"

	"github.com/tine-search/tine/internal/cluster/wire"
)

// maxPrefetchedFileBytes leaves a large header to the preprocessor, which knows whether an #if skips it.
const maxPrefetchedFileBytes = 512 << 10

// prefetch loads the headers that some files include in a repo, and theirs in turn, as far as the cache lacks them.
// Otherwise the preprocessor would run twice for each level of missing headers.
func (r *Resolver) prefetch(ctx context.Context, repo uint32, files []*file) error {
	seen := map[*wire.File]bool{}
	for budget := int64(maxFetchBytes); len(files) > 0; {
		directives, err := r.directivesOf(ctx, files...)
		if err != nil {
			return err
		}
		var ids []wire.FileID
		for _, d := range directives {
			c := d.choiceIn(repo)
			isSmall := c != nil && c.file.Size <= min(budget, maxPrefetchedFileBytes)
			if isSmall && !seen[c.file] && r.cache.files.header(c.id()) == nil {
				seen[c.file] = true
				ids = append(ids, c.id())
				budget -= c.file.Size
			}
		}
		if files, err = r.load(ctx, ids); err != nil {
			return err
		}
	}
	return nil
}
