package main

import (
	"context"
	_ "embed"
	"encoding/csv"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/tine-search/tine/bench/internal/harness"
)

// These sections time what only Tine does.

//go:embed accuracy/truth/references.tsv
var referencesTruth string

// references asks once for each name of bench/accuracy's truth, of a server that has just started.
func (b *bench) references(ctx context.Context) error {
	reader := csv.NewReader(strings.NewReader(referencesTruth))
	reader.Comma = '\t'
	reader.LazyQuotes = true
	rows, err := reader.ReadAll()
	if err != nil {
		return err
	}
	var names []string
	column := slices.Index(rows[0], "qualified_name")
	for _, row := range rows[1:] {
		if !slices.Contains(names, row[column]) {
			names = append(names, row[column])
		}
	}
	server, err := b.serveTenForks(ctx)
	if err != nil {
		return err
	}
	defer server.Stop()
	samples := make([]time.Duration, len(names))
	for i, name := range names {
		address := harness.Route(server.URL, "references", url.Values{"symbol": {name}})
		if samples[i], err = harness.Fetch(ctx, http.MethodGet, address, nil, io.Discard); err != nil {
			return err
		}
	}
	slow := harness.Quantile(samples, 0.9)
	b.report.table("A first page of references, ten forks", "Median", "90th percentile", "Slowest")
	b.report.row(millis(harness.Quantile(samples, 0.5)), millis(slow), millis(slices.Max(samples)))
	b.report.target("First page of references, 90th percentile", millis(slow), "50 ms", slow <= 50*time.Millisecond)
	return nil
}

// addedLines counts the lines that one release adds to another, on a server that has just started.
func (b *bench) addedLines(ctx context.Context) error {
	const question = "repo:llvm-19 notin:llvm-16"
	server, err := b.serveTenForks(ctx)
	if err != nil {
		return err
	}
	defer server.Stop()
	before, err := harness.Metric(ctx, server.URL, "process_cpu_seconds_total")
	if err != nil {
		return err
	}
	address := harness.Route(server.URL, "count", url.Values{"q": {question}})
	took, err := harness.Fetch(ctx, http.MethodGet, address, nil, io.Discard)
	if err != nil {
		return err
	}
	after, err := harness.Metric(ctx, server.URL, "process_cpu_seconds_total")
	used := time.Duration((after - before) * float64(time.Second))
	b.report.table("Counting what a release adds, ten forks", "Query", "Time", "CPU time")
	b.report.row(code(question), seconds(took), seconds(used))
	b.report.target("CPU time of "+code("count "+question), seconds(used), "2 s", used <= 2*time.Second)
	return err
}

// manyForks runs bench/forks, which prints its own table and targets.
func (b *bench) manyForks(ctx context.Context) error {
	cmd := exec.CommandContext(ctx, "go", "run", "github.com/tine-search/tine/bench/forks",
		"-corpus", b.corpus, "-work", b.work, "-tine", b.tine.Path, "-only", "scale,churn,generations")
	cmd.Stdout = b.report.out
	cmd.Stderr = os.Stderr
	return cmd.Run()
}
