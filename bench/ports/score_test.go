package main

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tine-search/tine/internal/api"
)

func TestOnlyABreakNearTheFirstErrorThatCountsIsFound(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"question.json": `{"repo": "a", "base": "a", "onto": "b"}`,
		"files.tsv":     "path\tlabel\nnear\tbroken\nlate\tbroken\nquiet\tclean\nloud\tclean\nother\tneutral\n",
		"errors.tsv":    "path\tline\tkind\nnear\t1\tinclude\nnear\t10\tcall\nlate\t10\tname\nlate\t13\tname\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	truth, err := readTruth(dir)
	if err != nil {
		t.Fatal(err)
	}
	use := func(path string, line int) api.PortUse {
		return api.PortUse{Site: api.Site{FilePath: api.NewFilePath(path), Line: line}}
	}
	missed, falseAlarms := truth.score(&api.Port{Changes: []api.PortChange{
		{Symbol: "f", Detail: "why", Breaks: true, Uses: []api.PortUse{
			use("near", 12), use("late", 13), use("loud", 1), use("other", 1),
		}},
		{Uses: []api.PortUse{use("late", 10), use("quiet", 1)}},
	}})
	want := []string{"late:10: not listed", "loud:1: false alarm: f: why"}
	if got := slices.Concat(missed, falseAlarms); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
