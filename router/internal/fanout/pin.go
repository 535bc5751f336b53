package fanout

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/storage/catalog"
)

const (
	// readyTimeout is how long a request waits for a generation that was only just committed.
	readyTimeout = 4 * time.Second
	// maxPinned bounds the generations that are remembered for running requests.
	maxPinned = 8
)

// Pin implements Cluster.
func (c *Coordinator) Pin(ctx context.Context, at api.At) (*catalog.Generation, error) {
	generation, err := c.choose(ctx, at)
	if err == nil {
		c.pinned.Add(generation.Number, generation, 1)
	}
	return generation, err
}

// pinnedGeneration returns what Pin did, even if it has been retired since. Maintenance may do that within seconds,
// and a stream can go on for as long as the shards have its slices open.
func (c *Coordinator) pinnedGeneration(ctx context.Context, number uint64) (*catalog.Generation, error) {
	if generation, ok := c.pinned.Get(number); ok {
		return generation, nil
	}
	return c.generation(ctx, c.table.Load(), number)
}

func (c *Coordinator) choose(ctx context.Context, at api.At) (*catalog.Generation, error) {
	if at.Generation != 0 && at.Generation < at.MinGeneration {
		return nil, api.Errorf(api.BadRequest, "generation %d is before min_generation %d", at.Generation, at.MinGeneration)
	}
	minimum := max(at.Generation, at.MinGeneration)
	t := c.waitUntil(ctx, readyTimeout, func(t *routingTable) bool { return t.current.Number >= minimum })
	switch {
	case ctx.Err() != nil:
		return nil, contextError(ctx)
	case at.Generation != 0:
		return c.generation(ctx, t, at.Generation)
	case t.current.Number < minimum:
		return nil, api.Errorf(api.NotReady, "generation %d is not ready: %d is being served, and the store's newest is %d",
			minimum, t.current.Number, t.latest.Number)
	}
	return t.current, nil
}

func (c *Coordinator) generation(ctx context.Context, t *routingTable, number uint64) (*catalog.Generation, error) {
	if number == t.current.Number {
		return t.current, nil
	}
	generation, err := c.follower.Get(ctx, number)
	switch {
	case err == nil:
		return generation, nil
	case ctx.Err() != nil:
		return nil, contextError(ctx)
	case errors.Is(err, catalog.ErrGone):
		return nil, api.Errorf(api.GenerationGone,
			"generation %d is no longer retained; the newest is %d", number, t.latest.Number)
	case errors.Is(err, fs.ErrNotExist) && number > t.latest.Number:
		return nil, api.Errorf(api.NotReady, "there is no generation %d yet; the newest is %d", number, t.latest.Number)
	}
	return nil, api.Errorf(api.NotReady, "generation %d cannot be read from the store", number)
}

func contextError(ctx context.Context) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return api.Errorf(api.TimedOut, "the time limit passed before the answer was whole")
	}
	return ctx.Err()
}
