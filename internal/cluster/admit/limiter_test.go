package admit

import (
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestLastingOverloadIsRefusedAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// The lane serves 50 a second, so most of a full queue would wait in vain.
		const running, queue, cost, seconds = 5, 200, 100 * time.Millisecond, 10
		lane := NewLimiter("queries", running, queue, time.Second)
		var served, refusedLate atomic.Int64
		var clients sync.WaitGroup
		offer := func(cost time.Duration) {
			clients.Go(func() {
				if start := time.Now(); lane.Acquire(t.Context()) == nil {
					time.Sleep(cost)
					lane.Release()
					served.Add(1)
				} else if time.Since(start) > 0 {
					refusedLate.Add(1)
				}
			})
			synctest.Wait()
		}
		for range 500 * seconds {
			offer(cost)
			time.Sleep(time.Second / 500)
		}
		clients.Wait()
		if served.Load() < 50*seconds || refusedLate.Load() > queue {
			t.Errorf("served %d, and refused %d only after a wait", served.Load(), refusedLate.Load())
		}

		served.Store(0)
		for range running + queue {
			offer(time.Millisecond)
		}
		if clients.Wait(); served.Load() != running+queue {
			t.Errorf("afterwards, served %d of a burst that fits the queue", served.Load())
		}
	})
}
