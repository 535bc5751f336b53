package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/tine-search/tine/bench/internal/harness"
)

const (
	openStreams = 4
	slowShards  = 3
	slowDelay   = 2 * time.Second
)

func (s *simulation) load(ctx context.Context) error {
	return s.withCluster(ctx, s.shards, s.forks, func(c *cluster) error {
		fmt.Fprintf(s.out, "%d shards, %d forks: %s of heap\n", s.shards, s.forks, liveHeap())
		for _, step := range []func(context.Context, *cluster) error{s.alone, s.besideStreams, s.withSlowShards} {
			if err := step(ctx, c); err != nil {
				return err
			}
		}
		return s.afterCommit(ctx, c)
	})
}

// timePages asks for pages one after another, and prints how long they took and how many were refused.
func (s *simulation) timePages(ctx context.Context, c *cluster, when string) error {
	times := []time.Duration{}
	for range s.rounds {
		took, err := pageOfOneFork.send(ctx, c)
		if status, ok := errors.AsType[*harness.StatusError](err); ok && status.Code == http.StatusServiceUnavailable {
			continue
		}
		if err != nil {
			return err
		}
		times = append(times, took)
	}
	if len(times) == 0 {
		return fmt.Errorf("every page was refused %s", when)
	}
	fmt.Fprintf(s.out, "pages %s: median %d ms, slowest %d ms, %d of %d refused\n", when,
		harness.Quantile(times, 0.5).Milliseconds(), harness.Quantile(times, 1).Milliseconds(),
		s.rounds-len(times), s.rounds)
	return nil
}

func (s *simulation) alone(ctx context.Context, c *cluster) error {
	return s.timePages(ctx, c, "alone")
}

// besideStreams opens streams of every line and reads only their start, so each holds all that it has read ahead.
func (s *simulation) besideStreams(ctx context.Context, c *cluster) error {
	address := harness.Route(c.url, "search", url.Values{"q": {"foldOperand"}, "stream": {"true"}})
	for range openStreams {
		body, err := harness.Open(ctx, http.MethodGet, address, nil)
		if err != nil {
			return err
		}
		defer body.Close()
		if _, err := io.CopyN(io.Discard, body, 1024); err != nil {
			return err
		}
	}
	if err := s.timePages(ctx, c, fmt.Sprintf("beside %d streams", openStreams)); err != nil {
		return err
	}
	refusals, err := harness.Metric(ctx, c.url, "tine_fanout_refusals_total")
	fmt.Fprintf(s.out, "with the streams open: %s of heap, %.0f requests to shards refused\n", liveHeap(), refusals)
	return err
}

func (s *simulation) withSlowShards(ctx context.Context, c *cluster) error {
	for _, shard := range c.shards[:min(slowShards, len(c.shards))] {
		shard.delay.Store(int64(slowDelay))
		defer shard.delay.Store(0)
	}
	return s.timePages(ctx, c, fmt.Sprintf("with %d shards that take %v", slowShards, slowDelay))
}

func (s *simulation) afterCommit(ctx context.Context, c *cluster) error {
	revision := "At" + strconv.FormatInt(time.Now().UnixNano(), 36)
	summary, err := s.commit(ctx, c.store, forkTree(upstreamFiles(s.files), 0, revision))
	if err != nil {
		return err
	}
	first := request{route: "search", parameters: url.Values{
		"q": {revision}, "min_generation": {strconv.FormatUint(summary.Generation, 10)},
	}}
	before := processTime()
	took, err := first.send(ctx, c)
	if err != nil {
		return err
	}
	// The other replicas may still be opening it.
	time.Sleep(time.Second)
	fmt.Fprintf(s.out, "a commit: searchable after %d ms, %.1f ms of CPU for each node\n",
		took.Milliseconds(), (processTime()-before).Seconds()*1000/float64(s.shards+1))
	return nil
}
