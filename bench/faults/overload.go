package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tine-search/tine/bench/internal/harness"
)

// overload measures how many expensive queries a second the cluster can serve, and offers it ten times that,
// whether or not it keeps up. The steady queries go on beside them.
func (tb *testbed) overload(ctx context.Context) error {
	// The index cannot narrow these, and the words make them differ.
	var expensive []string
	for _, word := range tb.words {
		query := `/\w+\d\w*\(|` + word + `/ path:*.cpp`
		expensive = append(expensive, harness.Route("", "count", url.Values{"q": {query}}))
	}
	rate, err := tb.capacity(ctx, expensive)
	if err != nil {
		return err
	}
	length := 3 * time.Second
	if tb.long {
		length = 15 * time.Second
	}

	var mu sync.Mutex
	var requests sync.WaitGroup
	var served []func() (bool, error)
	var rejections []time.Duration
	var failure error
	before := tb.load.snapshot()
	start := time.Now()
	for i := 0; time.Since(start) < length && ctx.Err() == nil; i++ {
		sleep(ctx, time.Until(start.Add(time.Duration(float64(i)/(10*rate)*float64(time.Second)))))
		requests.Go(func() {
			target := expensive[i%len(expensive)]
			got, err := get(ctx, tb.routers[i%len(tb.routers)].URL+target)
			mu.Lock()
			defer mu.Unlock()
			switch {
			case err != nil:
				failure = err
			case got.status == http.StatusOK:
				// Comparing now would take CPU time from the cluster.
				served = append(served, func() (bool, error) { return tb.oracle.check(ctx, target, got) })
			case got.retryAfter || got.status == http.StatusGatewayTimeout:
				rejections = append(rejections, got.took)
			default:
				failure = got
			}
		})
	}
	steady := tb.load.snapshot()
	requests.Wait()
	peak, err := tb.peakMemory(ctx)
	failure = errors.Join(failure, err)
	for _, check := range served {
		_, err := check()
		failure = errors.Join(failure, err)
	}
	if len(rejections) == 0 || len(served) == 0 {
		err := fmt.Errorf("%d were served and %d rejected, want some of each", len(served), len(rejections))
		return errors.Join(failure, err)
	}
	tb.note("offered %.0f expensive queries a second: %d served, %d rejected (median %d ms, worst %d ms); "+
		"meanwhile %d steady queries, %d rejected; largest node %d MB",
		10*rate, len(served), len(rejections),
		harness.Quantile(rejections, 0.5).Milliseconds(), slices.Max(rejections).Milliseconds(),
		steady.queries-before.queries, steady.rejected-before.rejected, peak/1e6)
	if tb.long && harness.Quantile(rejections, 0.5) > time.Second {
		failure = errors.Join(failure, errors.New("most rejections took over a second"))
	}
	if peak > 512e6 {
		failure = errors.Join(failure, errors.New("a node took over 512 MB"))
	}
	return failure
}

// capacity is the rate at which the cluster answers requests that keep every core busy.
func (tb *testbed) capacity(ctx context.Context, targets []string) (float64, error) {
	// Pause the steady clients meanwhile.
	for i := range tb.load.pause {
		tb.load.pause[i].Lock()
		defer tb.load.pause[i].Unlock()
	}
	var answered atomic.Int64
	errs := make([]error, min(runtime.NumCPU(), 8))
	var clients sync.WaitGroup
	start := time.Now()
	for i := range errs {
		clients.Go(func() {
			for time.Since(start) < 2*time.Second && errs[i] == nil {
				var got *answer
				got, errs[i] = get(ctx, tb.routers[1].URL+targets[int(answered.Add(1))%len(targets)])
				if errs[i] == nil && got.status != http.StatusOK {
					errs[i] = fmt.Errorf("measuring the capacity: %w", got)
				}
			}
		})
	}
	clients.Wait()
	return float64(answered.Load()) / time.Since(start).Seconds(), errors.Join(errs...)
}

// peakMemory is the most memory that a node's Go runtime has held. That figure never falls.
func (tb *testbed) peakMemory(ctx context.Context) (peak int64, err error) {
	for _, n := range slices.Concat(tb.shards, tb.routers) {
		held, err := harness.Metric(ctx, n.URL, "go_memstats_sys_bytes")
		if err != nil {
			return 0, err
		}
		peak = max(peak, int64(held))
	}
	return peak, nil
}
