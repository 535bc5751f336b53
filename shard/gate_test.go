package shard

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/admit"
	"github.com/tine-search/tine/internal/cluster/wire"
)

// pass sends a request that takes some time through a gate, and counts how often it is started.
func pass(ctx context.Context, g *gate, path string, cost time.Duration, starts *atomic.Int64) (time.Duration, error) {
	start := time.Now()
	_, err := g.run(ctx, &wire.Request{Read: &wire.ReadRequest{Path: path}}, func(ctx context.Context) (*wire.Reply, error) {
		starts.Add(1)
		pause(ctx, cost)
		return &wire.Reply{}, ctx.Err()
	})
	return time.Since(start), err
}

func TestExpensiveRequestAloneRunsOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var starts atomic.Int64
		if took, err := pass(t.Context(), newGate(2), "big", time.Second, &starts); err != nil || took != time.Second || starts.Load() != 1 {
			t.Errorf("took %v in %d starts (%v)", took, starts.Load(), err)
		}
	})
}

func TestTurningAwayAFloodReadsLittle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const cores, seconds, perSecond = 2, 20, 50
		g := newGate(cores)
		for g.slow.TryAcquire() {
		}
		var flood sync.WaitGroup
		var read atomic.Int64
		for range seconds * perSecond {
			flood.Go(func() {
				_, err := g.run(t.Context(), &wire.Request{}, func(ctx context.Context) (*wire.Reply, error) {
					for ; ctx.Err() == nil; read.Add(4096) {
						admit.Spend(ctx, 4096)
					}
					return nil, ctx.Err()
				})
				if problem, ok := errors.AsType[*api.Error](err); !ok || problem.Problem != api.Overloaded {
					t.Errorf("got %v", err)
				}
			})
			time.Sleep(time.Second / perSecond)
		}
		flood.Wait()
		if rate := read.Load() / seconds; rate > wastePerCore*cores*5/4 {
			t.Errorf("read %d bytes a second", rate)
		}
		if time.Sleep(5 * time.Second); g.allowance(&wire.Request{}) != quickAllowance {
			t.Errorf("after the flood the allowance is %d", g.allowance(&wire.Request{}))
		}
	})
}

func TestCheapRequestsStayQuickUnderAFlood(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGate(2)
		var flood sync.WaitGroup
		var served, refused atomic.Int64
		// The slow lane serves two a second, and is offered twenty.
		const offered = 400
		waited := 0
		for range offered {
			flood.Go(func() {
				_, err := pass(t.Context(), g, "big", time.Second, new(atomic.Int64))
				if problem, ok := errors.AsType[*api.Error](err); ok && problem.Problem == api.Overloaded {
					refused.Add(1)
				} else if err == nil {
					served.Add(1)
				}
			})
			synctest.Wait()
			took, err := pass(t.Context(), g, "small", time.Millisecond, new(atomic.Int64))
			if err != nil || took > quickBudget {
				t.Errorf("a cheap request took %v (%v)", took, err)
			}
			if took > time.Millisecond {
				waited++
			}
			time.Sleep(50*time.Millisecond - took)
		}
		flood.Wait()
		if served.Load() < offered/10 || served.Load()+refused.Load() != offered || waited > offered/20 {
			t.Errorf("served %d and refused %d; %d cheap ones waited", served.Load(), refused.Load(), waited)
		}
		if g.quick.Running()+g.slow.Running()+g.quick.Waiting()+g.slow.Waiting() > 0 {
			t.Error("a place was not given back")
		}
	})
}

func TestFloodOfOneKindLeavesTheOthersTheirAllowance(t *testing.T) {
	kinds := map[string]*wire.Request{
		"page":   {Search: &wire.SearchRequest{Lines: 3}},
		"stream": {Search: &wire.SearchRequest{}},
		"count":  {Count: &wire.CountRequest{}},
	}
	for flooding, expensive := range kinds {
		synctest.Test(t, func(t *testing.T) {
			g := newGate(2)
			for g.slow.TryAcquire() {
			}
			read := func(request *wire.Request, size int) error {
				_, err := g.run(t.Context(), request, func(ctx context.Context) (*wire.Reply, error) {
					admit.Spend(ctx, size)
					return &wire.Reply{}, ctx.Err()
				})
				return err
			}
			var flood sync.WaitGroup
			defer flood.Wait()
			for range 200 {
				flood.Go(func() { _ = read(expensive, 1<<30) })
				synctest.Wait()
			}
			for name, cheap := range kinds {
				if name == flooding {
					continue
				}
				if err := read(cheap, quickAllowance); err != nil {
					t.Errorf("a %s in a flood of %ss: %v", name, flooding, err)
				}
			}
		})
	}
}
