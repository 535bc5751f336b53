package source

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/indexer/source/sourcetest"
)

// firstError lists and reads a tree as the indexer does.
func firstError(tree *Tree) error {
	files, err := tree.Files()
	for i := 0; i < len(files) && err == nil; i++ {
		_, err = tree.Read(&files[i], nil)
	}
	return err
}

func expectError(t *testing.T, err error, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestPartialClone(t *testing.T) {
	files := map[string]string{"small": "s"}
	want := map[string]string{"small": "s"}
	for i := range maxListedPaths + 3 {
		name := fmt.Sprintf("big/%02d", i)
		files[name] = strings.Repeat(name, 20)
		want[name] = "<missing from git>"
	}
	upstream := sourcetest.Bare(t, "upstream")
	sourcetest.Commit(t, upstream, "main", "", files)
	sourcetest.Git(t, upstream, "", "config", "uploadpack.allowFilter", "true")
	clone := t.TempDir()
	sourcetest.Git(t, clone, "", "clone", "--quiet", "--bare", "--filter=blob:limit=50", "file://"+upstream, ".")

	expectError(t, firstError(open(t, clone, Options{})),
		"53 files", `"big/00", "big/01"`, `"big/49", and 3 more`, "--skip-missing")
	expectError(t, firstError(open(t, clone, Options{Excludes: []string{"[0-4]?"}})),
		`3 files`, `: "big/50", "big/51", "big/52";`)
	expect(t, open(t, clone, Options{Excludes: []string{"big"}}), map[string]string{"small": "s"})
	expect(t, open(t, clone, Options{SkipMissing: true}), want)
}

func TestLostObjectsAreIndexedOnceTheyAreBack(t *testing.T) {
	files := map[string]string{"kept": "k", "lost": "l", "folder/inside": "i"}
	repository := sourcetest.Bare(t, "r")
	sourcetest.Commit(t, repository, "main", "", files)
	whole := open(t, repository, Options{}).Fingerprint
	var objects []string
	for _, path := range []string{"lost", "folder"} {
		id := sourcetest.Git(t, repository, "", "rev-parse", "main:"+path)
		object := filepath.Join(repository, "objects", id[:2], id[2:])
		must(t, os.Rename(object, object+".aside"))
		objects = append(objects, object)
	}
	expectError(t, firstError(open(t, repository, Options{})), `2 files`, `"folder/", "lost"`)
	partial := open(t, repository, Options{SkipMissing: true})
	expect(t, partial, map[string]string{"kept": "k", "lost": "<missing from git>", "folder": "<missing from git>"})

	for _, object := range objects {
		must(t, os.Rename(object+".aside", object))
	}
	restored := open(t, repository, Options{SkipMissing: true})
	expect(t, restored, files)
	if restored.Fingerprint != whole || partial.Fingerprint == whole {
		t.Errorf("got %s whole, %s partial and %s restored", whole, partial.Fingerprint, restored.Fingerprint)
	}
}

func TestWorkTreeListsWhatIsNotCheckedOut(t *testing.T) {
	dir := sourcetest.Write(t, t.TempDir(), map[string]string{
		"src/a.c": "a", "src/full/b.c": "b", "src/sparse.c": "", "docs/x/one": "", "docs/two": "", "src/deleted.c": "",
	})
	sourcetest.Git(t, dir, "", "init", "--quiet")
	sourcetest.Git(t, dir, "", "add", "docs", "src/sparse.c", "src/deleted.c")
	sourcetest.Git(t, dir, "", "update-index", "--skip-worktree", "docs/x/one", "docs/two", "src/sparse.c")
	for _, name := range []string{"src/empty", "src/gone", "src/full", "src/linked"} {
		sourcetest.Git(t, dir, "", "update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+","+name)
	}
	must(t, os.Mkdir(dir+"/src/empty", 0o755))
	for _, name := range []string{"docs", "src/sparse.c", "src/deleted.c"} {
		must(t, os.RemoveAll(filepath.Join(dir, name)))
	}
	must(t, os.Symlink("nowhere", dir+"/src/linked"))
	expect(t, open(t, dir, Options{}), map[string]string{
		"src/linked": "<symlink>",
		"src/a.c":    "a", "src/full/b.c": "b", "src/empty": "<submodule>", "src/gone": "<submodule>",
		"src/sparse.c": "<not checked out>", "docs": "<not checked out>",
	})
	expect(t, open(t, dir+"/src", Options{Prefix: "p", Excludes: []string{"gone/", "*.c", "linked"}}),
		map[string]string{"p/empty": "<submodule>"})
}
