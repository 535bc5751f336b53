package fanout

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/storage/catalog"
)

// readyPatience is how long a request waits for a generation that was only just committed.
const readyPatience = 4 * time.Second

// Pin implements Cluster.
func (f *Coordinator) Pin(ctx context.Context, at api.At) (*catalog.Generation, error) {
	if at.Generation != 0 && at.Generation < at.MinGeneration {
		return nil, api.Errorf(api.BadRequest, "generation %d is before min_generation %d", at.Generation, at.MinGeneration)
	}
	least := max(at.Generation, at.MinGeneration)
	c := f.await(ctx, readyPatience, func(c *chart) bool { return c.current.Number >= least })
	switch {
	case ctx.Err() != nil:
		return nil, contextError(ctx)
	case at.Generation != 0:
		return f.generation(ctx, c, at.Generation)
	case c.current.Number < least:
		return nil, api.Errorf(api.NotReady, "generation %d is not ready: %d is being served, and the store's newest is %d",
			least, c.current.Number, c.latest.Number)
	}
	return c.current, nil
}

func (f *Coordinator) generation(ctx context.Context, c *chart, number uint64) (*catalog.Generation, error) {
	if number == c.current.Number {
		return c.current, nil
	}
	generation, err := f.follower.Get(ctx, number)
	switch {
	case err == nil:
		return generation, nil
	case ctx.Err() != nil:
		return nil, contextError(ctx)
	case errors.Is(err, catalog.ErrGone):
		return nil, api.Errorf(api.GenerationGone, "generation %d is no longer retained; the newest is %d", number, c.latest.Number)
	case errors.Is(err, fs.ErrNotExist) && number > c.latest.Number:
		return nil, api.Errorf(api.NotReady, "there is no generation %d yet; the newest is %d", number, c.latest.Number)
	}
	return nil, api.Errorf(api.NotReady, "generation %d cannot be read from the store", number)
}

func contextError(ctx context.Context) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return api.Errorf(api.TimedOut, "the time limit passed before the answer was whole")
	}
	return ctx.Err()
}
