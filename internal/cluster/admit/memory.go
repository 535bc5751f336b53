package admit

import (
	"context"
	"math"
	"runtime"
	"time"
)

const (
	// memoryBytes is what the large files that a node is reading may take together. A larger one is read alone.
	memoryBytes = 256 << 20
	// MinReservedBytes is the most that a goroutine may use without a reservation.
	MinReservedBytes = 8 << 20
	memoryTimeout    = 30 * time.Second
)

type memoryKey struct{}

// NewMemory returns the limiter of a node's reservations, whose slots are bytes.
// Its queue needs no bound, as only requests that are already running wait in it.
func NewMemory() *Limiter {
	return NewLimiter("requests for large files", memoryBytes, math.MaxInt, memoryTimeout)
}

// WithMemory makes the reservations under a context count against a node's memory.
func WithMemory(ctx context.Context, memory *Limiter) context.Context {
	return context.WithValue(ctx, memoryKey{}, memory)
}

// A Reservation is the memory that one goroutine needs for the file that it is reading. The zero value holds none.
// A goroutine must not wait for one reservation while it holds another.
type Reservation struct {
	memory *Limiter
	bytes  int
}

// Resize gives up what the reservation holds, and then waits until so many bytes are free.
func (r *Reservation) Resize(ctx context.Context, bytes int) error {
	r.Release()
	if bytes <= MinReservedBytes {
		return nil
	}
	memory, ok := ctx.Value(memoryKey{}).(*Limiter)
	if !ok {
		return nil
	}
	bytes = min(bytes, memoryBytes)
	if err := memory.AcquireN(ctx, bytes); err != nil {
		return err
	}
	*r = Reservation{memory, bytes}
	if bytes > memoryBytes/2 {
		// The last large file is garbage by now, but the collector would wait for the heap to double.
		runtime.GC()
	}
	return nil
}

// Held reports whether any memory is reserved.
func (r *Reservation) Held() bool { return r.bytes > 0 }

// Release gives up what the reservation holds.
func (r *Reservation) Release() {
	if r.Held() {
		r.memory.ReleaseN(r.bytes)
		*r = Reservation{}
	}
}
