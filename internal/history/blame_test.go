package history

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus/testutil"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/history/graph"
)

// checkBlame compares a blame with git's, and says how it must have been made.
func (f *fixture) checkBlame(repo Repo, path, how string, gitOptions ...string) *api.Blame {
	f.t.Helper()
	before := testutil.ToFloat64(f.metrics.blames.WithLabelValues(how))
	blame, err := f.Blame(f.t.Context(), &BlameRequest{Repo: repo, File: f.file(repo, path)})
	must(f.t, err)
	var got, want []string
	for _, r := range blame.Ranges {
		for len(got) < r.To {
			got = append(got, blame.Commits[r.Commit].Commit)
		}
	}
	for line := range strings.Lines(f.git(append(append([]string{"blame", "--porcelain"}, gitOptions...),
		repo.Commit, "--", path)...)) {
		if hash, _, _ := strings.Cut(line, " "); graph.IsHash(hash) {
			want = append(want, hash)
		}
	}
	wantHashes(f.t, repo.Name, got, want...)
	if testutil.ToFloat64(f.metrics.blames.WithLabelValues(how)) != before+1 {
		f.t.Errorf("the blame of %s was not %s", repo.Name, how)
	}
	return blame
}

func TestBlameIsKeptSharedAndExtended(t *testing.T) {
	f := newFixture(t)
	const path = "dir/caf\xe9 \"x\".c"
	first := f.put("main", "add", path, text(nil))
	f.put("main", "two", path, text(map[int]string{2: "two", 18: "eighteen"}))
	f.checkBlame(f.keep("main"), path, "computed")

	f.commit("fork", edit{from: "refs/heads/main", message: "other", files: map[string]string{"b": "b\n"}})
	f.restart()
	f.checkBlame(f.keep("fork"), path, "cached")

	f.put("main", "insert", path, "new\n"+text(map[int]string{2: "two", 7: "seven", 18: "eighteen"}))
	f.checkBlame(f.keep("main"), path, "extended")

	// The merge brings back a line from before the version that is kept.
	f.commit("side", edit{from: first, message: "side", files: map[string]string{path: text(map[int]string{12: "s"})}})
	f.commit("main", edit{message: "merge", merge: "refs/heads/side",
		files: map[string]string{path: "new\n" + text(map[int]string{2: "two", 7: "seven", 12: "s"})}})
	repo := f.keep("main")
	f.checkBlame(repo, path, "extended")

	file := f.file(repo, path)
	file.From = 5
	file.To = 8
	part, err := f.Blame(t.Context(), &BlameRequest{Repo: repo, File: file, Base: new(f.keep("fork"))})
	must(t, err)
	if r := part.Ranges; len(r) != 2 || r[0] != (api.BlameRange{From: 5, To: 7, Commit: first}) || r[1].To != 8 ||
		*part.Commits[first].Downstream || !*part.Commits[r[1].Commit].Downstream || len(part.Commits) != 2 {
		t.Errorf("got %+v", part)
	}

	kept, _ := filepath.Glob(filepath.Join(f.cache, "blame", "*"))
	for _, name := range kept {
		data, _ := os.ReadFile(name)
		data[len(data)/2]++
		must(t, os.WriteFile(name, data, 0o600))
	}
	f.checkBlame(repo, path, "computed")
}

func TestBlameSkipsIgnoredCommits(t *testing.T) {
	f := newFixture(t)
	f.put("main", "add", "a.c", text(nil))
	format := f.put("main", "format", "a.c", text(map[int]string{4: "int  value4  =  16;"}))
	f.checkBlame(f.keep("main"), "a.c", "computed")
	f.put("main", "ignore", ".git-blame-ignore-revs",
		"\uFEFF"+format+" # why\r\n# formatting\r\nabc123\n"+strings.Repeat("1", 40)+"\n")
	blame := f.checkBlame(f.keep("main"), "a.c", "computed", "--ignore-rev", format)
	if _, isBlamed := blame.Commits[format]; isBlamed {
		t.Error("the ignored commit has a line")
	}
}

func TestBlameCacheIsBounded(t *testing.T) {
	cache := &blameCache{dir: t.TempDir(), maxBytes: 1000}
	for i := range 50 {
		must(t, cache.put(digest(strings.Repeat("k", i)), &blame{SHA256: digest(strings.Repeat("v", i))}))
	}
	if kept, _ := os.ReadDir(cache.dir); len(kept) == 0 || len(kept) > 15 {
		t.Errorf("%d blames are kept", len(kept))
	}
}
