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

// openPatience is how long a request in a cluster waits for slices that are being fetched or opened.
// Then it is answered without them, and the router may do better elsewhere.
const openPatience = 3 * time.Second

// Ask implements wire.Shard. The reply leaves out the slices that the node cannot search at that very generation.
func (n *Node) Ask(ctx context.Context, request *wire.Request) (*wire.Reply, error) {
	start := time.Now()
	reply, err := n.ask(ctx, request, start)
	n.metrics.record(start, reply, err)
	return reply, err
}

func (n *Node) ask(ctx context.Context, request *wire.Request, arrived time.Time) (*wire.Reply, error) {
	generation, err := n.generationOf(ctx, request)
	if err != nil {
		return nil, err
	}
	borrowed, err := n.borrow(ctx, generation, request.Slices)
	defer func() {
		for _, open := range borrowed {
			open.release()
		}
	}()
	if err != nil {
		return nil, err
	}
	return n.gate.run(ctx, request, func(ctx context.Context) (*wire.Reply, error) {
		admitted := time.Now()
		reply, err := n.answer(ctx, generation, borrowed, *request)
		if err == nil && request.Search != nil {
			n.metrics.recordStages(arrived, admitted, reply.Stats.Planning)
		}
		return reply, err
	})
}

func (n *Node) generationOf(ctx context.Context, request *wire.Request) (*catalog.Generation, error) {
	n.mu.Lock()
	h := n.holdings[request.Generation]
	n.mu.Unlock()
	var generation *catalog.Generation
	var err error
	if h != nil {
		generation = h.generation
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

// borrow returns those of the slices that are open or soon will be. The caller releases them, after an error too.
func (n *Node) borrow(ctx context.Context, generation *catalog.Generation, wanted []int) (map[int]*openSlice, error) {
	borrowed := make(map[int]*openSlice, len(wanted))
	n.mu.Lock()
	known := len(n.holdings)
	h := n.holdingOf(generation)
	isNew := len(n.holdings) > known
	if isNew && known >= mostGenerations {
		n.dropHolding(h)
		n.mu.Unlock()
		return nil, api.Errorf(api.Overloaded, "too many old generations are being opened at once; try again shortly")
	}
	take := func() bool { return n.take(h, wanted, borrowed) }
	if take() && !isNew {
		n.mu.Unlock()
		return borrowed, nil
	}
	h.waiters++
	n.mu.Unlock()

	patience := ctx
	if n.config.Peers != nil {
		var cancel context.CancelFunc
		patience, cancel = context.WithTimeout(ctx, openPatience)
		defer cancel()
	}
	_ = n.await(patience, take)
	n.mu.Lock()
	defer n.mu.Unlock()
	h.waiters--
	n.dropSpares()
	n.announce()
	return borrowed, ctx.Err()
}

// take adds the wanted slices that are open to those borrowed, and says whether none is left to wait for.
func (n *Node) take(h *holding, wanted []int, borrowed map[int]*openSlice) (finished bool) {
	if n.holdings[h.generation.Number] != h {
		return true
	}
	finished = true
	for _, index := range wanted {
		if borrowed[index] != nil {
			continue
		}
		n.hold(h, index)
		switch r := h.replicas[index]; {
		case r == nil:
		case r.open != nil:
			r.open.users.Add(1)
			borrowed[index] = r.open
		case r.pending():
			finished = false
		}
	}
	return finished
}

// answer searches the borrowed slices, less any that turn out to be damaged.
func (n *Node) answer(ctx context.Context, generation *catalog.Generation, borrowed map[int]*openSlice, request wire.Request) (_ *wire.Reply, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			n.config.Logger.Error("a query panicked", "cause", fmt.Sprint(cause), "stack", string(debug.Stack()))
			err = api.Errorf(api.Internal, "a shard failed on this query; its log has the cause")
		}
	}()
	views := make(map[int]*search.View, len(borrowed))
	for index, open := range borrowed {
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
			if borrowed[index].uses(damage.Object) {
				n.condemn(damage, borrowed[index])
				delete(views, index)
			}
		}
		if len(views) == len(request.Slices) {
			return nil, err
		}
	}
	return &wire.Reply{}, nil
}
