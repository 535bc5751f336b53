package ingest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/store"
)

// hint ties a fingerprint to one state of the repo.
func hint(repo *catalog.Repo, fingerprint string) string {
	return fmt.Sprintf("%d %s\n", repo.IndexedAt.UnixNano(), fingerprint)
}

// isCurrent reports whether the stored repo, if any, is known to have exactly the files of a fingerprint.
func isCurrent(
	ctx context.Context, s store.Store, base *catalog.Generation, repo *catalog.Repo, fingerprint string,
) bool {
	if repo == nil || fingerprint == "" {
		return false
	}
	lostFiles := func(stored catalog.Slice) bool { return slices.Contains(stored.Lost, repo.ID) }
	if slices.ContainsFunc(base.Slices, lostFiles) {
		return false
	}
	if repo.Fingerprint == fingerprint {
		return true
	}
	stored, err := store.ReadAll(ctx, s, catalog.HintName(repo))
	return err == nil && string(stored) == hint(repo, fingerprint)
}

// writeHints saves the fingerprints of the trees that were read and found unchanged.
func (r *run) writeHints(ctx context.Context, s store.Store, generation *catalog.Generation) {
	for _, pending := range r.repos {
		if pending.stored == nil && pending.summary.Unchanged && pending.fingerprint != "" {
			repo := generation.Repo(pending.tree.Name)
			text := hint(repo, pending.fingerprint)
			_ = s.Replace(ctx, catalog.HintName(repo), strings.NewReader(text), int64(len(text))) // It only saves time.
		}
	}
}

// fingerprintOf returns the fingerprint that the change records for a tree, in a store of some format.
// Turning ctags on or off changes it, and so do new rules, so that they are not taken for no change.
func (c *Change) fingerprintOf(tree *source.Tree, format int) string {
	switch {
	case tree.Fingerprint == "":
		return ""
	case c.Ctags:
		return tree.Fingerprint + "+ctags" + rulesSuffix(format)
	}
	return tree.Fingerprint + rulesSuffix(format)
}

// IsCurrent reports whether a generation is known to have a tree as the change would index it.
func (c *Change) IsCurrent(ctx context.Context, s store.Store, base *catalog.Generation, tree *source.Tree) bool {
	return isCurrent(ctx, s, base, base.Repo(tree.Name), c.fingerprintOf(tree, base.Format))
}
