package main

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/tine-search/tine/bench/internal/harness"
)

// ripgrep scans some forks once. It only counts, which saves printing and skips binary files.
func (b *bench) ripgrep(ctx context.Context, f *forkSet, args []string) (timing, error) {
	var counts strings.Builder
	args = slices.Concat(harness.RipgrepFlags, []string{"--count", "--no-filename"}, args, b.paths(f.trees))
	cmd := exec.CommandContext(ctx, "rg", args...)
	cmd.Stdout = &counts
	usage, err := harness.Measure(cmd)
	if err != nil && !harness.FoundNothing(err) {
		return timing{}, err
	}
	t := timing{Median: usage.Wall}
	for count := range strings.FieldsSeq(counts.String()) {
		lines, err := strconv.Atoi(count)
		if err != nil {
			return t, err
		}
		t.Lines += lines
	}
	return t, nil
}

// againstRipgrep times each query on both, after a scan that warms the trees. It returns Tine's leads.
func (b *bench) againstRipgrep(
	ctx context.Context, heading string, tine engine, f *forkSet, queries []query, mode searchMode,
) (ratios []float64, err error) {
	if _, err := b.ripgrep(ctx, f, []string{"warming the page cache"}); err != nil {
		return nil, err
	}
	b.report.table(heading, "Query", "Tine", "ripgrep", "Ratio", "Lines")
	var disagreements []error
	for i, q := range queries {
		var c comparison
		if c.tine, err = b.timeAlone(ctx, tine, &queries[i], mode); err != nil {
			return nil, err
		}
		if c.baseline, err = b.ripgrep(ctx, f, q.Ripgrep); err != nil {
			return nil, err
		}
		b.report.row(code(q.Tine), millis(c.tine.Median), millis(c.baseline.Median), times(c.ratio()),
			strconv.Itoa(c.baseline.Lines))
		ratios = append(ratios, c.ratio())
		disagreements = append(disagreements, checkCounts(q, mode, "ripgrep", c))
	}
	return ratios, errors.Join(disagreements...)
}

// scanExpressions have no literal text, so the index cannot narrow them down.
var scanExpressions = []string{
	`[A-F0-9]{16}`, `\w\s\w+\d\W`, `[A-Z]{2,}_[A-Z]{12,}`, `^[ \t]+$`, `\d+\.\d+e[-+]\d+`,
	`\b[a-z]{25,}\b`, `\w{5} +\w{5} +\w{5} +\w{5} +\w{5}`, `\d{1,3}(\.\d{1,3}){3}`, `\b[A-Z][a-z]+[A-Z][a-z]+\d\b`,
}

// wholeForkScans counts the matching lines of llvm-16 with both programs.
func (b *bench) wholeForkScans(ctx context.Context) error {
	tine, err := b.startTine(ctx, fourForks)
	if err != nil {
		return err
	}
	defer tine.Stop()
	var queries []query
	for _, expression := range scanExpressions {
		queries = append(queries, query{
			Tine: "/" + expression + "/ case:yes repo:llvm-16", Ripgrep: []string{"--no-unicode", "-e", expression},
		})
	}
	const heading = "Expressions with no literal, counted over llvm-16"
	ratios, err := b.againstRipgrep(ctx, heading, tine, oneFork, queries, lineCount)
	if len(ratios) > 0 {
		b.report.ratioTarget("An expression with no literal against ripgrep, the worst", slices.Min(ratios), 1)
	}
	return err
}

func (b *bench) firstPagesVsRipgrep(ctx context.Context) error {
	queries, err := sampleQueries()
	if err != nil {
		return err
	}
	tine, err := b.serveTenForks(ctx)
	if err != nil {
		return err
	}
	defer tine.Stop()
	_, err = b.againstRipgrep(ctx, "First page against a scan, ten forks", tine, tenForks, queries, firstPage)
	return err
}
