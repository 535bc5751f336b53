// Command forks measures what following forks costs: one fork and one commit, a hundred branches, a thousand
// small repos, a thousand forks, and a long history of updates and of generations. It keeps the git repositories that
// it makes, so a second run is quick.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/tine-search/tine/bench/internal/harness"
)

type bench struct {
	tine *harness.Tine
	out  io.Writer
	// upstream and fork are two trees. repoDir holds the git repositories made of them.
	upstream, fork, repoDir string
	// churnFolder is the part of upstream that the long history is made on.
	churnFolder string
	// scaleFolders is the part of upstream that the many forks have, each with forkChanges files of its own.
	scaleFolders                      string
	forks, forkChanges                int
	generations                       uint64
	branches, changed, small, updates int
	slices, rounds                    int
	seed                              uint64
	queries                           []string
	// baseStore has upstream alone, once a scenario has needed it.
	baseStore *syncResult
	rows      []row
	missed    []string
}

func (b *bench) scenarios() harness.Sections {
	return harness.Sections{
		{Name: "fork", About: "Debian's fork, and commits to it under a running cluster", Run: b.oneFork},
		{Name: "branches", About: "many branches that each change some files", Run: b.manyBranches},
		{Name: "small", About: "many small repos", Run: b.smallRepos},
		{Name: "scale", About: "many forks against ten: queries, memory and a one-line commit", Run: b.scale},
		{Name: "churn", About: "a long history of updates, against a fresh index", Run: b.churn},
		{Name: "generations", About: "start-up and commits after many generations", Run: b.manyGenerations},
	}
}

func main() {
	b := &bench{out: os.Stdout, queries: []string{
		"getSplatValue", "llvm_unreachable", "SmallVector", `/get\w+Cost\(/`,
		"def:getNode", "DiagnosticsEngine lang:c++", "path:Driver",
	}}
	corpus := flag.String("corpus", "corpus", "the `directory` that bench/corpus.sh filled")
	work := flag.String("work", os.TempDir(), "the `directory` for cached git repositories and temporary stores")
	release := flag.String("release", "19", "the release whose llvm- and debian- trees are used")
	folder := flag.String("folder", "", "use only this `folder` of the trees")
	binary := flag.String("tine", "", "the `binary` to measure (default: one built from this checkout)")
	only := flag.String("only", "", "comma-separated `scenarios` to run (default: all)"+b.scenarios().Help())
	flag.StringVar(&b.churnFolder, "churn-folder", "clang/lib", "the `folder`, inside -folder, that is updated")
	flag.StringVar(&b.scaleFolders, "scale-folders",
		"llvm/include,llvm/lib/IR,llvm/lib/Support,llvm/lib/Analysis,llvm/lib/Transforms",
		"the comma-separated `folders`, inside -folder, that the many forks have")
	flag.IntVar(&b.forks, "forks", 1000, "the `number` of forks, at least 10")
	flag.IntVar(&b.forkChanges, "fork-changes", 30, "the `number` of files that each fork changes")
	flag.Uint64Var(&b.generations, "generations", 100_000, "the `number` of generations, at least 10")
	flag.IntVar(&b.branches, "branches", 100, "the `number` of branches")
	flag.IntVar(&b.changed, "changed", 300, "the `number` of files that each branch changes")
	flag.IntVar(&b.small, "small", 1000, "the `number` of small repos")
	flag.IntVar(&b.updates, "updates", 500, "the `number` of updates")
	flag.IntVar(&b.slices, "slices", 32, "the `number` of slices")
	flag.IntVar(&b.rounds, "rounds", 51, "how many `times` each first page is timed")
	flag.Uint64Var(&b.seed, "seed", 1, "the `seed` of all random choices")
	flag.Parse()
	b.upstream = filepath.Join(*corpus, "llvm-"+*release, *folder)
	b.fork = filepath.Join(*corpus, "debian-"+*release, *folder)
	harness.Main(func(ctx context.Context) error {
		tooFew := b.forks < fewForks || b.generations < fewGenerations
		if flag.NArg() > 0 || tooFew || min(b.branches, b.changed, b.small, b.updates, b.rounds, b.forkChanges) < 1 {
			return errors.New("usage: go run ./bench/forks -corpus DIR -work DIR; numbers must be positive; see -help")
		}
		chosen, err := b.scenarios().Choose(*only)
		if err != nil {
			return err
		}
		name := "forks-" + *release + strings.ReplaceAll("/"+*folder, "/", "_")
		if b.repoDir, err = filepath.Abs(filepath.Join(*work, name)); err != nil {
			return err
		}
		if err := os.MkdirAll(b.repoDir, 0o755); err != nil {
			return err
		}
		if b.tine, err = harness.NewTine(ctx, *binary, filepath.Dir(b.repoDir)); err != nil {
			return err
		}
		defer b.tine.Close()
		return b.run(ctx, chosen)
	})
}

func (b *bench) run(ctx context.Context, scenarios harness.Sections) error {
	for _, scenario := range scenarios {
		fmt.Fprintf(b.out, "\n== %s\n", scenario.Name)
		if err := scenario.Run(ctx); err != nil {
			return fmt.Errorf("%s: %w", scenario.Name, err)
		}
	}
	b.printTable()
	if len(b.missed) > 0 {
		return errors.New("missed: " + strings.Join(b.missed, "; "))
	}
	return nil
}

// checkLimit prints a measurement, and records a miss unless it is under the limit.
func (b *bench) checkLimit(what string, figure, limit float64, unit string) {
	verdict := "met"
	if figure >= limit {
		verdict = "MISSED"
		b.missed = append(b.missed, what)
	}
	fmt.Fprintf(b.out, "%s: %.2f%s (target: under %g%s, %s)\n", what, figure, unit, limit, unit, verdict)
}
