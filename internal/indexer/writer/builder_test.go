package writer

import (
	"slices"
	"testing"

	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/slice"
	"github.com/tine-search/tine/internal/storage/store"
)

func TestLargeOutlinesEndASegment(t *testing.T) {
	discard := func(string, []byte) (store.Object, error) { return store.Object{}, nil }
	b := &builder{Worker: new(Worker), upload: discard}
	for blob, size := range []int{1, segment.MaxBytes, 1} {
		if _, err := b.addBlob(new(segment.Blob)); err != nil || len(b.segments) != blob/2 {
			t.Fatalf("blob %d follows %d segments (%v)", blob, len(b.segments), err)
		}
		b.outlines.AddEncoded(make([]byte, size))
	}
}

// A merge that ended its segment halfway would file the names of the rest under the wrong blobs.
func TestMergeStopsShortOfTheBoundOnOutlines(t *testing.T) {
	var content segment.ContentWriter
	content.Start(segment.Version, 0, 0)
	content.AddBlob(new(segment.Blob))
	var outlines segment.OutlinesWriter
	outlines.Start(segment.Version)
	// Four of these are within half of the bound, and five are not.
	outlines.AddEncoded(make([]byte, segment.MaxBytes/9))

	var large slice.Segment
	var err error
	if large.Content, err = segment.OpenContent("content", content.Finish(), 0); err != nil {
		t.Fatal(err)
	}
	if large.Outlines, err = segment.OpenOutlines("outlines", outlines.Finish()); err != nil {
		t.Fatal(err)
	}
	crowded := &slice.Slice{Segments: slices.Repeat([]slice.Segment{large}, maxSegments)}
	if from, to := cheapestMerge(crowded.Segments); to-from != 4 {
		t.Errorf("the cheapest merge takes %d segments, want 4", to-from)
	}
	if from := smallTail(crowded); maxSegments-from != 4 {
		t.Errorf("the small tail has %d segments, want 4", maxSegments-from)
	}
}
