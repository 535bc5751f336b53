package shard

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"time"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/shard/internal/search"
)

// openTimeout is how long a request in a cluster waits for slices that are being fetched or opened.
// After that it is answered without them, so that the router can try another replica.
const openTimeout = 3 * time.Second

// Ask implements wire.Shard. The reply omits the slices that the node cannot search at exactly that generation.
func (n *Node) Ask(ctx context.Context, request *wire.Request) (*wire.Reply, error) {
	start := time.Now()
	reply, err := n.ask(ctx, request, start)
	n.metrics.record(start, reply, err)
	return reply, err
}

func (n *Node) ask(ctx context.Context, request *wire.Request, arrived time.Time) (*wire.Reply, error) {
	generation, err := n.lookUpGeneration(ctx, request)
	if err != nil {
		return nil, err
	}
	acquired, err := n.acquireSlices(ctx, generation, request.Slices)
	defer func() {
		for _, open := range acquired {
			open.release()
		}
	}()
	if err == nil && len(acquired) < len(request.Slices) {
		err = n.checkRetained(generation)
	}
	if err != nil {
		return nil, err
	}
	return n.scheduler.run(ctx, request, func(ctx context.Context) (*wire.Reply, error) {
		admitted := time.Now()
		reply, err := n.answer(ctx, generation, acquired, *request)
		if err == nil && request.AsSearch() != nil {
			n.metrics.recordStages(arrived, admitted, reply.Stats.Planning)
		}
		return reply, err
	})
}

func (n *Node) lookUpGeneration(ctx context.Context, request *wire.Request) (*catalog.Generation, error) {
	n.mu.Lock()
	g := n.generations[request.Generation]
	n.mu.Unlock()
	var generation *catalog.Generation
	var err error
	if g != nil {
		generation = g.generation
	} else {
		generation, err = n.follower.Get(ctx, request.Generation)
	}
	switch {
	case errors.Is(err, catalog.ErrGone):
		return nil, api.Errorf(api.GenerationGone, "generation %d is no longer retained", request.Generation)
	case err != nil:
		return nil, api.Errorf(api.NotReady, "%v", err)
	case generation.Stamp() != request.Stamp:
		return nil, api.Errorf(api.NotReady, "generation %d of %s is not the router's", request.Generation, n.config.Store)
	}
	for _, index := range request.Slices {
		if index < 0 || index >= len(generation.Slices) {
			return nil, api.Errorf(api.BadRequest, "generation %d has no slice %d", generation.Number, index)
		}
	}
	return generation, nil
}

// acquireSlices takes a reference to each wanted slice that is open or opens in time.
// The caller must release them, even after an error.
func (n *Node) acquireSlices(
	ctx context.Context, generation *catalog.Generation, wanted []int,
) (map[int]*openSlice, error) {
	acquired := make(map[int]*openSlice, len(wanted))
	n.mu.Lock()
	known := len(n.generations)
	g := n.ensureGeneration(generation)
	isNew := len(n.generations) > known
	if isNew && known >= maxOpenGenerations {
		n.closeGeneration(g)
		n.mu.Unlock()
		return nil, api.Errorf(api.Overloaded, "too many old generations are being opened at once; try again shortly")
	}
	tryAcquire := func() bool { return n.acquireOpen(g, wanted, acquired) }
	if tryAcquire() && !isNew {
		n.mu.Unlock()
		return acquired, nil
	}
	g.waiters++
	n.mu.Unlock()

	waitCtx := ctx
	if n.config.Peers != nil {
		var cancel context.CancelFunc
		waitCtx, cancel = context.WithTimeout(ctx, openTimeout)
		defer cancel()
	}
	_ = n.waitUntil(waitCtx, tryAcquire)
	n.mu.Lock()
	defer n.mu.Unlock()
	g.waiters--
	n.evictIdleGenerations()
	n.notifyChanged()
	return acquired, ctx.Err()
}

// acquireOpen adds the wanted slices that are open to acquired, and reports whether there are none left to wait for.
func (n *Node) acquireOpen(g *openGeneration, wanted []int, acquired map[int]*openSlice) (finished bool) {
	if n.generations[g.generation.Number] != g {
		return true
	}
	finished = true
	for _, index := range wanted {
		if acquired[index] != nil {
			continue
		}
		n.addReplica(g, index)
		switch r := g.replicas[index]; {
		case r == nil:
		case r.open != nil:
			r.open.refs.Add(1)
			acquired[index] = r.open
		case r.pending():
			finished = false
		}
	}
	return finished
}

// answer searches the acquired slices. If one turns out to be damaged, it searches again without that one.
func (n *Node) answer(
	ctx context.Context, generation *catalog.Generation, acquired map[int]*openSlice, request wire.Request,
) (_ *wire.Reply, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			n.config.Logger.Error("a query panicked", "cause", fmt.Sprint(cause), "stack", string(debug.Stack()))
			err = api.Errorf(api.Internal, "a shard failed on this query; its log has the cause")
		}
	}()
	views := make(map[int]*search.View, len(acquired))
	for index, open := range acquired {
		views[index] = open.view
	}
	for len(views) > 0 {
		request.Slices = slices.Sorted(maps.Keys(views))
		reply, err := dispatch(ctx, generation, views, &request)
		damage, damaged := errors.AsType[*segment.DamageError](err)
		if !damaged {
			return reply, err
		}
		for index := range views {
			if acquired[index].uses(damage.Object) {
				n.quarantine(damage, acquired[index])
				delete(views, index)
			}
		}
		if len(views) == len(request.Slices) {
			return nil, err
		}
	}
	return &wire.Reply{}, nil
}
