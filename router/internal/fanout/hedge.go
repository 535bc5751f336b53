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
	// One request in hedgeCost may be hedged against a shard that is alive, and hedgeBurst in a row.
	// The query may just be expensive, and doubling all of those would tip a busy cluster over.
	hedgeCost  = 10
	hedgeBurst = 10
)

// hedge abandons the calls to shards that are down, and returns backup calls for those that are late.
func (g *gatherer) hedge() (hedges []*call) {
	for _, c := range slices.Clone(g.calls) {
		switch {
		case c.peer.down():
			g.removeCall(c)
		case c.peer.unresponsive() || g.isStraggler(c) && len(g.hedgeable(c)) > 0 && g.coordinator.hedges.spend():
			hedges = append(hedges, g.assign(g.hedgeable(c))...)
		}
	}
	g.coordinator.metrics.hedges.Add(float64(len(hedges)))
	return hedges
}

// hedgeable lists the slices of a call that some other shard is healthy enough to take. When all are late, as when
// this process is the one short of CPU, a backup call would only add load.
func (g *gatherer) hedgeable(c *call) []int {
	routes := g.coordinator.table.Load().routesFor(g.generation)
	return slices.DeleteFunc(slices.Clone(c.slices), func(slice int) bool {
		state := &g.slices[slice]
		next := pickPeer(routes[slice], state.tried)
		return !state.needsReply() || state.pending > 1 || next == nil || next.unresponsive() || next.overloaded()
	})
}

func (g *gatherer) isStraggler(c *call) bool {
	return len(g.calls) == 1 && time.Since(c.started) > stragglerFactor*g.slowest
}

// A hedgeBudget is a token bucket: each request earns one token, and each hedge spends hedgeCost.
type hedgeBudget struct{ debt atomic.Int64 }

func (b *hedgeBudget) earn() {
	if debt := b.debt.Load(); debt > 0 {
		b.debt.CompareAndSwap(debt, debt-1)
	}
}

func (b *hedgeBudget) spend() bool {
	if b.debt.Load() > (hedgeBurst-1)*hedgeCost {
		return false
	}
	b.debt.Add(hedgeCost)
	return true
}
