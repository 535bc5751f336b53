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
func (f *Coordinator) Gather(ctx context.Context, request *wire.Request) (replies []*wire.Reply, missing []int, err error) {
	defer func() {
		if err != nil && ctx.Err() != nil {
			err = contextError(ctx)
		}
		f.metrics.record(missing, err)
	}()
	if err := f.lane.Acquire(ctx); err != nil {
		return nil, nil, err
	}
	defer f.lane.Release()
	generation, err := f.generation(ctx, f.chart.Load(), request.Generation)
	if err != nil {
		return nil, nil, err
	}
	g := &gathering{fleet: f, request: request, generation: generation, slices: make([]sliceState, len(generation.Slices))}
	for _, slice := range request.Slices {
		if slice < 0 || slice >= len(g.slices) {
			return nil, nil, api.Errorf(api.Internal, "generation %d has no slice %d", generation.Number, slice)
		}
		// A slice that has lost files of one of the request's repos would give a wrong answer.
		g.slices[slice].wanted = !slices.ContainsFunc(generation.Slices[slice].Lost, request.Reads)
	}
	f.hedges.earn()
	if err := g.run(ctx); err != nil {
		return nil, nil, err
	}
	return g.result()
}

// A gathering is one request on its way to the shards. One goroutine works on it.
type gathering struct {
	fleet      *Coordinator
	request    *wire.Request
	generation *catalog.Generation
	slices     []sliceState
	// calls are those under way, and replies those accepted.
	calls   []*call
	replies []*wire.Reply
	// slowest is the longest that a finished call took.
	slowest time.Duration
}

type sliceState struct {
	wanted bool
	// reply covers the slice.
	reply *wire.Reply
	// asked are the shards that are at work on it or have failed to cover it.
	asked []*peer
	// pending counts the calls under way for it.
	pending int
	// refusal is the last reason that a shard gave, if that is worth telling the caller.
	refusal error
}

func (s *sliceState) open() bool { return s.wanted && s.reply == nil }

type call struct {
	peer    *peer
	slices  []int
	started time.Time

	reply *wire.Reply
	err   error
	// panicked is a fault of this process, so no other shard is tried.
	panicked error
}

func (g *gathering) run(ctx context.Context) error {
	calls := g.plan(g.unattended())
	// A shard in this process needs no goroutine and no timer.
	for len(calls) == 1 && calls[0].peer.inProcess {
		g.ask(ctx, calls[0])
		if err := g.finish(calls[0]); err != nil {
			return err
		}
		calls = g.plan(g.unattended())
	}
	if len(calls) == 0 {
		return nil
	}

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	finished := make(chan *call, len(calls))
	look := time.NewTicker(lookInterval)
	defer look.Stop()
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
		if !slices.ContainsFunc(g.calls, g.matters) {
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
		case <-look.C:
			calls = g.hedge()
		}
		retries := g.plan(g.unattended())
		g.fleet.metrics.retries.Add(float64(len(retries)))
		calls = append(calls, retries...)
	}
}

func (g *gathering) matters(c *call) bool {
	return slices.ContainsFunc(c.slices, func(slice int) bool { return g.slices[slice].open() })
}

// unattended lists the slices that have no reply and no call under way.
func (g *gathering) unattended() []int {
	var unattended []int
	for _, slice := range g.request.Slices {
		if state := &g.slices[slice]; state.open() && state.pending == 0 {
			unattended = append(unattended, slice)
		}
	}
	return unattended
}

// plan gives each slice to the best shard not yet asked for it, in one call to each shard.
func (g *gathering) plan(wanted []int) []*call {
	if len(wanted) == 0 {
		return nil
	}
	routes := g.fleet.chart.Load().routesOf(g.generation)
	var calls []*call
	for _, slice := range wanted {
		state := &g.slices[slice]
		p := choose(routes[slice], state.asked)
		if p == nil {
			continue
		}
		i := slices.IndexFunc(calls, func(c *call) bool { return c.peer == p })
		if i < 0 {
			i, calls = len(calls), append(calls, &call{peer: p, started: time.Now()})
		}
		calls[i].slices = append(calls[i].slices, slice)
		state.asked = append(state.asked, p)
		state.pending++
	}
	g.calls = append(g.calls, calls...)
	return calls
}

func choose(route, asked []*peer) (lastResort *peer) {
	for _, p := range route {
		switch {
		case slices.Contains(asked, p) || p.hopeless():
		case !p.silent():
			return p
		case lastResort == nil:
			lastResort = p
		}
	}
	return lastResort
}

// ask runs in a goroutine of the call's own, and touches nothing of the gathering's that changes.
func (g *gathering) ask(ctx context.Context, c *call) {
	request := *g.request
	request.Stamp = g.generation.Stamp()
	request.Slices = c.slices
	c.reply, c.err = c.peer.connection.Ask(ctx, &request)
}

// forget stops waiting for a call, and says whether that was still being done.
func (g *gathering) forget(c *call) bool {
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

// finish takes in what a call brought. Its error ends the gathering.
func (g *gathering) finish(c *call) error {
	if !g.forget(c) || c.panicked != nil {
		return c.panicked
	}
	if c.err == nil {
		c.peer.hear()
		g.slowest = max(g.slowest, time.Since(c.started))
		g.accept(c)
		return nil
	}
	refusal, spoken := errors.AsType[*api.Error](c.err)
	switch {
	case !spoken && c.peer.inProcess:
		return c.err
	case !spoken || refusal.Problem == api.NotReady:
		g.fleet.config.Logger.Debug("a call failed", "node", c.peer.name, "error", c.err)
	case refusal.Problem == api.Overloaded || refusal.Problem == api.Internal:
		for _, slice := range c.slices {
			g.slices[slice].refusal = refusal
		}
		if refusal.Problem == api.Overloaded {
			c.peer.hear()
			c.peer.refused.Store(int64(time.Since(epoch)))
			if g.nowhereToTurn(c) {
				return refusal
			}
		}
	default:
		return refusal
	}
	return nil
}

// nowhereToTurn says that some slice of a refused call has no other shard with room. The request then fails at once,
// since passing it on would add to the overload, and the other shards' work on it would be wasted.
func (g *gathering) nowhereToTurn(refused *call) bool {
	routes := g.fleet.chart.Load().routesOf(g.generation)
	return slices.ContainsFunc(refused.slices, func(slice int) bool {
		state := &g.slices[slice]
		next := choose(routes[slice], state.asked)
		return state.open() && state.pending == 0 && (next == nil || next.swamped())
	})
}

// accept keeps a reply unless it would count a slice twice. A reply cannot be split, so one that covers all of
// some earlier ones replaces them, and one that covers part of an earlier one is dropped.
func (g *gathering) accept(c *call) {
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
			state.asked = slices.DeleteFunc(state.asked, func(p *peer) bool { return p == c.peer })
		}
		return
	}
	g.replies = slices.DeleteFunc(g.replies, func(earlier *wire.Reply) bool { return slices.Contains(overlapped, earlier) })
	g.replies = append(g.replies, c.reply)
	for _, slice := range covered {
		g.slices[slice].reply = c.reply
	}
}

func (g *gathering) result() (replies []*wire.Reply, missing []int, err error) {
	for _, slice := range g.request.Slices {
		if state := &g.slices[slice]; state.reply == nil {
			if state.refusal != nil {
				return nil, nil, state.refusal
			}
			missing = append(missing, slice)
		}
	}
	return g.replies, missing, nil
}
