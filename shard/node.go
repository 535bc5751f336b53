// Package shard is the node that searches slices. It follows the catalog, keeps the slices that it owns open, and
// answers requests from routers.
//
// [Node] does that work in any process. [Daemon] adds the listeners and the cluster membership of "tine shard".
package shard

import (
	"context"
	"log/slog"
	"runtime"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/slice"
	"github.com/tine-search/tine/internal/storage/store"
)

// maxDownloads is how many slices are fetched at once.
const maxDownloads = 4

// Config says what a node serves.
type Config struct {
	Store store.Store
	// Files gives the store's objects as files. From a *store.Cache the node deletes what it no longer needs.
	Files store.Files
	// Peers is the cluster in which this node is called Name. Without one it holds every slice.
	Peers membership.Peers
	Name  string
	// Lazy opens a slice only when it is asked for, which suits a process that answers one question.
	Lazy       bool
	Registerer prometheus.Registerer
	Logger     *slog.Logger

	// scrubEvery, if set, is how often all files are checked against their hashes.
	scrubEvery time.Duration
}

// A Node is a wire.Shard.
type Node struct {
	config    Config
	follower  *catalog.Follower
	segments  *slice.SegmentCache
	scheduler *scheduler
	metrics   *metrics

	// Close cancels ctx, and waits for tasks.
	ctx    context.Context
	cancel context.CancelFunc
	tasks  sync.WaitGroup
	// fetching and opening are semaphores that bound how many slices are in each step.
	fetching, opening chan struct{}

	mu sync.Mutex
	// latest is the newest generation, and lastReady the newest that has had all its slices ready.
	latest, lastReady *openGeneration
	generations       map[uint64]*openGeneration
	replicas          map[replicaKey]*replica
	// owned are the slices of latest that the placement gives this node. Others stay open until handed off.
	owned map[int]bool
	// quarantined names the objects that must be verified before they are mapped again.
	quarantined map[string]bool
	// cacheDirty says that the cache may have files that no replica needs.
	cacheDirty bool
	// version counts the changes to what is ready, and changed closes at each.
	version uint64
	changed chan struct{}
}

// Start starts a node. One without peers is returned once it has tried to open every slice.
func Start(ctx context.Context, config Config) (*Node, error) {
	if config.Logger == nil {
		config.Logger = slog.New(slog.DiscardHandler)
	}
	follower, err := catalog.Follow(ctx, config.Store, config.Logger)
	if err != nil {
		return nil, err
	}
	n := &Node{
		config:      config,
		follower:    follower,
		segments:    slice.NewSegmentCache(config.Files),
		scheduler:   newScheduler(runtime.GOMAXPROCS(0)),
		fetching:    make(chan struct{}, maxDownloads),
		opening:     make(chan struct{}, runtime.GOMAXPROCS(0)),
		generations: map[uint64]*openGeneration{},
		replicas:    map[replicaKey]*replica{},
		quarantined: map[string]bool{},
		cacheDirty:  true,
		// Starting from the time keeps a router from confusing this inventory with one from before a restart.
		version: uint64(time.Now().UnixNano()),
		changed: make(chan struct{}),
	}
	n.ctx, n.cancel = context.WithCancel(context.WithoutCancel(ctx))
	n.metrics = newMetrics(config.Registerer)
	generationChanged, membersChanged := n.reconcile()
	n.registerGauges()

	n.tasks.Go(func() { follower.Run(n.ctx) })
	n.tasks.Go(func() { n.reconcileLoop(generationChanged, membersChanged) })
	if config.scrubEvery > 0 {
		n.tasks.Go(func() { n.every(config.scrubEvery, n.scrub) })
	}
	if config.Peers != nil {
		n.tasks.Go(n.handoffLoop)
	} else if err := n.waitUntil(ctx, func() bool { return !n.latest.pending() }); err != nil {
		n.Close()
		return nil, err
	}
	return n, nil
}

// Close stops the node. A slice that a query is still reading is unmapped when that ends.
func (n *Node) Close() {
	n.mu.Lock()
	n.cancel()
	n.mu.Unlock()
	n.tasks.Wait()
	n.cleanUp()
}

// ready reports whether the node has had all its slices of some generation open.
func (n *Node) ready() bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.lastReady != nil
}

// waitUntil blocks until done returns true. It calls done under the lock, after every change.
func (n *Node) waitUntil(ctx context.Context, done func() bool) error {
	for {
		n.mu.Lock()
		finished := done()
		changed := n.changed
		n.mu.Unlock()
		if finished {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// notifyChanged wakes watchers and waiting requests. Call it under the lock after any change to the replicas.
func (n *Node) notifyChanged() {
	if n.lastReady != n.latest && len(n.latest.ready()) == len(n.latest.replicas) {
		n.lastReady = n.latest
		n.config.Logger.Debug("a generation is ready",
			"generation", n.latest.generation.Number, "slices", len(n.latest.replicas))
	}
	n.version++
	close(n.changed)
	n.changed = make(chan struct{})
}

// every calls task at an interval for as long as the node lives.
func (n *Node) every(interval time.Duration, task func()) {
	for sleep(n.ctx, interval) {
		task()
	}
}

// sleep waits for d. It returns false if the context ends first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
