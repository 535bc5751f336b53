package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/url"
	"time"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/api"
)

func (b *bench) random() *rand.Rand { return rand.New(rand.NewPCG(b.seed, 0)) }

// expectCount fails unless a query matches in the given numbers of repos and files.
func expectCount(ctx context.Context, server *harness.Process, q string, wantRepos, wantFiles int) error {
	counts, err := harness.Get[api.Counts](ctx, server.URL, "count", url.Values{"q": {q}})
	if err != nil {
		return err
	}
	repos := 0
	files := 0
	for _, count := range counts.Repos {
		repos += min(count.Files, 1)
		files += count.Files
	}
	if repos != wantRepos || files != wantFiles {
		return fmt.Errorf("%s is in %d files of %d repos, not %d of %d", q, files, repos, wantFiles, wantRepos)
	}
	return nil
}

// oneFork adds Debian's fork to its upstream's store, then commits to it under a running cluster.
func (b *bench) oneFork(ctx context.Context) error {
	upstream, err := b.copyBaseStore(ctx, "fork")
	if err != nil {
		return err
	}
	fork, err := cachedRepository(ctx, b.repoDir+"/fork.git", upstream, importDirectory(b.fork))
	if err != nil {
		return err
	}
	if err := fork.git(ctx, nil, "branch", "--force", "moving", "main"); err != nil {
		return err
	}
	entries := []string{entry("llvm", upstream, "main"), entry("debian", fork, "moving")}
	both, err := b.sync(ctx, "fork", entries...)
	if err != nil {
		return err
	}
	one := b.baseStore
	fmt.Fprintf(b.out, "adding the fork: %s\n", both)
	b.checkLimit("the fork's share of the store", 100*float64(both.size-one.size)/float64(one.size), 1, "%")
	b.checkLimit("the fork's share of the time", 100*float64(both.Wall)/float64(one.Wall), 5, "%")
	idle, err := b.sync(ctx, "fork", entries...)
	if err != nil {
		return err
	}
	fmt.Fprintf(b.out, "nothing changed: %s\n", idle)

	cluster, err := b.tine.Cluster(ctx, both.dir, 3, 2)
	if err != nil {
		return err
	}
	defer cluster.Kill()
	const commits, files = 5, 10
	var slowest time.Duration
	random := b.random()
	for i := range commits {
		word := fmt.Sprintf("freshCommit%d", i)
		change := func(e *editor, s *importStream) error { return e.edit(s, files, word) }
		if err := b.commit(ctx, fork, "moving", "moving", random, change); err != nil {
			return err
		}
		started := time.Now()
		synced, err := b.sync(ctx, "fork", entries...)
		if err == nil {
			err = cluster.Router.Await(ctx, func(ctx context.Context) error {
				return expectCount(ctx, cluster.Router, word, 1, files)
			})
		}
		if err != nil {
			return err
		}
		took := time.Since(started)
		slowest = max(slowest, took)
		fmt.Fprintf(b.out, "a commit of ten files: searchable after %.2f s; sync %s\n", took.Seconds(), synced)
	}
	b.checkLimit("from sync to searchable, at the slowest", slowest.Seconds(), 5, " s")
	return nil
}

// commit commits a change on top of parent, and points the branch at it.
func (b *bench) commit(
	ctx context.Context, r repository, branch, parent string, random *rand.Rand,
	change func(*editor, *importStream) error,
) error {
	e, err := r.editor(ctx, parent, random)
	if err != nil {
		return err
	}
	defer e.close()
	return r.write(ctx, func(s *importStream) error {
		s.commit(branch, e.tree.Revision)
		return change(e, s)
	})
}

// manyBranches compares a store of upstream and many branches of it with the store of upstream alone.
func (b *bench) manyBranches(ctx context.Context) error {
	upstream, err := b.copyBaseStore(ctx, "branches")
	if err != nil {
		return err
	}
	e, err := upstream.editor(ctx, "main", b.random())
	if err != nil {
		return err
	}
	defer e.close()
	dir := fmt.Sprintf("%s/branches-%dx%d-%d.git", b.repoDir, b.branches, b.changed, b.seed)
	branches, err := cachedRepository(ctx, dir, upstream, func(s *importStream) error {
		for i := range b.branches {
			s.commit(fmt.Sprintf("b%03d", i), e.tree.Revision)
			if err := e.edit(s, b.changed, fmt.Sprintf("onBranch%03d", i)); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	all, err := b.sync(ctx, "branches", entry("llvm", upstream, "main"), entry("fork", branches, "b*"))
	if err != nil {
		return err
	}
	fmt.Fprintf(b.out, "adding %d branches that change %d files each: %s\n", b.branches, b.changed, all)
	b.checkLimit("the branches' store against that of one", float64(all.size)/float64(b.baseStore.size), 1.5, "x")
	return b.serveBoth(ctx, [2]*syncResult{b.baseStore, all}, func(servers [2]*harness.Process) error {
		wantFiles := b.branches * min(b.changed, len(e.files))
		if err := expectCount(ctx, servers[1], `/onBranch\d+\(/`, b.branches, wantFiles); err != nil {
			return err
		}
		return b.comparePages(ctx, "first pages on the branches against one", servers)
	})
}

// smallRepos syncs many repositories that have little in common.
func (b *bench) smallRepos(ctx context.Context) error {
	const files = 20
	var entries []string
	for i := range b.small {
		name := fmt.Sprintf("small%04d", i)
		r, err := cachedRepository(ctx, b.repoDir+"/"+name+".git", "", func(s *importStream) error {
			s.commit("main", "")
			s.put("644", "LICENSE", []byte("The same terms everywhere.\n"))
			for j := range files {
				content := fmt.Appendf(nil, "int %s_%d(void) { return sharedHelper(%d); }\n", name, j, j)
				s.put("644", fmt.Sprintf("src/%s_%d.c", name, j), content)
			}
			return nil
		})
		if err != nil {
			return err
		}
		entries = append(entries, entry(name, r, "main"))
	}
	var all *syncResult
	for _, what := range []string{fmt.Sprintf("%d small repos", b.small), "nothing changed"} {
		var err error
		if all, err = b.sync(ctx, "small", entries...); err != nil {
			return err
		}
		fmt.Fprintf(b.out, "%s: %s\n", what, all)
	}
	server, err := b.tine.Serve(ctx, all.dir)
	if err != nil {
		return err
	}
	defer server.Kill()
	if err := expectCount(ctx, server, "sharedHelper", b.small, b.small*files); err != nil {
		return err
	}
	return expectCount(ctx, server, "def:small0000_7", 1, 1)
}
