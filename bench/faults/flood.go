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

// flood measures how many expensive queries a second the cluster can serve, and offers it ten times that,
// whether or not it keeps up. The steady queries go on beside them.
func (w *world) flood(ctx context.Context) error {
	// The index cannot narrow these, and the words make them differ.
	var expensive []string
	for _, word := range w.words {
		expensive = append(expensive, harness.Route("", "count", url.Values{"q": {`/\w+\d\w*\(|` + word + `/ path:*.cpp`}}))
	}
	rate, err := w.capacity(ctx, expensive)
	if err != nil {
		return err
	}
	length := 3 * time.Second
	if w.long {
		length = 15 * time.Second
	}

	var mu sync.Mutex
	var requests sync.WaitGroup
	var served []func() (bool, error)
	var refusals []time.Duration
	var failure error
	before := w.load.snapshot()
	start := time.Now()
	for i := 0; time.Since(start) < length && ctx.Err() == nil; i++ {
		sleep(ctx, time.Until(start.Add(time.Duration(float64(i)/(10*rate)*float64(time.Second)))))
		requests.Go(func() {
			question := expensive[i%len(expensive)]
			got, err := ask(ctx, w.routers[i%len(w.routers)].URL+question)
			mu.Lock()
			defer mu.Unlock()
			switch {
			case err != nil:
				failure = err
			case got.status == http.StatusOK:
				// Comparing now would take the cluster's cores.
				served = append(served, func() (bool, error) { return w.oracle.check(ctx, question, got) })
			case got.retryAfter || got.status == http.StatusGatewayTimeout:
				refusals = append(refusals, got.took)
			default:
				failure = got
			}
		})
	}
	steady := w.load.snapshot()
	requests.Wait()
	peak, err := w.largestNode(ctx)
	failure = errors.Join(failure, err)
	for _, check := range served {
		_, err := check()
		failure = errors.Join(failure, err)
	}
	if len(refusals) == 0 || len(served) == 0 {
		return errors.Join(failure, fmt.Errorf("%d were served and %d refused, and there should be some of each", len(served), len(refusals)))
	}
	w.note("offered %.0f expensive queries a second: %d served, %d refused (median %d ms, worst %d ms); meanwhile %d steady queries, %d refused; largest node %d MB",
		10*rate, len(served), len(refusals), harness.Quantile(refusals, 0.5).Milliseconds(), slices.Max(refusals).Milliseconds(),
		steady.queries-before.queries, steady.refused-before.refused, peak/1e6)
	if w.long && harness.Quantile(refusals, 0.5) > time.Second {
		failure = errors.Join(failure, errors.New("most refusals took over a second"))
	}
	if peak > 512e6 {
		failure = errors.Join(failure, errors.New("a node took over 512 MB"))
	}
	return failure
}

// capacity is the rate at which the cluster answers questions that keep every core busy.
func (w *world) capacity(ctx context.Context, questions []string) (float64, error) {
	// The steady clients rest meanwhile.
	for i := range w.load.seats {
		w.load.seats[i].Lock()
		defer w.load.seats[i].Unlock()
	}
	var answered atomic.Int64
	errs := make([]error, min(runtime.NumCPU(), 8))
	var clients sync.WaitGroup
	start := time.Now()
	for i := range errs {
		clients.Go(func() {
			for time.Since(start) < 2*time.Second && errs[i] == nil {
				var got *answer
				got, errs[i] = ask(ctx, w.routers[1].URL+questions[int(answered.Add(1))%len(questions)])
				if errs[i] == nil && got.status != http.StatusOK {
					errs[i] = fmt.Errorf("measuring the capacity: %w", got)
				}
			}
		})
	}
	clients.Wait()
	return float64(answered.Load()) / time.Since(start).Seconds(), errors.Join(errs...)
}

// largestNode is the most memory that a node's Go runtime has held. That figure never falls.
func (w *world) largestNode(ctx context.Context) (peak int64, err error) {
	for _, n := range slices.Concat(w.shards, w.routers) {
		held, err := harness.Metric(ctx, n.URL, "go_memstats_sys_bytes")
		if err != nil {
			return 0, err
		}
		peak = max(peak, int64(held))
	}
	return peak, nil
}
