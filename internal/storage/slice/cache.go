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

// A SegmentCache opens slices. Those that have a segment in common, as one slice does from generation to generation,
// share its mapping and its directory. It is safe for concurrent use.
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
	users    int
}

// NewSegmentCache returns a library that maps the given files.
func NewSegmentCache(files store.Files) *SegmentCache {
	return &SegmentCache{files: files, segments: make(map[segmentKey]*sharedSegment)}
}

// Open maps a slice's segments and reads its table.
func (l *SegmentCache) Open(ctx context.Context, stored catalog.Slice) (*Slice, error) {
	s, err := l.OpenSegments(ctx, stored.Segments)
	if err != nil {
		return nil, err
	}
	s.Stored = stored
	if s.Table, err = l.ReadTable(ctx, stored.Tables, s.Blobs()); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// OpenSegments returns a slice of the segments, with an empty table.
func (l *SegmentCache) OpenSegments(ctx context.Context, segments []catalog.Segment) (*Slice, error) {
	s := &Slice{Stored: catalog.Slice{Segments: segments}, Table: new(table.Table), cache: l}
	for _, stored := range segments {
		shared, err := l.acquire(ctx, stored, segmentKey{stored.Content.Name, stored.Outlines.Name, s.Chunks(), s.Blobs()})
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
func (l *SegmentCache) ReadTable(ctx context.Context, objects []store.Object, blobs int) (*table.Table, error) {
	rows := new(table.Table)
	for _, object := range objects {
		m, err := l.mapObject(ctx, object)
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

// Invalidate makes later opens map an object anew, as after its file was replaced. Slices that are open keep the old one.
func (l *SegmentCache) Invalidate(object string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for key := range l.segments {
		if key.content == object || key.outlines == object {
			delete(l.segments, key)
		}
	}
}

func (l *SegmentCache) mapObject(ctx context.Context, object store.Object) (*mapping, error) {
	path, err := l.files.Path(ctx, object)
	if err != nil {
		return nil, err
	}
	return mapObject(path, object)
}

func (l *SegmentCache) acquire(ctx context.Context, stored catalog.Segment, key segmentKey) (*sharedSegment, error) {
	l.mu.Lock()
	shared := l.segments[key]
	if shared != nil {
		shared.users++
	}
	l.mu.Unlock()
	if shared != nil {
		return shared, nil
	}

	// Two callers can get here for one segment. Each then has its own mapping, which is only wasteful.
	shared = &sharedSegment{key: key, users: 1}
	if err := l.load(ctx, shared, stored); err != nil {
		l.release(shared)
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.segments[key] = shared
	return shared, nil
}

func (l *SegmentCache) load(ctx context.Context, shared *sharedSegment, stored catalog.Segment) error {
	for _, object := range []store.Object{stored.Content, stored.Outlines} {
		m, err := l.mapObject(ctx, object)
		if err != nil {
			return err
		}
		shared.mappings = append(shared.mappings, m)
	}
	shared.FirstBlob = shared.key.firstBlob
	return guard(shared.mappings, func() (err error) {
		if shared.Content, err = segment.OpenContent(stored.Content.Name, shared.mappings[0].data, shared.key.firstChunk); err != nil {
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

func (l *SegmentCache) release(shared *sharedSegment) {
	l.mu.Lock()
	shared.users--
	unused := shared.users == 0
	if unused && l.segments[shared.key] == shared {
		delete(l.segments, shared.key)
	}
	l.mu.Unlock()
	if unused {
		for _, m := range shared.mappings {
			m.close()
		}
	}
}
