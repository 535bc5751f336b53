// Accuracy scores a server's cross-references against the answers of clang and llvm-tblgen, and times them.
package main

import (
	"context"
	"embed"
	"errors"
	"flag"
	"fmt"
	"io"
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
	// llvm and projects are the sets of exact truth. If there are any, they are scored instead of truth.
	llvm, projects exactSets
	// table takes the results, and misses the wrong answers.
	table, misses io.Writer
	source        sourceFile
	// missed says that some target was not met.
	missed bool
}

func run(ctx context.Context) error {
	s := &scorer{table: os.Stdout, misses: io.Discard}
	server := harness.NewServerFlags()
	truth := flag.String("truth", "", "a `directory` of truth files (default: the bundled ones)")
	only := flag.String("sections", "", "the `sections` to run, with commas between (default: all)"+
		s.sections().Help()+"\nwith -exact or -project:"+s.exactSections().Help())
	flag.StringVar(&s.cxxRepo, "cxx-repo", "llvm-14", "the `repo` that the C++ truth is of")
	flag.StringVar(&s.recordRepo, "tablegen-repo", "llvm-19", "the `repo` that the TableGen truth is of")
	flag.Var(&s.llvm, "exact", "score the exact truth of an LLVM repo, given as `REPO=DIRECTORY`; may be repeated")
	flag.Var(&s.projects, "project", "the same for a project other than LLVM, as `REPO=DIRECTORY`")
	listMisses := flag.Bool("misses", false, "list each wrong answer on standard error")
	flag.Parse()
	if *listMisses {
		s.misses = os.Stderr
	}
	if flag.NArg() > 0 {
		return errors.New("usage: go run ./bench/accuracy -server URL, or -store STORE; -help lists the other flags")
	}
	sections := s.sections()
	if len(s.groups()) > 0 {
		sections = s.exactSections()
	}
	chosen, err := sections.Choose(*only)
	if err != nil {
		return err
	}
	if s.truth, err = fs.Sub(bundled, "truth"); err != nil {
		return err
	}
	if *truth != "" {
		s.truth = os.DirFS(*truth)
	}
	return server.With(ctx, func(url string) error {
		s.server = url
		return s.score(ctx, chosen)
	})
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

func (s *scorer) exactSections() harness.Sections {
	return harness.Sections{
		{Name: "latency", About: "the time to answer about a place or a name", Run: s.exactLatency},
		{Name: "definitions", About: "whether the first definition is clang's", Run: s.eachGroup(s.exactDefinitions)},
		{Name: "references", About: "the lines that name one entity", Run: s.eachGroup(s.exactReferences)},
		{Name: "calls", About: "what a function calls", Run: s.eachGroup(s.exactCalls)},
		{Name: "writes", About: "the lines that assign to a field", Run: s.eachGroup(s.exactWrites)},
	}
}

func (s *scorer) score(ctx context.Context, sections harness.Sections) error {
	fmt.Fprintln(s.table, "| Question | Result | Of | Target |\n| --- | --- | --- | --- |")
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
