// Spellings scores how a server finds LLVM's own names, against llvm-tblgen and the real clang.
//
// For each release N it needs Debian's llvm-N-dev, clang-N and libclang-N-dev, the tree CORPUS/llvm-N,
// and that tree as the repo llvm-N.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/tine-search/tine/bench/internal/harness"
)

func main() { harness.Main(run) }

// A scorer asks one server about one release after another.
type scorer struct {
	server, corpus, cache string
	seed                  uint64
	// sample bounds the questions of a row, and inputs the tests that clang is run on.
	sample, inputs int
	// release is the one that is being scored.
	release string
	// table takes the results, and misses the wrong answers.
	table, misses io.Writer
	// missed says that some target was not met.
	missed bool
}

func run(ctx context.Context) error {
	s := &scorer{table: os.Stdout, misses: io.Discard}
	server := harness.NewServerFlags()
	flag.StringVar(&s.corpus, "corpus", "", "the `directory` that has the trees llvm-N")
	flag.StringVar(&s.cache, "cache", "", "a `directory` that keeps the compilers' answers for the next run")
	releases := flag.String("releases", "16,19", "the `releases`, with commas between")
	only := flag.String("sections", "", "the `sections` to run, with commas between (default: all)"+s.sections().Help())
	flag.Uint64Var(&s.seed, "seed", 1, "the `seed` of the samples")
	flag.IntVar(&s.sample, "sample", 1000, "the most `questions` for a row with a target; others take half")
	flag.IntVar(&s.inputs, "inputs", 400, "the number of clang's `tests` to compile")
	listMisses := flag.Bool("misses", false, "list each wrong answer on standard error")
	flag.Parse()
	if *listMisses {
		s.misses = os.Stderr
	}
	if s.corpus == "" || flag.NArg() > 0 {
		return errors.New("usage: go run ./bench/spellings -corpus DIR, with -server URL or -store STORE; see -help")
	}
	chosen, err := s.sections().Choose(*only)
	if err != nil {
		return err
	}
	return server.With(ctx, func(url string) error {
		s.server = url
		return s.score(ctx, chosen, strings.Split(*releases, ","))
	})
}

func (s *scorer) sections() harness.Sections {
	return harness.Sections{
		{Name: "intrinsics", About: "names in IR", Run: s.intrinsics},
		{Name: "options", About: "clang's flags", Run: s.options},
		{Name: "diagnostics", About: "names such as diag::err_expected", Run: s.diagnostics},
		{Name: "messages", About: "what clang prints for its own tests", Run: s.messages},
		{Name: "operations", About: "MLIR's operations, and their classes", Run: s.operations},
		{Name: "attributes", About: "clang's attributes", Run: s.attributes},
		{Name: "mangled", About: "the mangled names of overloaded methods", Run: s.mangled},
		{Name: "registered", About: "llc's options and opt's passes", Run: s.registered},
	}
}

func (s *scorer) score(ctx context.Context, sections harness.Sections, releases []string) error {
	fmt.Fprintln(s.table, "| Release | Question | First answer right | Of | Target |\n| --- | --- | --- | --- | --- |")
	for _, s.release = range releases {
		for _, section := range sections {
			if err := section.Run(ctx); err != nil {
				return fmt.Errorf("%s of release %s: %w", section.Name, s.release, err)
			}
		}
	}
	if s.missed {
		return errors.New("a target was missed")
	}
	return nil
}

func (s *scorer) repo() string { return "llvm-" + s.release }

// inTree returns the whole path of a file of the release.
func (s *scorer) inTree(path string) string { return filepath.Join(s.corpus, s.repo(), path) }

// sampleOf returns at most count items, which depend only on the seed and the items' order.
func sampleOf[T any](items []T, count int, seed uint64) (sample []T) {
	order := rand.New(rand.NewPCG(seed, 0)).Perm(len(items))
	for _, i := range order[:min(count, len(order))] {
		sample = append(sample, items[i])
	}
	return sample
}

// cached returns what compute gave in an earlier run, if there is a cache.
func cached[T any](s *scorer, name string, compute func() (T, error)) (result T, _ error) {
	if s.cache == "" {
		return compute()
	}
	path := filepath.Join(s.cache, s.release+"-"+strings.ReplaceAll(name, "/", "_")+".json")
	if text, err := os.ReadFile(path); err == nil {
		return result, json.Unmarshal(text, &result)
	}
	result, err := compute()
	if err != nil {
		return result, err
	}
	text, err := json.Marshal(result)
	return result, errors.Join(err, os.MkdirAll(s.cache, 0o755), os.WriteFile(path, text, 0o644))
}
