package writer

import (
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/slice"
	"github.com/tine-search/tine/internal/storage/table"
	"github.com/tine-search/tine/posting"
)

// A segment of fewer chunks than smallSegment spends much of its size on dictionaries that a large one would share.
const smallSegment = 1024

// A usage is the size of an object, how many units it holds, and how many of those some row needs.
type usage struct{ bytes, units, live int64 }

// kept estimates what the live units take, at the bytes per unit of another object.
func (u usage) kept(like usage) int64 {
	return int64(float64(u.live) * float64(like.bytes) / float64(max(like.units, 1)))
}

// EstimateWaste returns about how many bytes a compaction would save: content that no row has, the overhead of small
// segments, and table deltas. segments is the stored slice's segments, opened, and rows its table.
func EstimateWaste(stored catalog.Slice, segments *slice.Slice, rows *table.Table) (waste int64) {
	content, outlines := measure(stored, segments, rows)
	largest := 0
	for i := range content {
		if content[i].units > content[largest].units {
			largest = i
		}
	}
	for i := range content {
		like := i
		if content[i].units < smallSegment {
			like = largest
		}
		for _, objects := range [][]usage{content, outlines} {
			u := objects[i]
			waste += u.bytes - min(u.kept(u), u.kept(objects[like]))
		}
	}
	for _, delta := range stored.Tables[min(1, len(stored.Tables)):] {
		waste += delta.Size
	}
	return waste
}

// measure counts each segment's content in chunks, and its outlines in the lines of their blobs.
func measure(stored catalog.Slice, segments *slice.Slice, rows *table.Table) (content, outlines []usage) {
	liveBlobs := posting.NewSet(segments.Blobs())
	liveChunks := posting.NewSet(segments.Chunks())
	for i := range rows.Rows {
		liveBlobs.Add(int(rows.Rows[i].Blob))
		blob := segments.Blob(rows.Rows[i].Blob)
		for _, ref := range blob.Chunks {
			liveChunks.Add(int(ref.Chunk))
		}
		for _, ref := range blob.Original {
			liveChunks.Add(int(ref.Chunk))
		}
	}
	for i, s := range segments.Segments {
		// The extra unit stands for the fixed part of the object, which is no waste if it is the only one.
		chunks := usage{bytes: stored.Segments[i].Content.Size, units: 1, live: 1}
		for chunk := range s.Content.Chunks() {
			chunks.add(1, liveChunks.Has(s.Content.FirstChunk+chunk))
		}
		lines := usage{bytes: stored.Segments[i].Outlines.Size, units: 1, live: 1}
		for blob := range s.Content.Blobs {
			lines.add(int64(s.Content.Blobs[blob].Lines), liveBlobs.Has(s.FirstBlob+blob))
		}
		content = append(content, chunks)
		outlines = append(outlines, lines)
	}
	return content, outlines
}

func (u *usage) add(units int64, live bool) {
	u.units += units
	if live {
		u.live += units
	}
}
