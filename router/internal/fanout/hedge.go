package fanout

import (
	"slices"
	"sync/atomic"
	"time"
)

const (
	// hedgeInterval is how often a gatherer checks whether its calls in flight are late.
	hedgeInterval = 100 * time.Millisecond
	// stragglerFactor is how many times longer than the others a call may take before it is hedged.
	stragglerFactor = 3
	// stragglerShare is the share of a request's calls, as one in so many, that can be stragglers. One always can.
	stragglerShare = 10
	// A request earns a token for every callsPerToken calls or part of that. Hedging a call to a shard that is alive
	// costs hedgeCost, and hedgeBurst can be hedged in a row. The query may just be expensive, and doubling all of
	// those would tip a busy cluster over.
	callsPerToken = 3
	hedgeCost     = 10
	hedgeBurst    = 10
)

// hedge abandons the calls to shards that are down, and returns backup calls for those that are late.
func (g *gatherer) hedge() (hedges []*call) {
	var stragglers []*call
	fewRemain := g.fewRemain()
	for _, c := range slices.Clone(g.calls) {
		switch {
		case c.peer.down():
			g.removeCall(c)
		case c.peer.unresponsive():
			hedges = append(hedges, g.assign(g.hedgeable(c))...)
		case fewRemain && time.Since(c.started) > stragglerFactor*g.slowest && len(g.hedgeable(c)) > 0:
			stragglers = append(stragglers, c)
		}
	}
	// The request is as slow as its slowest call, so hedging only some stragglers would gain nothing.
	if len(stragglers) > 0 && g.coordinator.hedges.spend(len(stragglers)) {
		for _, c := range stragglers {
			hedges = append(hedges, g.assign(g.hedgeable(c))...)
		}
	}
	g.coordinator.metrics.hedges.Add(float64(len(hedges)))
	return hedges
}

// fewRemain reports whether enough of the first calls have ended to tell how long a call should take.
func (g *gatherer) fewRemain() bool {
	remaining := 0
	for _, c := range g.calls {
		if c.isFirst {
			remaining++
		}
	}
	return remaining <= max(g.firstCalls/stragglerShare, 1)
}

// hedgeable lists the slices of a call that some other shard is healthy enough to take. When all are late, as when
// this process is the one short of CPU, a backup call would only add load.
func (g *gatherer) hedgeable(c *call) []int {
	routes := g.coordinator.table.Load().routesFor(g.generation)
	return slices.DeleteFunc(slices.Clone(c.slices), func(slice int) bool {
		state := g.state(slice)
		next := pickPeer(routes[slice], state.tried)
		return !state.needsReply() || state.pending > 1 || next == nil || next.unresponsive() || next.overloaded()
	})
}

// A hedgeBudget is a token bucket.
type hedgeBudget struct{ debt atomic.Int64 }

func (b *hedgeBudget) earn(calls int) {
	tokens := int64(calls+callsPerToken-1) / callsPerToken
	if debt := b.debt.Load(); debt > 0 {
		b.debt.CompareAndSwap(debt, max(debt-tokens, 0))
	}
}

func (b *hedgeBudget) spend(calls int) bool {
	if b.debt.Load() > (hedgeBurst-1)*hedgeCost {
		return false
	}
	b.debt.Add(int64(calls) * hedgeCost)
	return true
}
