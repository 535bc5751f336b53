package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"time"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/storage/catalog"
)

// churnUnderMaintenance replaces a whole repo again and again, under two processes that maintain the store: the
// tine serve that gives the expected answers, and a tine sync that is killed at random times.
func (tb *testbed) churnUnderMaintenance(ctx context.Context) error {
	const minRounds, maxRounds = 4, 200
	config := tb.path("sync.yaml")
	if err := os.WriteFile(config, fmt.Appendf(nil, "repos:\n  - path: %q\n", tb.path("synced")), 0o600); err != nil {
		return err
	}
	if _, err := tb.edit("synced"); err != nil {
		return err
	}
	_, before, err := tb.latest(ctx)
	if err != nil {
		return err
	}
	var (
		rounds, compacted int
		freed             float64
	)
	for ; rounds < minRounds || compacted == 0 || freed == 0; rounds++ {
		if rounds == maxRounds {
			return fmt.Errorf("after %d rounds, %d slices were compacted and %.0f bytes freed", rounds, compacted, freed)
		}
		bytes, err := tb.churnOnce(ctx, config, rounds)
		if err != nil {
			return err
		}
		freed += bytes
		if compacted, err = tb.countCompacted(ctx, before.Slices); err != nil {
			return err
		}
	}
	tb.note("sync killed %d times; %d slices compacted, %.1f MB freed, `verify --all` clean", rounds, compacted, freed/1e6)
	for _, args := range [][]string{{"verify", "--all"}, {"remove", "churned"}} {
		if _, err := tb.command(ctx, args...); err != nil {
			return err
		}
	}
	_, err = tb.awaitLatest(ctx)
	return err
}

// churnOnce starts a sync, replaces the repo and kills the sync. It returns the bytes that the sync freed.
func (tb *testbed) churnOnce(ctx context.Context, config string, round int) (freed float64, err error) {
	address := net.JoinHostPort("127.0.0.1", tb.freePort())
	// The oracle reads a generation just after the cluster does, so it must be retained for a while.
	sync, err := harness.Start(tb.tine.Command(ctx, "sync", "--store", tb.store, "--config", config,
		"--mirror-dir", tb.path("mirror"), "--interval", "1s", "--retain", "10s", "--metrics-listen", address),
		address, tb.path("sync.log"))
	if err != nil {
		return 0, err
	}
	defer sync.Kill()
	dir := tb.path("churned")
	_, err = tb.edit("synced")
	if err := errors.Join(err, os.RemoveAll(dir), generate(dir, tb.seed+1000+uint64(round), 0)); err != nil {
		return 0, err
	}
	if _, err := tb.command(ctx, "index", dir); err != nil {
		return 0, err
	}
	sleep(ctx, time.Second+time.Duration(tb.random.Int64N(int64(2*time.Second))))
	err = sync.Await(ctx, func(ctx context.Context) (err error) {
		freed, err = harness.Metric(ctx, sync.URL, "tine_maintenance_freed_bytes_total")
		return err
	})
	return freed, err
}

// countCompacted returns how many slices have been compacted since they were as given.
func (tb *testbed) countCompacted(ctx context.Context, before []catalog.Slice) (count int, _ error) {
	_, latest, err := tb.latest(ctx)
	if err != nil {
		return 0, err
	}
	for i := range before {
		if latest.Slices[i].Lineage != before[i].Lineage {
			count++
		}
	}
	return count, nil
}
