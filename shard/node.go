// Package shard is a node that holds slices: it follows the catalog, keeps its share open and answers routers.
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

// downloads is how many slices are fetched at once.
const downloads = 4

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

	// scrubEvery, if set, is how often all files are read against their hashes, to find damage before a query does.
	scrubEvery time.Duration
}

// A Node is a wire.Shard.
type Node struct {
	config   Config
	follower *catalog.Follower
	library  *slice.SegmentCache
	gate     *gate
	metrics  *metrics

	// life ends with Close, and tasks are the goroutines that end with it.
	life  context.Context
	end   context.CancelFunc
	tasks sync.WaitGroup
	// fetching and opening bound the slices in each of these steps.
	fetching, opening chan struct{}

	mu sync.Mutex
	// latest is the holding of the newest generation, and settled the newest that has had all its slices ready.
	latest, settled *holding
	holdings        map[uint64]*holding
	replicas        map[replicaKey]*replica
	// owned are the slices of latest that the placement gives this node. It holds others until their owners do.
	owned map[int]bool
	// suspects are objects to check whole before they are mapped again.
	suspects map[string]bool
	// untidy says that the cache may have files that no replica needs.
	untidy bool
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
		config:   config,
		follower: follower,
		library:  slice.NewSegmentCache(config.Files),
		gate:     newGate(runtime.GOMAXPROCS(0)),
		fetching: make(chan struct{}, downloads),
		opening:  make(chan struct{}, runtime.GOMAXPROCS(0)),
		holdings: map[uint64]*holding{},
		replicas: map[replicaKey]*replica{},
		suspects: map[string]bool{},
		untidy:   true,
		// A router must not take the inventory of this process for that of the last one.
		version: uint64(time.Now().UnixNano()),
		changed: make(chan struct{}),
	}
	n.life, n.end = context.WithCancel(context.WithoutCancel(ctx))
	n.metrics = newMetrics(config.Registerer)
	generationChanged, membersChanged := n.takeShare()
	n.registerGauges()

	n.tasks.Go(func() { follower.Run(n.life) })
	n.tasks.Go(func() { n.follow(generationChanged, membersChanged) })
	if config.scrubEvery > 0 {
		n.tasks.Go(func() { n.every(config.scrubEvery, n.scrub) })
	}
	if config.Peers != nil {
		n.tasks.Go(n.handOver)
	} else if err := n.await(ctx, func() bool { return !n.latest.pending() }); err != nil {
		n.Close()
		return nil, err
	}
	return n, nil
}

// Close stops the node. A slice that a query is still reading is unmapped when that ends.
func (n *Node) Close() {
	n.mu.Lock()
	n.end()
	n.mu.Unlock()
	n.tasks.Wait()
	n.tidy()
}

// ready says that the node has had its whole share of some generation open.
func (n *Node) ready() bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.settled != nil
}

// await returns once done, which is called under the lock after every change, says so.
func (n *Node) await(ctx context.Context, done func() bool) error {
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

// announce is called under the lock after any change to what is held or ready.
func (n *Node) announce() {
	if n.settled != n.latest && len(n.latest.ready()) == len(n.latest.replicas) {
		n.settled = n.latest
		n.config.Logger.Debug("a generation is ready", "generation", n.latest.generation.Number, "slices", len(n.latest.replicas))
	}
	n.version++
	close(n.changed)
	n.changed = make(chan struct{})
}

// every calls task at an interval for as long as the node lives.
func (n *Node) every(interval time.Duration, task func()) {
	for pause(n.life, interval) {
		task()
	}
}

// pause waits, and says whether the context is still alive.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
