package ingest

import (
	"context"
	"sync"
	"time"

	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/store"
)

// uploads tracks the objects of a run, so that one that fails leaves the store as it was.
type uploads struct {
	store store.Store
	files store.Files

	mu        sync.Mutex
	unkept    map[string]bool
	keptBytes int64
}

func (u *uploads) put(ctx context.Context, epoch uint64, extension string, data []byte) (store.Object, error) {
	object, err := catalog.Upload(ctx, u.store, epoch, extension, data)
	if err != nil {
		return object, err
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.unkept == nil {
		u.unkept = make(map[string]bool)
	}
	u.unkept[object.Name] = true
	return object, nil
}

func (u *uploads) keep(generation *catalog.Generation) {
	for _, object := range generation.Objects() {
		if u.unkept[object.Name] {
			delete(u.unkept, object.Name)
			u.keptBytes += object.Size
		}
	}
}

// discardUnkept does its best, also for a run that was cancelled. What it misses, gc finds.
func (u *uploads) discardUnkept(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 30*time.Second)
	defer cancel()
	for name := range u.unkept {
		if u.store.Delete(ctx, name) != nil {
			return
		}
	}
}
