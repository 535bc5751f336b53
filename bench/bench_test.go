package main

import (
	"io"
	"regexp"
	"testing"
	"time"

	"github.com/tine-search/tine/internal/lang/detect"
	syntax "github.com/tine-search/tine/internal/query"
)

func TestEveryQueryParses(t *testing.T) {
	queries, err := loadQueries(regexp.MustCompile(""))
	if err != nil {
		t.Fatal(err)
	}
	for _, q := range queries {
		if _, err := syntax.Parse(syntax.Input{Text: q.Tine}, detect.Lookup); err != nil || q.Kind == "" || q.Zoekt == "" {
			t.Errorf("%+v is not a whole query: %v", q, err)
		}
	}
	if few, err := sampleQueries(); len(few) != 3 {
		t.Errorf("the sample queries are %v (%v), want three", few, err)
	}
}

func TestCompareChecksCounts(t *testing.T) {
	for _, c := range []struct {
		kind         string
		searchMode   searchMode
		ours, theirs int
		agree        bool
	}{
		{"rare", allHits, 7, 7, true},
		{"rare", allHits, 6, 7, false},
		{"rare", firstPage, 6, 7, true},
		{"rare", firstPage, 0, 7, false},
		{"definition", allHits, 6, 7, true},
		{"definition", allHits, 0, 7, false},
	} {
		both := comparison{tine: timing{time.Second, c.ours}, baseline: timing{3 * time.Second, c.theirs}}
		err := checkCounts(query{Kind: c.kind}, c.searchMode, "baseline", both)
		if (err == nil) != c.agree || both.ratio() != 3 {
			t.Errorf("%+v: ratio %v, error %v", c, both.ratio(), err)
		}
	}
}

func TestMissedTargetFailsTheRun(t *testing.T) {
	r := report{out: io.Discard}
	r.ratioTarget("size", 3, 3)
	if err := r.summary(); err != nil {
		t.Errorf("with the target met: %v", err)
	}
	r.ratioTarget("speed", 1.9, 2)
	if err := r.summary(); err == nil || err.Error() != "missed: speed" {
		t.Errorf("with a target missed: %v", err)
	}
}
