package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"
)

// These sections compare Tine with Zoekt on four forks. Each measure is taken against both of Zoekt's set-ups,
// and the one that is better for Zoekt counts.

func (b *bench) indexing(ctx context.Context) error {
	b.report.table("Indexing four forks", "Engine", "Size", "CPU time")
	for _, setup := range b.setups {
		indexes, err := b.zoektIndexes(ctx, setup)
		if err != nil {
			return err
		}
		var total index
		for _, x := range indexes {
			total.addUsage(x.Usage)
			total.Bytes += x.Bytes
		}
		b.report.row("Zoekt, as "+string(setup), megabytes(total.Bytes), seconds(total.CPU))
	}
	tine, err := b.tineStore(ctx, fourForks)
	if err != nil {
		return err
	}
	b.report.row("Tine", megabytes(tine.Bytes), seconds(tine.CPU))
	return nil
}

// A comparison is one query's time on Tine and on a baseline, taken one right after the other.
type comparison struct {
	tine, baseline timing
	setup          zoektSetup
}

func (c comparison) ratio() float64 { return ratio(c.baseline.Median, c.tine.Median) }

// A trial is all that is measured against one of Zoekt's set-ups.
type trial struct {
	queries map[searchMode][]comparison
	// tineRates and zoektRates are first pages a second, for each mix of queries.
	tineRates, zoektRates []float64
}

func (b *bench) againstZoekt(ctx context.Context) error {
	tine, err := b.startTine(ctx, fourForks)
	if err != nil {
		return err
	}
	defer tine.Stop()
	drawn, err := b.drawQueries(ctx, tine)
	if err != nil {
		return err
	}
	queries := slices.Concat(b.queries, drawn)
	if len(queries) == 0 {
		return fmt.Errorf("no query matches %q", b.selected)
	}
	mixes := [][]query{queries, slices.DeleteFunc(slices.Clone(queries), query.mayScan)}
	var trials []trial
	for _, setup := range b.setups {
		m, err := b.runTrial(ctx, tine, setup, queries, mixes)
		if err != nil {
			return err
		}
		trials = append(trials, m)
	}
	var disagreements []error
	worst := map[searchMode][]comparison{}
	for _, mode := range searchModes {
		for i, q := range queries {
			var all []comparison
			for _, m := range trials {
				all = append(all, m.queries[mode][i])
				disagreements = append(disagreements, checkCounts(q, mode, "Zoekt", m.queries[mode][i]))
			}
			worst[mode] = append(worst[mode], slices.MinFunc(all, compareRatios))
		}
	}
	b.report.queries(queries, worst)
	b.report.rates(trials)
	return errors.Join(disagreements...)
}

func compareRatios(a, b comparison) int {
	return cmp.Compare(a.ratio(), b.ratio())
}

// runTrial starts Zoekt in one set-up. The two indexes of Zoekt do not fit in memory together.
func (b *bench) runTrial(
	ctx context.Context, tine engine, setup zoektSetup, queries []query, mixes [][]query,
) (m trial, err error) {
	dir, err := b.zoektDirectory(ctx, setup)
	if err != nil {
		return m, err
	}
	store, err := b.tineStore(ctx, fourForks)
	if err != nil {
		return m, err
	}
	if err := warm(dir, store.Dir); err != nil {
		return m, err
	}
	zoekt, err := b.serveZoekt(ctx, dir, setup)
	if err != nil {
		return m, err
	}
	defer zoekt.Stop()
	m.queries = map[searchMode][]comparison{}
	for _, mode := range searchModes {
		for i := range queries {
			c := comparison{setup: setup}
			if c.tine, err = b.timeAlone(ctx, tine, &queries[i], mode); err != nil {
				return m, err
			}
			if c.baseline, err = b.timeAlone(ctx, zoekt, &queries[i], mode); err != nil {
				return m, err
			}
			m.queries[mode] = append(m.queries[mode], c)
		}
	}
	for _, mix := range mixes {
		ours, tineErr := throughput(ctx, tine, mix, 10*b.budget)
		theirs, zoektErr := throughput(ctx, zoekt, mix, 10*b.budget)
		if err := errors.Join(tineErr, zoektErr); err != nil {
			return m, err
		}
		m.tineRates = append(m.tineRates, ours)
		m.zoektRates = append(m.zoektRates, theirs)
	}
	return m, nil
}

// checkCounts fails if Tine and a baseline did not find the same lines.
func checkCounts(q query, mode searchMode, baseline string, c comparison) error {
	// First pages hold different lines, as the engines rank differently, but an empty one is always suspect.
	onlyOneEmpty := (c.tine.Lines == 0) != (c.baseline.Lines == 0)
	mustBeEqual := mode != firstPage && q.comparable()
	if onlyOneEmpty || mustBeEqual && c.tine.Lines != c.baseline.Lines {
		return fmt.Errorf("%s: Tine found %d lines, and %s %d", q.Tine, c.tine.Lines, baseline, c.baseline.Lines)
	}
	return nil
}

// queries prints each query's comparisons, and records the targets for them.
func (r *report) queries(queries []query, results map[searchMode][]comparison) {
	r.table("Each query on four forks, in milliseconds; * marks where Zoekt did better with a repo for each fork",
		"Kind", "Query", "First page", "Zoekt", "Ratio", "Every hit", "Zoekt", "Ratio", "Lines")
	for i, q := range queries {
		cells := []string{q.Kind, code(q.Tine)}
		for _, mode := range searchModes {
			c := results[mode][i]
			zoekt := fmt.Sprintf("%.2f", c.baseline.Median.Seconds()*1000)
			if c.setup == asRepos {
				zoekt += "*"
			}
			cells = append(cells, fmt.Sprintf("%.2f", c.tine.Median.Seconds()*1000), zoekt, times(c.ratio()))
		}
		r.row(append(cells, strconv.Itoa(results[allHits][i].tine.Lines))...)
	}
	for mode, wanted := range []float64{5, 3} {
		var all, plain []float64
		for i, c := range results[searchModes[mode]] {
			all = append(all, c.ratio())
			if queries[i].isPlain() {
				plain = append(plain, c.ratio())
			}
		}
		r.ratioTarget(fmt.Sprintf("Against Zoekt, %s: the worst of %d queries", searchModes[mode], len(all)),
			slices.Min(all), 1.2)
		if len(plain) > 0 {
			measure := fmt.Sprintf("Against Zoekt, %s: the median of %d identifiers and phrases", searchModes[mode], len(plain))
			r.ratioTarget(measure, median(plain), wanted)
		}
	}
}

// rates prints the throughputs. The few queries that make Zoekt scan dominate a mix, so the target is without them.
func (r *report) rates(trials []trial) {
	r.table(fmt.Sprintf("First pages a second for %d clients", clients), "Mix", "Tine", "Zoekt", "Ratio")
	for i, name := range []string{"All queries", "Without expressions and two-letter terms"} {
		lead := func(m trial) float64 { return m.tineRates[i] / m.zoektRates[i] }
		worst := trials[0]
		for _, m := range trials {
			if lead(m) < lead(worst) {
				worst = m
			}
		}
		r.row(name, fmt.Sprintf("%.0f", worst.tineRates[i]), fmt.Sprintf("%.0f", worst.zoektRates[i]), times(lead(worst)))
		if i == 1 {
			r.ratioTarget(fmt.Sprintf("Against Zoekt, %d clients, without expressions", clients), lead(worst), 5)
		}
	}
}

// coldStart times a server from its start, with none of its index in memory, through a first page of each sample query.
func (b *bench) coldStart(ctx context.Context) error {
	queries, err := sampleQueries()
	if err != nil {
		return err
	}
	store, err := b.tineStore(ctx, fourForks)
	if err != nil {
		return err
	}
	columns := []string{"Engine", "Ready after"}
	for _, q := range queries {
		columns = append(columns, code(q.Tine))
	}
	b.report.table("A cold start on four forks", columns...)
	err = b.coldRow(ctx, "Tine", store.Dir, queries, func() (engine, error) { return b.serve(ctx, store.Dir) })
	for _, setup := range b.setups {
		dir, dirErr := b.zoektDirectory(ctx, setup)
		if err = errors.Join(err, dirErr); err != nil {
			break
		}
		err = b.coldRow(ctx, "Zoekt, as "+string(setup), dir, queries, func() (engine, error) {
			return b.serveZoekt(ctx, dir, setup)
		})
	}
	return err
}

func (b *bench) coldRow(ctx context.Context, name, dir string, queries []query, start func() (engine, error)) error {
	if err := withEachFile(evict, dir); err != nil {
		return err
	}
	started := time.Now()
	server, err := start()
	if err != nil {
		return err
	}
	defer server.Stop()
	cells := []string{name, seconds(time.Since(started))}
	for i := range queries {
		took, err := server.search(ctx, &queries[i], firstPage, io.Discard)
		if err != nil {
			return err
		}
		cells = append(cells, millis(took))
	}
	b.report.row(cells...)
	return nil
}
