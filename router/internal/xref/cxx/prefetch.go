package cxx

import (
	"context"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/include"
)

// maxPrefetchedFileBytes leaves a large header to the preprocessor, which knows whether an #if skips it.
const maxPrefetchedFileBytes = 512 << 10

// prefetch loads the headers that some files include in a repo, and theirs in turn, as far as the cache lacks them.
// Otherwise the preprocessor would run twice for each level of missing headers.
func (r *Resolver) prefetch(ctx context.Context, repo uint32, files []*file) error {
	seen := map[*wire.File]bool{}
	for budget := int64(maxFetchBytes); len(files) > 0; {
		headers, err := r.headersOf(ctx, repo, files)
		if err != nil {
			return err
		}
		var ids []wire.FileID
		for _, c := range headers {
			isSmall := c.file.Size <= min(budget, maxPrefetchedFileBytes)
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

// headersOf returns what the includes of some files mean in a repo, in all arms of their conditionals.
func (r *Resolver) headersOf(ctx context.Context, repo uint32, files []*file) (headers []*choice, _ error) {
	var baseNames []string
	for _, f := range files {
		for _, inc := range includesOf(f) {
			baseNames = append(baseNames, include.BaseName(inc.Name))
		}
	}
	if err := r.fetchLists(ctx, baseNames); err != nil {
		return nil, err
	}
	for _, f := range files {
		for _, inc := range includesOf(f) {
			choices := r.list(include.BaseName(inc.Name)).choose(f.Path, inc.Name, inc.Angled)
			if own := choiceIn(choices, repo); own != nil {
				headers = append(headers, own)
			}
		}
	}
	return headers, nil
}
