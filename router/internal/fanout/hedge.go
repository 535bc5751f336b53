package fanout

import (
	"slices"
	"sync/atomic"
	"time"
)

const (
	// lookInterval is how often a gathering looks at the calls that it still waits for.
	lookInterval = 100 * time.Millisecond
	// straggling is how many times longer than the others a call may take before it is hedged.
	straggling = 3
	// One request in hedgeCost may be hedged against a shard that is alive, and hedgeBurst in a row.
	// The query may just be expensive, and doubling all of those would tip a busy cluster over.
	hedgeCost  = 10
	hedgeBurst = 10
)

// hedge gives up the calls to shards that are down, and returns second calls for those that are late.
func (g *gathering) hedge() (hedges []*call) {
	for _, c := range slices.Clone(g.calls) {
		switch {
		case c.peer.hopeless():
			g.forget(c)
		case c.peer.silent() || g.straggles(c) && len(g.hedgeable(c)) > 0 && g.fleet.hedges.spend():
			hedges = append(hedges, g.plan(g.hedgeable(c))...)
		}
	}
	g.fleet.metrics.hedges.Add(float64(len(hedges)))
	return hedges
}

// hedgeable lists the slices of a call that some other shard is fit to take. When all are late, as when it is
// this process that is short of time, a second call would only add to the trouble.
func (g *gathering) hedgeable(c *call) []int {
	routes := g.fleet.chart.Load().routesOf(g.generation)
	return slices.DeleteFunc(slices.Clone(c.slices), func(slice int) bool {
		state := &g.slices[slice]
		next := choose(routes[slice], state.asked)
		return !state.open() || state.pending > 1 || next == nil || next.silent() || next.swamped()
	})
}

func (g *gathering) straggles(c *call) bool {
	return len(g.calls) == 1 && time.Since(c.started) > straggling*g.slowest
}

// A hedgeBudget counts what has been spent and not yet earned back.
type hedgeBudget struct{ owed atomic.Int64 }

func (b *hedgeBudget) earn() {
	if owed := b.owed.Load(); owed > 0 {
		b.owed.CompareAndSwap(owed, owed-1)
	}
}

func (b *hedgeBudget) spend() bool {
	if b.owed.Load() > (hedgeBurst-1)*hedgeCost {
		return false
	}
	b.owed.Add(hedgeCost)
	return true
}
