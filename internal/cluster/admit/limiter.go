// Package admit is admission control. A Limiter bounds how much work runs and waits at once, and rejects the rest
// quickly. A budget tells expensive queries from cheap ones by how much they read.
package admit

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/tine-search/tine/internal/api"
)

// A Limiter is a semaphore with a bounded first-in, first-out queue.
// Each wait that times out shortens the queue by one, until a slot is next free. So under sustained overload,
// requests that would time out anyway are rejected at once.
type Limiter struct {
	what     string
	running  chan struct{}
	waiting  atomic.Int64
	maxQueue int64
	timeout  time.Duration
	// timeouts counts the waits that timed out since a slot was last free.
	timeouts atomic.Int64
}

// NewLimiter returns a limiter with maxRunning slots, for which maxQueue callers may wait up to timeout.
// Its error says "too many <what> at once".
func NewLimiter(what string, maxRunning, maxQueue int, timeout time.Duration) *Limiter {
	return &Limiter{what: what, running: make(chan struct{}, maxRunning), maxQueue: int64(maxQueue), timeout: timeout}
}

// TryAcquire takes a free slot, if there is one.
func (l *Limiter) TryAcquire() bool {
	select {
	case l.running <- struct{}{}:
		l.timeouts.Store(0)
		return true
	default:
		return false
	}
}

// Acquire waits for a slot. It fails with api.Overloaded or with the context's error.
func (l *Limiter) Acquire(ctx context.Context) error {
	if l.TryAcquire() {
		return nil
	}
	defer l.waiting.Add(-1)
	if l.waiting.Add(1) <= max(1, l.maxQueue-l.timeouts.Load()) {
		select {
		case l.running <- struct{}{}:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(l.timeout):
			l.timeouts.Add(1)
		}
	}
	return api.Errorf(api.Overloaded, "too many %s at once; try again shortly", l.what)
}

// Release frees a slot.
func (l *Limiter) Release() { <-l.running }

// Full reports whether Acquire would have to wait.
func (l *Limiter) Full() bool { return len(l.running) == cap(l.running) }

// Running counts the slots in use.
func (l *Limiter) Running() int { return len(l.running) }

// Waiting counts the callers in the queue.
func (l *Limiter) Waiting() int { return int(l.waiting.Load()) }
