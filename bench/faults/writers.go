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

func (w *world) commitTogether(ctx context.Context) error {
	var slowest time.Duration
	for round := range 3 {
		names := []string{fmt.Sprintf("left-%d", round), fmt.Sprintf("right-%d", round)}
		var indexers errgroup.Group
		for _, name := range names {
			args, err := w.edit(name)
			if err != nil {
				return err
			}
			indexers.Go(func() error {
				_, err := w.command(ctx, args...)
				return err
			})
		}
		if err := indexers.Wait(); err != nil {
			return err
		}
		took, err := w.awaitLatest(ctx)
		slowest = max(slowest, took)
		repos, reposErr := harness.Get[api.Repos](ctx, w.routers[0].URL, "repos", nil)
		if err := errors.Join(err, reposErr); err != nil {
			return err
		}
		for _, name := range names {
			if !slices.ContainsFunc(repos.Repos, func(repo api.Repo) bool { return repo.Name == name }) {
				return fmt.Errorf("%s did not land", name)
			}
		}
	}
	w.note("each served within %.1f s", slowest.Seconds())
	return nil
}

// killWriters races an indexer, a compaction and gc, first to their ends and then until they are killed at random moments.
// After every round, each retained generation must be whole.
func (w *world) killWriters(ctx context.Context) error {
	rounds := 4
	if w.long {
		rounds = 7
	}
	// The single process is asked about a generation just after the cluster was, so it must still be there then.
	collect := []string{"gc", "--retain", "10s"}
	killed := 0
	var usual [3]time.Duration
	for round := range rounds {
		index, err := w.edit("edited")
		if err != nil {
			return err
		}
		var writers errgroup.Group
		var kills atomic.Int64
		for i, args := range [][]string{index, {"compact"}, collect} {
			life := time.Hour
			if round > 0 {
				life = time.Duration(w.random.Int64N(int64(usual[i])))
			}
			writers.Go(func() error {
				start := time.Now()
				doomed, cancel := context.WithTimeout(ctx, life)
				defer cancel()
				if _, err := w.command(doomed, args...); doomed.Err() == nil {
					usual[i] = time.Since(start)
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
		if _, err := w.command(ctx, "verify", "--all"); err != nil {
			return fmt.Errorf("after round %d: %w", round, err)
		}
	}
	w.note("%d of %d writers killed, `verify --all` clean after each round; then cut into 24 slices", killed, 3*rounds)
	for _, args := range [][]string{{"compact", "--slices", "24"}, collect, {"verify", "--all"}} {
		if _, err := w.command(ctx, args...); err != nil {
			return err
		}
	}
	_, err := w.awaitLatest(ctx)
	return err
}

// damageStore flips a byte in one object and cuts another short. A shard that then loses its disk cannot get them.
func (w *world) damageStore(ctx context.Context) error {
	s, latest, err := w.latest(ctx)
	if err != nil {
		return err
	}
	victim := w.shards[2]
	status, err := harness.Get[api.Status](ctx, w.routers[1].URL, "status", nil)
	if err != nil {
		return err
	}
	held := slices.DeleteFunc(status.Slices, func(slice api.SliceStatus) bool { return !slices.Contains(slice.Nodes, victim.name) })
	var damaged []string
	for i, pick := range w.random.Perm(len(held))[:2] {
		object := latest.Slices[held[pick].Slice].Segments[0].Content
		content, err := store.ReadAll(ctx, s, object.Name)
		if err != nil {
			return err
		}
		if at := w.random.IntN(len(content)); i == 0 {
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
	if err := errors.Join(os.RemoveAll(w.path(victim.name)), w.launch(ctx, victim)); err != nil {
		return err
	}
	if _, err := w.awaitStatus(ctx, says(victim, "tine verify")); err != nil {
		return err
	}
	repos, err := w.repair(ctx, damaged)
	w.note("`verify` named both objects, and %d repos whose indexing repaired them", repos)
	return err
}

// repair does as verify says, and returns the number of repos that it indexed again.
func (w *world) repair(ctx context.Context, damaged []string) (repos int, err error) {
	report, err := w.command(ctx, "verify")
	if err == nil || slices.ContainsFunc(damaged, func(object string) bool { return !strings.Contains(report, object) }) {
		return 0, fmt.Errorf("verify does not name %v:\n%s", damaged, report)
	}
	for line := range strings.Lines(report) {
		if repo, ok := strings.CutPrefix(strings.TrimSpace(line), "index again: "); ok {
			if _, err := w.command(ctx, w.indexers[repo]...); err != nil {
				return 0, err
			}
			repos++
		}
	}
	if _, err := w.command(ctx, "verify"); err != nil {
		return 0, err
	}
	_, err = w.awaitLatest(ctx)
	return repos, err
}
