// Command patches measures how well and how fast tine patch and tine rebase answer: on Debian's patches, on the commits
// that Apple picked into its branches of clang, and against git merge-file.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/api"
)

type bench struct {
	tine *harness.Tine
	out  io.Writer
	// corpus has the trees, and server serves a store of them.
	corpus, server string
	releases       []string
	// clone has upstream clang and Apple's branches, and picks name the files of their truth.
	clone   string
	picks   []string
	forks   int
	verbose bool
	missed  []string
}

func (b *bench) sections() harness.Sections {
	return harness.Sections{
		{Name: "debian", About: "each of Debian's patches, in its fork and its release", Run: b.debianPatches},
		{Name: "picks", About: "upstream commits in Apple's branches (needs -clone)", Run: b.pickedCommits},
		{Name: "rebase", About: "agreement with git merge-file, and the time of a rebase", Run: b.rebases},
		{Name: "speed", About: "ten-hunk patches against the corpus", Run: b.corpusSpeed},
		{Name: "many", About: "ten-hunk patches against many forks", Run: b.manyForks},
	}
}

func main() {
	b := &bench{out: os.Stdout}
	flag.StringVar(&b.corpus, "corpus", "corpus", "the `directory` that bench/corpus.sh filled")
	store := flag.String("store", "", "a `store` with the corpus's trees")
	releases := flag.String("releases", "13,14,15,16,19", "the corpus's `releases`, oldest first")
	flag.StringVar(&b.clone, "clone", "", "a git `repository` with the branches that bench/patches/truth/README.md lists")
	picks := flag.String("picks", "bench/patches/truth/picks.tsv", "comma-separated `files` of truth about picks")
	work := flag.String("work", os.TempDir(), "the `directory` for temporary stores")
	binary := flag.String("tine", "", "the `binary` to measure (default: one built from this checkout)")
	only := flag.String("only", "", "comma-separated `sections` to run (default: all)"+b.sections().Help())
	flag.IntVar(&b.forks, "forks", 1000, "the `number` of forks in the section many")
	flag.BoolVar(&b.verbose, "v", false, "list the wrong answers")
	flag.Parse()
	b.releases = strings.Split(*releases, ",")
	b.picks = strings.Split(*picks, ",")
	harness.Main(func(ctx context.Context) error {
		if flag.NArg() > 0 || *store == "" || len(b.releases) < 3 || b.forks < 1 {
			return errors.New("usage: go run ./bench/patches -corpus DIR -store DIR -clone DIR; see -help")
		}
		chosen, err := b.sections().Choose(*only)
		if err != nil {
			return err
		}
		if b.tine, err = harness.NewTine(ctx, *binary, *work); err != nil {
			return err
		}
		defer b.tine.Close()
		server, err := b.tine.Serve(ctx, *store)
		if err != nil {
			return err
		}
		defer server.Kill()
		b.server = server.URL
		return b.run(ctx, chosen)
	})
}

func (b *bench) run(ctx context.Context, sections harness.Sections) error {
	fmt.Fprintln(b.out, "| Measure | Result | Target |\n| --- | --- | --- |")
	for _, section := range sections {
		if err := section.Run(ctx); err != nil {
			return fmt.Errorf("%s: %w", section.Name, err)
		}
	}
	if len(b.missed) > 0 {
		return errors.New("missed: " + strings.Join(b.missed, "; "))
	}
	return nil
}

func (b *bench) row(what, result, target string, met bool) {
	if !met {
		target += " (missed)"
		b.missed = append(b.missed, what)
	}
	fmt.Fprintf(b.out, "| %s | %s | %s |\n", what, result, target)
}

// A score counts right answers.
type score struct{ right, all int }

func (s *score) add(isRight bool) {
	s.all++
	if isRight {
		s.right++
	}
}

func (b *bench) scoreRow(what string, s score, targetPercent int) {
	result := fmt.Sprintf("%.1f%% (%d of %d)", 100*float64(s.right)/float64(max(s.all, 1)), s.right, s.all)
	b.row(what, result, fmt.Sprintf("%d%%", targetPercent), s.all > 0 && 100*s.right >= targetPercent*s.all)
}

func (b *bench) timeRow(what string, samples []time.Duration, target time.Duration) {
	median := harness.Quantile(samples, 0.5)
	result := fmt.Sprintf("%d ms (slowest of %d: %d ms)",
		median.Milliseconds(), len(samples), harness.Quantile(samples, 1).Milliseconds())
	b.row(what, result, target.String(), median <= target)
}

func (b *bench) notef(format string, args ...any) {
	if b.verbose {
		fmt.Fprintf(os.Stderr, format+"\n", args...)
	}
}

// askPatch returns the rows of the repos that a filter selects, by name.
func askPatch(ctx context.Context, server string, diff []byte, filter string) ([]api.RepoPatch, time.Duration, error) {
	request, err := json.Marshal(api.PatchRequest{DiffBase64: diff, Filter: filter})
	if err != nil {
		return nil, 0, err
	}
	var body bytes.Buffer
	took, err := harness.Fetch(ctx, http.MethodPost, server+"/api/v1/patch", request, &body)
	if err != nil {
		return nil, 0, err
	}
	var answer api.PatchPresence
	err = json.Unmarshal(body.Bytes(), &answer)
	return answer.Repos, took, err
}

// output runs a command and returns what it prints.
func output(cmd *exec.Cmd) ([]byte, error) {
	var stdout bytes.Buffer
	cmd.Stdout = &stdout
	_, err := harness.Measure(cmd)
	return stdout.Bytes(), err
}

func git(ctx context.Context, dir string, args ...string) *exec.Cmd {
	return exec.CommandContext(ctx, "git", append([]string{"-C", dir}, args...)...)
}
