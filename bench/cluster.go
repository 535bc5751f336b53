package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"strconv"
	"time"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/api"
)

// These sections measure a router with three shard processes.

func (b *bench) startCluster(ctx context.Context) (*harness.Cluster, string, error) {
	store, err := b.warmTenForks(ctx)
	if err != nil {
		return nil, "", err
	}
	cluster, err := b.tine.Cluster(ctx, store, 3, 2)
	return cluster, store, err
}

func (b *bench) clusterOverhead(ctx context.Context) error {
	queries, err := loadQueries(regexp.MustCompile("^rare$"))
	if err != nil {
		return err
	}
	cluster, store, err := b.startCluster(ctx)
	if err != nil {
		return err
	}
	defer cluster.Kill()
	alone, err := b.serve(ctx, store)
	if err != nil {
		return err
	}
	defer alone.Stop()
	b.report.table("Rare words through a cluster, ten forks",
		"Query", "One process", "Router and three shards", "Slower by")
	pairs, err := b.compareLatency(ctx, queries, alone, tineServer{cluster.Router})
	if err != nil {
		return err
	}
	var added []time.Duration
	for _, pair := range pairs {
		added = append(added, pair[1].Median-pair[0].Median)
	}
	median := harness.Quantile(added, 0.5)
	b.report.target("Added by a router and three shards, median", millis(median), "1 ms", median < time.Millisecond)
	return nil
}

// sizing measures the rates from which docs/cluster.md estimates a larger cluster. With two replicas on three
// shards, each shard searches half of what it holds.
func (b *bench) sizing(ctx context.Context) error {
	const rounds = 20
	cluster, _, err := b.startCluster(ctx)
	if err != nil {
		return err
	}
	defer cluster.Kill()
	router := tineServer{cluster.Router}
	// The first round warms the mapped files, and is not counted.
	var used [2][]float64
	for i, count := range []int{1, rounds} {
		for n := range count * len(b.queries) {
			if _, err := router.search(ctx, &b.queries[n%len(b.queries)], firstPage, io.Discard); err != nil {
				return err
			}
		}
		if used[i], err = cpuSeconds(ctx, cluster); err != nil {
			return err
		}
	}
	b.report.table("The nodes of a cluster, ten forks", "Node", "Holds", "Heap", "CPU time for a first page, mean")
	for i, node := range cluster.Nodes() {
		name := "router"
		held := 0.0
		if node != cluster.Router {
			name = "shard"
			if held, err = harness.Metric(ctx, node.URL, "tine_shard_held_bytes"); err != nil {
				return err
			}
		}
		bytes, err := heap(ctx, node)
		if err != nil {
			return err
		}
		perPage := (used[1][i] - used[0][i]) / float64(rounds*len(b.queries))
		b.report.row(name, megabytes(int64(held)), megabytes(bytes), millis(time.Duration(perPage*float64(time.Second))))
	}
	return nil
}

// cpuSeconds gives the CPU time that each of a cluster's nodes has used.
func cpuSeconds(ctx context.Context, cluster *harness.Cluster) (used []float64, err error) {
	for _, node := range cluster.Nodes() {
		seconds, err := harness.Metric(ctx, node.URL, "process_cpu_seconds_total")
		if err != nil {
			return nil, err
		}
		used = append(used, seconds)
	}
	return used, nil
}

const (
	streamedHits = 1_000_000
	// heapSamples is how often the heaps are read along the stream, and heapRows how many rows show their peaks.
	heapSamples, heapRows = 100, 4
)

func (b *bench) stream(ctx context.Context) error {
	cluster, _, err := b.startCluster(ctx)
	if err != nil {
		return err
	}
	defer cluster.Kill()
	peaks, err := heapDuringStream(ctx, cluster)
	if err != nil {
		return err
	}
	if err := b.cpuAfterDisconnect(ctx, cluster, "a stream"); err != nil {
		return err
	}
	b.report.table("Peak heap along a stream, ten forks", "Hits read", "Router", "Largest shard")
	for i, peak := range peaks {
		b.report.row(strconv.Itoa((i+1)*streamedHits/heapRows), megabytes(peak.router), megabytes(peak.shard))
	}
	first := peaks[0]
	last := peaks[heapRows-1]
	growth := max(ratio(last.router, first.router), ratio(last.shard, first.shard))
	b.report.target("Heap in a stream's last quarter, against its first", times(growth), "under 1.5×", growth < 1.5)

	// A stream would also stop because nobody reads it. A count that scans everything stops only if it is cancelled.
	shortCtx, cancel := context.WithTimeout(ctx, 300*time.Millisecond)
	defer cancel()
	_, err = harness.Get[api.Counts](shortCtx, cluster.Router.URL, "count", url.Values{"q": {`/\w\s\w+\d\W/`}})
	if !errors.Is(err, context.DeadlineExceeded) {
		return errors.Join(errors.New("the count ended before the client could disconnect"), err)
	}
	return b.cpuAfterDisconnect(ctx, cluster, "a count")
}

type peakHeaps struct{ router, shard int64 }

// heapDuringStream reads a million hits of a longer answer, and disconnects.
func heapDuringStream(ctx context.Context, cluster *harness.Cluster) (peaks [heapRows]peakHeaps, err error) {
	ctx, disconnect := context.WithCancelCause(ctx)
	defer disconnect(nil)
	hits := 0
	sampled := 0
	err = harness.Stream(ctx, cluster.Router.URL, "search", url.Values{"q": {"i32"}}, func(file *api.File) {
		hits += len(file.Lines)
		for ; sampled < min(hits*heapSamples/streamedHits, heapSamples); sampled++ {
			if err := peaks[sampled*heapRows/heapSamples].update(ctx, cluster); err != nil {
				disconnect(err)
				return
			}
		}
		if sampled == heapSamples {
			disconnect(nil)
		}
	})
	if sampled < heapSamples {
		return peaks, errors.Join(fmt.Errorf("the stream ended after %d hits", hits), err, context.Cause(ctx))
	}
	return peaks, nil
}

// update updates the peaks with the current heap sizes.
func (h *peakHeaps) update(ctx context.Context, cluster *harness.Cluster) error {
	for _, shard := range cluster.Shards {
		bytes, err := heap(ctx, shard)
		if err != nil {
			return err
		}
		h.shard = max(h.shard, bytes)
	}
	bytes, err := heap(ctx, cluster.Router)
	h.router = max(h.router, bytes)
	return err
}

// cpuAfterDisconnect records the CPU time that the cluster uses from 0.2 s to 1.2 s after a client disconnects.
func (b *bench) cpuAfterDisconnect(ctx context.Context, cluster *harness.Cluster, request string) error {
	var totals [2]float64
	for i, pause := range []time.Duration{200 * time.Millisecond, time.Second} {
		time.Sleep(pause)
		nodes, err := cpuSeconds(ctx, cluster)
		if err != nil {
			return err
		}
		for _, used := range nodes {
			totals[i] += used
		}
	}
	used := totals[1] - totals[0]
	measure := "CPU time from 0.2 to 1.2 s after disconnecting from " + request
	b.report.target(measure, fmt.Sprintf("%.2f s", used), "under 0.1 s", used < 0.1)
	return nil
}
