package main

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/tine-search/tine/bench/internal/harness"
)

// These sections measure one process as forks are added.

// warmTenForks returns a store of the ten forks, in the page cache.
func (b *bench) warmTenForks(ctx context.Context) (string, error) {
	if b.tenStore != "" {
		return b.tenStore, warm(b.tenStore)
	}
	store, err := b.tineStore(ctx, tenForks)
	if err != nil {
		return "", err
	}
	return store.Dir, warm(store.Dir)
}

func (b *bench) serveTenForks(ctx context.Context) (tineServer, error) {
	store, err := b.warmTenForks(ctx)
	if err != nil {
		return tineServer{}, err
	}
	return b.serve(ctx, store)
}

// heap is the bytes of a server's Go heap that are in use, uncollected garbage included.
func heap(ctx context.Context, server *harness.Process) (int64, error) {
	bytes, err := harness.Metric(ctx, server.URL, "go_memstats_heap_inuse_bytes")
	return int64(bytes), err
}

// peakHeap samples a server's heap while work runs.
func peakHeap(ctx context.Context, server *harness.Process, work func() error) (peak int64, err error) {
	done := make(chan error, 1)
	go func() { done <- work() }()
	for {
		now, err := heap(ctx, server)
		if err != nil {
			return 0, err
		}
		peak = max(peak, now)
		select {
		case err := <-done:
			return peak, err
		case <-time.After(50 * time.Millisecond):
		}
	}
}

func (b *bench) serving(ctx context.Context) error {
	store, err := b.warmTenForks(ctx)
	if err != nil {
		return err
	}
	size, err := harness.DiskSize(store)
	if err != nil {
		return err
	}
	start := time.Now()
	server, err := b.serve(ctx, store)
	if err != nil {
		return err
	}
	ready := time.Since(start)
	defer server.Stop()
	idle, err := heap(ctx, server.Process)
	if err != nil {
		return err
	}
	busy, err := peakHeap(ctx, server.Process, func() error {
		_, err := throughput(ctx, server, b.queries, 10*b.budget)
		return err
	})
	if err != nil {
		return err
	}
	b.report.table("Serving ten forks",
		"Store", "Ready after", "Heap when ready", fmt.Sprintf("Peak heap under %d clients", clients))
	b.report.row(megabytes(size), seconds(ready), megabytes(idle), megabytes(busy))
	b.report.target("Ten forks: store", megabytes(size), "2000 MB", size <= 2000e6)
	b.report.target("Ten forks: serving heap", megabytes(busy), "500 MB", busy < 500e6)
	b.report.target("Ten forks: ready after", seconds(ready), "2 s", ready <= 2*time.Second)
	return nil
}

// compareLatency times first pages on two engines in alternation, prints them, and returns the pairs.
func (b *bench) compareLatency(ctx context.Context, queries []query, before, after engine) ([][]timing, error) {
	var pairs [][]timing
	for i, q := range queries {
		pair, err := timeQuery(ctx, b.budget, &queries[i], firstPage, before, after)
		if err != nil {
			return nil, err
		}
		pairs = append(pairs, pair)
		slower := ratio(pair[1].Median, pair[0].Median)
		b.report.row(code(q.Tine), millis(pair[0].Median), millis(pair[1].Median), times(slower))
	}
	return pairs, nil
}

func (b *bench) addedForks(ctx context.Context) error {
	five, err := b.startTine(ctx, releases)
	if err != nil {
		return err
	}
	defer five.Stop()
	ten, err := b.startTine(ctx, tenForks)
	if err != nil {
		return err
	}
	defer ten.Stop()
	b.report.table("First page, as the Debian forks are added", "Query", "Five releases", "Ten forks", "Slower by")
	pairs, err := b.compareLatency(ctx, b.queries, five, ten)
	if err != nil {
		return err
	}
	var ratios []float64
	for _, pair := range pairs {
		ratios = append(ratios, ratio(pair[1].Median, pair[0].Median))
	}
	percent := 100 * (geometricMean(ratios) - 1)
	b.report.target("First page with the Debian forks added, geometric mean",
		fmt.Sprintf("%+.1f%%", percent), "under +10%", percent < 10)
	return nil
}

func (b *bench) growth(ctx context.Context) error {
	queries, err := sampleQueries()
	if err != nil {
		return err
	}
	columns := []string{"Forks", "Files' size", "Store", "Indexing", "CPU time", "Peak memory", "Serving heap"}
	for _, q := range queries {
		columns = append(columns, code(q.Tine))
	}
	b.report.table("From one fork to ten", columns...)
	var perByte []float64
	var store *index
	var peakMemory int64
	for _, f := range []*forkSet{oneFork, fourForks, tenForks} {
		read, err := harness.DiskSize(b.paths(f.trees)...)
		if err != nil {
			return err
		}
		if store, err = b.tineStore(ctx, f); err != nil {
			return err
		}
		served, err := b.servingColumns(ctx, store.Dir, queries)
		if err != nil {
			return err
		}
		b.report.row(append([]string{strconv.Itoa(len(f.trees)), megabytes(read), megabytes(store.Bytes),
			seconds(store.Wall), seconds(store.CPU), megabytes(store.PeakMemory)}, served...)...)
		perByte = append(perByte, float64(store.Wall)/float64(read))
		peakMemory = max(peakMemory, store.PeakMemory)
	}
	worst := max(perByte[1], perByte[2]) / perByte[0]
	b.report.target("Indexing time per byte read, against one fork's", times(worst), "at most 1×", worst <= 1)
	b.report.target("Indexing memory", megabytes(peakMemory), "2000 MB", peakMemory < 2000e6)
	return nil
}

// servingColumns gives a store's serving heap, then each query's latency.
func (b *bench) servingColumns(ctx context.Context, store string, queries []query) ([]string, error) {
	if err := warm(store); err != nil {
		return nil, err
	}
	server, err := b.serve(ctx, store)
	if err != nil {
		return nil, err
	}
	defer server.Stop()
	timings, err := b.timeQueries(ctx, server, queries, firstPage)
	if err != nil {
		return nil, err
	}
	bytes, err := heap(ctx, server.Process)
	cells := []string{megabytes(bytes)}
	for _, t := range timings {
		cells = append(cells, millis(t.Median))
	}
	return cells, err
}
