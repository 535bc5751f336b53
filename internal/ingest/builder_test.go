package ingest

import (
	"testing"

	"github.com/tine-search/tine/internal/segment"
	"github.com/tine-search/tine/internal/store"
)

func TestLargeOutlinesEndASegment(t *testing.T) {
	b := &builder{worker: new(worker), upload: func(string, []byte) (store.Object, error) { return store.Object{}, nil }}
	for blob, size := range []int{1, segment.MaxBytes, 1} {
		if _, err := b.addBlob(new(segment.Blob)); err != nil || len(b.segments) != blob/2 {
			t.Fatalf("blob %d follows %d segments (%v)", blob, len(b.segments), err)
		}
		b.outlines.AddEncoded(make([]byte, size))
	}
}
