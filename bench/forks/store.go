package main

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/tine-search/tine/bench/internal/harness"
)

// syncResult is a store after a sync.
type syncResult struct {
	harness.Usage
	dir  string
	size int64
}

func (i *syncResult) String() string {
	return fmt.Sprintf("%.2f s, %.2f CPU-s, peak %s; store %s",
		i.Wall.Seconds(), i.CPU.Seconds(), humanize.Bytes(uint64(i.PeakMemory)), humanize.Bytes(uint64(i.size)))
}

func entry(name string, r repository, branches string) string {
	return fmt.Sprintf("  - {name: %s, path: %q, branches: %q}\n", name, r, branches)
}

// sync runs tine sync on a store of the bench's directory.
func (b *bench) sync(ctx context.Context, store string, entries ...string) (_ *syncResult, err error) {
	result := &syncResult{dir: filepath.Join(b.tine.Dir, store)}
	config := result.dir + ".yaml"
	if err := os.WriteFile(config, []byte("owner: bench\nrepos:\n"+strings.Join(entries, "")), 0o644); err != nil {
		return nil, err
	}
	cmd := b.tine.Command(ctx, "sync", "--store", result.dir, "--config", config, "--slices", strconv.Itoa(b.slices))
	result.Usage, err = harness.Measure(cmd)
	if err == nil {
		result.size, err = harness.DiskSize(result.dir)
	}
	return result, err
}

// copyBaseStore copies the store that has only upstream. Objects never change, so it uses hard links.
func (b *bench) copyBaseStore(ctx context.Context, store string) (upstream repository, err error) {
	if upstream, err = cachedRepository(ctx, b.repoDir+"/upstream.git", "", importDirectory(b.upstream)); err != nil {
		return "", err
	}
	if b.baseStore == nil {
		if b.baseStore, err = b.sync(ctx, "one", entry("llvm", upstream, "main")); err != nil {
			return "", err
		}
		fmt.Fprintf(b.out, "upstream: %s\n", b.baseStore)
	}
	return upstream, harness.EachFile(func(path string, _ fs.DirEntry) error {
		link := filepath.Join(b.tine.Dir, store, strings.TrimPrefix(path, b.baseStore.dir))
		if err := os.MkdirAll(filepath.Dir(link), 0o755); err != nil {
			return err
		}
		return os.Link(path, link)
	}, b.baseStore.dir)
}

// comparePages times first pages on two servers in alternation, and checks that the second is not much slower.
func (b *bench) comparePages(ctx context.Context, what string, servers [2]*harness.Process) error {
	var sums [2]time.Duration
	worst := 0.0
	for _, q := range b.queries {
		var samples [2][]time.Duration
		for round := range 2 * b.rounds {
			side := round % 2
			address := harness.Route(servers[side].URL, "search", url.Values{"q": {q}})
			took, err := harness.Fetch(ctx, http.MethodGet, address, nil, io.Discard)
			if err != nil {
				return err
			}
			samples[side] = append(samples[side], took)
		}
		before := harness.Quantile(samples[0], 0.5)
		after := harness.Quantile(samples[1], 0.5)
		sums[0] += before
		sums[1] += after
		worst = max(worst, float64(after)/float64(before))
		fmt.Fprintf(b.out, "  %-28s %7.2f ms %7.2f ms\n", q, before.Seconds()*1000, after.Seconds()*1000)
	}
	b.checkLimit(what+", all together", float64(sums[1])/float64(sums[0]), 1.5, "x")
	b.checkLimit(what+", the worst", worst, 1.5, "x")
	return nil
}

// serveBoth runs use with a server on each of two stores.
func (b *bench) serveBoth(ctx context.Context, stores [2]*syncResult, use func([2]*harness.Process) error) (err error) {
	var servers [2]*harness.Process
	for i, store := range stores {
		if servers[i], err = b.tine.Serve(ctx, store.dir); err != nil {
			return err
		}
		defer servers[i].Kill()
	}
	return use(servers)
}
