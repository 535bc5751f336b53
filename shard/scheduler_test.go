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

// submit runs a request that takes some time through a scheduler, and counts how often it is started.
func submit(
	ctx context.Context, s *scheduler, path string, cost time.Duration, starts *atomic.Int64,
) (time.Duration, error) {
	start := time.Now()
	request := &wire.Request{Read: &wire.ReadRequest{Path: path}}
	_, err := s.run(ctx, request, func(ctx context.Context) (*wire.Reply, error) {
		starts.Add(1)
		sleep(ctx, cost)
		return &wire.Reply{}, ctx.Err()
	})
	return time.Since(start), err
}

func TestExpensiveRequestAloneRunsOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var starts atomic.Int64
		took, err := submit(t.Context(), newScheduler(2), "big", time.Second, &starts)
		if err != nil || took != time.Second || starts.Load() != 1 {
			t.Errorf("took %v in %d starts (%v)", took, starts.Load(), err)
		}
	})
}

func TestRejectingAFloodReadsLittle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const cores, seconds, perSecond = 2, 20, 50
		s := newScheduler(cores)
		for s.slow.TryAcquire() {
		}
		var flood sync.WaitGroup
		var read atomic.Int64
		for range seconds * perSecond {
			flood.Go(func() {
				_, err := s.run(t.Context(), &wire.Request{}, func(ctx context.Context) (*wire.Reply, error) {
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
		if ewmaRate := read.Load() / seconds; ewmaRate > wastedBytesPerCore*cores*5/4 {
			t.Errorf("read %d bytes a second", ewmaRate)
		}
		time.Sleep(5 * time.Second)
		if s.byteBudget(&wire.Request{}) != maxQuickBytes {
			t.Errorf("after the flood the budget is %d", s.byteBudget(&wire.Request{}))
		}
	})
}

func TestCheapRequestsStayQuickUnderAFlood(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newScheduler(2)
		var flood sync.WaitGroup
		var served, refused atomic.Int64
		// The slow lane serves two a second, and is offered twenty.
		const offered = 400
		waited := 0
		for range offered {
			flood.Go(func() {
				_, err := submit(t.Context(), s, "big", time.Second, new(atomic.Int64))
				if problem, ok := errors.AsType[*api.Error](err); ok && problem.Problem == api.Overloaded {
					refused.Add(1)
				} else if err == nil {
					served.Add(1)
				}
			})
			synctest.Wait()
			took, err := submit(t.Context(), s, "small", time.Millisecond, new(atomic.Int64))
			if err != nil || took > quickTimeSlice {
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
		if s.quick.Running()+s.slow.Running()+s.quick.Waiting()+s.slow.Waiting() > 0 {
			t.Error("a slot was not released")
		}
	})
}

func TestFloodOfOneKindKeepsTheBudgetOfOthers(t *testing.T) {
	kinds := map[string]*wire.Request{
		"page":   {Search: &wire.SearchRequest{Lines: 3}},
		"stream": {Search: &wire.SearchRequest{}},
		"count":  {Count: &wire.CountRequest{}},
	}
	for flooding, expensive := range kinds {
		synctest.Test(t, func(t *testing.T) {
			s := newScheduler(2)
			for s.slow.TryAcquire() {
			}
			read := func(request *wire.Request, size int) error {
				_, err := s.run(t.Context(), request, func(ctx context.Context) (*wire.Reply, error) {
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
				if err := read(cheap, maxQuickBytes); err != nil {
					t.Errorf("a %s in a flood of %ss: %v", name, flooding, err)
				}
			}
		})
	}
}
