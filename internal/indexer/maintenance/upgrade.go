package maintenance

import (
	"context"

	"github.com/tine-search/tine/internal/storage/store"
)

// Upgrade rewrites a store of an older format in the current one, and leaves any other as it is.
// It is a compaction of every slice with one commit, so until that the store is in the old format, for all binaries.
func Upgrade(ctx context.Context, s store.Store, files store.Files, options CompactOptions) (*CompactSummary, error) {
	c := newCompactor(s, files, options)
	c.upgrade = true
	if _, _, err := c.run(ctx); err != nil {
		return nil, err
	}
	return &c.summary, prune(ctx, s)
}
