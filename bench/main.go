// Bench measures Tine against Zoekt and ripgrep on the corpus from bench/corpus.sh, and prints Markdown.
// docs/benchmarks.md gives the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"

	"github.com/tine-search/tine/bench/internal/harness"
)

// A bench is one run: its settings and its report.
type bench struct {
	corpus, work string
	ctags        string
	tenStore     string
	serveFlags   []string
	budget       time.Duration
	seed         uint64
	setups       []zoektSetup
	selected     *regexp.Regexp
	queries      []query
	tine         *harness.Tine
	report       report
}

func (b *bench) sections() harness.Sections {
	return harness.Sections{
		{Name: "index", About: "four forks: size and indexing time, against Zoekt", Run: b.indexing},
		{Name: "zoekt", About: "four forks: first pages, every hit and eight clients, against Zoekt", Run: b.againstZoekt},
		{Name: "cold", About: "four forks: a start with an empty page cache, against Zoekt", Run: b.coldStart},
		{Name: "ripgrep", About: "llvm-16: expressions with no literal, against ripgrep", Run: b.wholeForkScans},
		{Name: "references", About: "ten forks: first pages of references", Run: b.references},
		{Name: "notin", About: "ten forks: counting the lines that a release adds", Run: b.addedLines},
		{Name: "serving", About: "ten forks: size, heap and time to start", Run: b.serving},
		{Name: "debian", About: "first pages on five releases, without and with their Debian forks", Run: b.addedForks},
		{Name: "hop", About: "ten forks: what a router and three shards add", Run: b.clusterOverhead},
		{Name: "stream", About: "ten forks: memory under a million hits, and cancellation", Run: b.stream},
		{Name: "sizing", About: "ten forks: disk, heap and CPU time of each cluster node", Run: b.sizing},
		{Name: "scan", About: "ten forks: first pages, against ripgrep", Run: b.firstPagesVsRipgrep},
		{Name: "growth", About: "one, four and ten forks: indexing, memory and latency", Run: b.growth},
		{Name: "scale", About: "1,000 forks against 10, and a store after many updates", Run: b.manyForks},
	}
}

func main() { harness.Main(run) }

func run(ctx context.Context) error {
	b := &bench{report: report{out: os.Stdout}}
	flag.StringVar(&b.corpus, "corpus", "", "the `directory` that bench/corpus.sh filled")
	flag.StringVar(&b.work, "work", "", "the `directory` that keeps indexes and baseline results between runs")
	flag.StringVar(&b.ctags, "ctags", "ctags-universal", "Universal Ctags, for Zoekt")
	flag.StringVar(&b.tenStore, "ten", "", "an existing `store` of the ten forks to serve (default: build one)")
	flag.DurationVar(&b.budget, "budget", 200*time.Millisecond, "how long to repeat each query for")
	flag.Uint64Var(&b.seed, "seed", 1, "picks the queries that are drawn from the corpus")
	quick := flag.Bool("branches-only", false, "for tuning: leave out Zoekt's set-up with a repo for each fork")
	binary := flag.String("tine", "", "the tine `binary` (default: build this checkout)")
	serveFlags := flag.String("serve-flags", "", "more `flags` for tine serve")
	rebuild := flag.Bool("rebuild", false, "first delete the stores that Tine built in earlier runs")
	queries := flag.String("queries", "", "run only the queries whose kind or text matches this `expression`")
	names := flag.String("sections", "", "comma-separated `sections` to run (default: all)"+b.sections().Help())
	flag.Parse()
	if b.corpus == "" || b.work == "" || flag.NArg() > 0 {
		return errors.New("usage: go run ./bench -corpus DIR -work DIR; -help lists the other flags")
	}
	b.serveFlags = strings.Fields(*serveFlags)
	chosen, err := b.sections().Choose(*names)
	if err != nil {
		return err
	}
	b.setups = zoektSetups
	if *quick {
		b.setups = []zoektSetup{asBranches}
	}
	if b.selected, err = regexp.Compile(*queries); err != nil {
		return err
	}
	if b.queries, err = loadQueries(b.selected); err != nil {
		return err
	}
	if *rebuild {
		if err := os.RemoveAll(filepath.Join(b.work, "tine")); err != nil {
			return err
		}
	}
	if b.tine, err = harness.NewTine(ctx, *binary, ""); err != nil {
		return err
	}
	defer b.tine.Close()

	b.report.text("%s, %s/%s, %d cores. Flags: %s", time.Now().Format(time.DateOnly),
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), code(strings.Join(os.Args[1:], " ")))
	// A failed section does not stop the others.
	var failures []error
	for _, s := range chosen {
		start := time.Now()
		if err := s.Run(ctx); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", s.Name, err))
		}
		if ctx.Err() != nil {
			break
		}
		slog.Info("finished", "section", s.Name, "took", time.Since(start).Round(time.Second))
	}
	return errors.Join(append(failures, b.report.summary())...)
}
