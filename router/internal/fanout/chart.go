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

// A chart is where the slices are at one moment. Queries read it without waiting for whoever draws the next.
type chart struct {
	crew    *crew
	reports map[*peer]*report
	// current is the generation to answer from, and latest the newest in the store.
	current, latest *catalog.Generation
	// floor is the newest generation that was ever whole. Answers never go back beyond it.
	floor uint64
	// behindSince is when current was chosen or, if later, when a newer generation was first seen.
	behindSince time.Time
	// replaced closes when there is a newer chart.
	replaced chan struct{}

	routes *lru.Cache[uint64, [][]*peer]
}

// draw picks the newest generation that has every slice ready. Failing that, it picks the one that lacks the least.
func (f *Coordinator) draw(old *chart, crew *crew, latest *catalog.Generation) *chart {
	c := &chart{
		crew: crew, reports: map[*peer]*report{}, current: latest, latest: latest, floor: old.floor,
		replaced: make(chan struct{}), routes: lru.New[uint64, [][]*peer](maxCachedRoutes),
	}
	held := map[uint64]bool{}
	for _, p := range crew.shards {
		c.reports[p] = p.report.Load()
		for _, holding := range c.reports[p].holdings {
			// The empty generation 0 is always whole, but says "no hits" of a store that has some.
			if holding.Generation >= max(c.floor, 1) {
				held[holding.Generation] = true
			}
		}
	}
	if old.current != nil && old.current.Number > latest.Number && old.current.Number == c.floor {
		c.current = old.current
	}
	best := c.coverage(c.current)
	for _, number := range slices.Sorted(maps.Keys(held)) {
		generation := f.known(number)
		for _, atHand := range []*catalog.Generation{latest, old.latest, old.current} {
			if atHand != nil && atHand.Number == number {
				generation = atHand
			}
		}
		if generation == nil {
			signal(f.unknown)
			continue
		}
		if coverage := c.coverage(generation); coverage > best || coverage == best && number > c.current.Number {
			c.current = generation
			best = coverage
		}
	}
	c.behindSince = time.Now()
	if old.current != nil && old.current.Number == c.current.Number && old.lag() > 0 {
		c.behindSince = old.behindSince
	}
	if best == 1 && c.current.Number > c.floor {
		c.floor = c.current.Number
		f.config.Logger.Info("serving a generation", "generation", c.floor, "repos", len(c.current.Repos))
	}
	return c
}

// coverage is the share of a generation's slices that some shard has ready.
func (c *chart) coverage(generation *catalog.Generation) float64 {
	if len(generation.Slices) == 0 {
		return 0
	}
	ready := 0
	for _, holders := range c.holders(generation) {
		ready += min(len(holders), 1)
	}
	return float64(ready) / float64(len(generation.Slices))
}

// holders lists, for each slice, the shards that have it ready.
func (c *chart) holders(generation *catalog.Generation) [][]*peer {
	holders := make([][]*peer, len(generation.Slices))
	for p, r := range c.reports {
		for _, slice := range r.ready(generation) {
			if 0 <= slice && slice < len(holders) {
				holders[slice] = append(holders[slice], p)
			}
		}
	}
	return holders
}

func (r *report) ready(generation *catalog.Generation) []int {
	for _, holding := range r.holdings {
		if holding.Generation == generation.Number && holding.Stamp == generation.Stamp() {
			return holding.Slices
		}
	}
	return nil
}

// routesOf lists, for each slice, the shards to ask in turn: those that have it ready, then its other owners, which
// open it when asked. The first owner is preferred, so that each slice is warm in the memory of one shard.
func (c *chart) routesOf(generation *catalog.Generation) [][]*peer {
	if routes, ok := c.routes.Get(generation.Number); ok && len(routes) == len(generation.Slices) {
		return routes
	}
	routes := c.holders(generation)
	for slice := range routes {
		owners := c.crew.ownersOf(slice)
		rank := func(p *peer) uint { return uint(slices.Index(owners, p.name)) } // Not an owner: last.
		slices.SortFunc(routes[slice], func(a, b *peer) int {
			return cmp.Or(cmp.Compare(rank(a), rank(b)), strings.Compare(a.name, b.name))
		})
		for _, owner := range owners {
			if p := c.crew.shards[owner]; !slices.Contains(routes[slice], p) {
				routes[slice] = append(routes[slice], p)
			}
		}
	}
	c.routes.Add(generation.Number, routes, 1)
	return routes
}

func (c *chart) heardAll() bool {
	for _, r := range c.reports {
		if !r.heard() {
			return false
		}
	}
	return true
}
