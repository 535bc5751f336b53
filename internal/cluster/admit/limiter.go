// Package admit is admission control. A Limiter bounds how much work runs and waits at once, and rejects the rest
// quickly. A budget tells expensive queries from cheap ones by how much they read. A Reservation makes work on
// large files take turns, and TakeTurn does so for whole requests.
package admit

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/tine-search/tine/internal/api"
)

// A Limiter is a semaphore with a bounded first-in, first-out queue.
// Each wait that times out shortens the queue, until a slot is next free. So under sustained overload,
// requests that would time out anyway are rejected at once.
type Limiter struct {
	what                 string
	slots                *semaphore.Weighted
	maxRunning, maxQueue int64
	timeout              time.Duration
	// These count slots: in use, waited for, and waited for in vain since one was last free.
	running, waiting, timeouts atomic.Int64
}

// NewLimiter returns a limiter with maxRunning slots. Callers may wait up to timeout for maxQueue more.
// Its error says "too many <what> at once".
func NewLimiter(what string, maxRunning, maxQueue int, timeout time.Duration) *Limiter {
	return &Limiter{
		what: what, slots: semaphore.NewWeighted(int64(maxRunning)),
		maxRunning: int64(maxRunning), maxQueue: int64(maxQueue), timeout: timeout,
	}
}

// TryAcquire takes a free slot, if there is one.
func (l *Limiter) TryAcquire() bool { return l.tryAcquire(1) }

func (l *Limiter) tryAcquire(slots int64) bool {
	if !l.slots.TryAcquire(slots) {
		return false
	}
	l.running.Add(slots)
	l.timeouts.Store(0)
	return true
}

// Acquire waits for a slot. It fails with api.Overloaded or with the context's error.
func (l *Limiter) Acquire(ctx context.Context) error { return l.AcquireN(ctx, 1) }

// AcquireN is Acquire for work that takes several slots, but no more than the limiter has.
func (l *Limiter) AcquireN(ctx context.Context, count int) error {
	slots := int64(count)
	if l.tryAcquire(slots) {
		return nil
	}
	defer l.waiting.Add(-slots)
	if l.waiting.Add(slots) <= max(slots, l.maxQueue-l.timeouts.Load()) {
		wait, cancel := context.WithTimeout(ctx, l.timeout)
		defer cancel()
		if l.slots.Acquire(wait, slots) == nil {
			l.running.Add(slots)
			return nil
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		l.timeouts.Add(slots)
	}
	return api.Errorf(api.Overloaded, "too many %s at once; try again shortly", l.what)
}

// Release frees a slot.
func (l *Limiter) Release() { l.ReleaseN(1) }

// ReleaseN frees the slots of an AcquireN.
func (l *Limiter) ReleaseN(count int) {
	l.running.Add(-int64(count))
	l.slots.Release(int64(count))
}

// Full reports whether Acquire would have to wait.
func (l *Limiter) Full() bool { return l.running.Load() == l.maxRunning || l.waiting.Load() > 0 }

// Running counts the slots in use.
func (l *Limiter) Running() int { return int(l.running.Load()) }

// Waiting counts the slots that callers in the queue want.
func (l *Limiter) Waiting() int { return int(l.waiting.Load()) }
