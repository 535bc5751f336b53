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

	"github.com/tine-search/tine/bench/internal/harness"
)

//go:embed truth
var bundled embed.FS

func main() { harness.Main(run) }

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
	only := flag.String("sections", "", "the `sections` to run, with commas between (default: all)"+s.sections().Help())
	flag.StringVar(&s.cxxRepo, "cxx-repo", "llvm-14", "the `repo` that the C++ truth is of")
	flag.StringVar(&s.recordRepo, "tablegen-repo", "llvm-19", "the `repo` that the TableGen truth is of")
	flag.BoolVar(&s.listMisses, "misses", false, "list each wrong answer")
	flag.Parse()
	if (s.server == "") == (*store == "") || flag.NArg() > 0 {
		return errors.New("usage: go run ./bench/accuracy -server URL, or -store STORE; -help lists the other flags")
	}
	chosen, err := s.sections().Choose(*only)
	if err != nil {
		return err
	}
	if s.truth, err = fs.Sub(bundled, "truth"); err != nil {
		return err
	}
	if *truth != "" {
		s.truth = os.DirFS(*truth)
	}
	if *store != "" {
		tine, err := harness.NewTine(ctx, *binary, "")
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
	return s.score(ctx, chosen)
}

// sections has latency first, before the others have filled the server's cache with the same names.
func (s *scorer) sections() harness.Sections {
	return harness.Sections{
		{Name: "latency", About: "the time to answer about a place or a name", Run: s.latency},
		{Name: "definitions", About: "where a use leads", Run: s.definitions},
		{Name: "references", About: "the lines that name an entity", Run: s.references},
		{Name: "hierarchy", About: "derived classes and overrides", Run: s.hierarchy},
		{Name: "tablegen", About: "where a record is defined", Run: s.records},
		{Name: "ranking", About: "whether a search puts a definition first", Run: s.ranking},
	}
}

func (s *scorer) score(ctx context.Context, sections harness.Sections) error {
	fmt.Println("| Question | Result | Of | Target |\n| --- | --- | --- | --- |")
	for _, section := range sections {
		if err := section.Run(ctx); err != nil {
			return fmt.Errorf("%s: %w", section.Name, err)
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
	t.all++
	if isRight {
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
		s.missed = true
		goal += ", missed"
	}
	fmt.Printf("| %s | %.1f%% | %d | %s |\n", question, 100*float64(t.right)/float64(max(t.all, 1)), t.all, goal)
}

func (s *scorer) miss(format string, args ...any) {
	if s.listMisses {
		fmt.Fprintf(os.Stderr, format+"\n", args...)
	}
}
