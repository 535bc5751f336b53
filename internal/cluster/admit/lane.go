// Package admit bounds how much work runs and waits at once, and refuses the rest quickly.
package admit

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/tine-search/tine/internal/api"
)

// A Lane lets some run at once and some more wait their turn, in order of arrival.
// Each wait in vain shortens the queue by one until the lane next has room, so that under a lasting overload
// those who would not get their turn are refused at once.
type Lane struct {
	what     string
	running  chan struct{}
	waiting  atomic.Int64
	queue    int64
	patience time.Duration
	// inVain counts the waits that ran out since a place was last free.
	inVain atomic.Int64
}

// NewLane makes a lane in which nobody waits longer than patience. Refusals call its users what.
func NewLane(what string, running, queue int, patience time.Duration) *Lane {
	return &Lane{what: what, running: make(chan struct{}, running), queue: int64(queue), patience: patience}
}

// TryEnter takes a free place, if there is one.
func (l *Lane) TryEnter() bool {
	select {
	case l.running <- struct{}{}:
		l.inVain.Store(0)
		return true
	default:
		return false
	}
}

// Enter waits for a place. It fails with api.Overloaded or with the context's error.
func (l *Lane) Enter(ctx context.Context) error {
	if l.TryEnter() {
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

// Leave gives a place up.
func (l *Lane) Leave() { <-l.running }

// Full says that a newcomer would wait.
func (l *Lane) Full() bool { return len(l.running) == cap(l.running) }

// Running counts those who have a place.
func (l *Lane) Running() int { return len(l.running) }

// Waiting counts those who wait for one.
func (l *Lane) Waiting() int { return int(l.waiting.Load()) }
