package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// These sections compare Tine with the baselines, Zoekt and ripgrep. Only one program runs at a time.

func (b *bench) indexing(ctx context.Context) error {
	var zoekt index
	for _, tree := range fourForks.trees {
		shards, err := b.zoektShards(ctx, tree)
		if err != nil {
			return err
		}
		zoekt.addUsage(shards.Usage)
		zoekt.Bytes += shards.Bytes
	}
	tine, err := b.tineStore(ctx, fourForks)
	if err != nil {
		return err
	}
	b.report.table("Indexing four forks", "Measure", "Tine", "Zoekt", "Ratio")
	b.report.row("Size", megabytes(tine.Bytes), megabytes(zoekt.Bytes), times(ratio(zoekt.Bytes, tine.Bytes)))
	b.report.row("CPU time", seconds(tine.CPU), seconds(zoekt.CPU), times(ratio(zoekt.CPU, tine.CPU)))
	b.report.ratioTarget("Store size against Zoekt", ratio(zoekt.Bytes, tine.Bytes), 10)
	b.report.ratioTarget("Indexing CPU time against Zoekt", ratio(zoekt.CPU, tine.CPU), 6)
	return nil
}

func (b *bench) firstPages(ctx context.Context) error {
	ratios, err := b.againstZoekt(ctx, "First page, four forks", fourForks, firstPage)
	if len(ratios) > 0 {
		b.report.ratioTarget("First page against Zoekt, geometric mean", geometricMean(ratios), 4)
		b.report.ratioTarget("First page against Zoekt, worst query", slices.Min(ratios), 1)
	}
	return err
}

func (b *bench) everyHit(ctx context.Context) error {
	ratios, err := b.againstZoekt(ctx, "Every hit, four forks", fourForks, allHits)
	if len(ratios) > 0 {
		b.report.ratioTarget("Every hit against Zoekt, geometric mean", geometricMean(ratios), 2)
	}
	return err
}

func (b *bench) singleFork(ctx context.Context) error {
	ratios, err := b.againstZoekt(ctx, "First page, llvm-16 alone", oneFork, firstPage)
	if len(ratios) > 0 {
		b.report.ratioTarget("First page against Zoekt on llvm-16 alone, geometric mean", geometricMean(ratios), 2)
	}
	return err
}

// A starter starts an engine on some forks.
type starter func(context.Context, *forkSet) (engine, error)

// withEngine runs an engine for as long as one measurement takes.
func withEngine[T any](
	ctx context.Context, start starter, f *forkSet, measure func(engine) (T, error),
) (figure T, err error) {
	server, err := start(ctx, f)
	if err != nil {
		return figure, err
	}
	defer server.Stop()
	return measure(server)
}

func zoektKeys(queries []query) []string {
	keys := make([]string, len(queries))
	for i, q := range queries {
		keys[i] = q.Zoekt
	}
	return keys
}

func (b *bench) againstZoekt(ctx context.Context, heading string, f *forkSet, e searchMode) ([]float64, error) {
	measure := func(server engine) ([]timing, error) { return b.timeQueries(ctx, server, b.queries, e) }
	name := fmt.Sprintf("zoekt, %s, %s", f.name, e)
	zoekt, err := baselineResults(b, name, zoektKeys(b.queries), func() ([]timing, error) {
		return withEngine(ctx, b.startZoekt, f, measure)
	})
	if err != nil {
		return nil, err
	}
	tine, err := withEngine(ctx, b.startTine, f, measure)
	if err != nil {
		return nil, err
	}
	return b.report.compare(heading, "Zoekt", e, b.queries, tine, zoekt)
}

// compare prints a table of Tine against a baseline, and returns how many times faster Tine is on each query.
// The error names the queries on which they disagree.
func (r *report) compare(
	heading, baseline string, e searchMode, queries []query, ours, theirs []timing,
) ([]float64, error) {
	columns := []string{"Kind", "Query", "Tine", baseline, "Ratio"}
	if e == allHits {
		columns = append(columns, "Lines")
	}
	r.table(heading, columns...)
	ratios := make([]float64, len(queries))
	var disagreements []error
	for i, q := range queries {
		our := ours[i]
		their := theirs[i]
		ratios[i] = ratio(their.Median, our.Median)
		cells := []string{q.Kind, code(q.Tine), millis(our.Median), millis(their.Median), times(ratios[i])}
		if e == allHits {
			lines := strconv.Itoa(our.Lines)
			if our.Lines != their.Lines {
				lines += fmt.Sprintf(" (%s: %d)", baseline, their.Lines)
			}
			cells = append(cells, lines)
		}
		r.row(cells...)
		// First pages hold different lines, as the engines rank differently, but an empty one is always suspect.
		onlyOneEmpty := (our.Lines == 0) != (their.Lines == 0)
		mustBeEqual := e == allHits && q.comparable()
		if onlyOneEmpty || mustBeEqual && our.Lines != their.Lines {
			err := fmt.Errorf("%s: Tine found %d lines, and %s %d", q.Tine, our.Lines, baseline, their.Lines)
			disagreements = append(disagreements, err)
		}
	}
	median := slices.Sorted(slices.Values(ratios))[(len(ratios)-1)/2]
	r.text("Geometric mean: %s. Median: %s.", times(geometricMean(ratios)), times(median))
	return ratios, errors.Join(disagreements...)
}

// load measures throughput on two query mixes, because the few queries that make Zoekt scan would otherwise
// dominate. The lower ratio counts.
func (b *bench) load(ctx context.Context) error {
	mixes := [][]query{b.queries}
	plain := slices.DeleteFunc(slices.Clone(b.queries), query.mayScan)
	if len(plain) > 0 && len(plain) < len(b.queries) {
		mixes = append(mixes, plain)
	}
	var keys []string
	for _, mix := range mixes {
		keys = append(keys, strings.Join(zoektKeys(mix), "; "))
	}
	measure := func(server engine) (rates []float64, err error) {
		// One unmeasured round warms the mapped files.
		for i := range b.queries {
			if _, err := server.search(ctx, &b.queries[i], firstPage, io.Discard); err != nil {
				return nil, err
			}
		}
		for _, mix := range mixes {
			rate, err := throughput(ctx, server, mix, 20*b.budget)
			if err != nil {
				return nil, err
			}
			rates = append(rates, rate)
		}
		return rates, nil
	}
	zoekt, err := baselineResults(b, "zoekt, load", keys, func() ([]float64, error) {
		return withEngine(ctx, b.startZoekt, fourForks, measure)
	})
	if err != nil {
		return err
	}
	tine, err := withEngine(ctx, b.startTine, fourForks, measure)
	if err != nil {
		return err
	}
	heading := fmt.Sprintf("First pages a second for %d clients, four forks", clients)
	b.report.table(heading, "Mix", "Tine", "Zoekt", "Ratio")
	var ratios []float64
	for i, name := range []string{"All queries", "Without expressions and two-letter terms"}[:len(mixes)] {
		ratios = append(ratios, tine[i]/zoekt[i])
		b.report.row(name, fmt.Sprintf("%.1f", tine[i]), fmt.Sprintf("%.1f", zoekt[i]), times(ratios[i]))
	}
	b.report.ratioTarget("Queries a second against Zoekt, the worse mix", slices.Min(ratios), 4)
	return nil
}

// timeRipgrep runs ripgrep once for each query, after a run that warms the trees.
func (b *bench) timeRipgrep(ctx context.Context, f *forkSet, queries []query) ([]timing, error) {
	keys := make([]string, len(queries))
	for i, q := range queries {
		keys[i] = strings.Join(q.Ripgrep, " ")
	}
	return baselineResults(b, "ripgrep, "+f.name, keys, func() ([]timing, error) {
		if _, err := b.ripgrep(ctx, f, []string{"warming the page cache"}); err != nil {
			return nil, err
		}
		timings := make([]timing, len(queries))
		for i, q := range queries {
			var err error
			if timings[i], err = b.ripgrep(ctx, f, q.Ripgrep); err != nil {
				return nil, err
			}
		}
		return timings, nil
	})
}

func (b *bench) everyHitVsRipgrep(ctx context.Context) error {
	queries := slices.DeleteFunc(slices.Clone(b.queries), func(q query) bool { return q.Ripgrep == nil })
	if len(queries) == 0 {
		return errors.New("ripgrep can run none of the chosen queries")
	}
	scans, err := b.timeRipgrep(ctx, fourForks, queries)
	if err != nil {
		return err
	}
	tine, err := withEngine(ctx, b.startTine, fourForks, func(server engine) ([]timing, error) {
		return b.timeQueries(ctx, server, queries, allHits)
	})
	if err != nil {
		return err
	}
	_, err = b.report.compare("Every hit against a scan, four forks", "ripgrep", allHits, queries, tine, scans)
	return err
}

func (b *bench) firstPagesVsRipgrep(ctx context.Context) error {
	queries, err := sampleQueries()
	if err != nil {
		return err
	}
	scans, err := b.timeRipgrep(ctx, tenForks, queries)
	if err != nil {
		return err
	}
	store, err := b.warmTenForks(ctx)
	if err != nil {
		return err
	}
	server, err := b.serve(ctx, store)
	if err != nil {
		return err
	}
	defer server.Stop()
	tine, err := b.timeQueries(ctx, server, queries, firstPage)
	if err != nil {
		return err
	}
	ratios, err := b.report.compare("First page against a scan, ten forks",
		"ripgrep", firstPage, queries, tine, scans)
	b.report.ratioTarget("First page against ripgrep on ten forks, worst query", slices.Min(ratios), 100)
	return err
}
