package shard

import (
	"context"
	"hash/maphash"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tine-search/tine/internal/cluster/admit"
	"github.com/tine-search/tine/internal/cluster/wire"
)

// A request counts as cheap until it has read its allowance of text. The more attempts of its kind are being stopped,
// the smaller that is, so that turning away a flood of expensive requests takes a bounded part of the machine.
const (
	quickAllowance = 8 << 20
	leastAllowance = 128 << 10
	// wastePerCore is the text that stopped attempts of a kind may read in a second: about a twentieth of what a core can.
	wastePerCore = 12 << 20
	// quickBudget catches work that is not reading. It is generous, as on a swamped machine even cheap requests are late.
	quickBudget = 250 * time.Millisecond
	// grudge is the longest that a request which overstayed is taken to be expensive.
	grudge = 5 * time.Second
)

// A gate keeps cheap requests quick beside expensive ones, without knowing beforehand which is which.
// Every request starts in the quick lane. One that proves expensive moves to the slow lane if that has room;
// if not, it is stopped, queues for the slow lane and starts over there.
type gate struct {
	quick, slow *admit.Limiter
	cores       int
	// These count stopped attempts by kind, so that a flood of counts, say, does not have first pages taken for expensive.
	pageStops, streamStops, otherStops rate

	// overstayed holds fingerprints of requests that used up quickBudget, so that a client that repeats one
	// does not fill the quick lane with attempts.
	overstayed [1024]atomic.Uint64
	seed       maphash.Seed
}

func newGate(cores int) *gate {
	return &gate{
		cores: cores,
		quick: admit.NewLimiter("queries", 2*cores, max(128, 16*cores), 2*time.Second),
		// One request can use every core, so more at once would only lengthen the quick lane's wait for a core.
		slow: admit.NewLimiter("expensive queries", min(max(2, cores/2), 16), min(max(16, 2*cores), 32), 5*time.Second),
		seed: maphash.MakeSeed(),
	}
}

type work func(context.Context) (*wire.Reply, error)

func (g *gate) run(ctx context.Context, request *wire.Request, do work) (*wire.Reply, error) {
	if !g.slow.Full() || !g.hasOverstayed(request) {
		if reply, finished, err := g.attempt(ctx, request, do); finished {
			return reply, err
		}
	}
	if err := g.slow.Acquire(ctx); err != nil {
		return nil, err
	}
	defer g.slow.Release()
	return do(admit.WithBudget(ctx, 0, func() {}))
}

// attempt runs a request from the quick lane. It is not finished if it had to be stopped.
func (g *gate) attempt(ctx context.Context, request *wire.Request, do work) (reply *wire.Reply, finished bool, err error) {
	if err := g.quick.Acquire(ctx); err != nil {
		return nil, true, err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	moved := make(chan bool, 1)
	var decided atomic.Bool
	move := func() {
		if decided.Swap(true) {
			return
		}
		ok := g.slow.TryAcquire()
		if ok {
			g.quick.Release()
		} else {
			stop()
		}
		moved <- ok
	}
	overstay := time.AfterFunc(quickBudget, move)
	defer overstay.Stop()
	reply, err = do(admit.WithBudget(ctx, g.allowance(request), move))
	switch {
	case !decided.Swap(true):
		g.quick.Release()
	case <-moved:
		g.slow.Release()
	default:
		g.quick.Release()
		g.stops(request).add(1)
		if !overstay.Stop() {
			slot, mark := g.slot(request)
			slot.Store(mark)
		}
		return reply, err == nil, err
	}
	return reply, true, err
}

func (g *gate) allowance(request *wire.Request) int64 {
	if !g.slow.Full() {
		return quickAllowance
	}
	return int64(max(leastAllowance, min(quickAllowance, float64(wastePerCore*g.cores)/(1+g.stops(request).add(0)))))
}

func (g *gate) stops(request *wire.Request) *rate {
	switch {
	case request.Search == nil:
		return &g.otherStops
	case request.Search.Lines == 0:
		return &g.streamStops
	}
	return &g.pageStops
}

func (g *gate) hasOverstayed(request *wire.Request) bool {
	slot, mark := g.slot(request)
	return slot.Load() == mark
}

// slot gives a request a new mark for each period of grudge, so that the old one lapses.
func (g *gate) slot(request *wire.Request) (slot *atomic.Uint64, mark uint64) {
	fingerprint := request.Fingerprint(g.seed)
	return &g.overstayed[fingerprint%uint64(len(g.overstayed))], fingerprint + uint64(time.Now().UnixNano()/int64(grudge))
}

// A rate is events in a second, as a decaying average.
type rate struct {
	mu    sync.Mutex
	value float64
	asOf  time.Time
}

// add counts more events, and returns the rate.
func (r *rate) add(more float64) float64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	now := time.Now()
	r.value = r.value*math.Exp(-now.Sub(r.asOf).Seconds()) + more
	r.asOf = now
	return r.value
}
