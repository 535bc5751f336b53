package shard

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"sync/atomic"
	"time"

	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/slice"
	"github.com/tine-search/tine/internal/storage/store"
	"github.com/tine-search/tine/shard/internal/search"
)

// A slice that cannot be opened is retried with exponential backoff.
const (
	minBackoff = 250 * time.Millisecond
	maxBackoff = 8 * time.Second
	// maxMismatchBackoff is longer, as each try reads a whole object only to find it damaged still.
	maxMismatchBackoff = time.Minute
)

// A replica is one state of one slice, shared by all the generations in which it is unchanged.
// A goroutine keeps it open for as long as any of them holds it. It is guarded by the node's lock.
type replica struct {
	key    replicaKey
	stored catalog.Slice
	refs   int
	stop   context.CancelFunc

	// open is nil while the slice is being opened, and after that has failed with err.
	open    *openSlice
	err     error
	wasOpen bool
	// reopen tells the goroutine that the slice was quarantined.
	reopen chan struct{}
}

type replicaKey struct {
	index  int
	stored [sha256.Size]byte
}

func (r *replica) pending() bool { return r.open == nil && r.err == nil }

// An openSlice stays mapped until its replica and every query have released it.
type openSlice struct {
	slice *slice.Slice
	view  *search.View
	refs  atomic.Int64
}

func (o *openSlice) release() {
	if o.refs.Add(-1) == 0 {
		o.slice.Close()
	}
}

func (o *openSlice) uses(object string) bool {
	return slices.ContainsFunc(o.slice.Stored.Objects(), func(used store.Object) bool { return used.Name == object })
}

// addReplica adds a slice to a generation, and starts to open it unless another generation has the same version.
func (n *Node) addReplica(g *openGeneration, index int) {
	if g.replicas[index] != nil || n.ctx.Err() != nil {
		return
	}
	stored := g.generation.Slices[index]
	encoded, _ := json.Marshal(stored)
	key := replicaKey{index, sha256.Sum256(encoded)}
	r := n.replicas[key]
	if r == nil {
		ctx, stop := context.WithCancel(n.ctx)
		r = &replica{key: key, stored: stored, stop: stop, reopen: make(chan struct{}, 1)}
		n.replicas[key] = r
		n.tasks.Go(func() { n.keepOpen(ctx, r) })
	}
	r.refs++
	g.replicas[index] = r
}

func (n *Node) removeReplica(g *openGeneration, index int) {
	r := g.replicas[index]
	delete(g.replicas, index)
	r.refs--
	if r.refs == 0 {
		r.stop()
		delete(n.replicas, r.key)
		n.cacheDirty = true
	}
}

// keepOpen is a replica's goroutine. It opens the slice, and opens it again after a failure or damage.
func (n *Node) keepOpen(ctx context.Context, r *replica) {
	defer n.setState(r, nil, context.Canceled)
	var lastDamage time.Time
	for wait := minBackoff; ctx.Err() == nil; {
		open, err := n.open(ctx, r.stored)
		if errors.Is(err, fs.ErrNotExist) && n.wasCollected(ctx, r.stored.Objects()...) {
			err = errCollected
		}
		if damage, ok := errors.AsType[*segment.DamageError](err); ok {
			n.quarantine(damage, nil)
			open, err = n.open(ctx, r.stored)
		}
		if err == nil {
			n.keepUntilDamaged(ctx, r, open)
			// Damage that keeps coming back, as from a failing disk, must not cost every query a check of whole files.
			recurring := time.Since(lastDamage) < 2*maxBackoff
			lastDamage = time.Now()
			if !recurring {
				wait = minBackoff
				continue
			}
			err = errors.New("it was found damaged again")
		}
		if ctx.Err() == nil {
			n.setState(r, nil, err)
		}
		sleep(ctx, wait)
		if errors.Is(err, store.ErrMismatch) {
			wait = min(2*wait, maxMismatchBackoff)
		} else {
			wait = min(2*wait, maxBackoff)
		}
	}
}

func (n *Node) keepUntilDamaged(ctx context.Context, r *replica, open *openSlice) {
	defer open.release()
	n.setState(r, open, nil)
	select {
	case <-r.reopen:
	case <-ctx.Done():
		n.setState(r, nil, ctx.Err())
	}
}

func (n *Node) setState(r *replica, open *openSlice, err error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if err != nil && !errors.Is(err, context.Canceled) && !errors.Is(err, errCollected) {
		n.metrics.openFailures.Inc()
		if r.err == nil {
			n.config.Logger.Error("cannot open a slice", "slice", r.key.index, "error", err)
		}
	}
	r.open = open
	r.err = err
	r.wasOpen = r.wasOpen || open != nil
	n.notifyChanged()
}

func (n *Node) open(ctx context.Context, stored catalog.Slice) (*openSlice, error) {
	if err := n.fetch(ctx, stored); err != nil {
		return nil, err
	}
	if err := acquireSlot(ctx, n.opening); err != nil {
		return nil, err
	}
	defer func() { <-n.opening }()
	opened, err := n.segments.Open(ctx, stored)
	if err != nil {
		return nil, err
	}
	open := &openSlice{slice: opened, view: search.NewView(opened)}
	open.refs.Store(1)
	return open, nil
}

// fetch gets a slice's files, and repairs those that are quarantined.
func (n *Node) fetch(ctx context.Context, stored catalog.Slice) error {
	if err := acquireSlot(ctx, n.fetching); err != nil {
		return err
	}
	defer func() { <-n.fetching }()
	for _, object := range stored.Objects() {
		if err := ctx.Err(); err != nil {
			return err
		}
		// A download outlives its replica, as the next generation most likely names the object too.
		if _, err := n.config.Files.Path(n.ctx, object); err != nil {
			return err
		}
		if err := n.repair(object); err != nil {
			return err
		}
	}
	return nil
}

func acquireSlot(ctx context.Context, slots chan<- struct{}) error {
	select {
	case slots <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
