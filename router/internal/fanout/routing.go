package fanout

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tine-search/tine/internal/lru"
	"github.com/tine-search/tine/internal/storage/catalog"
)

// maxCachedRoutes bounds the generations whose routes are kept, since cursors can name any number of them.
const maxCachedRoutes = 8

// A routingTable says which shards have which slices at one moment. It is replaced rather than changed,
// so queries read it without a lock.
type routingTable struct {
	peers  *peerSet
	states map[*peer]*peerState
	// current is the generation to answer from, and latest the newest in the store.
	current, latest *catalog.Generation
	// minGeneration is the newest generation that ever had all its slices ready. Answers never come from an older one.
	minGeneration uint64
	// lagSince is when current was chosen or, if later, when a newer generation was first seen.
	lagSince time.Time
	// replaced closes when there is a newer table.
	replaced chan struct{}

	routes *lru.Cache[uint64, [][]*peer]
}

// rebuild makes the table that follows old. It serves the newest generation that has every slice ready or,
// if there is none, the one with the largest share of its slices ready.
func (c *Coordinator) rebuild(old *routingTable, peers *peerSet, latest *catalog.Generation) *routingTable {
	t := &routingTable{
		peers:         peers,
		states:        map[*peer]*peerState{},
		current:       latest,
		latest:        latest,
		minGeneration: old.minGeneration,
		replaced:      make(chan struct{}),
		routes:        lru.New[uint64, [][]*peer](maxCachedRoutes),
	}
	for _, p := range peers.shards {
		t.states[p] = p.state.Load()
	}
	if old.current != nil && old.current.Number > latest.Number && old.current.Number == t.minGeneration {
		t.current = old.current
	}
	best := t.coverage(t.current)
	for _, number := range t.candidates() {
		generation := c.known(number)
		for _, loaded := range []*catalog.Generation{latest, old.latest, old.current} {
			if loaded != nil && loaded.Number == number {
				generation = loaded
			}
		}
		if generation == nil {
			signal(c.needLoad)
			continue
		}
		coverage := t.coverage(generation)
		if coverage > best || coverage == best && number > t.current.Number {
			t.current = generation
			best = coverage
		}
	}
	t.lagSince = time.Now()
	if old.current != nil && old.current.Number == t.current.Number && old.lag() > 0 {
		t.lagSince = old.lagSince
	}
	if best == 1 && t.current.Number > t.minGeneration {
		t.minGeneration = t.current.Number
		c.config.Logger.Info("serving a generation", "generation", t.minGeneration, "repos", len(t.current.Repos))
	}
	return t
}

// candidates lists, oldest first, the generations that some shard has open and that are recent enough to serve.
func (t *routingTable) candidates() []uint64 {
	numbers := map[uint64]bool{}
	for _, state := range t.states {
		for _, open := range state.generations {
			// The empty generation 0 is always complete, but would answer "no hits" for a store that has some.
			if open.Generation >= max(t.minGeneration, 1) {
				numbers[open.Generation] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(numbers))
}

// lag counts the committed generations that are not yet served.
func (t *routingTable) lag() int {
	return int(t.latest.Number - min(t.latest.Number, t.current.Number))
}

// coverage is the share of a generation's slices that some shard has ready.
func (t *routingTable) coverage(generation *catalog.Generation) float64 {
	if len(generation.Slices) == 0 {
		return 0
	}
	ready := 0
	for _, replicas := range t.replicas(generation) {
		ready += min(len(replicas), 1)
	}
	return float64(ready) / float64(len(generation.Slices))
}

// replicas lists, for each slice, the shards that have it ready.
func (t *routingTable) replicas(generation *catalog.Generation) [][]*peer {
	replicas := make([][]*peer, len(generation.Slices))
	for p, state := range t.states {
		for _, slice := range state.ready(generation) {
			if 0 <= slice && slice < len(replicas) {
				replicas[slice] = append(replicas[slice], p)
			}
		}
	}
	return replicas
}

// routesFor lists, for each slice, the shards to ask in turn: those that have it ready, then its other owners, which
// open it when asked. The first owner is preferred, so that each slice is warm in the memory of one shard.
func (t *routingTable) routesFor(generation *catalog.Generation) [][]*peer {
	if routes, ok := t.routes.Get(generation.Number); ok && len(routes) == len(generation.Slices) {
		return routes
	}
	routes := t.replicas(generation)
	for slice := range routes {
		owners := t.peers.ownersOf(slice)
		rank := func(p *peer) uint { return uint(slices.Index(owners, p.name)) } // Not an owner: last.
		slices.SortFunc(routes[slice], func(a, b *peer) int {
			return cmp.Or(cmp.Compare(rank(a), rank(b)), strings.Compare(a.name, b.name))
		})
		for _, owner := range owners {
			if p := t.peers.shards[owner]; !slices.Contains(routes[slice], p) {
				routes[slice] = append(routes[slice], p)
			}
		}
	}
	t.routes.Add(generation.Number, routes, 1)
	return routes
}

func (t *routingTable) allPeersKnown() bool {
	for _, state := range t.states {
		if !state.known() {
			return false
		}
	}
	return true
}
