package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/storage/store"
)

func (tb *testbed) commitConcurrently(ctx context.Context) error {
	var slowest time.Duration
	for round := range 3 {
		names := []string{fmt.Sprintf("left-%d", round), fmt.Sprintf("right-%d", round)}
		var indexers errgroup.Group
		for _, name := range names {
			args, err := tb.edit(name)
			if err != nil {
				return err
			}
			indexers.Go(func() error {
				_, err := tb.command(ctx, args...)
				return err
			})
		}
		if err := indexers.Wait(); err != nil {
			return err
		}
		took, err := tb.awaitLatest(ctx)
		slowest = max(slowest, took)
		repos, reposErr := harness.Get[api.Repos](ctx, tb.routers[0].URL, "repos", nil)
		if err := errors.Join(err, reposErr); err != nil {
			return err
		}
		for _, name := range names {
			if !slices.ContainsFunc(repos.Repos, func(repo api.Repo) bool { return repo.Name == name }) {
				return fmt.Errorf("%s was not committed", name)
			}
		}
	}
	tb.note("each served within %.1f s", slowest.Seconds())
	return nil
}

// killWriters runs an indexer, a compaction and gc at once: to completion in the first round, and then killed at
// random times. After every round, each retained generation must be intact.
func (tb *testbed) killWriters(ctx context.Context) error {
	rounds := 4
	if tb.long {
		rounds = 7
	}
	// The oracle reads a generation just after the cluster does, so gc must retain it for a while.
	collect := []string{"gc", "--retain", "10s"}
	killed := 0
	var fullRunTime [3]time.Duration
	for round := range rounds {
		index, err := tb.edit("edited")
		if err != nil {
			return err
		}
		var writers errgroup.Group
		var kills atomic.Int64
		for i, args := range [][]string{index, {"compact"}, collect} {
			timeout := time.Hour
			if round > 0 {
				timeout = time.Duration(tb.random.Int64N(int64(fullRunTime[i])))
			}
			writers.Go(func() error {
				start := time.Now()
				writerCtx, cancel := context.WithTimeout(ctx, timeout)
				defer cancel()
				if _, err := tb.command(writerCtx, args...); writerCtx.Err() == nil {
					fullRunTime[i] = time.Since(start)
					return err
				}
				kills.Add(1)
				return nil
			})
		}
		if err := writers.Wait(); err != nil {
			return err
		}
		killed += int(kills.Load())
		if _, err := tb.command(ctx, "verify", "--all"); err != nil {
			return fmt.Errorf("after round %d: %w", round, err)
		}
	}
	tb.note("%d of %d writers killed, `verify --all` clean after each round; then cut into 24 slices", killed, 3*rounds)
	for _, args := range [][]string{{"compact", "--slices", "24"}, collect, {"verify", "--all"}} {
		if _, err := tb.command(ctx, args...); err != nil {
			return err
		}
	}
	_, err := tb.awaitLatest(ctx)
	return err
}

// damageStore flips a byte in one object and truncates another. A shard that then loses its disk cannot get them.
func (tb *testbed) damageStore(ctx context.Context) error {
	s, latest, err := tb.latest(ctx)
	if err != nil {
		return err
	}
	victim := tb.shards[2]
	status, err := harness.Get[api.Status](ctx, tb.routers[1].URL, "status", nil)
	if err != nil {
		return err
	}
	held := slices.DeleteFunc(status.Slices, func(slice api.SliceStatus) bool {
		return !slices.Contains(slice.Nodes, victim.name)
	})
	var damaged []string
	for i, pick := range tb.random.Perm(len(held))[:2] {
		object := latest.Slices[held[pick].Slice].Segments[0].Content
		content, err := store.ReadAll(ctx, s, object.Name)
		if err != nil {
			return err
		}
		at := tb.random.IntN(len(content))
		if i == 0 {
			content[at] ^= 0x10
		} else {
			content = content[:at]
		}
		// Replace leaves the file that the single process has mapped as it was.
		if err := s.Replace(ctx, object.Name, bytes.NewReader(content), int64(len(content))); err != nil {
			return err
		}
		damaged = append(damaged, object.Name)
	}
	victim.Kill()
	if err := errors.Join(os.RemoveAll(tb.path(victim.name)), tb.startNode(ctx, victim)); err != nil {
		return err
	}
	if _, err := tb.awaitStatus(ctx, reportsProblem(victim, "tine verify")); err != nil {
		return err
	}
	repos, err := tb.repair(ctx, damaged)
	tb.note("`verify` named both objects, and %d repos whose indexing repaired them", repos)
	return err
}

// repair reindexes the repos that tine verify names, and returns how many there were.
func (tb *testbed) repair(ctx context.Context, damaged []string) (repos int, err error) {
	report, err := tb.command(ctx, "verify")
	if err == nil || slices.ContainsFunc(damaged, func(object string) bool { return !strings.Contains(report, object) }) {
		return 0, fmt.Errorf("verify does not name %v:\n%s", damaged, report)
	}
	for line := range strings.Lines(report) {
		if repo, ok := strings.CutPrefix(strings.TrimSpace(line), "index again: "); ok {
			if _, err := tb.command(ctx, tb.indexers[repo]...); err != nil {
				return 0, err
			}
			repos++
		}
	}
	if _, err := tb.command(ctx, "verify"); err != nil {
		return 0, err
	}
	_, err = tb.awaitLatest(ctx)
	return repos, err
}
