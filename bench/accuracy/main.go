// Accuracy scores a server's cross-references against the answers of clang and llvm-tblgen, and times them.
package main

import (
	"context"
	"embed"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/tine-search/tine/bench/internal/rig"
)

//go:embed truth
var bundled embed.FS

func main() { rig.Main(run) }

// A scorer asks one server about the rows of some truth files.
type scorer struct {
	server string
	truth  fs.FS
	// cxxRepo and recordRepo are the repos that the truth was made from.
	cxxRepo, recordRepo string
	listMisses          bool
	// missed says that some target was not met.
	missed bool
}

func run(ctx context.Context) error {
	s := &scorer{}
	flag.StringVar(&s.server, "server", "", "the `URL` of a server that has just started")
	store := flag.String("store", "", "a `store` to start a server on, instead of -server")
	binary := flag.String("tine", "", "the tine `binary` for -store (default: build this checkout)")
	truth := flag.String("truth", "", "a `directory` of truth files (default: the bundled ones)")
	only := flag.String("sections", "", "the `sections` to run, of latency, definitions, references, hierarchy, tablegen and ranking (default: all)")
	flag.StringVar(&s.cxxRepo, "cxx-repo", "llvm-14", "the `repo` that the C++ truth is of")
	flag.StringVar(&s.recordRepo, "tablegen-repo", "llvm-19", "the `repo` that the TableGen truth is of")
	flag.BoolVar(&s.listMisses, "misses", false, "list each wrong answer")
	flag.Parse()
	if (s.server == "") == (*store == "") || flag.NArg() > 0 {
		return errors.New("usage: go run ./bench/accuracy -server URL, or -store STORE; -help lists the other flags")
	}
	var err error
	if s.truth, err = fs.Sub(bundled, "truth"); err != nil {
		return err
	}
	if *truth != "" {
		s.truth = os.DirFS(*truth)
	}
	if *store != "" {
		tine, err := rig.NewTine(ctx, *binary, "")
		if err != nil {
			return err
		}
		defer tine.Close()
		server, err := tine.Serve(ctx, *store)
		if err != nil {
			return err
		}
		defer server.Stop()
		s.server = server.URL
	}
	return s.score(ctx, *only)
}

func (s *scorer) score(ctx context.Context, only string) error {
	// Latency comes first, before the other sections have filled the server's cache with the same names.
	names := []string{"latency", "definitions", "references", "hierarchy", "tablegen", "ranking"}
	sections := []func(context.Context) error{s.latency, s.definitions, s.references, s.hierarchy, s.records, s.ranking}
	wanted := names
	if only != "" {
		wanted = strings.Split(only, ",")
	}
	for _, name := range wanted {
		if !slices.Contains(names, name) {
			return fmt.Errorf("there is no section %q; they are %s", name, strings.Join(names, ", "))
		}
	}
	fmt.Println("| Question | Result | Of | Target |\n| --- | --- | --- | --- |")
	for i, section := range sections {
		if slices.Contains(wanted, names[i]) {
			if err := section(ctx); err != nil {
				return fmt.Errorf("%s: %w", names[i], err)
			}
		}
	}
	if s.missed {
		return errors.New("a target was missed")
	}
	return nil
}

// A tally counts right answers.
type tally struct{ right, all int }

func (t *tally) add(isRight bool) {
	if t.all++; isRight {
		t.right++
	}
}

// report prints a row. A target of zero is none.
func (s *scorer) report(question string, t tally, target int) {
	goal := ""
	if target > 0 {
		goal = fmt.Sprintf("%d%%", target)
	}
	if t.right*100 < target*t.all || t.all == 0 && target > 0 {
		s.missed, goal = true, goal+", missed"
	}
	fmt.Printf("| %s | %.1f%% | %d | %s |\n", question, 100*float64(t.right)/float64(max(t.all, 1)), t.all, goal)
}

func (s *scorer) miss(format string, args ...any) {
	if s.listMisses {
		fmt.Fprintf(os.Stderr, format+"\n", args...)
	}
}
