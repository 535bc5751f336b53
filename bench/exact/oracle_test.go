//go:build integration

package main

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOracleHandlesUnusualFiles(t *testing.T) {
	o := &oracle{corpus: t.TempDir(), scratch: t.TempDir()}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	up := filepath.Join(o.corpus, "up")
	down := filepath.Join(o.corpus, "down")
	must(os.Mkdir(up, 0o755))
	must(os.Mkdir(down, 0o755))
	for path, content := range map[string]string{
		".hidden": "other\nspill",
		"crlf":    "spill\r\nspilled\r\n",
		"marked":  "\xEF\xBB\xBFspill\n",
		"wide":    "\xFF\xFEs\x00p\x00i\x00l\x00l\x00\n\x00",
		"late":    "spill\n" + strings.Repeat("\n", binaryWindow) + "\x00",
		"binary":  "spill\n\x00",
	} {
		must(os.WriteFile(filepath.Join(up, path), []byte(content), 0o644))
	}
	must(os.Link(filepath.Join(up, "crlf"), filepath.Join(down, "linked")))
	must(os.Symlink("linked", filepath.Join(down, "symlink")))
	must(o.addTree("up"))
	must(o.addTree("down"))

	whole := pattern{ripgrep: "^spill$"}
	must(o.scan(t.Context(), []pattern{{ripgrep: "other|spilled"}, whole}))
	got, err := o.find(t.Context(), whole)
	must(err)
	want := map[hit]string{
		{repoPath{"up", ".hidden"}, 2}:  "spill",
		{repoPath{"up", "crlf"}, 1}:     "spill",
		{repoPath{"up", "marked"}, 1}:   "spill",
		{repoPath{"up", "late"}, 1}:     "spill",
		{repoPath{"up", "wide"}, 1}:     "spill",
		{repoPath{"down", "linked"}, 1}: "spill",
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
