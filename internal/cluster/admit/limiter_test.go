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
		// The limiter serves 50 a second, so most of a full queue would time out.
		const (
			running  = 5
			maxQueue = 200
			cost     = 100 * time.Millisecond
			seconds  = 10
		)
		limiter := NewLimiter("queries", running, maxQueue, time.Second)
		var served, refusedLate atomic.Int64
		var clients sync.WaitGroup
		offer := func(cost time.Duration) {
			clients.Go(func() {
				start := time.Now()
				if limiter.Acquire(t.Context()) == nil {
					time.Sleep(cost)
					limiter.Release()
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
		if served.Load() < 50*seconds || refusedLate.Load() > maxQueue {
			t.Errorf("served %d, and refused %d only after a wait", served.Load(), refusedLate.Load())
		}

		served.Store(0)
		for range running + maxQueue {
			offer(time.Millisecond)
		}
		clients.Wait()
		if served.Load() != running+maxQueue {
			t.Errorf("afterwards, served %d of a burst that fits the queue", served.Load())
		}
	})
}
