package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/tine-search/tine/bench/internal/harness"
)

const (
	firstTarget = 2 * time.Second
	laterTarget = 20 * time.Millisecond
	// laterRequests is how many follow each target's first.
	laterRequests = 40
)

// latency starts a server for each target, and asks it for all the fields of different instructions in all repos.
// There is no filter, so a name that other targets have too is evaluated in those as well.
func (b *bench) latency(ctx context.Context) error {
	var first, later []time.Duration
	for _, target := range b.targets {
		records, err := b.sampleOf(ctx, targetSuite(b.releases[len(b.releases)-1], target, "Instruction"), 2*laterRequests)
		if err != nil {
			return err
		}
		samples, err := b.timeRecords(ctx, records)
		if err != nil {
			return err
		}
		first = append(first, samples[0])
		later = append(later, samples[1:]...)
	}
	row := func(question string, samples []time.Duration, quantile float64, target time.Duration) {
		took := harness.Quantile(samples, quantile)
		result := fmt.Sprintf("%.1f ms", float64(took.Microseconds())/1000)
		if target == 0 {
			b.printRow(question, result, len(samples), "", true)
		} else {
			b.printRow(question, result, len(samples), target.String(), took <= target)
		}
	}
	row("First request for a target, in all repos, median", first, 0.5, firstTarget)
	row("The same, slowest", first, 1, firstTarget)
	row("Later requests for other records, median", later, 0.5, laterTarget)
	row("The same, 90th percentile", later, 0.9, 0)
	return nil
}

func (b *bench) timeRecords(ctx context.Context, records []truth) (samples []time.Duration, _ error) {
	server, err := b.tine.Serve(ctx, b.store, "--page-timeout", "2m")
	if err != nil {
		return nil, err
	}
	defer server.Stop()
	for _, record := range records {
		// The opcodes that all targets share would not load this one.
		if len(samples) > laterRequests || record.isShared() {
			continue
		}
		address := harness.Route(server.URL, "record", url.Values{"symbol": {record.name}})
		took, err := harness.Fetch(ctx, http.MethodGet, address, nil, io.Discard)
		if err != nil {
			return nil, err
		}
		if len(samples) == 0 || took > laterTarget {
			fmt.Fprintf(b.misses, "request %d, for %s, took %v\n", len(samples)+1, record.name, took)
		}
		samples = append(samples, took)
	}
	if len(samples) < 2 {
		return nil, fmt.Errorf("the sample has only %d of the target's own instructions", len(samples))
	}
	return samples, nil
}
