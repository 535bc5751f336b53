package shard

import (
	"context"
	"hash/maphash"
	"sync/atomic"
	"time"

	"github.com/tine-search/tine/internal/admit"
	"github.com/tine-search/tine/internal/wire"
)

// quickBudget is how long a request counts as cheap: a few of the scheduler's time slices.
const quickBudget = 50 * time.Millisecond

// A gate keeps cheap requests quick beside expensive ones, without knowing beforehand which is which.
// Every request starts in the quick lane. One that outstays its budget moves to the slow lane if that has room;
// if not, it is stopped, queues for the slow lane and starts over there.
type gate struct {
	quick, slow *admit.Lane
	budget      time.Duration

	// expensive holds fingerprints of requests that proved slow, so that a client that repeats one
	// does not use up the quick lane with attempts.
	expensive [1024]atomic.Uint64
	seed      maphash.Seed
}

func newGate(cores int) *gate {
	return &gate{
		quick: admit.NewLane("queries", 2*cores, max(128, 16*cores), 2*time.Second),
		// One request can use every core, so more at once would only lengthen the quick lane's wait for a core.
		slow:   admit.NewLane("expensive queries", max(2, cores/2), max(32, 4*cores), 5*time.Second),
		budget: quickBudget,
		seed:   maphash.MakeSeed(),
	}
}

type work func(context.Context) (*wire.Reply, error)

func (g *gate) run(ctx context.Context, request *wire.Request, do work) (*wire.Reply, error) {
	if !g.slow.Full() || !g.isExpensive(request) {
		if reply, finished, err := g.attempt(ctx, request, do); finished {
			return reply, err
		}
	}
	if err := g.slow.Enter(ctx); err != nil {
		return nil, err
	}
	defer g.slow.Leave()
	start := time.Now()
	reply, err := do(ctx)
	if err == nil && time.Since(start) < g.budget {
		// It was the machine that was slow.
		slot, fingerprint := g.slot(request)
		slot.CompareAndSwap(fingerprint, 0)
	}
	return reply, err
}

// attempt runs a request from the quick lane. It is not finished if it had to be stopped.
func (g *gate) attempt(ctx context.Context, request *wire.Request, do work) (reply *wire.Reply, finished bool, err error) {
	if err := g.quick.Enter(ctx); err != nil {
		return nil, true, err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	moved := make(chan bool, 1)
	overstay := time.AfterFunc(g.budget, func() {
		ok := g.slow.TryEnter()
		if ok {
			g.quick.Leave()
		} else {
			stop()
		}
		moved <- ok
	})
	reply, err = do(ctx)
	switch {
	case overstay.Stop():
		g.quick.Leave()
	case <-moved:
		g.slow.Leave()
	default:
		g.quick.Leave()
		slot, fingerprint := g.slot(request)
		slot.Store(fingerprint)
		return reply, err == nil, err
	}
	return reply, true, err
}

func (g *gate) isExpensive(request *wire.Request) bool {
	slot, fingerprint := g.slot(request)
	return slot.Load() == fingerprint
}

func (g *gate) slot(request *wire.Request) (*atomic.Uint64, uint64) {
	fingerprint := request.Fingerprint(g.seed)
	return &g.expensive[fingerprint%uint64(len(g.expensive))], fingerprint
}
