package ingest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/indexer/indexertest"
	"github.com/tine-search/tine/internal/storage/catalog"
)

func TestSmallSegmentsMergeEarlyAndSpareTheLargeOne(t *testing.T) {
	f := indexertest.New(t)
	var large strings.Builder
	for i := range 30_000 {
		fmt.Fprintf(&large, "row %d\n", i)
	}
	want := repos{"up": {"a.txt": large.String()}}
	f.Index(want)
	first := f.Latest()
	for i := range 6 {
		want["fork"] = tree{"a.txt": fmt.Sprintln("edit", i)}
		f.Index(repos{"fork": want["fork"]})
	}
	f.Expect(want)
	for i, stored := range f.Latest().Slices {
		before := first.Slices[i].Segments
		if len(before) > 0 && (len(stored.Segments) != 3 || stored.Segments[0] != before[0]) {
			t.Errorf("the slice went from %v to %v", before, stored.Segments)
		}
	}
}

// Merging copies outlines, so compact must still see that they are an older scanner's.
func TestAMergedSegmentKeepsItsOldestScanner(t *testing.T) {
	f := indexertest.New(t)
	f.Index(repos{"up": {"a.txt": "first\n"}})
	number := catalog.SliceOf("a.txt", 2)
	older := f.Latest().Next()
	stale := &older.Slices[number].Segments[0]
	stale.Scanner--
	if err := catalog.Commit(t.Context(), f, older); err != nil {
		t.Fatal(err)
	}
	for i := range 12 {
		change := indexertest.ChangeOf(repos{"fork": {"a.txt": fmt.Sprintln("edit", i)}})
		change.DeferMerge = true // The segments pile up, and are then merged all at once.
		f.Run(change)
	}
	if got := f.Latest().Slices[number].Segments[0]; got.Content == stale.Content || got.Scanner != stale.Scanner {
		t.Errorf("%+v became %+v", *stale, got)
	}
}
