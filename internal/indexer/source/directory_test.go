package source

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/tine-search/tine/internal/indexer/source/sourcetest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, location string, options Options) *Tree {
	t.Helper()
	tree, err := Open(t.Context(), location, options)
	must(t, err)
	t.Cleanup(func() { must(t, tree.Close()) })
	return tree
}

// expect compares a tree with contents by path. A skipped file's content is its reason in angle brackets.
func expect(t *testing.T, tree *Tree, want map[string]string) {
	t.Helper()
	files, err := tree.Files()
	must(t, err)
	got := map[string]string{}
	for i := range files {
		content, err := tree.Read(&files[i], []byte("kept"))
		if skip, ok := errors.AsType[*SkipError](err); ok {
			content = []byte("kept<" + skip.Error() + ">")
			err = nil
		}
		must(t, err)
		got[files[i].Path] = string(content[len("kept"):])
	}
	if !maps.Equal(got, want) || len(files) != len(want) {
		t.Errorf("got %d files %.60q, want %.60q", len(files), got, want)
	}
}

func TestDirectory(t *testing.T) {
	dir := sourcetest.Write(t, t.TempDir(), map[string]string{
		".hidden": "h", "empty": "", "x/a b\n.td": "def", "x/caf\u00e9": "c", "store/catalog/1": "{}",
		".gitignore": "empty", "huge": "", "x/.git": "not a repository",
	})
	must(t, os.Truncate(filepath.Join(dir, "huge"), MaxFileSize+1))
	must(t, os.Symlink("x", filepath.Join(dir, "link")))
	must(t, unix.Mkfifo(filepath.Join(dir, "pipe"), 0o600))
	tree := open(t, dir+"/", Options{Prefix: "./llvm", Omit: []string{filepath.Join(dir, "store")}})
	if tree.Name != filepath.Base(dir) || tree.Revision != "" {
		t.Errorf("name %q, revision %q", tree.Name, tree.Revision)
	}
	expect(t, tree, map[string]string{
		"llvm/.hidden": "h", "llvm/empty": "", "llvm/x/a b\n.td": "def", "llvm/x/caf\u00e9": "c", "llvm/.gitignore": "empty",
		"llvm/huge": "<too large>", "llvm/link": "<symlink>", "llvm/pipe": "<special file>",
	})
}

func TestFilesThatChangeAfterListing(t *testing.T) {
	long := strings.Repeat("grown\n", 50_000)
	dir := sourcetest.Write(t, t.TempDir(), map[string]string{
		"grows": "a", "shrinks": long, "gone": "g", "linked": "l", "folder": "f",
	})
	tree := open(t, dir, Options{})
	for _, name := range []string{"gone", "linked", "folder"} {
		must(t, os.Remove(filepath.Join(dir, name)))
	}
	sourcetest.Write(t, dir, map[string]string{"grows": long, "shrinks": "s", "folder/x": ""})
	must(t, os.Symlink("grows", filepath.Join(dir, "linked")))
	expect(t, tree, map[string]string{
		"grows": long, "shrinks": "s", "gone": "<unreadable>", "linked": "<symlink>", "folder": "<unreadable>",
	})
}

func TestUnreadableFilesAndFolders(t *testing.T) {
	dir := sourcetest.Write(t, t.TempDir(), map[string]string{"file": "f", "folder/x": "x"})
	for _, name := range []string{"file", "folder"} {
		must(t, os.Chmod(filepath.Join(dir, name), 0))
		t.Cleanup(func() { must(t, os.Chmod(filepath.Join(dir, name), 0o700)) })
	}
	want := map[string]string{"file": "<unreadable>", "folder": "<unreadable>"}
	if _, err := os.ReadFile(filepath.Join(dir, "file")); err == nil { // The superuser reads them all the same.
		want = map[string]string{"file": "f", "folder/x": "x"}
	}
	expect(t, open(t, dir, Options{}), want)
}

func TestWorkTreeLosesOnlyIgnoredUntrackedFiles(t *testing.T) {
	dir := sourcetest.Write(t, t.TempDir(), map[string]string{
		".gitignore": "*.o\nbuild/\n", "src/tracked.o": "t", "src/new.c": "n", "src/new.o": "",
		"src/fresh/a.o": "", "src/fresh/a.c": "a",
		"build/deep/G.inc": "g", "build/deep/G.o": "o", "nested/.gitignore": "*.tmp", "nested/a.tmp": "", "nested/a.o": "o",
	})
	sourcetest.Git(t, dir, "", "init", "--quiet")
	sourcetest.Git(t, dir, "", "init", "--quiet", "nested")
	sourcetest.Git(t, dir, "", "add", "--force", "src/tracked.o")
	t.Setenv("GIT_DIR", t.TempDir())
	expect(t, open(t, dir, Options{Overlays: []Overlay{{Prefix: "gen", Dir: dir + "/build"}}}), map[string]string{
		".gitignore": "*.o\nbuild/\n", "src/tracked.o": "t", "src/new.c": "n", "src/fresh/a.c": "a",
		"nested/.gitignore": "*.tmp", "nested/a.o": "o", "gen/deep/G.inc": "g", "gen/deep/G.o": "o",
	})
	expect(t, open(t, dir+"/src", Options{}), map[string]string{"tracked.o": "t", "new.c": "n", "fresh/a.c": "a"})
	expect(t, open(t, dir+"/src/fresh", Options{}), map[string]string{"a.c": "a"})
	expect(t, open(t, dir+"/build/deep", Options{}), map[string]string{"G.inc": "g", "G.o": "o"})
}

func TestOverlaysWin(t *testing.T) {
	wide := "\xff\xfe" + strings.Repeat("a\x00", sniffSize)
	base := sourcetest.Write(t, t.TempDir(), map[string]string{
		"gen/same": "old", "gen/own": "o", "gen/d": "file", "gen/f/x": "x", "out": "file",
	})
	build := sourcetest.Write(t, t.TempDir(), map[string]string{
		"same": "new", "d/x": "x", "f": "f", "lib.a": strings.Repeat("\x00", sniffSize), "wide": wide,
	})
	other := sourcetest.Write(t, t.TempDir(), map[string]string{"a": "a"})
	expect(t, open(t, base, Options{Overlays: []Overlay{{"gen/", build}, {"out/x", other}}}), map[string]string{
		"gen/same": "new", "gen/own": "o", "gen/d/x": "x", "gen/f": "f",
		"gen/lib.a": "<binary>", "gen/wide": wide, "out/x/a": "a",
	})
}

// A batch that is run again lists its trees again.
func TestATreeListsTheSameEachTime(t *testing.T) {
	base := sourcetest.Write(t, t.TempDir(), map[string]string{"gen/f/x": "x", "gen/f/y": "y", "own": "o"})
	build := sourcetest.Write(t, t.TempDir(), map[string]string{"f": "f"})
	tree := open(t, base, Options{Overlays: []Overlay{{"gen", build}}})
	for range 2 {
		expect(t, tree, map[string]string{"gen/f": "f", "own": "o"})
	}
}

func TestDirectoryFingerprint(t *testing.T) {
	dir := sourcetest.Write(t, t.TempDir(), map[string]string{"a": "1", "b": "2"})
	written, err := os.Stat(dir + "/a")
	must(t, err)
	t.Cleanup(func() { now = time.Now })
	now = written.ModTime
	if got := open(t, dir, Options{}).Fingerprint; got != "" {
		t.Errorf("files just written have the fingerprint %q", got)
	}
	now = func() time.Time { return written.ModTime().Add(time.Hour) }
	seen := map[string]bool{"": true}
	differs := func(after string, options Options) {
		t.Helper()
		got := open(t, dir, options).Fingerprint
		if seen[got] || got != open(t, dir, options).Fingerprint {
			t.Errorf("after %s the fingerprint %q is not new, or not steady", after, got)
		}
		seen[got] = true
	}
	differs("settling", Options{})
	differs("a prefix", Options{Prefix: "p"})
	differs("an exclude", Options{Excludes: []string{"b"}})
	differs("an overlay", Options{Overlays: []Overlay{{"gen", dir}}})
	must(t, os.Chtimes(dir+"/a", time.Time{}, time.Unix(5, 0)))
	differs("a touch", Options{})
	must(t, os.Remove(dir+"/b"))
	differs("a deletion", Options{})
}
