package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/indexer/source/sourcetest"
)

// The times of so small a store are noise, so only the answers and the size count here.
func TestUpdatesEndWhereAFreshIndexDoes(t *testing.T) {
	// Some seeds draw no update of one kind in so short a run.
	const seed = 1
	files := map[string]string{}
	for i := range 60 {
		var text strings.Builder
		for j := range 200 {
			fmt.Fprintf(&text, "int lower%d_%d(Node *n) { return emit(n, %d); }\n", i, j, i*j)
		}
		files[fmt.Sprintf("lib%d/File%d.cpp", i%3, i/2)] = text.String()
	}
	tine, err := harness.NewTine(t.Context(), "", t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	var report strings.Builder
	b := &bench{
		tine: tine, out: &report, upstream: sourcetest.Write(t, t.TempDir(), files),
		updates: 40, slices: 2, rounds: 1, seed: seed,
		queries: []string{"lower7_1", "def:lower30_5", `/emit\(n, 1\d\)/`},
	}
	if err := b.churn(t.Context()); err != nil || slices.Contains(b.missed, sizeAfterCompacting) {
		t.Errorf("%v\n%s", err, &report)
	}
	for _, kind := range []string{"rename", "deletion", "force-push", "removed branch", sizeAfterCompacting} {
		if !strings.Contains(report.String(), kind) {
			t.Errorf("the run had no %s:\n%s", kind, &report)
		}
	}
}
