//go:build integration

package main

import (
	"regexp"
	"testing"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/testseed"
)

// TestShortRun runs several clusters at once, since a fault spends most of its time waiting for gossip.
func TestShortRun(t *testing.T) {
	tine, err := harness.NewTine(t.Context(), "", t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	var halves [2]string
	for i, f := range faults {
		halves[2*i/len(faults)] += "|" + regexp.QuoteMeta(f.name)
	}
	seed := testseed.Seed(t)
	for name, s := range map[string]settings{
		"first half":  {seed: seed, only: halves[0][1:]},
		"second half": {seed: seed + 1, only: halves[1][1:]},
		"on S3":       {seed: seed + 2, only: "^Commits", s3: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s.tine = tine.Path
			s.temp = t.TempDir()
			if err := run(t.Context(), s, t.Output()); err != nil {
				t.Fatal(err)
			}
		})
	}
}
