package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/api"
)

// churnRepo is the repo that is replaced again and again. Queries leave it out.
const churnRepo = "exact-churn"

// A churn keeps making waste in a store, so that the server compacts it and collects its garbage.
type churn struct {
	tine    *harness.Tine
	store   string
	server  *harness.Process
	stop    context.CancelFunc
	done    chan error
	started time.Time
}

// startChurn returns once the servers know the repo. The first is the one that maintains the store.
func startChurn(ctx context.Context, tine *harness.Tine, store string, servers ...*harness.Process) (*churn, error) {
	c := &churn{tine: tine, store: store, server: servers[0], started: time.Now(), done: make(chan error, 1)}
	if err := c.replaceRepo(ctx); err != nil {
		return nil, err
	}
	for _, server := range servers {
		err := server.Await(ctx, func(ctx context.Context) error {
			_, err := harness.Get[api.Page](ctx, server.URL, "search", url.Values{"q": {"repo:" + churnRepo}})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	ctx, c.stop = context.WithCancel(ctx)
	go func() {
		defer close(c.done)
		for ticks := time.Tick(time.Second); ctx.Err() == nil; <-ticks {
			if err := c.replaceRepo(ctx); err != nil && ctx.Err() == nil {
				c.done <- err
				return
			}
		}
	}()
	return c, nil
}

// maintained returns what the server's maintenance has done so far.
func (c *churn) maintained(ctx context.Context) (compacted, freed float64, _ error) {
	compacted, compactedErr := harness.Metric(ctx, c.server.URL, "tine_maintenance_compacted_slices_total")
	freed, freedErr := harness.Metric(ctx, c.server.URL, "tine_maintenance_freed_bytes_total")
	return compacted, freed, errors.Join(compactedErr, freedErr)
}

// needsTime reports whether all is well, but the server has yet to compact or to collect.
func (c *churn) needsTime(ctx context.Context) bool {
	const timeout = 10 * time.Minute
	compacted, freed, err := c.maintained(ctx)
	return err == nil && len(c.done) == 0 && time.Since(c.started) < timeout && (compacted == 0 || freed == 0)
}

// replaceRepo indexes random numbers of about a twentieth of the store's size, in enough files to reach every slice.
func (c *churn) replaceRepo(ctx context.Context) error {
	const files, maxBytes = 256, 64 << 20
	dir := filepath.Join(c.tine.Dir, churnRepo)
	live, err := harness.Metric(ctx, c.server.URL, "tine_shard_held_bytes")
	err = errors.Join(err, os.MkdirAll(dir, 0o755))
	for i := 0; i < files && err == nil; i++ {
		var text strings.Builder
		for text.Len() <= min(int(live)/20, maxBytes)/files {
			fmt.Fprintln(&text, rand.Uint64())
		}
		err = os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".txt")), []byte(text.String()), 0o644)
	}
	if err == nil {
		_, err = harness.Measure(c.tine.Command(ctx, "index", "--store", c.store, dir))
	}
	return err
}

// finish removes the repo, and fails unless the server has compacted and collected meanwhile.
func (c *churn) finish(ctx context.Context) error {
	compacted, freed, metricsErr := c.maintained(ctx)
	c.stop()
	churnErr := <-c.done
	_, err := harness.Measure(c.tine.Command(ctx, "remove", "--store", c.store, churnRepo))
	if err := errors.Join(metricsErr, churnErr, err); err != nil {
		return err
	}
	fmt.Printf("Meanwhile tine serve compacted %.0f slices and freed %.1f MB.\n", compacted, freed/1e6)
	if compacted == 0 || freed == 0 {
		return errors.New("the server did not both compact and collect")
	}
	return nil
}
