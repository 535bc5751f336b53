// Package writer is the write path that indexing and compaction share. It adds blobs to a slice, uploads segments
// and tables, and commits them as the next generation.
//
// A caller begins a Txn and calls its Commit with a function that writes the slices, usually under ForEach.
package writer

import (
	"context"
	"sync"
	"time"

	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/store"
)

// A Txn tracks the objects that one writer uploads, so that a writer that fails leaves the store as it was.
type Txn struct {
	store store.Store
	files store.Files
	// doubts counts the commits that may or may not have taken effect. If one did, gc may since have deleted its objects.
	doubts int

	mu             sync.Mutex
	uncommitted    map[string]bool
	committedBytes int64
}

// A Target says how to write the objects of a generation. What was written for another target cannot be committed.
type Target struct {
	Epoch  uint64
	Format int
	// doubts is the transaction's count when the objects were written.
	doubts int
}

// Target returns the target of a generation that is yet to be committed.
func (t *Txn) Target(next *catalog.Generation) Target {
	return Target{Epoch: next.Epoch, Format: next.Format, doubts: t.doubts}
}

// Begin starts a transaction. The caller must Close it.
func Begin(s store.Store, files store.Files) *Txn {
	return &Txn{store: s, files: files, uncommitted: make(map[string]bool)}
}

// BytesCommitted returns the size of the uploads that the committed generation names.
func (t *Txn) BytesCommitted() int64 { return t.committedBytes }

func (t *Txn) put(ctx context.Context, epoch uint64, extension string, data []byte) (store.Object, error) {
	object, err := catalog.Upload(ctx, t.store, epoch, extension, data)
	if err != nil {
		return object, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.uncommitted[object.Name] = true
	return object, nil
}

func (t *Txn) keep(generation *catalog.Generation) {
	for _, object := range generation.Objects() {
		if t.uncommitted[object.Name] {
			delete(t.uncommitted, object.Name)
			t.committedBytes += object.Size
		}
	}
}

// Close deletes the uploads that were not committed, even if the context is cancelled. What it misses, gc finds.
func (t *Txn) Close(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 30*time.Second)
	defer cancel()
	for name := range t.uncommitted {
		if t.store.Delete(ctx, name) != nil {
			return
		}
	}
}
