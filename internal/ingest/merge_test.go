package ingest_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestSmallSegmentsMergeEarlyAndSpareTheLargeOne(t *testing.T) {
	f := newFixture(t)
	var large strings.Builder
	for i := range 30_000 {
		fmt.Fprintf(&large, "row %d\n", i)
	}
	want := repos{"up": {"a.txt": large.String()}}
	f.index(want)
	first := f.latest()
	for i := range 6 {
		want["fork"] = tree{"a.txt": fmt.Sprintln("edit", i)}
		f.index(repos{"fork": want["fork"]})
	}
	f.expect(want)
	for i, stored := range f.latest().Slices {
		if before := first.Slices[i].Segments; len(before) > 0 && (len(stored.Segments) != 3 || stored.Segments[0] != before[0]) {
			t.Errorf("the slice went from %v to %v", before, stored.Segments)
		}
	}
}
