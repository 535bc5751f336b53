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

// The sections that set Tine beside Zoekt or ripgrep. Only one program runs at a time.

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
	b.report.lead("Store size against Zoekt", ratio(zoekt.Bytes, tine.Bytes), 10)
	b.report.lead("Indexing CPU time against Zoekt", ratio(zoekt.CPU, tine.CPU), 6)
	return nil
}

func (b *bench) firstPages(ctx context.Context) error {
	ratios, err := b.againstZoekt(ctx, "First page, four forks", fourForks, firstPage)
	if len(ratios) > 0 {
		b.report.lead("First page against Zoekt, geometric mean", geometricMean(ratios), 4)
		b.report.lead("First page against Zoekt, worst query", slices.Min(ratios), 1)
	}
	return err
}

func (b *bench) everyHit(ctx context.Context) error {
	ratios, err := b.againstZoekt(ctx, "Every hit, four forks", fourForks, allHits)
	if len(ratios) > 0 {
		b.report.lead("Every hit against Zoekt, geometric mean", geometricMean(ratios), 2)
	}
	return err
}

func (b *bench) singleFork(ctx context.Context) error {
	ratios, err := b.againstZoekt(ctx, "First page, llvm-16 alone", oneFork, firstPage)
	if len(ratios) > 0 {
		b.report.lead("First page against Zoekt on llvm-16 alone, geometric mean", geometricMean(ratios), 2)
	}
	return err
}

// A starter starts an engine on some forks.
type starter func(context.Context, *forks) (engine, error)

// using runs an engine for as long as one measurement takes.
func using[T any](ctx context.Context, start starter, f *forks, measure func(engine) (T, error)) (figure T, err error) {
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

func (b *bench) againstZoekt(ctx context.Context, heading string, f *forks, e extent) ([]float64, error) {
	measure := func(server engine) ([]timing, error) { return b.timeQueries(ctx, server, b.queries, e) }
	zoekt, err := peerFigures(b, fmt.Sprintf("zoekt, %s, %s", f.name, e), zoektKeys(b.queries), func() ([]timing, error) {
		return using(ctx, b.startZoekt, f, measure)
	})
	if err != nil {
		return nil, err
	}
	tine, err := using(ctx, b.startTine, f, measure)
	if err != nil {
		return nil, err
	}
	return b.report.compare(heading, "Zoekt", e, b.queries, tine, zoekt)
}

// compare prints a table of Tine against a peer, and returns how many times faster Tine is on each query.
// The error names the queries on which they disagree.
func (r *report) compare(heading, peer string, e extent, queries []query, ours, theirs []timing) ([]float64, error) {
	columns := []string{"Kind", "Query", "Tine", peer, "Ratio"}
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
				lines += fmt.Sprintf(" (%s: %d)", peer, their.Lines)
			}
			cells = append(cells, lines)
		}
		r.row(cells...)
		// First pages hold different lines, as the engines rank differently, but an empty one is always suspect.
		if (our.Lines == 0) != (their.Lines == 0) || e == allHits && q.comparable() && our.Lines != their.Lines {
			disagreements = append(disagreements, fmt.Errorf("%s: Tine found %d lines, and %s %d", q.Tine, our.Lines, peer, their.Lines))
		}
	}
	r.text("Geometric mean: %s. Median: %s.", times(geometricMean(ratios)), times(slices.Sorted(slices.Values(ratios))[(len(ratios)-1)/2]))
	return ratios, errors.Join(disagreements...)
}

// load measures two mixes, since a few queries that make Zoekt scan would otherwise decide the figure. The lower ratio counts.
func (b *bench) load(ctx context.Context) error {
	mixes := [][]query{b.queries}
	if plain := slices.DeleteFunc(slices.Clone(b.queries), query.mayScan); len(plain) > 0 && len(plain) < len(b.queries) {
		mixes = append(mixes, plain)
	}
	var keys []string
	for _, mix := range mixes {
		keys = append(keys, strings.Join(zoektKeys(mix), "; "))
	}
	measure := func(server engine) (rates []float64, err error) {
		// One unmeasured round faults the mappings in.
		for i := range b.queries {
			if _, err := server.ask(ctx, &b.queries[i], firstPage, io.Discard); err != nil {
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
	zoekt, err := peerFigures(b, "zoekt, load", keys, func() ([]float64, error) {
		return using(ctx, b.startZoekt, fourForks, measure)
	})
	if err != nil {
		return err
	}
	tine, err := using(ctx, b.startTine, fourForks, measure)
	if err != nil {
		return err
	}
	b.report.table(fmt.Sprintf("First pages a second for %d clients, four forks", clients), "Mix", "Tine", "Zoekt", "Ratio")
	var ratios []float64
	for i, name := range []string{"All queries", "Without expressions and two-letter terms"}[:len(mixes)] {
		ratios = append(ratios, tine[i]/zoekt[i])
		b.report.row(name, fmt.Sprintf("%.1f", tine[i]), fmt.Sprintf("%.1f", zoekt[i]), times(ratios[i]))
	}
	b.report.lead("Queries a second against Zoekt, the worse mix", slices.Min(ratios), 4)
	return nil
}

// scanAll runs ripgrep once for each query, after a run that warms the trees.
func (b *bench) scanAll(ctx context.Context, f *forks, queries []query) ([]timing, error) {
	keys := make([]string, len(queries))
	for i, q := range queries {
		keys[i] = strings.Join(q.Ripgrep, " ")
	}
	return peerFigures(b, "ripgrep, "+f.name, keys, func() ([]timing, error) {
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

func (b *bench) everyHitByScan(ctx context.Context) error {
	queries := slices.DeleteFunc(slices.Clone(b.queries), func(q query) bool { return q.Ripgrep == nil })
	if len(queries) == 0 {
		return errors.New("ripgrep can ask none of the chosen queries")
	}
	scans, err := b.scanAll(ctx, fourForks, queries)
	if err != nil {
		return err
	}
	tine, err := using(ctx, b.startTine, fourForks, func(server engine) ([]timing, error) {
		return b.timeQueries(ctx, server, queries, allHits)
	})
	if err != nil {
		return err
	}
	_, err = b.report.compare("Every hit against a scan, four forks", "ripgrep", allHits, queries, tine, scans)
	return err
}

func (b *bench) firstPagesByScan(ctx context.Context) error {
	queries, err := landmarks()
	if err != nil {
		return err
	}
	scans, err := b.scanAll(ctx, tenForks, queries)
	if err != nil {
		return err
	}
	store, err := b.warmTen(ctx)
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
	ratios, err := b.report.compare("First page against a scan, ten forks", "ripgrep", firstPage, queries, tine, scans)
	b.report.lead("First page against ripgrep on ten forks, worst query", slices.Min(ratios), 100)
	return err
}
