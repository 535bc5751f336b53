package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tine-search/tine/bench/internal/harness"
)

// churnRepo is the repo that is replaced again and again. Queries leave it out.
const churnRepo = "exact-churn"

// A churn keeps making waste in a store, so that the server compacts it and collects its garbage.
type churn struct {
	tine   *harness.Tine
	store  string
	server *harness.Process
	stop   context.CancelFunc
	done   chan error
}

func startChurn(ctx context.Context, tine *harness.Tine, store string, server *harness.Process) *churn {
	c := &churn{tine: tine, store: store, server: server, done: make(chan error, 1)}
	ctx, c.stop = context.WithCancel(ctx)
	go func() {
		var err error
		for err == nil {
			if err = c.replaceRepo(ctx); err == nil {
				time.Sleep(time.Second)
			}
		}
		if ctx.Err() != nil {
			err = nil
		}
		c.done <- err
	}()
	return c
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
	compacted, compactedErr := harness.Metric(ctx, c.server.URL, "tine_maintenance_compacted_slices_total")
	freed, freedErr := harness.Metric(ctx, c.server.URL, "tine_maintenance_freed_bytes_total")
	c.stop()
	churnErr := <-c.done
	_, err := harness.Measure(c.tine.Command(ctx, "remove", "--store", c.store, churnRepo))
	if err := errors.Join(compactedErr, freedErr, churnErr, err); err != nil {
		return err
	}
	fmt.Printf("Meanwhile tine serve compacted %.0f slices and freed %.0f MB.\n", compacted, freed/1e6)
	if compacted == 0 || freed == 0 {
		return errors.New("the run was too short for both compaction and gc; give more -patterns")
	}
	return nil
}
