package catalog

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/tine-search/tine/internal/lru"
	"github.com/tine-search/tine/internal/storage/store"
)

const (
	// pollInterval is the longest that a commit goes unnoticed. A poll is one read of an object that is not there.
	pollInterval = 250 * time.Millisecond
	// readTimeout turns a hung read into an error.
	readTimeout = 10 * time.Second
	// recheckInterval is how long a generation is taken to be in the store without looking.
	recheckInterval = 2 * time.Second
	// cachedGenerations is the size of the cache that saves each page of a cursor a read of the store.
	cachedGenerations = 8
)

// Stamp distinguishes the generation from another store's of the same number.
func (g *Generation) Stamp() int64 {
	if g.Number == 0 {
		return 0
	}
	return g.CommittedAt.UnixNano()
}

// A Follower keeps up with a store's newest generation, and keeps what it has while the store cannot be read.
type Follower struct {
	store  store.Store
	logger *slog.Logger

	mu      sync.Mutex
	latest  *Generation
	changed chan struct{}
	err     error
	recent  *lru.Cache[uint64, cachedGeneration]
}

type cachedGeneration struct {
	generation *Generation
	at         time.Time
}

// Follow reads the newest generation. Run then keeps up with the store.
func Follow(ctx context.Context, s store.Store, logger *slog.Logger) (*Follower, error) {
	latest, err := Latest(ctx, s)
	if err != nil {
		return nil, err
	}
	recent := lru.New[uint64, cachedGeneration](cachedGenerations)
	return &Follower{store: s, logger: logger, latest: latest, changed: make(chan struct{}), recent: recent}, nil
}

// Latest returns the newest generation seen, and a channel that closes when there is a newer one.
func (f *Follower) Latest() (*Generation, <-chan struct{}) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.latest, f.changed
}

// Err is why the store could not be read at the last try.
func (f *Follower) Err() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.err
}

// Run polls the store until the context ends.
func (f *Follower) Run(ctx context.Context) {
	checked := time.Now()
	for ticks := time.Tick(pollInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		recheck := f.Err() != nil || time.Since(checked) > recheckInterval
		if recheck {
			checked = time.Now()
		}
		newest, err := f.poll(ctx, recheck)
		if ctx.Err() == nil {
			f.record(newest, err)
		}
	}
}

func (f *Follower) poll(ctx context.Context, recheck bool) (*Generation, error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	known, _ := f.Latest()
	find := Newer
	if recheck {
		find = Refresh
	}
	newest, err := find(ctx, f.store, known)
	if err != nil {
		return known, err
	}
	return newest, nil
}

func (f *Follower) record(newest *Generation, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	switch {
	case err != nil && f.err == nil:
		f.logger.Error("cannot read the store; serving what is here", "error", err)
	case err == nil && f.err != nil:
		f.logger.Info("the store can be read again")
	}
	f.err = err
	if newest != f.latest {
		f.cache(f.latest)
		f.latest = newest
		close(f.changed)
		f.changed = make(chan struct{})
	}
}

// Get is Load, from memory for a generation seen a moment ago or while the store cannot be read.
func (f *Follower) Get(ctx context.Context, number uint64) (*Generation, error) {
	f.mu.Lock()
	latest := f.latest
	seen, _ := f.recent.Get(number)
	unreadable := f.err != nil
	f.mu.Unlock()
	switch {
	case number == latest.Number:
		return latest, nil
	case number == 0:
		return &Generation{Format: Format}, nil
	case seen.generation != nil && (unreadable || time.Since(seen.at) < recheckInterval):
		return seen.generation, nil
	}
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	generation, err := LoadNear(ctx, f.store, number, latest)
	f.mu.Lock()
	defer f.mu.Unlock()
	switch {
	case err == nil:
		f.cache(generation)
	case errors.Is(err, ErrGone):
		f.recent.Remove(number)
	case seen.generation != nil:
		return seen.generation, nil
	}
	return generation, err
}

func (f *Follower) cache(generation *Generation) {
	f.recent.Add(generation.Number, cachedGeneration{generation, time.Now()}, 1)
}
