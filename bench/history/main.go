// Command history measures log, blame and "which forks have this commit?" against git, on three histories of clang.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tine-search/tine/bench/internal/harness"
)

const (
	upstream = "clang@master"
	android  = "android@jellybean"
	// repoCount is reached with Apple's newest tags, after all its branches.
	repoCount = 100
)

// indexed are the directories that are put in the store. History always covers the whole repository.
var indexed = []string{"lib/Driver", "lib/Sema"}

type bench struct {
	// clones has the git repository of each entry of the sync file.
	clones       map[string]string
	work, server string
	truth        []string
	verbose      bool
	rows         []string
	missed       int
}

func main() {
	b := &bench{}
	clang := flag.String("clang", "", "a `clone` of github.com/llvm-mirror/clang")
	swift := flag.String("swift", "", "a bare `clone` of github.com/apple/swift-clang")
	cyanogen := flag.String("android", "", "a bare `clone` of github.com/CyanogenMod/android_external_clang")
	flag.StringVar(&b.work, "work", "", "the `directory` for the store and the cache; a second run reuses them")
	binary := flag.String("tine", "", "the `binary` to measure (default: one built from this checkout)")
	truth := flag.String("truth", "bench/patches/truth/*.tsv", "a `pattern` for the files of truth about picks")
	only := flag.String("only", "", "comma-separated `sections` to run (default: all)"+b.sections().Help())
	flag.BoolVar(&b.verbose, "v", false, "list the wrong answers")
	flag.Parse()
	b.clones = map[string]string{"clang": *clang, "swift": *swift, "android": *cyanogen}
	harness.Main(func(ctx context.Context) (err error) {
		if slices.Contains([]string{*clang, *swift, *cyanogen, b.work}, "") {
			return errors.New("give -clang, -swift, -android and -work")
		}
		if b.truth, err = filepath.Glob(*truth); err != nil {
			return err
		}
		return b.run(ctx, *binary, *only)
	})
}

func (b *bench) sections() harness.Sections {
	return harness.Sections{
		{Name: "blame", About: "lines whose blame equals git's", Run: b.blames},
		{Name: "log", About: "first pages against git log --follow", Run: b.logs},
		{Name: "repeat", About: "a repeated blame against git blame", Run: b.repeatedBlame},
		{Name: "status", About: "a commit's status in a vendor branch", Run: b.statuses},
		{Name: "who", About: "the time to say which forks have a commit", Run: b.whoHas},
	}
}

func (b *bench) run(ctx context.Context, binary, only string) error {
	sections, err := b.sections().Choose(only)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(b.work, 0o755); err != nil {
		return err
	}
	tine, err := harness.NewTine(ctx, binary, b.work)
	if err != nil {
		return err
	}
	defer tine.Close()
	store := filepath.Join(b.work, "store")
	config, err := b.writeConfig(ctx)
	if err != nil {
		return err
	}
	sync := tine.Command(ctx, "sync", "--store", store, "--mirror-dir", b.cache(), "--config", config, "--slices", "4")
	if _, err := harness.Measure(sync); err != nil {
		return err
	}
	// No blame may be left from an earlier run.
	if err := os.RemoveAll(filepath.Join(b.cache(), "blame")); err != nil {
		return err
	}
	server, err := tine.Serve(ctx, store, "--mirror-dir", b.cache())
	if err != nil {
		return err
	}
	defer server.Stop()
	b.server = server.URL
	for _, section := range sections {
		if err := section.Run(ctx); err != nil {
			return fmt.Errorf("%s: %w", section.Name, err)
		}
	}
	fmt.Printf("\n| Measure | Target | Result |\n| --- | --- | --- |\n%s", strings.Join(b.rows, ""))
	if b.missed > 0 {
		return fmt.Errorf("targets missed: %d", b.missed)
	}
	return nil
}

func (b *bench) cache() string { return filepath.Join(b.work, "cache") }

func (b *bench) report(measure, target string, isMet bool, format string, args ...any) {
	result := fmt.Sprintf(format, args...)
	if !isMet {
		b.missed++
		result += " (missed)"
	}
	b.rows = append(b.rows, fmt.Sprintf("| %s | %s | %s |\n", measure, target, result))
}

func (b *bench) wrong(format string, args ...any) {
	if b.verbose {
		fmt.Printf(format+"\n", args...)
	}
}

func git(ctx context.Context, clone string, arguments ...string) (string, error) {
	var out strings.Builder
	command := exec.CommandContext(ctx, "git", append([]string{"-C", clone}, arguments...)...)
	command.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	command.Stdout = &out
	_, err := harness.Measure(command)
	return out.String(), err
}

// locate returns a repo's clone, and its ref there.
func (b *bench) locate(repo string) (clone, ref string) {
	entry, ref, _ := strings.Cut(repo, "@")
	return b.clones[entry], ref
}

func (b *bench) writeConfig(ctx context.Context) (string, error) {
	branches, err := git(ctx, b.clones["swift"], "for-each-ref", "refs/heads")
	if err != nil {
		return "", err
	}
	tags, err := git(ctx, b.clones["swift"], "for-each-ref", "--sort=-creatordate", "--format=%(refname:short)",
		fmt.Sprint("--count=", repoCount-2-strings.Count(branches, "\n")), "refs/tags/swift-DEVELOPMENT-*")
	if err != nil {
		return "", err
	}
	others, err := git(ctx, b.clones["clang"], "ls-tree", "--name-only", "master", ".", "lib/")
	if err != nil {
		return "", err
	}
	var excludes []string
	for path := range strings.FieldsSeq(others) {
		if path != "lib" && !slices.Contains(indexed, path) {
			excludes = append(excludes, "/"+path)
		}
	}
	paths := map[string]string{}
	for name, clone := range b.clones {
		if paths[name], err = filepath.Abs(clone); err != nil {
			return "", err
		}
	}
	config := filepath.Join(b.work, "tine.yaml")
	return config, os.WriteFile(config, fmt.Appendf(nil, `defaults: {history: true, exclude: [%s]}
repos:
  - {name: clang, path: %q, branches: [master]}
  - {name: android, path: %q, branches: [jellybean]}
  - {name: swift, path: %q, branches: ["/./"], tags: [%s]}
`, strings.Join(excludes, ", "), paths["clang"], paths["android"], paths["swift"],
		strings.Join(strings.Fields(tags), ", ")), 0o644)
}
