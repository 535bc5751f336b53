package admit

import (
	"context"
	"runtime"
	"sync/atomic"
)

// yieldBytes is about a millisecond of reading. Go's scheduler alone lets a goroutine run for ten,
// and a cheap query would wait that long for each goroutine of the expensive ones.
const yieldBytes = 256 << 10

type budgetKey struct{}

type budget struct {
	spent    atomic.Int64
	limit    int64
	exceeded func()
}

// WithBudget calls exceeded, once, when the work under the context has read more than so many bytes.
// Unlike elapsed time, that tells an expensive query from a cheap one even on an overloaded machine.
func WithBudget(ctx context.Context, bytes int64, exceeded func()) context.Context {
	return context.WithValue(ctx, budgetKey{}, &budget{limit: bytes, exceeded: exceeded})
}

// Spend charges text that a query has read to the context's budget. Over budget, it regularly yields the processor.
func Spend(ctx context.Context, bytes int) {
	b, ok := ctx.Value(budgetKey{}).(*budget)
	if !ok {
		return
	}
	after := b.spent.Add(int64(bytes))
	before := after - int64(bytes)
	switch {
	case after <= b.limit:
	case before <= b.limit:
		b.exceeded()
	case before/yieldBytes != after/yieldBytes:
		runtime.Gosched()
	}
}
