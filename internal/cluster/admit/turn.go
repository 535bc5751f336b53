package admit

import (
	"context"
	"runtime"
	"runtime/debug"
	"sync"
)

const (
	// turnBytes is how much of the memory limit each large request is given.
	turnBytes = 768 << 20
	maxTurns  = 8
	// maxWaitingTurns bounds the large requests that wait. Each holds only what a small one may.
	maxWaitingTurns = 64
)

type turnKey struct{}

// A turn is one request's claim to be large.
type turn struct {
	turns *Limiter

	mu          sync.Mutex
	held, ended bool
}

// NewTurns returns the limiter under which a router's large requests take turns. Such a request keeps its
// memory until its answer is written, and learns that it is large only on the way, so it cannot use a Reservation.
func NewTurns() *Limiter {
	turns := int(min(max(debug.SetMemoryLimit(-1)/turnBytes, 1), maxTurns))
	return NewLimiter("very large requests", turns, maxWaitingTurns, memoryTimeout)
}

// WithTurn returns the context of one request, and the function that ends the request and its turn.
func WithTurn(ctx context.Context, turns *Limiter) (_ context.Context, end func()) {
	t := &turn{turns: turns}
	ctx, cancel := context.WithCancel(context.WithValue(ctx, turnKey{}, t))
	return ctx, func() {
		cancel()
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.held && !t.ended {
			turns.Release()
		}
		t.ended = true
	}
}

// TakeTurn waits until the context's request may be large, which it then may until it ends.
// A context that is not from WithTurn never waits.
func TakeTurn(ctx context.Context) error {
	t, ok := ctx.Value(turnKey{}).(*turn)
	if !ok {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.held || t.ended {
		return ctx.Err()
	}
	hasWaited := t.turns.Full()
	if err := t.turns.Acquire(ctx); err != nil {
		return err
	}
	t.held = true
	if hasWaited {
		// The last request's memory is garbage by now, but the collector would wait for the heap to double.
		runtime.GC()
	}
	return nil
}
