package admit

import (
	"context"
	"runtime"
	"sync/atomic"
)

// yieldEvery is about a millisecond of reading. Go's scheduler alone lets a goroutine run for ten,
// and a cheap query would wait that long for each goroutine of the expensive ones.
const yieldEvery = 256 << 10

type meterKey struct{}

type meter struct {
	spent     atomic.Int64
	allowance int64
	exceeded  func()
}

// WithBudget calls exceeded, once, when the work under the context has spent more than so many bytes.
// Unlike time, that tells an expensive query from a cheap one on a machine that is swamped.
func WithBudget(ctx context.Context, bytes int64, exceeded func()) context.Context {
	return context.WithValue(ctx, meterKey{}, &meter{allowance: bytes, exceeded: exceeded})
}

// Spend counts text that was read for a query.
func Spend(ctx context.Context, bytes int) {
	m, ok := ctx.Value(meterKey{}).(*meter)
	if !ok {
		return
	}
	after := m.spent.Add(int64(bytes))
	before := after - int64(bytes)
	switch {
	case after <= m.allowance:
	case before <= m.allowance:
		m.exceeded()
	case before/yieldEvery != after/yieldEvery:
		runtime.Gosched()
	}
}
