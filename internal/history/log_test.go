package history

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/indexer/source"
)

func wantHashes(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %.7s, want %.7s", what, got, want)
	}
}

func TestLogEqualsGits(t *testing.T) {
	f := newFixture(t)
	first := f.put("main", "add", "lib/old.c", text(nil))
	f.commit("side", edit{from: first, message: "side",
		files: map[string]string{"lib/old.c": text(map[int]string{3: "s"})}})
	f.put("main", "other", "doc", "d\n")
	f.commit("main", edit{message: "rename", files: map[string]string{"lib/old.c": "", "lib/caf\xe9.c": text(nil)}})
	// Git does not show this one, since it looks for the old name only from the rename on.
	f.put("side", "late", "lib/old.c", text(map[int]string{3: "s", 9: "l"}))
	f.commit("main", edit{message: "merge", merge: "refs/heads/side",
		files: map[string]string{"lib/caf\xe9.c": text(map[int]string{3: "s", 9: "l"})}})
	f.put("main", "copy", "src/new.c", text(map[int]string{3: "s", 9: "l"}))
	f.put("main", "edit", "src/new.c", text(map[int]string{3: "s", 9: "l", 15: "e"}))
	repo := f.keep("main")

	git := func(arguments ...string) []string {
		return strings.Fields(f.git(append([]string{"log", "--format=%H", "main"}, arguments...)...))
	}
	file := f.file(repo, "src/new.c")
	followed := f.hashes(LogRequest{Repo: repo, File: &file})
	wantHashes(t, "file", followed, git("--follow", "--", "src/new.c")...)
	if !slices.Contains(followed, first) {
		t.Error("the file was not followed to its start")
	}
	wantHashes(t, "repo", f.hashes(LogRequest{Repo: repo}), git()...)
	wantHashes(t, "directory", f.hashes(LogRequest{Repo: repo, Directory: "lib"}), git("--", "lib")...)
	file.From = 14
	file.To = 16
	wantHashes(t, "lines", f.hashes(LogRequest{Repo: repo, File: &file}), git("-s", "-L14,16:src/new.c")...)
}

func TestParametersAreOnlyText(t *testing.T) {
	f := newFixture(t)
	marker := filepath.Join(t.TempDir(), "written")
	option := "--output=" + marker
	plain := f.commit("main", edit{message: "a.c", files: map[string]string{"a.c": "a\n", "-p/x": "p\n"}})
	odd := f.commit("main", edit{
		author: "Zoë --all <z@example.invalid>", message: "%H " + option + "\n\n" + plain + "\nA\nbody .* \xff",
		files: map[string]string{"--all": "x\n", "*.c": "star\n", ":(top)": "y\n"},
	})
	repo := f.keep("main")
	for _, request := range []LogRequest{
		{Author: "ZOË --all"}, {Author: "<z@"}, {Message: option}, {Message: ".*"},
		{File: &File{Path: "--all"}}, {File: &File{Path: "*.c"}}, {File: &File{Path: ":(top)"}},
	} {
		request.Repo = repo
		wantHashes(t, request.Author+request.Message, f.hashes(request), odd)
	}
	wantHashes(t, "-p", f.hashes(LogRequest{Repo: repo, Directory: "-p"}), plain)
	wantHashes(t, "directory", f.hashes(LogRequest{Repo: repo, Directory: option}))
	blame, err := f.Blame(t.Context(), &BlameRequest{Repo: repo, File: fileOf("--all", "x\n")})
	if err != nil || blame.Commits[odd].Subject != "%H "+option {
		t.Errorf("got %+v, %v", blame, err)
	}
	for _, commit := range []string{option, "main", "HEAD", odd + "^", odd[:6], ""} {
		_, err := f.Commit(t.Context(), &CommitRequest{Commit: commit, Repos: []Repo{repo}})
		wantProblem(t, err, api.BadRequest, "not a commit's hash")
	}
	_, err = f.Log(t.Context(), &LogRequest{Repo: Repo{Name: "main", Commit: option}})
	wantProblem(t, err, api.NotFound, "no history")
	if _, err := os.Stat(marker); err == nil {
		t.Error("a parameter reached git as an option")
	}
}

func TestPathsAreThoseOfTheRepo(t *testing.T) {
	f := newFixture(t)
	first := f.commit("main", edit{message: "add", files: map[string]string{"a.c": "a\n", "secret/key": "k\n"}})
	repo := f.keepFrom(f.dir, source.Options{Name: "split", Prefix: "llvm/lib", Excludes: []string{"secret"}})
	wantHashes(t, "file", f.hashes(LogRequest{Repo: repo, File: &File{Path: "llvm/lib/a.c"}}), first)
	wantHashes(t, "above the prefix", f.hashes(LogRequest{Repo: repo, Directory: "llvm"}), first)
	reply, err := f.Commit(t.Context(), &CommitRequest{Commit: first, Repos: []Repo{repo}, MaxDiff: 1 << 20})
	must(t, err)
	if diff := reply.Details.Diff; !strings.Contains(diff, "+++ b/llvm/lib/a.c\n") || strings.Contains(diff, "secret") ||
		!strings.Contains(reply.Details.DiffNote, "excludes") {
		t.Errorf("got %+v", reply.Details)
	}
	for _, file := range []File{fileOf("gen/a.inc", "g\n"), fileOf("llvm/lib/a.c", "from an overlay\n")} {
		_, err = f.Blame(t.Context(), &BlameRequest{Repo: repo, File: file})
		wantProblem(t, err, api.NotFound, "overlay")
	}
}
