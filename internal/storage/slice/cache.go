package slice

import (
	"context"
	"errors"
	"sync"

	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/store"
	"github.com/tine-search/tine/internal/storage/table"
)

// A SegmentCache opens slices. Slices that have a segment in common, such as two generations of one slice, share its
// mapping and its directory. A segment stays mapped until the last of them is closed. It is safe for concurrent use.
type SegmentCache struct {
	files store.Files

	mu       sync.Mutex
	segments map[segmentKey]*sharedSegment
}

type segmentKey struct {
	content, outlines     string
	firstChunk, firstBlob int
}

type sharedSegment struct {
	Segment
	key      segmentKey
	mappings []*mapping
	refs     int
}

// NewSegmentCache returns a cache that maps the given files.
func NewSegmentCache(files store.Files) *SegmentCache {
	return &SegmentCache{files: files, segments: make(map[segmentKey]*sharedSegment)}
}

// Open maps a slice's segments and reads its table.
func (c *SegmentCache) Open(ctx context.Context, stored catalog.Slice) (*Slice, error) {
	s, err := c.OpenSegments(ctx, stored.Segments)
	if err != nil {
		return nil, err
	}
	s.Stored = stored
	if s.Table, err = c.ReadTable(ctx, stored.Tables, s.Blobs()); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// OpenSegments returns a slice of the segments, with an empty table.
func (c *SegmentCache) OpenSegments(ctx context.Context, segments []catalog.Segment) (*Slice, error) {
	s := &Slice{Stored: catalog.Slice{Segments: segments}, Table: new(table.Table), cache: c}
	for _, stored := range segments {
		shared, err := c.acquire(ctx, stored, segmentKey{stored.Content.Name, stored.Outlines.Name, s.Chunks(), s.Blobs()})
		if err != nil {
			s.Close()
			return nil, err
		}
		s.shared = append(s.shared, shared)
		s.Segments = append(s.Segments, shared.Segment)
		s.mappings = append(s.mappings, shared.mappings...)
	}
	return s, nil
}

// ReadTable reads a checkpoint and its deltas, whose rows are of blobs below the given count.
func (c *SegmentCache) ReadTable(ctx context.Context, objects []store.Object, blobs int) (*table.Table, error) {
	rows := new(table.Table)
	for _, object := range objects {
		m, err := c.mapObject(ctx, object)
		if err != nil {
			return nil, err
		}
		err = guard([]*mapping{m}, func() error {
			delta, err := segment.UnframeTable(object.Name, m.data)
			if err != nil {
				return err
			}
			if rows, err = rows.Apply(delta, blobs); err != nil {
				return &segment.DamageError{Object: object.Name, Cause: err}
			}
			return nil
		})
		m.close()
		if err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// Invalidate makes later opens map an object again, because its file was replaced.
// Slices that are open keep the old one.
func (c *SegmentCache) Invalidate(object string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for key := range c.segments {
		if key.content == object || key.outlines == object {
			delete(c.segments, key)
		}
	}
}

func (c *SegmentCache) mapObject(ctx context.Context, object store.Object) (*mapping, error) {
	path, err := c.files.Path(ctx, object)
	if err != nil {
		return nil, err
	}
	return mapObject(path, object)
}

func (c *SegmentCache) acquire(ctx context.Context, stored catalog.Segment, key segmentKey) (*sharedSegment, error) {
	c.mu.Lock()
	shared := c.segments[key]
	if shared != nil {
		shared.refs++
	}
	c.mu.Unlock()
	if shared != nil {
		return shared, nil
	}

	// Two callers can get here for one segment. Each then has its own mapping, which is only wasteful.
	shared = &sharedSegment{key: key, refs: 1}
	if err := c.load(ctx, shared, stored); err != nil {
		c.release(shared)
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.segments[key] = shared
	return shared, nil
}

func (c *SegmentCache) load(ctx context.Context, shared *sharedSegment, stored catalog.Segment) error {
	for _, object := range []store.Object{stored.Content, stored.Outlines} {
		m, err := c.mapObject(ctx, object)
		if err != nil {
			return err
		}
		shared.mappings = append(shared.mappings, m)
	}
	shared.FirstBlob = shared.key.firstBlob
	return guard(shared.mappings, func() (err error) {
		shared.Content, err = segment.OpenContent(stored.Content.Name, shared.mappings[0].data, shared.key.firstChunk)
		if err != nil {
			return err
		}
		if shared.Outlines, err = segment.OpenOutlines(stored.Outlines.Name, shared.mappings[1].data); err != nil {
			return err
		}
		if shared.Outlines.Count() != len(shared.Content.Blobs) {
			return shared.Outlines.Damage(errors.New("it holds the outlines of another segment"))
		}
		return nil
	})
}

func (c *SegmentCache) release(shared *sharedSegment) {
	c.mu.Lock()
	shared.refs--
	unused := shared.refs == 0
	if unused && c.segments[shared.key] == shared {
		delete(c.segments, shared.key)
	}
	c.mu.Unlock()
	if unused {
		for _, m := range shared.mappings {
			m.close()
		}
	}
}
