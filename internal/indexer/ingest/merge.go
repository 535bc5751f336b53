package ingest

import (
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

// mergeSmallest returns the slice's segments with room for more: if need be, the run of neighbours that costs least to
// rewrite, for each segment saved, becomes one, and otherwise their small tail does.
// Chunks and blobs keep their numbers, so the table stays as it is.
func mergeSmallest(b *builder, opened *slice.Slice, room int, onlyIfNeeded bool) ([]catalog.Segment, error) {
	stored := opened.Stored.Segments
	from, to := smallTail(opened), len(stored)
	if onlyIfNeeded {
		from = to
	}
	if to-from < 2 && len(stored)+room > maxSegments {
		from, to = cheapestMerge(opened.Segments)
	}
	if to-from < 2 {
		return stored, nil
	}
	b.follow(opened.Segments[from].Content.FirstChunk, opened.Segments[from].FirstBlob)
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

// smallTail returns where the run of small segments at the end begins. It is never more than a quarter of the slice.
func smallTail(opened *slice.Slice) (from int) {
	var tail load
	for from = len(opened.Segments); from > 0; from-- {
		next := opened.Segments[from-1]
		outgrown := from < len(opened.Segments) && next.Content.Chunks() > tailRatio*max(tail.chunks, mergeOverhead)
		if tail.add(next); outgrown || tail.chunks > min(tailChunks, opened.Chunks()/4) || !tail.fitsSegment() {
			break
		}
	}
	return from
}

// A load is what some segments hold together.
type load struct{ chunks, blobs, chunkBytes, outlineBytes int }

func (l *load) add(s slice.Segment) {
	l.chunks += s.Content.Chunks()
	l.blobs += len(s.Content.Blobs)
	l.chunkBytes += s.Content.ChunkBytes()
	l.outlineBytes += s.Outlines.Bytes()
}

func (l *load) fitsSegment() bool {
	return max(l.chunks, l.blobs) < posting.MaxIDs && max(l.chunkBytes, l.outlineBytes) <= segment.MaxBytes/2
}

// cheapestMerge picks among the runs of neighbours that surely fit in one segment.
func cheapestMerge(segments []slice.Segment) (from, to int) {
	least := math.Inf(1)
	for first := range segments {
		var merged load
		for last := first; last < len(segments); last++ {
			if merged.add(segments[last]); !merged.fitsSegment() {
				break
			}
			if cost := float64(merged.chunks+mergeOverhead) / float64(last-first); cost < least {
				least = cost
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
		if b.text, err = old.Content.AppendChunk(b.text[:0], old.Content.FirstChunk+i); err != nil {
			return err
		}
		if _, err := b.addChunk(b.text, hash); err != nil {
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
