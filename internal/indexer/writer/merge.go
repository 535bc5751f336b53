package writer

import (
	"context"
	"math"
	"slices"

	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/slice"
	"github.com/tine-search/tine/posting"
)

const (
	// A query looks its terms up in every segment, so their number is bounded. It is high enough that indexing ten
	// large repos one by one rewrites nothing.
	maxSegments = 12
	// mergeOverhead is the fixed cost of a merge, in chunks. It makes one merge of many tiny segments win over several.
	mergeOverhead = 16
	// A small segment costs a query nearly as much as a large one, so the small ones at the end are merged early: each
	// once those after it reach a tailRatio-th of its size. That rewrites at most tailChunks, in a fraction of a second.
	// A higher ratio leaves fewer segments, and more for gc to delete.
	tailRatio  = 4
	tailChunks = 4096
)

// MergeSegments returns the slice's segments, merged so that room more can follow. It merges the small segments at the
// end, unless onlyIfNeeded is set. If that saves none and there would be too many, it merges the cheapest neighbours.
// Chunks and blobs keep their numbers, so the table stays as it is.
func (t *Txn) MergeSegments(
	ctx context.Context, w *Worker, target Target, opened *slice.Slice, room int, onlyIfNeeded bool,
) ([]catalog.Segment, error) {
	stored := opened.Stored.Segments
	from := len(stored)
	to := len(stored)
	if !onlyIfNeeded {
		from = smallTail(opened)
	}
	if to-from < 2 && len(stored)+room > maxSegments {
		from, to = cheapestMerge(opened.Segments)
	}
	if to-from < 2 {
		return stored, nil
	}
	b := t.newBuilder(ctx, w, target)
	b.startAfter(opened.Segments[from].Content.FirstChunk, opened.Segments[from].FirstBlob)
	for _, old := range stored[from:to] {
		b.scanner = min(b.scanner, old.Scanner)
	}
	for _, old := range opened.Segments[from:to] {
		if err := b.copySegment(old); err != nil {
			return nil, err
		}
	}
	if err := b.flush(); err != nil {
		return nil, err
	}
	return slices.Concat(stored[:from], b.segments, stored[to:]), nil
}

// CanMerge reports whether any neighbouring segments would fit in one.
func CanMerge(segments []slice.Segment) bool {
	from, to := cheapestMerge(segments)
	return from != to
}

// smallTail returns where the run of small segments at the end begins. It is never more than a quarter of the slice.
func smallTail(opened *slice.Slice) (from int) {
	var tail segmentSize
	for from = len(opened.Segments); from > 0; from-- {
		next := opened.Segments[from-1]
		outgrown := from < len(opened.Segments) && next.Content.Chunks() > tailRatio*max(tail.chunks, mergeOverhead)
		tail.add(next)
		if outgrown || tail.chunks > min(tailChunks, opened.Chunks()/4) || !tail.fitsSegment() {
			break
		}
	}
	return from
}

// A segmentSize is the total size of some segments.
type segmentSize struct{ chunks, blobs, chunkBytes, outlineBytes int }

func (z *segmentSize) add(s slice.Segment) {
	z.chunks += s.Content.Chunks()
	z.blobs += len(s.Content.Blobs)
	z.chunkBytes += s.Content.ChunkBytes()
	z.outlineBytes += s.Outlines.Bytes()
}

func (z *segmentSize) fitsSegment() bool {
	return max(z.chunks, z.blobs) < posting.MaxIDs && max(z.chunkBytes, z.outlineBytes) <= segment.MaxBytes/2
}

// cheapestMerge returns the run of neighbours that costs least to rewrite, for each segment that it saves.
// It considers only runs that are sure to fit in one segment.
func cheapestMerge(segments []slice.Segment) (from, to int) {
	minCost := math.Inf(1)
	for first := range segments {
		var merged segmentSize
		for last := first; last < len(segments); last++ {
			merged.add(segments[last])
			if !merged.fitsSegment() {
				break
			}
			if cost := float64(merged.chunks+mergeOverhead) / float64(last-first); cost < minCost {
				minCost = cost
				from = first
				to = last + 1
			}
		}
	}
	return from, to
}

// copySegment adds all of a segment, which must fit into the one being built.
func (b *builder) copySegment(old slice.Segment) error {
	hashes, err := old.Content.ChunkHashes()
	if err != nil {
		return err
	}
	for i, hash := range hashes {
		if b.Text, err = old.Content.AppendChunk(b.Text[:0], old.Content.FirstChunk+i); err != nil {
			return err
		}
		if _, err := b.addChunk(b.Text, hash); err != nil {
			return err
		}
	}
	for i := range old.Content.Blobs {
		outline, err := old.Outlines.Encoded(i)
		if err != nil {
			return err
		}
		if _, err := b.addBlob(&old.Content.Blobs[i]); err != nil {
			return err
		}
		b.outlines.AddEncoded(outline)
	}
	first := b.outlines.Count() - len(old.Content.Blobs)
	return old.Outlines.Names(segment.NamePrefix(""), func(p symbol.Posting, blob int) bool {
		b.outlines.Post(p, first+blob)
		return true
	})
}
