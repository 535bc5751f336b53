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
	generation, err := c.pinnedGeneration(ctx, request.Generation)
	if err != nil {
		return nil, nil, err
	}
	g, err := c.newGatherer(request, generation)
	if err != nil {
		return nil, nil, err
	}
	calls := g.assignIdle()
	release, err := c.admit(ctx, len(calls))
	if err != nil {
		return nil, nil, err
	}
	defer release()
	c.hedges.earn(len(calls))
	if err := g.run(ctx, calls); err != nil {
		return nil, nil, err
	}
	return g.result()
}

// A gatherer is the state of one call to Gather. Only that call's goroutine changes it.
type gatherer struct {
	coordinator *Coordinator
	// request has its slices sorted, and states has an element for each of them.
	request    wire.Request
	states     []sliceState
	generation *catalog.Generation
	// idle lists the slices that may need a call: at first all, and then those of the calls that have ended.
	idle []int
	// calls are those in flight, and replies those accepted.
	calls   []*call
	replies []*wire.Reply
	// size is the sum of the replies' sizes.
	size int
	// firstCalls is how many calls the request started with.
	firstCalls int
	// slowest is the longest that a finished call took.
	slowest time.Duration
}

func (c *Coordinator) newGatherer(request *wire.Request, generation *catalog.Generation) (*gatherer, error) {
	g := &gatherer{coordinator: c, request: *request, generation: generation}
	g.request.Stamp = generation.Stamp()
	g.idle = slices.Clone(request.Slices)
	slices.Sort(g.idle)
	g.idle = slices.Compact(g.idle)
	g.request.Slices = slices.Clone(g.idle)
	g.states = make([]sliceState, len(g.idle))
	for i, slice := range g.idle {
		if slice < 0 || slice >= len(generation.Slices) {
			return nil, api.Errorf(api.Internal, "generation %d has no slice %d", generation.Number, slice)
		}
		// A slice that has lost files of one of the request's repos would give a wrong answer.
		g.states[i].wanted = !slices.ContainsFunc(generation.Slices[slice].Lost, request.Reads)
	}
	return g, nil
}

// state returns that of one of the request's slices.
func (g *gatherer) state(slice int) *sliceState {
	if len(g.states) == len(g.generation.Slices) {
		return &g.states[slice]
	}
	i, _ := slices.BinarySearch(g.request.Slices, slice)
	return &g.states[i]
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
	// isFirst says that the call is neither a retry nor a hedge.
	isFirst bool

	reply *wire.Reply
	err   error
	// panicked is a fault of this process, so no other shard is tried.
	panicked error
}

func (g *gatherer) run(ctx context.Context, calls []*call) error {
	// A shard in this process needs no goroutine and no timer.
	for len(calls) == 1 && calls[0].peer.inProcess {
		calls[0].started = time.Now()
		g.ask(ctx, calls[0])
		if err := g.finish(calls[0]); err != nil {
			return err
		}
		calls = g.assignIdle()
	}
	if len(calls) == 0 {
		return nil
	}

	if g.request.Repos != nil {
		// Every call carries the repos, and as runs ten thousand of them take a few bytes instead of 8 KiB.
		g.request.Repos = g.request.Repos.Clone()
		g.request.Repos.RunOptimize()
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	finished := make(chan *call, len(calls))
	ticker := time.NewTicker(hedgeInterval)
	defer ticker.Stop()
	for {
		for _, c := range calls {
			c.started = time.Now()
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
		retries := g.assignIdle()
		g.coordinator.metrics.retries.Add(float64(len(retries)))
		calls = append(calls, retries...)
	}
}

func (g *gatherer) isNeeded(c *call) bool {
	return slices.ContainsFunc(c.slices, func(slice int) bool { return g.state(slice).needsReply() })
}

// assignIdle makes calls for the slices that have no reply and no call in flight.
func (g *gatherer) assignIdle() []*call {
	needsNoCall := func(slice int) bool { return !g.state(slice).needsReply() || g.state(slice).pending > 0 }
	g.idle = slices.DeleteFunc(g.idle, needsNoCall)
	slices.Sort(g.idle)
	g.idle = slices.Compact(g.idle)
	calls := g.assign(g.idle)
	// A slice that no shard is left for stays, in case one comes back in time.
	g.idle = slices.DeleteFunc(g.idle, needsNoCall)
	return calls
}

// assign gives each slice to the best shard not yet asked for it, in one call to each shard.
func (g *gatherer) assign(wanted []int) (calls []*call) {
	if len(wanted) == 0 {
		return nil
	}
	routes := g.coordinator.table.Load().routesFor(g.generation)
	callTo := map[*peer]*call{}
	for _, slice := range wanted {
		state := g.state(slice)
		p := pickPeer(routes[slice], state.tried)
		if p == nil {
			continue
		}
		c := callTo[p]
		if c == nil {
			c = &call{peer: p, isFirst: g.firstCalls == 0}
			callTo[p] = c
			calls = append(calls, c)
		}
		c.slices = append(c.slices, slice)
		state.tried = append(state.tried, p)
		state.pending++
	}
	g.firstCalls = cmp.Or(g.firstCalls, len(calls))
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
	request := g.request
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
		g.state(slice).pending--
	}
	g.idle = append(g.idle, c.slices...)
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
		return g.request.CheckSize(g.size)
	}
	apiErr, isAPIError := errors.AsType[*api.Error](c.err)
	switch {
	case !isAPIError && c.peer.inProcess:
		return c.err
	case !isAPIError || apiErr.Problem == api.NotReady:
		g.coordinator.config.Logger.Debug("a call failed", "node", c.peer.name, "error", c.err)
	case apiErr.Problem == api.Overloaded || apiErr.Problem == api.Internal || apiErr.Problem == api.GenerationGone:
		// Another replica may have room, or still have the slices of a retired generation open.
		for _, slice := range c.slices {
			g.state(slice).err = apiErr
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
		state := g.state(slice)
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
		if earlier := g.state(slice).reply; earlier != nil && !slices.Contains(overlapped, earlier) {
			overlapped = append(overlapped, earlier)
		}
	}
	if slices.ContainsFunc(overlapped, func(earlier *wire.Reply) bool { return !within(earlier.Slices, covered) }) {
		// The shard did not fail, so it may be asked again for the rest.
		for _, slice := range covered {
			state := g.state(slice)
			state.tried = slices.DeleteFunc(state.tried, func(p *peer) bool { return p == c.peer })
		}
		return
	}
	g.replies = slices.DeleteFunc(g.replies, func(r *wire.Reply) bool { return slices.Contains(overlapped, r) })
	g.replies = append(g.replies, c.reply)
	g.size += c.reply.Size()
	for _, replaced := range overlapped {
		g.size -= replaced.Size()
	}
	for _, slice := range covered {
		g.state(slice).reply = c.reply
	}
}

func (g *gatherer) result() (replies []*wire.Reply, missing []int, err error) {
	for i, slice := range g.request.Slices {
		if state := &g.states[i]; state.reply == nil {
			if state.err != nil {
				return nil, nil, state.err
			}
			missing = append(missing, slice)
		}
	}
	return g.replies, missing, nil
}
