// Package admit bounds how much work runs and waits at once, and refuses the rest quickly.
package admit

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/tine-search/tine/internal/api"
)

// A Limiter lets some run at once and some more wait their turn, in order of arrival.
// Each wait in vain shortens the queue by one until the lane next has room, so that under a lasting overload
// those who would not get their turn are refused at once.
type Limiter struct {
	what     string
	running  chan struct{}
	waiting  atomic.Int64
	queue    int64
	patience time.Duration
	// inVain counts the waits that ran out since a place was last free.
	inVain atomic.Int64
}

// NewLimiter makes a lane in which nobody waits longer than patience. Refusals call its users what.
func NewLimiter(what string, running, queue int, patience time.Duration) *Limiter {
	return &Limiter{what: what, running: make(chan struct{}, running), queue: int64(queue), patience: patience}
}

// TryAcquire takes a free place, if there is one.
func (l *Limiter) TryAcquire() bool {
	select {
	case l.running <- struct{}{}:
		l.inVain.Store(0)
		return true
	default:
		return false
	}
}

// Acquire waits for a place. It fails with api.Overloaded or with the context's error.
func (l *Limiter) Acquire(ctx context.Context) error {
	if l.TryAcquire() {
		return nil
	}
	defer l.waiting.Add(-1)
	if l.waiting.Add(1) <= max(1, l.queue-l.inVain.Load()) {
		select {
		case l.running <- struct{}{}:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(l.patience):
			l.inVain.Add(1)
		}
	}
	return api.Errorf(api.Overloaded, "too many %s at once; try again shortly", l.what)
}

// Release gives a place up.
func (l *Limiter) Release() { <-l.running }

// Full says that a newcomer would wait.
func (l *Limiter) Full() bool { return len(l.running) == cap(l.running) }

// Running counts those who have a place.
func (l *Limiter) Running() int { return len(l.running) }

// Waiting counts those who wait for one.
func (l *Limiter) Waiting() int { return int(l.waiting.Load()) }
