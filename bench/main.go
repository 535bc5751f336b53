// Bench measures Tine beside Zoekt and ripgrep on the corpus that bench/corpus.sh lays out, and prints Markdown.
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
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/tine-search/tine/bench/internal/rig"
)

type section struct {
	name, about string
	run         func(*bench, context.Context) error
}

// The sections that need Zoekt's index in memory come first, and together.
var sections = []section{
	{"index", "four forks: size and indexing time, against Zoekt", (*bench).indexing},
	{"first", "four forks: first pages, against Zoekt", (*bench).firstPages},
	{"load", "four forks: queries a second, against Zoekt", (*bench).load},
	{"every", "four forks: every hit, against Zoekt, with counts checked", (*bench).everyHit},
	{"single", "llvm-16 alone: first pages, against Zoekt", (*bench).singleFork},
	{"ripgrep", "four forks: every hit, against ripgrep, with counts checked", (*bench).everyHitByScan},
	{"serving", "ten forks: size, heap and time to start", (*bench).serving},
	{"debian", "first pages on five releases, without and with their Debian forks", (*bench).addedForks},
	{"hop", "ten forks: what a router and three shards add", (*bench).hop},
	{"stream", "ten forks: memory under a million hits, and hanging up", (*bench).stream},
	{"scan", "ten forks: first pages, against ripgrep", (*bench).firstPagesByScan},
	{"growth", "one, four and ten forks: indexing, memory, latency, and a cold cache", (*bench).growth},
}

// A bench is one run: its settings, and what it has found.
type bench struct {
	corpus, work string
	ctags        string
	tenStore     string
	serveFlags   []string
	budget       time.Duration
	recorded     bool
	queries      []query
	tine         *rig.Tine
	report       report
}

func main() { rig.Main(run) }

func run(ctx context.Context) error {
	b := &bench{report: report{out: os.Stdout}}
	flag.StringVar(&b.corpus, "corpus", "", "the `directory` that bench/corpus.sh filled")
	flag.StringVar(&b.work, "work", "", "the `directory` that keeps indexes and the peers' figures between runs")
	flag.StringVar(&b.ctags, "ctags", "ctags-universal", "Universal Ctags, for Zoekt")
	flag.StringVar(&b.tenStore, "ten", "", "a `store` of the ten forks for serving, hop, stream and scan (default: build one)")
	flag.DurationVar(&b.budget, "budget", 300*time.Millisecond, "how long to repeat each query for")
	flag.BoolVar(&b.recorded, "recorded", false, "for tuning: time only Tine, against the peers' figures from their last run")
	binary := flag.String("tine", "", "the tine `binary` (default: build this checkout)")
	serveFlags := flag.String("serve-flags", "", "more `flags` for tine serve")
	rebuild := flag.Bool("rebuild", false, "first delete the stores that Tine built in earlier runs")
	queries := flag.String("queries", "", "run only the queries whose kind or text matches this `expression`")
	names := flag.String("sections", "", "the `sections` to run, with commas between (default: all)"+sectionHelp())
	flag.Parse()
	if b.corpus == "" || b.work == "" || flag.NArg() > 0 {
		return errors.New("usage: go run ./bench -corpus DIR -work DIR; -help lists the other flags")
	}
	b.serveFlags = strings.Fields(*serveFlags)
	chosen, err := chooseSections(*names)
	if err != nil {
		return err
	}
	if b.queries, err = loadQueries(*queries); err != nil {
		return err
	}
	if *rebuild {
		if err := os.RemoveAll(filepath.Join(b.work, "tine")); err != nil {
			return err
		}
	}
	if b.tine, err = rig.NewTine(ctx, *binary, ""); err != nil {
		return err
	}
	defer b.tine.Close()

	b.report.text("%s, %s/%s, %d cores, %d queries. Flags: %s", time.Now().Format(time.DateOnly),
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), len(b.queries), code(strings.Join(os.Args[1:], " ")))
	if b.recorded {
		b.report.text("**For tuning only: Zoekt's and ripgrep's figures are from an earlier run, not measured side by side.**")
	}
	// One section's failure does not waste the others' time.
	var failures []error
	for _, s := range chosen {
		start := time.Now()
		if err := s.run(b, ctx); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", s.name, err))
		}
		if ctx.Err() != nil {
			break
		}
		slog.Info("finished", "section", s.name, "took", time.Since(start).Round(time.Second))
	}
	return errors.Join(append(failures, b.report.summary())...)
}

func sectionHelp() string {
	var help strings.Builder
	for _, s := range sections {
		fmt.Fprintf(&help, "\n  %-8s %s", s.name, s.about)
	}
	return help.String()
}

func chooseSections(names string) ([]section, error) {
	if names == "" {
		return sections, nil
	}
	var chosen []section
	for name := range strings.SplitSeq(names, ",") {
		i := slices.IndexFunc(sections, func(s section) bool { return s.name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no section %q, only:%s", name, sectionHelp())
		}
		chosen = append(chosen, sections[i])
	}
	return chosen, nil
}
