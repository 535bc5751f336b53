package reposync

import (
	"cmp"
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
)

// A batch ends once it reaches either limit, which keeps its file listings to a few hundred megabytes.
const (
	maxBatchFiles = 1_500_000
	maxBatchTrees = 500
)

// A batch is the repos that are committed as one generation.
type batch struct {
	ingest.Change
	// files and trees count only what has changed.
	files, trees int
	results      map[string]*fetchResult
}

// index commits the waiting entries, removes the repos that are no longer wanted, and publishes the failures.
// An error is the store's or the context's.
func (s *Syncer) index(ctx context.Context) error {
	stored, _, storeErr := maintenance.RestoreCatalog(ctx, s.options.Store)
	if storeErr == nil {
		s.stored = stored
	}
	err := s.settle(ctx, s.stored, func(results []*fetchResult, remove map[string]string) error {
		if storeErr != nil {
			return storeErr
		}
		return s.commit(ctx, stored, results, slices.Sorted(maps.Keys(remove)))
	})
	if ctx.Err() != nil || errors.Is(err, format.ErrTooNew) {
		// The sync status, too, is left to a newer writer.
		return err
	}
	return cmp.Or(err, s.publish(ctx))
}

// settle hands apply the waiting entries, and the repos to remove with the reasons. Then it records the outcomes.
func (s *Syncer) settle(
	ctx context.Context, stored *catalog.Generation, apply func(results []*fetchResult, remove map[string]string) error,
) error {
	arrived := s.waiting
	s.waiting = nil
	s.hasNews = false
	// An entry that left the file while it was being fetched must not come back.
	hasLeft := func(r *fetchResult) bool { return s.entries[r.entry.name] == nil }
	current := slices.DeleteFunc(slices.Clone(arrived), hasLeft)
	slices.SortFunc(current, func(a, b *fetchResult) int { return strings.Compare(a.entry.name, b.entry.name) })
	held := map[string][]string{}
	for _, repo := range stored.Repos {
		if s.config.owns(repo.Owner) {
			held[entryOf(repo.Name)] = append(held[entryOf(repo.Name)], repo.Name)
		}
	}
	for _, r := range current {
		if errors.Is(r.err, errEmpty) && len(held[r.entry.name]) == 0 {
			r.err = nil
		}
		s.countRepos(r)
	}
	err := apply(current, s.unwanted(stored, current))
	for _, r := range arrived {
		r.close()
		again := s.busy[r.entry.name]
		delete(s.busy, r.entry.name)
		if e := s.entries[r.entry.name]; e != nil && again {
			s.start(ctx, e)
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	maps.DeleteFunc(s.failures, func(repo, _ string) bool { return s.entries[entryOf(repo)] == nil })
	for _, r := range current {
		r.err = cmp.Or(r.err, err)
		s.countRepos(r)
		s.record(held[r.entry.name], r)
	}
	return err
}

func (s *Syncer) countRepos(r *fetchResult) {
	if r.err == nil && len(r.failures) == 0 {
		s.repoCounts[r.entry.name] = len(r.wanted)
	} else {
		delete(s.repoCounts, r.entry.name)
	}
}

func (s *Syncer) commit(
	ctx context.Context, stored *catalog.Generation, results []*fetchResult, remove []string,
) error {
	if s.options.History != nil {
		defer s.keepHistory(ctx, stored, results, remove)()
	}
	b := s.newBatch()
	for _, r := range results {
		for _, tree := range r.trees {
			if b.files >= maxBatchFiles || b.trees >= maxBatchTrees {
				b.DeferMerge = true
				if err := s.run(ctx, b); err != nil {
					return err
				}
				b = s.newBatch()
			}
			if err := b.add(tree, b.IsCurrent(ctx, s.options.Store, stored, tree), r); err != nil {
				r.failures[tree.Name] = err
			}
		}
	}
	// Removing last lets a renamed branch find its files still in the store.
	b.Remove = remove
	return s.run(ctx, b)
}

// keepHistory records the history of the fetched repos, and returns what to call once they are committed.
// A failure is reported for the repos that have history, and does not keep them from being indexed.
func (s *Syncer) keepHistory(
	ctx context.Context, stored *catalog.Generation, results []*fetchResult, remove []string,
) (finish func()) {
	var trees []*source.Tree
	for _, r := range results {
		trees = append(trees, r.trees...)
	}
	err := s.options.History.Update(ctx, stored, trees, remove)
	for _, r := range results {
		for _, tree := range r.trees {
			if err != nil && tree.Origin != nil {
				r.failures[tree.Name] = err
			}
		}
	}
	return func() {
		if err := s.options.History.WriteCommitGraphs(ctx); err != nil && ctx.Err() == nil {
			s.log.Warn("cannot write git's commit graph, so history will be slower", "error", err)
		}
	}
}

func (s *Syncer) newBatch() *batch {
	return &batch{
		Change: ingest.Change{
			Owners: map[string]string{}, Links: map[string]string{},
			Slices: s.options.Slices, Jobs: s.options.Jobs, Ctags: s.options.Ctags,
			Metrics: s.options.Runs,
		},
		results: map[string]*fetchResult{},
	}
}

// add lists a tree that has changed, to learn its size, and keeps the list in case the batch must be run again.
func (b *batch) add(tree *source.Tree, isCurrent bool, r *fetchResult) error {
	if !isCurrent {
		files, err := tree.Files()
		if err != nil {
			return err
		}
		listed := *tree
		listed.Files = func() ([]source.File, error) { return files, nil }
		tree = &listed
		b.files += len(files)
		b.trees++
	}
	b.Put = append(b.Put, tree)
	b.Links[tree.Name] = r.entry.link
	b.Owners[tree.Name] = r.entry.owner
	b.results[tree.Name] = r
	return nil
}

// run commits a batch, without the repos that turn out to fail.
func (s *Syncer) run(ctx context.Context, b *batch) error {
	for len(b.Put)+len(b.Remove) > 0 {
		summary, err := ingest.Run(ctx, s.options.Store, s.options.Files, b.Change)
		if err == nil {
			if s.options.Indexed != nil {
				s.options.Indexed(summary, b.Remove)
			}
			return nil
		}
		failed, ok := errors.AsType[*source.RepoError](err)
		if !ok || ctx.Err() != nil {
			return err
		}
		// A repo that cannot be removed is one that another writer has removed.
		if r := b.results[failed.Repo]; r != nil {
			r.failures[failed.Repo] = failed.Cause
		}
		b.Put = slices.DeleteFunc(b.Put, func(tree *source.Tree) bool { return tree.Name == failed.Repo })
		b.Remove = slices.DeleteFunc(b.Remove, func(name string) bool { return name == failed.Repo })
	}
	return nil
}
