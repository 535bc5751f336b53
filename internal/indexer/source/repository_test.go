package source

import (
	"encoding/hex"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tine-search/tine/internal/indexer/source/sourcetest"
)

// commitTree commits raw tree entries, each a mode, a name and a hash, which git's own commands might refuse.
func commitTree(t *testing.T, repository string, entries ...[3]string) string {
	t.Helper()
	return sourcetest.Git(t, repository, "", "commit-tree", "-m", "m", writeTree(t, repository, entries...))
}

func writeTree(t *testing.T, repository string, entries ...[3]string) string {
	t.Helper()
	var content strings.Builder
	for _, entry := range entries {
		hash, err := hex.DecodeString(entry[2])
		must(t, err)
		fmt.Fprintf(&content, "%s %s\x00%s", entry[0], entry[1], hash)
	}
	return sourcetest.Git(t, repository, content.String(), "hash-object", "-t", "tree", "--literally", "-w", "--stdin")
}

func TestRevisionsByPathAndURL(t *testing.T) {
	repository := sourcetest.Bare(t, "fork")
	old := map[string]string{"a/b.c": "old"}
	current := map[string]string{"a/b.c": "new", "line\nbreak": "", "caf\xe9": "c"}
	first := sourcetest.Commit(t, repository, "main", "", old)
	second := sourcetest.Commit(t, repository, "main", first, current)
	sourcetest.Git(t, repository, "", "tag", "-a", "-m", "m", "v1", first)
	for _, location := range []string{repository, "file://" + repository} {
		for revision, want := range map[string]string{
			"": second, "main": second, "v1": first, "main~1": first, first: first, first[:9]: first,
		} {
			tree := open(t, location, Options{Revision: revision, CacheDir: t.TempDir()})
			if tree.Name != "fork" || tree.Revision != want {
				t.Errorf("%s at %q is %q at %s", location, revision, tree.Name, tree.Revision)
			}
			expect(t, tree, map[string]map[string]string{first: old, second: current}[want])
		}
	}
}

func TestFolderOfWorkTreeAtRevision(t *testing.T) {
	dir := sourcetest.Write(t, t.TempDir(), map[string]string{"llvm/a": "committed", "llvm/test/t": "", "other": "o"})
	sourcetest.Git(t, dir, "", "init", "--quiet")
	sourcetest.Git(t, dir, "", "add", ".")
	sourcetest.Git(t, dir, "", "commit", "-m", "m")
	sourcetest.Write(t, dir, map[string]string{"llvm/a": "edited"})
	tree := open(t, dir+"/llvm", Options{Revision: "HEAD", Prefix: "p", Excludes: []string{"p/test"}})
	expect(t, tree, map[string]string{"p/a": "committed"})
}

func TestLinksAndSubmodules(t *testing.T) {
	repository := sourcetest.Bare(t, "r")
	blob := sourcetest.Git(t, repository, "m.c", "hash-object", "-w", "--stdin")
	commit := commitTree(t, repository, [3]string{"100644", ".git", blob}, [3]string{"100644", ".gitmodules", blob},
		[3]string{"120000", "link", blob}, [3]string{"160000", "sub", strings.Repeat("1", 40)})
	tree := open(t, repository, Options{Revision: commit})
	expect(t, tree, map[string]string{".gitmodules": "m.c", "link": "<symlink>", "sub": "<submodule>"})

	dir := t.TempDir()
	must(t, os.Symlink("m.c", dir+"/link"))
	inGit, err := tree.Files()
	must(t, err)
	onDisk, err := open(t, dir, Options{}).Files()
	must(t, err)
	if inGit[1].ObjectID != onDisk[0].ObjectID || inGit[1].ObjectID == inGit[0].ObjectID {
		t.Error("a link must have one id in git and on disk, and not that of a file with the same text")
	}
}

func TestImpossibleTreesAreRefused(t *testing.T) {
	repository := sourcetest.Bare(t, "r")
	blob := sourcetest.Git(t, repository, "x", "hash-object", "-w", "--stdin")
	subtree := writeTree(t, repository, [3]string{"100644", "f", blob})
	for want, entries := range map[string][][3]string{
		`named ".."`:            {{"40000", "..", subtree}},
		`named "a/../b"`:        {{"100644", "a/../b", blob}},
		"two entries":           {{"100644", "a", blob}, {"40000", "a", subtree}},
		"git lacks the content": {{"40000", "a", strings.Repeat("2", 40)}},
	} {
		_, err := open(t, repository, Options{Revision: commitTree(t, repository, entries...)}).Files()
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestBadSources(t *testing.T) {
	repository := sourcetest.Bare(t, "r")
	empty := sourcetest.Bare(t, "empty")
	sourcetest.Commit(t, repository, "main", "", map[string]string{"a": "a"})
	marker := filepath.Join(t.TempDir(), "ran")
	for _, c := range []struct {
		location string
		options  Options
		want     string
	}{
		{repository + "/absent", Options{}, "does not exist"},
		{repository + "/HEAD", Options{}, "not a directory"},
		{empty, Options{}, "no commit at HEAD"},
		{repository, Options{Revision: "nope"}, `no revision "nope"`},
		{"file://" + repository, Options{Revision: "nope"}, `no revision "nope"`},
		{repository, Options{Revision: "--output=" + marker}, "looks like an option"},
		{repository, Options{Revision: "main\nmain"}, "control character"},
		{"--upload-pack=touch " + marker, Options{Revision: "main"}, "does not exist"},
		{"--upload-pack=true:x", Options{}, "looks like an option"},
		{"ssh://-oProxyCommand=true/x", Options{}, "looks like an option"},
		{"ext::touch " + marker, Options{}, "must use one of"},
		{"helper://x", Options{}, "must use one of"},
		{repository, Options{Prefix: "a/../.."}, "inside the repo"},
		{repository, Options{Excludes: []string{"a["}}, "syntax error"},
		{repository, Options{Overlays: []Overlay{{"gen", marker}}}, "does not exist"},
	} {
		c.options.CacheDir = t.TempDir()
		if _, err := Open(t.Context(), c.location, c.options); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q, %+v: got %v, want %s", c.location, c.options, err, c.want)
		}
	}
	if _, err := os.Stat(marker); err == nil {
		t.Error("an argument was run")
	}
	if len(pool.databases)+len(pool.idle) > 0 {
		t.Error("a failed Open left a process behind")
	}
}

func TestCredentialsAreUsedAndNeverShown(t *testing.T) {
	repository := sourcetest.Bare(t, "r")
	sourcetest.Commit(t, repository, "main", "", map[string]string{"a": "a"})
	sourcetest.Git(t, repository, "", "update-server-info")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "s3cretGood" {
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		http.FileServer(http.Dir(repository)).ServeHTTP(w, r)
	}))
	defer server.Close()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("no_proxy", "*")
	options := Options{CacheDir: t.TempDir()}
	for _, user := range []string{"bot:s3cretBad", "s3cretToken"} {
		_, err := Open(t.Context(), "http://"+user+"@"+server.Listener.Addr().String(), options)
		if err == nil || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("as %s: %v", user, err)
		}
	}
	expect(t, open(t, "http://bot:s3cretGood@"+server.Listener.Addr().String(), options), map[string]string{"a": "a"})
	must(t, filepath.WalkDir(options.CacheDir, func(path string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); strings.Contains(path+string(content), "s3cret") {
			t.Errorf("%s holds the password", path)
		}
		return err
	}))
}

func TestRedact(t *testing.T) {
	for location, want := range map[string]string{
		"https://u:p@host/a@b.git":  "https://host/a@b.git",
		"https://u:p/w@d@host/r":    "https://host/r",
		"https://host/r?token=abcd": "https://host/r",
		"ssh://git@host/r":          "ssh://git@host/r",
		"git@host:r.git":            "git@host:r.git",
	} {
		if got := Redact(location); got != want {
			t.Errorf("%s: got %s", location, got)
		}
	}
}

func TestForksShareObjectsInTheMirror(t *testing.T) {
	upstream := sourcetest.Bare(t, "upstream")
	cache := t.TempDir()
	files := map[string]string{"a": "a", "b": "b", "c": "c"}
	// Git then keeps each transfer as a pack, so that an object sent twice counts twice.
	home := sourcetest.Write(t, t.TempDir(), map[string]string{"c": "[fetch]\nunpackLimit=1\n"})
	t.Setenv("GIT_CONFIG_GLOBAL", home+"/c")
	sourcetest.Commit(t, upstream, "main", "", files)
	fork := filepath.Join(t.TempDir(), "fork.git")
	sourcetest.Git(t, upstream, "", "clone", "--quiet", "--bare", ".", fork)
	files["a"] = "changed"
	sourcetest.Commit(t, fork, "main", "main", files)
	open(t, "file://"+upstream, Options{CacheDir: cache})
	expect(t, open(t, "file://"+fork, Options{CacheDir: cache}), files)
	// Two commits, two trees, four blobs, and the bases that complete a thin pack.
	var packed int
	_, counts, _ := strings.Cut(sourcetest.Git(t, cache+"/mirror.git", "", "count-objects", "-v"), "in-pack:")
	if _, err := fmt.Sscan(counts, &packed); err != nil || packed < 8 || packed > 9 {
		t.Errorf("the mirror has %d objects (%v)", packed, err)
	}
}

func TestBranchesShareProcessesAndFolders(t *testing.T) {
	repository := sourcetest.Bare(t, "r")
	var trees []*Tree
	contents := func(i int) map[string]string { return map[string]string{"same/deep/a": "a", "own": fmt.Sprint(i)} }
	listed := map[*folder]bool{}
	for i := range 5 {
		commit := sourcetest.Commit(t, repository, fmt.Sprint(i), "", contents(i))
		trees = append(trees, open(t, repository, Options{Revision: commit}))
		expect(t, trees[i], contents(i))
		for _, f := range pool.idle[0].database.folders {
			listed[f] = true
		}
	}
	if len(pool.idle) != 1 || len(listed) != 5+2 {
		t.Errorf("%d processes, %d folders read", len(pool.idle), len(listed))
	}
	var group sync.WaitGroup
	for i, tree := range trees {
		group.Go(func() { expect(t, tree, contents(i)) })
	}
	group.Wait()
}
