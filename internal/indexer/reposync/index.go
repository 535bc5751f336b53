package reposync

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/maintenance"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/format"
	"github.com/tine-search/tine/internal/storage/syncstatus"
)

// A batch ends with the tree that takes it to either bound, which keeps its listings to a few hundred megabytes.
const (
	batchFiles = 1_500_000
	batchTrees = 500
)

// A batch is the repos of one generation in the making.
type batch struct {
	ingest.Change
	files    int
	harvests map[string]*harvest
}

// index commits the waiting entries, removes the repos that are no longer wanted, and publishes the failures.
// An error is the store's or the context's.
func (f *Syncer) index(ctx context.Context) error {
	arrived := f.waiting
	entries := f.config.byName()
	f.waiting = nil
	// An entry that left the file while it was being fetched must not come back.
	current := slices.DeleteFunc(slices.Clone(arrived), func(h *harvest) bool { return entries[h.entry.name] == nil })
	slices.SortFunc(current, func(a, b *harvest) int { return strings.Compare(a.entry.name, b.entry.name) })
	stored, _, err := maintenance.RestoreCatalog(ctx, f.options.Store)
	if err == nil {
		err = f.commit(ctx, stored, current, f.unwanted(stored, current, entries))
	}
	for _, h := range arrived {
		h.close()
		again := f.busy[h.entry.name]
		delete(f.busy, h.entry.name)
		if e := entries[h.entry.name]; e != nil && again {
			f.start(ctx, e)
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	maps.DeleteFunc(f.failures, func(repo, _ string) bool { return entries[entryOf(repo)] == nil })
	for _, h := range current {
		if h.err == nil {
			h.err = err
		}
		f.record(stored, h)
	}
	if errors.Is(err, format.ErrTooNew) {
		// The sync status, too, is left to a newer writer.
		return err
	}
	if published := f.publish(ctx); err == nil {
		err = published
	}
	return err
}

// unwanted returns this file's repos whose entry has left it, or whose ref is known to be gone.
func (f *Syncer) unwanted(stored *catalog.Generation, harvests []*harvest, entries map[string]*entry) (names []string) {
	wanted := map[string]map[string]bool{}
	for _, h := range harvests {
		wanted[h.entry.name] = h.wanted
	}
	for _, repo := range stored.Repos {
		name := entryOf(repo.Name)
		if repo.Owner == f.config.owner && (entries[name] == nil || wanted[name] != nil && !wanted[name][repo.Name]) {
			names = append(names, repo.Name)
		}
	}
	return names
}

func (f *Syncer) commit(ctx context.Context, stored *catalog.Generation, harvests []*harvest, remove []string) error {
	b := f.newBatch()
	for _, h := range harvests {
		for _, tree := range h.trees {
			if b.files >= batchFiles || len(b.Put) >= batchTrees {
				b.DeferMerge = true
				if err := f.run(ctx, b); err != nil {
					return err
				}
				b = f.newBatch()
			}
			if err := b.add(stored.Repo(tree.Name), tree, h); err != nil {
				h.failures[tree.Name] = err
			}
		}
	}
	// Removing last lets a renamed branch find its files still in the store.
	b.Remove = remove
	return f.run(ctx, b)
}

func (f *Syncer) newBatch() *batch {
	return &batch{
		Change: ingest.Change{
			Owner: f.config.owner, Links: map[string]string{}, Slices: f.options.Slices, Jobs: f.options.Jobs, Ctags: f.options.Ctags,
			Metrics: f.options.Runs,
		},
		harvests: map[string]*harvest{},
	}
}

// add lists a tree that has changed, to learn its size, and keeps the list in case the batch must be run again.
func (b *batch) add(stored *catalog.Repo, tree *source.Tree, h *harvest) error {
	if stored == nil || tree.Fingerprint == "" || stored.Fingerprint != b.FingerprintOf(tree) {
		files, err := tree.Files()
		if err != nil {
			return err
		}
		listed := *tree
		listed.Files = func() ([]source.File, error) { return files, nil }
		tree = &listed
		b.files = b.files + len(files)
	}
	b.Put = append(b.Put, tree)
	b.Links[tree.Name] = h.entry.link
	b.harvests[tree.Name] = h
	return nil
}

// run commits a batch, less the repos that turn out to fail.
func (f *Syncer) run(ctx context.Context, b *batch) error {
	for len(b.Put)+len(b.Remove) > 0 {
		summary, err := ingest.Run(ctx, f.options.Store, f.options.Files, b.Change)
		if err == nil {
			if f.options.Indexed != nil {
				f.options.Indexed(summary, b.Remove)
			}
			return nil
		}
		failed, ok := errors.AsType[*source.RepoError](err)
		if !ok || ctx.Err() != nil {
			return err
		}
		// A repo that cannot be removed is one that another writer has removed.
		if h := b.harvests[failed.Repo]; h != nil {
			h.failures[failed.Repo] = failed.Cause
		}
		b.Put = slices.DeleteFunc(b.Put, func(tree *source.Tree) bool { return tree.Name == failed.Repo })
		b.Remove = slices.DeleteFunc(b.Remove, func(name string) bool { return name == failed.Repo })
	}
	return nil
}

// record replaces an entry's failures. One of the whole entry goes to each repo that it keeps, or else to its own name.
func (f *Syncer) record(stored *catalog.Generation, h *harvest) {
	name := h.entry.name
	maps.DeleteFunc(f.failures, func(repo, _ string) bool { return entryOf(repo) == name })
	for repo, err := range h.failures {
		f.failures[repo] = err.Error()
		f.log.Warn("cannot sync", "repo", repo, "error", err)
	}
	f.metrics.synced(name, h.err == nil && len(h.failures) == 0)
	if h.err == nil {
		return
	}
	f.log.Warn("cannot sync", "repo", name, "error", h.err)
	var kept []string
	if stored != nil {
		for _, repo := range stored.Repos {
			if repo.Owner == f.config.owner && entryOf(repo.Name) == name && (h.wanted == nil || h.wanted[repo.Name]) {
				kept = append(kept, repo.Name)
			}
		}
	}
	if len(kept) == 0 {
		kept = []string{name}
	}
	for _, repo := range kept {
		f.failures[repo] = h.err.Error()
	}
}

func (f *Syncer) publish(ctx context.Context) error {
	if f.published != nil && maps.Equal(f.published, f.failures) {
		return nil
	}
	f.published = nil
	if err := syncstatus.Write(ctx, f.options.Store, f.config.owner, f.failures); err != nil {
		return err
	}
	f.published = maps.Clone(f.failures)
	return nil
}
