package linediff

import (
	"io/fs"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/indexer/source/sourcetest"
)

func TestUnified(t *testing.T) {
	before := &File{Path: "a.c", Text: []byte("1\n2\n3\n4\n5"), Skipped: 10}
	after := &File{Path: "a.c", Text: []byte("1\n2\n3\n4\nfive\n")}
	got := Unified(before, after, DefaultContext)
	want := "diff --git a/a.c b/a.c\n--- a/a.c\n+++ b/a.c\n@@ -12,4 +2,4 @@\n" +
		" 2\n 3\n 4\n-5\n\\ No newline at end of file\n+five\n"
	if string(got) != want {
		t.Errorf("got\n%s", got)
	}
}

// checkPatch has apply turn a directory of awkward files into another with one patch.
func checkPatch(t *testing.T, apply func(dir, patch string)) {
	t.Helper()
	long := strings.Repeat("same\n", 7)
	before := map[string]string{
		"gains end": "a", "loses end": "a\n", "no end": "a\nb", "crlf": "a\r\nb\r\n", "to lf": "a\r\n",
		"emptied": "a\n", "filled": "",
		"deleted": "a\n", "deleted empty": "", "bom": "\xef\xbb\xbfa\n", "latin1": "r\xe9\n", "wide": "\xff\xfea\x00\n\x00",
		"hunks": "a\n" + long + "b\n" + long[5:] + "c\n", "tab\t\"quote\"\\\nline": "a\n", "dashes": "-- a/x\n",
	}
	after := map[string]string{
		"gains end": "a\n", "loses end": "a", "no end": "x\nb", "crlf": "a\r\nc\r\n", "to lf": "a\n",
		"emptied": "", "filled": "a\n",
		"new/added": "a", "added empty": "", "bom": "a\n", "latin1": "r\xe8\n", "wide": "\xff\xfeb\x00\n\x00",
		"hunks": "A\n" + long + "B\n" + long[5:] + "C\n", "tab\t\"quote\"\\\nline": "b\n",
		"dashes": "++ b/x\n", "\u4e16": "a\n",
	}
	side := func(files map[string]string, path string) *File {
		if text, exists := files[path]; exists {
			return &File{Path: path, Text: []byte(text)}
		}
		return nil
	}
	paths := maps.Clone(before)
	maps.Copy(paths, after)
	var patch []byte
	for path := range paths {
		patch = append(patch, Unified(side(before, path), side(after, path), DefaultContext)...)
	}
	dir := sourcetest.Write(t, t.TempDir(), before)
	apply(dir, string(patch))
	got := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
		if text, err := os.ReadFile(dir + "/" + path); err == nil {
			got[path] = string(text)
		}
		return err
	})
	if err != nil || !maps.Equal(got, after) {
		t.Errorf("got %q (%v), want %q", got, err, after)
	}
}

func TestGitAppliesThePatch(t *testing.T) {
	checkPatch(t, func(dir, patch string) { sourcetest.Git(t, dir, patch, "apply", "-") })
}
