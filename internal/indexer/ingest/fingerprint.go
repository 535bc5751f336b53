package ingest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/store"
)

// HintsFolder holds, by repo id, the fingerprint of a tree that was read and found equal to the stored repo, as after
// a touch. That commits nothing, and without the hint every later run would read the tree again. A hint is never needed.
const HintsFolder = "hints"

// HintName returns the name of a repo's hint.
func HintName(repo *catalog.Repo) string { return fmt.Sprintf("%s/%d", HintsFolder, repo.ID) }

// hint ties a fingerprint to one state of the repo.
func hint(repo *catalog.Repo, fingerprint string) string {
	return fmt.Sprintf("%d %s\n", repo.IndexedAt.UnixNano(), fingerprint)
}

// isCurrent reports whether the stored repo, if any, is known to have just the files of a fingerprint.
func isCurrent(ctx context.Context, s store.Store, base *catalog.Generation, repo *catalog.Repo, fingerprint string) bool {
	if repo == nil || fingerprint == "" {
		return false
	}
	if slices.ContainsFunc(base.Slices, func(stored catalog.Slice) bool { return slices.Contains(stored.Lost, repo.ID) }) {
		return false
	}
	if repo.Fingerprint == fingerprint {
		return true
	}
	stored, err := store.ReadAll(ctx, s, HintName(repo))
	return err == nil && string(stored) == hint(repo, fingerprint)
}

func (r *run) rememberFingerprints(ctx context.Context, s store.Store, generation *catalog.Generation) {
	for _, pending := range r.repos {
		if pending.stored == nil && pending.summary.Unchanged && pending.fingerprint != "" {
			repo := generation.Repo(pending.tree.Name)
			text := hint(repo, pending.fingerprint)
			_ = s.Replace(ctx, HintName(repo), strings.NewReader(text), int64(len(text))) // It only saves time.
		}
	}
}
