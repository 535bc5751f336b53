package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"os/exec"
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
	result.Usage, err = harness.Measure(b.syncCommand(ctx, result.dir))
	if err == nil {
		result.size, err = harness.DiskSize(result.dir)
	}
	return result, err
}

// syncCommand syncs a store with the entries that it was last given.
func (b *bench) syncCommand(ctx context.Context, dir string) *exec.Cmd {
	return b.tine.Command(ctx, "sync", "--store", dir, "--config", dir+".yaml", "--slices", strconv.Itoa(b.slices))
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
		times, err := b.timeBoth(ctx, servers, "search", url.Values{"q": {q}}, q)
		if err != nil {
			return err
		}
		sums[0] += times[0]
		sums[1] += times[1]
		worst = max(worst, float64(times[1])/float64(times[0]))
	}
	b.checkLimit(what+", all together", float64(sums[1])/float64(sums[0]), 1.5, "x")
	b.checkLimit(what+", the worst", worst, 1.5, "x")
	return nil
}

// A slow request is timed only minRounds times, or for maxTiming.
const (
	minRounds = 5
	maxTiming = 2 * time.Second
)

// timeBoth sends a request to two servers in alternation, and prints and returns the median times.
func (b *bench) timeBoth(
	ctx context.Context, servers [2]*harness.Process, route string, parameters url.Values, label string,
) (times [2]time.Duration, _ error) {
	var (
		samples [2][]time.Duration
		bodies  [2]bytes.Buffer
	)
	started := time.Now()
	for round := range 2 * b.rounds {
		side := round % 2
		if side == 0 && round >= 2*minRounds && time.Since(started) > maxTiming {
			break
		}
		bodies[side].Reset()
		sent := time.Now()
		took, err := harness.Fetch(ctx, http.MethodGet, harness.Route(servers[side].URL, route, parameters), nil,
			&bodies[side])
		if status, ok := errors.AsType[*harness.StatusError](err); ok && status.Code == http.StatusGatewayTimeout {
			b.missed = append(b.missed, fmt.Sprintf("%s of %s timed out", route, label))
			took = time.Since(sent)
		} else if err != nil {
			return times, err
		}
		samples[side] = append(samples[side], took)
	}
	times = medians(samples)
	fmt.Fprintf(b.out, "  %-30s", label)
	for side, took := range times {
		fmt.Fprintf(b.out, " | %7.2f ms, the first %7.1f ms, %7s", took.Seconds()*1000, samples[side][0].Seconds()*1000,
			humanize.Bytes(uint64(bodies[side].Len())))
	}
	fmt.Fprintln(b.out)
	return times, nil
}

func medians(samples [2][]time.Duration) [2]time.Duration {
	return [2]time.Duration{harness.Quantile(samples[0], 0.5), harness.Quantile(samples[1], 0.5)}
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
