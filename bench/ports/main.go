// Ports scores /port against the errors that a compiler gives with the next release's headers, and times it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/url"
	"os"
	"time"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/api"
)

func main() { harness.Main(run) }

// The targets.
const (
	minFound       = 0.90
	maxFalseAlarms = 0.10
	maxTime        = 10 * time.Second
)

// A bench asks one server.
type bench struct {
	server string
	truths []string
	// timed is the question whose answer is timed.
	timed question
	// table takes the results, and misses the wrong answers.
	table, misses io.Writer
	// missed says that some target was not met.
	missed bool
}

// A question has the parameters of /port.
type question struct{ Repo, Base, Onto, Filter string }

func run(ctx context.Context) error {
	b := &bench{table: os.Stdout, misses: io.Discard}
	server := harness.NewServerFlags()
	flag.Func("truth", "a `directory` of truth files; may be repeated", func(dir string) error {
		b.truths = append(b.truths, dir)
		return nil
	})
	flag.StringVar(&b.timed.Base, "base", "llvm-16", "the `repo` whose back end is timed")
	flag.StringVar(&b.timed.Onto, "onto", "llvm-19", "the `repo` that it moves to")
	flag.StringVar(&b.timed.Filter, "filter", "path:llvm/lib/Target/Lanai/", "the `filter` that selects the back end")
	only := flag.String("sections", "", "the `sections` to run, with commas between (default: all)"+b.sections().Help())
	listMisses := flag.Bool("misses", false, "list each wrong answer on standard error")
	flag.Parse()
	b.timed.Repo = b.timed.Base
	if *listMisses {
		b.misses = os.Stderr
	}
	if flag.NArg() > 0 {
		return errors.New("usage: go run ./bench/ports -truth DIR, with -server URL or -store STORE; -help lists the rest")
	}
	chosen, err := b.sections().Choose(*only)
	if err != nil {
		return err
	}
	return server.With(ctx, func(url string) error {
		b.server = url
		return b.measure(ctx, chosen)
	})
}

// sections has the timing first, while the server's caches are empty.
func (b *bench) sections() harness.Sections {
	return harness.Sections{
		{Name: "time", About: "the time to port a whole back end", Run: b.time},
		{Name: "errors", About: "whether the breaks are the compiler's errors", Run: b.scoreAll},
	}
}

func (b *bench) measure(ctx context.Context, sections harness.Sections) error {
	fmt.Fprintln(b.table, "| Question | Result | Of | Target |\n| --- | --- | --- | --- |")
	for _, section := range sections {
		if err := section.Run(ctx); err != nil {
			return fmt.Errorf("%s: %w", section.Name, err)
		}
	}
	if b.missed {
		return errors.New("a target was missed")
	}
	return nil
}

func (b *bench) row(name, result, of, target string, isMet bool) {
	if !isMet {
		b.missed = true
		target += " (missed)"
	}
	fmt.Fprintf(b.table, "| %s | %s | %s | %s |\n", name, result, of, target)
}

func (b *bench) ask(ctx context.Context, q question) (*api.Port, error) {
	return harness.Get[api.Port](ctx, b.server, "port",
		url.Values{"repo": {q.Repo}, "base": {q.Base}, "onto": {q.Onto}, "filter": {q.Filter}})
}

func (b *bench) time(ctx context.Context) error {
	start := time.Now()
	answer, err := b.ask(ctx, b.timed)
	if err != nil {
		return err
	}
	took := time.Since(start)
	b.row(fmt.Sprintf("`port` of `%s`, %s to %s, cold", b.timed.Filter, b.timed.Base, b.timed.Onto),
		fmt.Sprintf("%.1f s", took.Seconds()), fmt.Sprintf("%d files", answer.Files), "10 s", took <= maxTime)
	return nil
}
