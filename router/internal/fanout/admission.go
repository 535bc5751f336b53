package fanout

import (
	"context"
	"time"

	"github.com/tine-search/tine/internal/cluster/admit"
)

const (
	// maxRunning requests are with all the shards at once. That is more than fit in a shard's slow lane and its queue,
	// so expensive requests cannot block all others, and few enough that each finds an open connection.
	maxRunning   = 64
	maxWaiting   = 256
	queueTimeout = time.Second
	// requestSlots is what a request to every shard takes of the limiter. One to a few takes their share. Otherwise
	// one stream, which reads ahead from each shard separately, would fill the limiter in a large cluster.
	requestSlots = 1 << 10
)

func newLimiter() *admit.Limiter {
	return admit.NewLimiter("queries", maxRunning*requestSlots, maxWaiting*requestSlots, queueTimeout)
}

// admit waits for room for a request that starts with some calls, and returns the function that gives it back.
func (c *Coordinator) admit(ctx context.Context, calls int) (release func(), err error) {
	shards := max(len(c.table.Load().peers.shards), calls, 1)
	slots := (calls*requestSlots + shards - 1) / shards
	if err := c.limiter.AcquireN(ctx, slots); err != nil {
		return nil, err
	}
	c.running.Add(1)
	return func() {
		c.running.Add(-1)
		c.limiter.ReleaseN(slots)
	}, nil
}
