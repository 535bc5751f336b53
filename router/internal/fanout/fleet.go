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
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/store"
)

const (
	// firstLook is how long Start waits to hear from the shards that are members already.
	firstLook = time.Second
	// mostRunning requests are with the shards at once. That is more than a shard's slow lane and its queue hold,
	// so expensive ones alone cannot keep the rest out, and few enough that each finds a connection open.
	mostRunning   = 64
	mostWaiting   = 256
	queuePatience = time.Second
)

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
	lane     *admit.Limiter
	hedges   hedgeBudget
	metrics  *metrics

	chart atomic.Pointer[chart]
	// stale asks for a new chart, and unknown for the generations that shards hold to be read.
	stale, unknown chan struct{}

	mu sync.Mutex
	// generations are those that some shard holds.
	generations map[uint64]*catalog.Generation

	life  context.Context
	end   context.CancelFunc
	tasks sync.WaitGroup
}

// Start follows the store and the shards until Close. Shards may come later.
func Start(ctx context.Context, config Config) (*Coordinator, error) {
	if config.Logger == nil {
		config.Logger = slog.New(slog.DiscardHandler)
	}
	follower, err := catalog.Follow(ctx, config.Store, config.Logger)
	if err != nil {
		return nil, err
	}
	f := &Coordinator{
		config:      config,
		follower:    follower,
		lane:        admit.NewLimiter("queries", mostRunning, mostWaiting, queuePatience),
		metrics:     newMetrics(config.Registerer),
		stale:       make(chan struct{}, 1),
		unknown:     make(chan struct{}, 1),
		generations: map[uint64]*catalog.Generation{},
	}
	f.life, f.end = context.WithCancel(context.WithoutCancel(ctx))
	members, membersChanged := config.Peers.Members()
	latest, latestChanged := follower.Latest()
	f.chart.Store(f.draw(&chart{}, f.muster(nil, members), latest))
	f.registerGauges()
	f.tasks.Go(func() { follower.Run(f.life) })
	f.tasks.Go(func() { f.keepChart(membersChanged, latestChanged) })
	f.tasks.Go(f.learnGenerations)
	f.await(ctx, firstLook, (*chart).heardAll)
	return f, nil
}

// Close stops following. Calls under way run to their end.
func (f *Coordinator) Close() {
	f.end()
	f.tasks.Wait()
}

// keepChart draws a new chart whenever the members, their inventories or the catalog change.
func (f *Coordinator) keepChart(membersChanged, latestChanged <-chan struct{}) {
	for {
		old := f.chart.Load()
		crew := old.crew
		latest := old.latest
		select {
		case <-f.life.Done():
			return
		case <-membersChanged:
			var members []membership.Member
			members, membersChanged = f.config.Peers.Members()
			crew = f.muster(crew, members)
		case <-latestChanged:
			latest, latestChanged = f.follower.Latest()
		case <-f.stale:
		}
		f.chart.Store(f.draw(old, crew, latest))
		close(old.replaced)
	}
}

// learnGenerations reads the generations that shards hold. It is apart from keepChart, which must not wait for the store.
func (f *Coordinator) learnGenerations() {
	for {
		select {
		case <-f.life.Done():
			return
		case <-f.unknown:
		}
		held := map[uint64]*catalog.Generation{}
		for _, p := range f.chart.Load().crew.shards {
			for _, holding := range p.report.Load().holdings {
				if _, tried := held[holding.Generation]; !tried {
					held[holding.Generation] = f.read(holding.Generation)
				}
			}
		}
		f.mu.Lock()
		f.generations = held
		f.mu.Unlock()
		signal(f.stale)
		// One that could not be read is asked for again by the next chart.
		select {
		case <-f.life.Done():
		case <-time.After(wire.Heartbeat):
		}
	}
}

// read returns nil for a generation that cannot be read now.
func (f *Coordinator) read(number uint64) *catalog.Generation {
	if generation := f.known(number); generation != nil {
		return generation
	}
	generation, _ := f.follower.Get(f.life, number)
	return generation
}

func (f *Coordinator) known(number uint64) *catalog.Generation {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.generations[number]
}

// await returns the first chart that is good, or the last one seen when patience or the context ends.
func (f *Coordinator) await(ctx context.Context, patience time.Duration, good func(*chart) bool) *chart {
	c := f.chart.Load()
	if good(c) {
		return c
	}
	for limit := time.After(patience); !good(c); c = f.chart.Load() {
		select {
		case <-c.replaced:
		case <-limit:
			return c
		case <-ctx.Done():
			return c
		}
	}
	return c
}

func signal(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}
