package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tine-search/tine/bench/internal/harness"
)

const (
	// A query slower than this is timed once: its index is warm already, and noise is small beside it.
	slowQuery = 2 * time.Second
	// Any other query is run once to warm up, and then between minRuns and maxRuns times.
	minRuns, maxRuns = 3, 1001

	clients = 8
)

// A timing is one query's figure on one program.
type timing struct {
	Median time.Duration `json:"median_ns"`
	Lines  int           `json:"lines"`
}

// timeQuery times a query on each engine. The engines alternate, so that machine noise affects them equally.
func timeQuery(
	ctx context.Context, budget time.Duration, q *query, e searchMode, engines ...engine,
) ([]timing, error) {
	timings := make([]timing, len(engines))
	var answer bytes.Buffer
	repeat := false
	for i, server := range engines {
		answer.Reset()
		took, err := server.search(ctx, q, e, &answer)
		if err == nil {
			timings[i].Lines, err = server.countLines(answer.Bytes(), e)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", q.Tine, err)
		}
		timings[i].Median = took
		repeat = repeat || took < slowQuery
	}
	if !repeat {
		return timings, nil
	}
	samples := make([][]time.Duration, len(engines))
	end := time.Now().Add(budget * time.Duration(len(engines)))
	for run := 0; run < minRuns || run < maxRuns && time.Now().Before(end); run++ {
		for i, server := range engines {
			answer.Reset()
			took, err := server.search(ctx, q, e, &answer)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", q.Tine, err)
			}
			samples[i] = append(samples[i], took)
		}
	}
	for i := range timings {
		timings[i].Median = harness.Quantile(samples[i], 0.5)
	}
	return timings, nil
}

// timeAlone times a query on one engine.
func (b *bench) timeAlone(ctx context.Context, server engine, q *query, e searchMode) (timing, error) {
	timings, err := timeQuery(ctx, b.budget, q, e, server)
	if err != nil {
		return timing{}, err
	}
	return timings[0], nil
}

// timeQueries times each query on one engine.
func (b *bench) timeQueries(ctx context.Context, server engine, queries []query, e searchMode) ([]timing, error) {
	var timings []timing
	for i := range queries {
		t, err := b.timeAlone(ctx, server, &queries[i], e)
		if err != nil {
			return nil, err
		}
		timings = append(timings, t)
	}
	return timings, nil
}

// throughput returns the first pages a second that several clients get. They share whole rounds of the queries,
// shuffled, so that a fast engine and a slow one answer the same mix.
func throughput(ctx context.Context, server engine, queries []query, minTime time.Duration) (float64, error) {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(clients)
	random := rand.New(rand.NewPCG(1, 1))
	var answered atomic.Int64
	start := time.Now()
	for round := 0; ctx.Err() == nil && (round == 0 || time.Since(start) < minTime); round++ {
		for _, i := range random.Perm(len(queries)) {
			group.Go(func() error {
				_, err := server.search(ctx, &queries[i], firstPage, io.Discard)
				answered.Add(1)
				return err
			})
		}
	}
	err := group.Wait()
	return float64(answered.Load()) / time.Since(start).Seconds(), err
}
