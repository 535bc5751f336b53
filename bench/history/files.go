package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/api"
)

const (
	largeFile = "lib/Sema/SemaExpr.cpp"
	vendor    = "swift@swift-5.1-branch"
)

// sample returns a seeded sample of a repo's indexed sources.
func (b *bench) sample(ctx context.Context, repo string, count int, seed uint64) ([]string, error) {
	clone, ref := b.locate(repo)
	listing, err := git(ctx, clone, append([]string{"ls-tree", "-r", "--name-only", ref}, indexed...)...)
	paths := strings.Fields(listing)
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(paths), func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })
	return paths[:min(count, len(paths))], err
}

var blameHeader = regexp.MustCompile(`(?m)^[0-9a-f]{40}`)

// blames asks for each of Apple's files in an older branch and then in a newer, which extends the older's blame.
func (b *bench) blames(ctx context.Context) error {
	var lines, equal, files int
	for seed, repos := range [][]string{{upstream}, {android}, {"swift@swift-5.0-branch", vendor}} {
		paths, err := b.sample(ctx, repos[0], 6, uint64(seed))
		if err != nil {
			return err
		}
		for _, path := range paths {
			for _, repo := range repos {
				got, want, err := b.blameBoth(ctx, repo, path)
				if err != nil {
					return err
				}
				files++
				lines += max(len(got), len(want))
				for i := range min(len(got), len(want)) {
					if got[i] == want[i] {
						equal++
					} else {
						b.wrong("%s:%s:%d: %s, and git says %s", repo, path, i+1, got[i], want[i])
					}
				}
			}
		}
	}
	extended, err := harness.Metric(ctx, b.server, `tine_history_blames_total{how="extended"}`)
	share := 100 * float64(equal) / float64(lines)
	b.report("Lines whose blame equals git's", "99.9%", share >= 99.9,
		"%.2f%% of %d lines in %d files, %.0f of them extended", share, lines, files, extended)
	return err
}

func (b *bench) blameBoth(ctx context.Context, repo, path string) (got, want []string, err error) {
	blame, err := harness.Get[api.Blame](ctx, b.server, "blame", url.Values{"repo": {repo}, "path": {path}})
	if err != nil {
		return nil, nil, err
	}
	for _, r := range blame.Ranges {
		got = append(got, slices.Repeat([]string{r.Commit}, r.To-r.From+1)...)
	}
	clone, ref := b.locate(repo)
	porcelain, err := git(ctx, clone, "blame", "--porcelain", ref, "--", path)
	return got, blameHeader.FindAllString(porcelain, -1), err
}

func (b *bench) logs(ctx context.Context) error {
	var equal int
	var ours, gits []time.Duration
	for seed, repo := range []string{upstream, android, vendor} {
		paths, err := b.sample(ctx, repo, 7, uint64(10+seed))
		if err != nil {
			return err
		}
		for _, path := range paths {
			started := time.Now()
			log, err := harness.Get[api.Log](ctx, b.server, "log", url.Values{"repo": {repo}, "path": {path}})
			if err != nil {
				return err
			}
			ours = append(ours, time.Since(started))
			started = time.Now()
			clone, ref := b.locate(repo)
			want, err := git(ctx, clone, "log", "--follow", fmt.Sprint("-", api.DefaultLimit), "--format=%H", ref, "--", path)
			if err != nil {
				return err
			}
			gits = append(gits, time.Since(started))
			if slices.EqualFunc(log.Commits, strings.Fields(want), func(c api.Commit, h string) bool { return c.Commit == h }) {
				equal++
			} else {
				b.wrong("%s:%s has another log", repo, path)
			}
		}
	}
	b.report("A file's first page of log equals `git log --follow`", "all", equal == len(ours),
		"%d of %d; median %v, and %v for git", equal, len(ours), median(ours), median(gits))
	return nil
}

func median(times []time.Duration) time.Duration {
	return harness.Quantile(times, 0.5).Round(100 * time.Microsecond)
}

func (b *bench) time(ctx context.Context, route string, parameters url.Values) (time.Duration, error) {
	return harness.Fetch(ctx, http.MethodGet, harness.Route(b.server, route, parameters), nil, io.Discard)
}

func (b *bench) repeatedBlame(ctx context.Context) error {
	other, err := b.forkWithSameFile(ctx)
	if err != nil {
		return err
	}
	// The first blame, five repeats, and the other fork's first.
	var times []time.Duration
	for _, repo := range append(slices.Repeat([]string{vendor}, 6), other) {
		took, err := b.time(ctx, "blame", url.Values{"repo": {repo}, "path": {largeFile}})
		if err != nil {
			return err
		}
		times = append(times, took)
	}
	byGit, err := b.timeGitBlame(ctx)
	if err != nil {
		return err
	}
	repeated := median(times[1:6])
	b.report("A repeated blame of SemaExpr.cpp, also from another fork", "50 times as fast as `git blame`",
		byGit >= 50*max(repeated, times[6]), "%d times (%v), and %d times (%v); the first took %v, and git %v",
		byGit/repeated, repeated, byGit/times[6], median(times[6:]),
		times[0].Round(time.Millisecond), byGit.Round(time.Millisecond))
	return nil
}

// forkWithSameFile finds a repo at another commit, in which the same commit last changed the large file.
func (b *bench) forkWithSameFile(ctx context.Context) (string, error) {
	repos, err := harness.Get[api.Repos](ctx, b.server, "repos", nil)
	if err != nil {
		return "", err
	}
	clone, ref := b.locate(vendor)
	own, err := git(ctx, clone, "rev-parse", ref)
	if err != nil {
		return "", err
	}
	want, err := git(ctx, clone, "rev-list", "-1", ref, "--", largeFile)
	for _, repo := range repos.Repos {
		if err != nil || !strings.HasPrefix(repo.Name, "swift@") || repo.Revision == strings.TrimSpace(own) {
			continue
		}
		var last string
		if last, err = git(ctx, clone, "rev-list", "-1", repo.Revision, "--", largeFile); last == want {
			return repo.Name, err
		}
	}
	return "", errors.Join(err, errors.New("no other fork has the file's history"))
}

// timeGitBlame runs git at its best: in Tine's own repository, which has a commit graph with Bloom filters.
func (b *bench) timeGitBlame(ctx context.Context) (time.Duration, error) {
	clone, ref := b.locate(vendor)
	found, err := git(ctx, clone, "rev-parse", "--absolute-git-dir", ref)
	if err != nil {
		return 0, err
	}
	gitDir, commit, _ := strings.Cut(strings.TrimSpace(found), "\n")
	dirs, err := filepath.Glob(filepath.Join(b.cache(), "local", "*.git"))
	for _, dir := range dirs {
		if borrowed, _ := os.ReadFile(dir + "/objects/info/alternates"); strings.HasPrefix(string(borrowed), gitDir+"/") {
			started := time.Now()
			_, err := git(ctx, dir, "blame", "--porcelain", commit, "--", largeFile)
			return time.Since(started), err
		}
	}
	return 0, errors.Join(err, errors.New("the cache has no repository for "+clone))
}
