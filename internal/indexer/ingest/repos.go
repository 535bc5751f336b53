package ingest

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/RoaringBitmap/roaring/v2"
	"golang.org/x/sync/errgroup"

	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/store"
)

// pendingRepo is a tree of Change.Put on its way into the store.
type pendingRepo struct {
	tree        *source.Tree
	fingerprint string
	// stored is the repo as the run found it in the store, if its fingerprint says that it has exactly these files.
	stored  *catalog.Repo
	files   []source.File
	summary RepoSummary
}

// edit is what one attempt does to the repos of its base generation.
type edit struct {
	// ids has the id of each pending repo.
	ids []uint32
	// replaced are the repos that lose all their rows, to get those of the run if they have any.
	replaced *roaring.Bitmap

	mu      sync.Mutex
	changed *roaring.Bitmap
}

func (e *edit) addChanged(repos *roaring.Bitmap) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.changed.Or(repos)
}

// listRepos lists the files of the trees that the store does not have already.
func (r *run) listRepos(ctx context.Context, s store.Store, base *catalog.Generation) error {
	r.current = reposWithCurrentRules(base)
	named := make(map[string]bool)
	for _, tree := range r.change.Put {
		if named[tree.Name] || slices.Contains(r.change.Remove, tree.Name) {
			return &source.RepoError{Repo: tree.Name, Cause: errors.New("two sources have this name")}
		}
		named[tree.Name] = true
		r.repos = append(r.repos, &pendingRepo{tree: tree, fingerprint: r.change.fingerprintOf(tree, base.Format)})
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, repo := range r.repos {
		group.Go(func() (err error) {
			if stored := base.Repo(repo.tree.Name); isCurrent(ctx, s, base, stored, repo.fingerprint) {
				repo.stored = stored
			} else if repo.files, err = repo.tree.Files(); err != nil {
				return &source.RepoError{Repo: repo.tree.Name, Cause: err}
			}
			return nil
		})
	}
	return group.Wait()
}

// assignIDs removes from next the repos that go, and picks an id for each repo in Put.
func (r *run) assignIDs(next *catalog.Generation) (*edit, error) {
	e := &edit{replaced: roaring.New(), changed: roaring.New()}
	for _, name := range r.change.Remove {
		repo := next.Repo(name)
		if repo == nil {
			cause := fmt.Errorf("generation %d of the store has no such repo", next.Number-1)
			return nil, &source.RepoError{Repo: name, Cause: cause}
		}
		e.replaced.Add(repo.ID)
	}
	next.Repos = slices.DeleteFunc(next.Repos, func(repo catalog.Repo) bool { return e.replaced.Contains(repo.ID) })

	for _, repo := range r.repos {
		id := next.NextRepoID
		if known := next.Repo(repo.tree.Name); known != nil {
			id = known.ID
		} else {
			next.NextRepoID++
		}
		e.ids = append(e.ids, id)
		if repo.stored == nil {
			e.replaced.Add(id)
		}
	}
	return e, nil
}

// describeRepos fills in next's repos, and reports whether next differs from base.
func (r *run) describeRepos(base, next *catalog.Generation, e *edit) (differs bool) {
	differs = len(r.change.Remove) > 0
	var added []catalog.Repo
	for i, repo := range r.repos {
		before := base.Repo(repo.tree.Name)
		if repo.stored != nil && (before == nil || !before.IndexedAt.Equal(repo.stored.IndexedAt)) {
			// Another writer has replaced what was found unchanged. This run counts as having come before it.
			repo.summary = RepoSummary{
				Name: repo.tree.Name, Unchanged: true, Files: repo.stored.Files, Bytes: repo.stored.Bytes,
			}
			continue
		}
		described := r.describe(i, e.ids[i])
		if next.Format > 1 {
			addLinkFolders(&described, repo.tree)
		}
		repo.summary.Unchanged = before != nil && !e.changed.Contains(before.ID) && sameSource(before, &described)
		switch {
		case repo.summary.Unchanged && next.Format > 1 && r.meetsNewRules(before, &described):
			// Record that it meets the current rules, or every later run would read its files again.
			next.Repo(repo.tree.Name).Fingerprint = described.Fingerprint
		case repo.summary.Unchanged:
			continue
		case before == nil:
			added = append(added, described)
		default:
			*next.Repo(repo.tree.Name) = described
		}
		differs = true
	}
	next.Repos = append(next.Repos, added...)
	return differs
}

// addLinkFolders records how a repo's paths differ from its code host's.
func addLinkFolders(repo *catalog.Repo, tree *source.Tree) {
	// A link without the revision may lead to another repository, such as the one that the prefix lines up with.
	if strings.Contains(repo.Link, "{revision}") {
		repo.LinkRoot = tree.RemoteRoot
		repo.Unlinked = strings.Join(tree.Overlays, "\x00")
	}
}

func sameSource(a, b *catalog.Repo) bool {
	return a.Revision == b.Revision && a.Owner == b.Owner &&
		a.Link == b.Link && a.LinkRoot == b.LinkRoot && a.Unlinked == b.Unlinked
}

// meetsNewRules reports whether a repo that was indexed by older rules now has a fingerprint of the current ones.
func (r *run) meetsNewRules(before, after *catalog.Repo) bool {
	return before.Fingerprint != "" && after.Fingerprint != "" && !r.current.Contains(before.ID)
}

func (r *run) describe(index int, id uint32) catalog.Repo {
	repo := r.repos[index]
	tree := repo.tree
	described := catalog.Repo{
		ID: id, Name: tree.Name, Revision: tree.Revision,
		IndexedAt: time.Now().UTC(), Link: r.change.Links[tree.Name], Owner: r.change.Owners[tree.Name],
	}
	skipped := make(map[source.Skip]int)
	var crLineEnds []string
	if repo.stored != nil {
		described.Files = repo.stored.Files
		described.Skipped = repo.stored.Skipped
		described.Bytes = repo.stored.Bytes
	} else {
		described.Files = len(repo.files)
		for _, batch := range r.batches {
			described.Bytes += batch.counts[index].bytes
			crLineEnds = append(crLineEnds, batch.counts[index].crLineEnds...)
			for reason, count := range batch.counts[index].skipped {
				skipped[reason] += count
				described.Skipped += count
			}
		}
	}
	if skipped[source.Unreadable] > 0 {
		// The next run may be able to read those files, although nothing about them has changed.
		repo.fingerprint = ""
	}
	described.Fingerprint = repo.fingerprint
	repo.summary = RepoSummary{
		Name: tree.Name, Files: described.Files, Bytes: described.Bytes, Skipped: skipped, CRLineEnds: crLineEnds,
	}
	return described
}
