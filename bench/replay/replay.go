package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"net/http"
	"net/url"
	"time"

	"github.com/tine-search/tine/bench/internal/harness"
)

// These index every array that has one element for each binary.
const (
	oldSide = 0
	newSide = 1
)

// maxPages is how many pages of one answer are compared.
const maxPages = 2

// A replayer sends requests to two servers, and compares their answers and times.
type replayer struct {
	servers         [2]string
	rounds          int
	ignoreNewFields bool
	out             io.Writer
}

// totals sums the results for one kind of request. Each page of an answer counts as a request.
type totals struct {
	requests, secondPages, rejected, different int
	// first sums the first time of each request, and warm the median of its repeats.
	first, warm [2]time.Duration
	// logRatios sums the logarithm of each request's warm ratio, for the geometric mean.
	logRatios float64
}

// run replays the requests and prints a report. It fails if any answer differs.
func (r *replayer) run(ctx context.Context, requests []request) error {
	byKind := map[string]*totals{}
	var order []string
	for _, req := range requests {
		if byKind[req.kind] == nil {
			byKind[req.kind] = &totals{}
			order = append(order, req.kind)
		}
		if err := r.replay(ctx, req, byKind[req.kind]); err != nil {
			return err
		}
	}

	fmt.Fprintln(r.out, "\nA ratio is new time over old time, so under 1 is faster.")
	fmt.Fprintln(r.out, "\n| Kind | Requests | Second pages | Rejected | Different | Old, warm mean | New, warm mean "+
		"| Warm ratio | Warm ratio, geometric mean | First-time ratio |")
	fmt.Fprintln(r.out, "| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: |")
	var failures []error
	for _, kind := range order {
		t := byKind[kind]
		t.print(r.out, kind)
		if t.different > 0 {
			failures = append(failures, fmt.Errorf("%s: %d of %d answers differ", kind, t.different, t.requests))
		}
		if t.rejected == t.requests {
			failures = append(failures, fmt.Errorf("%s: every request was rejected, so nothing was compared", kind))
		}
	}
	return errors.Join(failures...)
}

// replay compares the pages of one request. Each server gets its own cursor back.
func (r *replayer) replay(ctx context.Context, req request, t *totals) error {
	parameters := [2]url.Values{maps.Clone(req.parameters), maps.Clone(req.parameters)}
	for page := 1; page <= maxPages; page++ {
		var addresses [2]string
		for side, server := range r.servers {
			addresses[side] = harness.Route(server, req.route, parameters[side])
		}
		answers, err := r.measure(ctx, addresses, t)
		if err != nil {
			return err
		}
		if page > 1 {
			t.secondPages++
		}
		if answers[oldSide].status != http.StatusOK {
			t.rejected++
		}
		diffs := diffJSON("", answers[oldSide].body, answers[newSide].body, r.ignoreNewFields)
		if len(diffs) > 0 {
			t.different++
			fmt.Fprintf(r.out, "%s, page %d:\n", harness.Route("", req.route, req.parameters), page)
			for _, diff := range diffs {
				fmt.Fprintf(r.out, "\t%s\n", diff)
			}
		}
		for side, a := range answers {
			if a.cursor == "" {
				return nil
			}
			parameters[side].Set("cursor", a.cursor)
		}
	}
	return nil
}

// measure asks both servers in alternation, adds their times to t, and returns their first answers.
// They also alternate in going first, because the first to ask warms the page cache for the other.
func (r *replayer) measure(ctx context.Context, addresses [2]string, t *totals) (first [2]*answer, err error) {
	var repeats [2][]time.Duration
	for round := range 1 + r.rounds {
		for turn := range 2 {
			side := (t.requests + round + turn) % 2
			a, err := get(ctx, addresses[side])
			if err != nil {
				return first, err
			}
			if round == 0 {
				first[side] = a
			} else {
				repeats[side] = append(repeats[side], a.took)
			}
		}
	}
	var medians [2]time.Duration
	for side := range medians {
		medians[side] = harness.Quantile(repeats[side], 0.5)
		t.first[side] += first[side].took
		t.warm[side] += medians[side]
	}
	t.logRatios += math.Log(ratio(medians))
	t.requests++
	return first, nil
}

func ratio(times [2]time.Duration) float64 { return float64(times[newSide]) / float64(times[oldSide]) }

func (t *totals) print(out io.Writer, kind string) {
	n := float64(t.requests)
	meanMillis := func(side int) float64 { return 1000 * t.warm[side].Seconds() / n }
	fmt.Fprintf(out, "| %s | %d | %d | %d | %d | %.2f ms | %.2f ms | %.2f | %.2f | %.2f |\n",
		kind, t.requests, t.secondPages, t.rejected, t.different, meanMillis(oldSide), meanMillis(newSide),
		ratio(t.warm), math.Exp(t.logRatios/n), ratio(t.first))
}
