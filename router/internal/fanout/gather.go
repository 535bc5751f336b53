package fanout

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/router/internal/panics"
)

// Gather implements Cluster.
func (c *Coordinator) Gather(
	ctx context.Context, request *wire.Request,
) (replies []*wire.Reply, missing []int, err error) {
	defer func() {
		if err != nil && ctx.Err() != nil {
			err = contextError(ctx)
		}
		c.metrics.record(missing, err)
	}()
	if err := c.limiter.Acquire(ctx); err != nil {
		return nil, nil, err
	}
	defer c.limiter.Release()
	generation, err := c.generation(ctx, c.table.Load(), request.Generation)
	if err != nil {
		return nil, nil, err
	}
	g := &gatherer{
		coordinator: c, request: request, generation: generation, slices: make([]sliceState, len(generation.Slices)),
	}
	for _, slice := range request.Slices {
		if slice < 0 || slice >= len(g.slices) {
			return nil, nil, api.Errorf(api.Internal, "generation %d has no slice %d", generation.Number, slice)
		}
		// A slice that has lost files of one of the request's repos would give a wrong answer.
		g.slices[slice].wanted = !slices.ContainsFunc(generation.Slices[slice].Lost, request.Reads)
	}
	c.hedges.earn()
	if err := g.run(ctx); err != nil {
		return nil, nil, err
	}
	return g.result()
}

// A gatherer is the state of one call to Gather. Only that call's goroutine changes it.
type gatherer struct {
	coordinator *Coordinator
	request     *wire.Request
	generation  *catalog.Generation
	slices      []sliceState
	// calls are those in flight, and replies those accepted.
	calls   []*call
	replies []*wire.Reply
	// slowest is the longest that a finished call took.
	slowest time.Duration
}

type sliceState struct {
	wanted bool
	// reply covers the slice.
	reply *wire.Reply
	// tried are the shards that are working on it or have failed to cover it.
	tried []*peer
	// pending counts the calls in flight for it.
	pending int
	// err is the last error from a shard, if it is one that the caller should see.
	err error
}

// needsReply reports whether the slice is wanted and no reply covers it yet.
func (s *sliceState) needsReply() bool { return s.wanted && s.reply == nil }

// A call is one request to one shard.
type call struct {
	peer    *peer
	slices  []int
	started time.Time

	reply *wire.Reply
	err   error
	// panicked is a fault of this process, so no other shard is tried.
	panicked error
}

func (g *gatherer) run(ctx context.Context) error {
	calls := g.assign(g.unassigned())
	// A shard in this process needs no goroutine and no timer.
	for len(calls) == 1 && calls[0].peer.inProcess {
		g.ask(ctx, calls[0])
		if err := g.finish(calls[0]); err != nil {
			return err
		}
		calls = g.assign(g.unassigned())
	}
	if len(calls) == 0 {
		return nil
	}

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	finished := make(chan *call, len(calls))
	ticker := time.NewTicker(hedgeInterval)
	defer ticker.Stop()
	for {
		for _, c := range calls {
			go func() {
				c.panicked = panics.Catch(func() error { g.ask(ctx, c); return nil })
				select {
				case finished <- c:
				case <-ctx.Done():
				}
			}()
		}
		if !slices.ContainsFunc(g.calls, g.isNeeded) {
			return nil
		}
		calls = nil
		select {
		case <-ctx.Done():
			return ctx.Err()
		case c := <-finished:
			// A call that the context ended says nothing about its shard.
			if err := cmp.Or(ctx.Err(), g.finish(c)); err != nil {
				return err
			}
		case <-ticker.C:
			calls = g.hedge()
		}
		retries := g.assign(g.unassigned())
		g.coordinator.metrics.retries.Add(float64(len(retries)))
		calls = append(calls, retries...)
	}
}

func (g *gatherer) isNeeded(c *call) bool {
	return slices.ContainsFunc(c.slices, func(slice int) bool { return g.slices[slice].needsReply() })
}

// unassigned lists the slices that have no reply and no call in flight.
func (g *gatherer) unassigned() []int {
	var unassigned []int
	for _, slice := range g.request.Slices {
		if state := &g.slices[slice]; state.needsReply() && state.pending == 0 {
			unassigned = append(unassigned, slice)
		}
	}
	return unassigned
}

// assign gives each slice to the best shard not yet asked for it, in one call to each shard.
func (g *gatherer) assign(wanted []int) []*call {
	if len(wanted) == 0 {
		return nil
	}
	routes := g.coordinator.table.Load().routesFor(g.generation)
	var calls []*call
	for _, slice := range wanted {
		state := &g.slices[slice]
		p := pickPeer(routes[slice], state.tried)
		if p == nil {
			continue
		}
		i := slices.IndexFunc(calls, func(c *call) bool { return c.peer == p })
		if i < 0 {
			i = len(calls)
			calls = append(calls, &call{peer: p, started: time.Now()})
		}
		calls[i].slices = append(calls[i].slices, slice)
		state.tried = append(state.tried, p)
		state.pending++
	}
	g.calls = append(g.calls, calls...)
	return calls
}

// pickPeer returns the first peer of a route that is up and not yet tried. It prefers one that is responsive.
func pickPeer(route, tried []*peer) (fallback *peer) {
	for _, p := range route {
		switch {
		case slices.Contains(tried, p) || p.down():
		case !p.unresponsive():
			return p
		case fallback == nil:
			fallback = p
		}
	}
	return fallback
}

// ask may run in its own goroutine, so it reads only the gatherer's immutable fields.
func (g *gatherer) ask(ctx context.Context, c *call) {
	request := *g.request
	request.Stamp = g.generation.Stamp()
	request.Slices = c.slices
	c.reply, c.err = c.peer.connection.Ask(ctx, &request)
}

// removeCall stops waiting for a call. It returns false if the call had already been abandoned.
func (g *gatherer) removeCall(c *call) bool {
	i := slices.Index(g.calls, c)
	if i < 0 {
		return false
	}
	g.calls = slices.Delete(g.calls, i, i+1)
	for _, slice := range c.slices {
		g.slices[slice].pending--
	}
	return true
}

// finish handles a call's reply or error. If it returns an error, the whole request fails.
func (g *gatherer) finish(c *call) error {
	if !g.removeCall(c) || c.panicked != nil {
		return c.panicked
	}
	if c.err == nil {
		c.peer.markSeen()
		g.slowest = max(g.slowest, time.Since(c.started))
		g.accept(c)
		return nil
	}
	apiErr, isAPIError := errors.AsType[*api.Error](c.err)
	switch {
	case !isAPIError && c.peer.inProcess:
		return c.err
	case !isAPIError || apiErr.Problem == api.NotReady:
		g.coordinator.config.Logger.Debug("a call failed", "node", c.peer.name, "error", c.err)
	case apiErr.Problem == api.Overloaded || apiErr.Problem == api.Internal:
		for _, slice := range c.slices {
			g.slices[slice].err = apiErr
		}
		if apiErr.Problem == api.Overloaded {
			c.peer.markSeen()
			c.peer.markOverloaded()
			if g.lacksAlternative(c) {
				return apiErr
			}
		}
	default:
		return apiErr
	}
	return nil
}

// lacksAlternative reports whether some slice of a rejected call has no other shard with room. The request then fails
// at once: a retry would add to the overload, and the other shards' work on the request would be wasted.
func (g *gatherer) lacksAlternative(rejected *call) bool {
	routes := g.coordinator.table.Load().routesFor(g.generation)
	return slices.ContainsFunc(rejected.slices, func(slice int) bool {
		state := &g.slices[slice]
		next := pickPeer(routes[slice], state.tried)
		return state.needsReply() && state.pending == 0 && (next == nil || next.overloaded())
	})
}

// accept keeps a reply unless it would count a slice twice. A reply cannot be split, so one that covers all of
// some earlier ones replaces them, and one that covers part of an earlier one is dropped.
func (g *gatherer) accept(c *call) {
	covered := c.reply.Slices
	within := func(inner, outer []int) bool {
		return !slices.ContainsFunc(inner, func(slice int) bool { return !slices.Contains(outer, slice) })
	}
	if len(covered) == 0 || !slices.Equal(covered, c.slices) && !within(covered, c.slices) {
		return
	}
	var overlapped []*wire.Reply
	for _, slice := range covered {
		if earlier := g.slices[slice].reply; earlier != nil && !slices.Contains(overlapped, earlier) {
			overlapped = append(overlapped, earlier)
		}
	}
	if slices.ContainsFunc(overlapped, func(earlier *wire.Reply) bool { return !within(earlier.Slices, covered) }) {
		// The shard did not fail, so it may be asked again for the rest.
		for _, slice := range covered {
			state := &g.slices[slice]
			state.tried = slices.DeleteFunc(state.tried, func(p *peer) bool { return p == c.peer })
		}
		return
	}
	g.replies = slices.DeleteFunc(g.replies, func(r *wire.Reply) bool { return slices.Contains(overlapped, r) })
	g.replies = append(g.replies, c.reply)
	for _, slice := range covered {
		g.slices[slice].reply = c.reply
	}
}

func (g *gatherer) result() (replies []*wire.Reply, missing []int, err error) {
	for _, slice := range g.request.Slices {
		if state := &g.slices[slice]; state.reply == nil {
			if state.err != nil {
				return nil, nil, state.err
			}
			missing = append(missing, slice)
		}
	}
	return g.replies, missing, nil
}
