package fanout

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/tine-search/tine/internal/cluster/admit"
	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lru"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/store"
)

// startupWait is how long Start waits for the inventories of the shards that are already members.
const startupWait = time.Second

// Config says where a Coordinator finds the catalog and the shards.
type Config struct {
	Store      store.Store
	Peers      membership.Peers
	Registerer prometheus.Registerer
	Logger     *slog.Logger
}

// A Coordinator is the Cluster of real shards, in this process or in others.
type Coordinator struct {
	config   Config
	follower *catalog.Follower
	limiter  *admit.Limiter
	// running counts the requests that the limiter has admitted.
	running atomic.Int64
	hedges  hedgeBudget
	metrics *metrics

	// pinned has the generations that requests used last.
	pinned *lru.Cache[uint64, *catalog.Generation]

	table atomic.Pointer[routingTable]
	// needRebuild wakes rebuildLoop, and needLoad wakes loadGenerationsLoop.
	needRebuild, needLoad chan struct{}

	mu sync.Mutex
	// generations are those that some shard has open. One that could not be read is nil.
	generations map[uint64]*catalog.Generation

	ctx    context.Context
	cancel context.CancelFunc
	tasks  sync.WaitGroup
}

// Start follows the store and the shards until Close. Shards may join later.
func Start(ctx context.Context, config Config) (*Coordinator, error) {
	if config.Logger == nil {
		config.Logger = slog.New(slog.DiscardHandler)
	}
	follower, err := catalog.Follow(ctx, config.Store, config.Logger)
	if err != nil {
		return nil, err
	}
	c := &Coordinator{
		config:      config,
		follower:    follower,
		limiter:     newLimiter(),
		metrics:     newMetrics(config.Registerer),
		pinned:      lru.New[uint64, *catalog.Generation](maxPinned),
		needRebuild: make(chan struct{}, 1),
		needLoad:    make(chan struct{}, 1),
		generations: map[uint64]*catalog.Generation{},
	}
	c.ctx, c.cancel = context.WithCancel(context.WithoutCancel(ctx))
	members, membersChanged := config.Peers.Members()
	latest, latestChanged := follower.Latest()
	c.table.Store(c.rebuild(&routingTable{}, c.syncPeers(nil, members), latest))
	c.registerGauges()
	c.tasks.Go(func() { follower.Run(c.ctx) })
	c.tasks.Go(func() { c.rebuildLoop(membersChanged, latestChanged) })
	c.tasks.Go(c.loadGenerationsLoop)
	c.waitUntil(ctx, startupWait, (*routingTable).allPeersKnown)
	return c, nil
}

// Close stops following. Calls in flight run to completion.
func (c *Coordinator) Close() {
	c.cancel()
	c.tasks.Wait()
}

// rebuildLoop rebuilds the routing table whenever the members, their inventories or the catalog change.
func (c *Coordinator) rebuildLoop(membersChanged, latestChanged <-chan struct{}) {
	for {
		old := c.table.Load()
		peers := old.peers
		latest := old.latest
		select {
		case <-c.ctx.Done():
			return
		case <-membersChanged:
			var members []membership.Member
			members, membersChanged = c.config.Peers.Members()
			peers = c.syncPeers(peers, members)
		case <-latestChanged:
			latest, latestChanged = c.follower.Latest()
		case <-c.needRebuild:
		}
		c.table.Store(c.rebuild(old, peers, latest))
		close(old.replaced)
	}
}

// loadGenerationsLoop reads the generations that shards have open.
// It is separate from rebuildLoop, which must never wait for the store.
func (c *Coordinator) loadGenerationsLoop() {
	for {
		select {
		case <-c.ctx.Done():
			return
		case <-c.needLoad:
		}
		held := map[uint64]*catalog.Generation{}
		for _, p := range c.table.Load().peers.shards {
			for _, open := range p.state.Load().generations {
				if _, tried := held[open.Generation]; !tried {
					held[open.Generation] = c.read(open.Generation)
				}
			}
		}
		c.mu.Lock()
		c.generations = held
		c.mu.Unlock()
		signal(c.needRebuild)
		// The next rebuild asks again for any that could not be read, so limit the rate of retries.
		select {
		case <-c.ctx.Done():
		case <-time.After(wire.Heartbeat):
		}
	}
}

// read returns a generation from memory or from the store. It returns nil if that fails.
func (c *Coordinator) read(number uint64) *catalog.Generation {
	if generation := c.known(number); generation != nil {
		return generation
	}
	generation, _ := c.follower.Get(c.ctx, number)
	return generation
}

func (c *Coordinator) known(number uint64) *catalog.Generation {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.generations[number]
}

// waitUntil returns the first routing table for which done is true, or the last one seen on timeout or cancellation.
func (c *Coordinator) waitUntil(
	ctx context.Context, timeout time.Duration, done func(*routingTable) bool,
) *routingTable {
	t := c.table.Load()
	if done(t) {
		return t
	}
	for limit := time.After(timeout); !done(t); t = c.table.Load() {
		select {
		case <-t.replaced:
		case <-limit:
			return t
		case <-ctx.Done():
			return t
		}
	}
	return t
}

// signal wakes a loop without blocking. Signals that arrive while it is busy are coalesced.
func signal(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}
