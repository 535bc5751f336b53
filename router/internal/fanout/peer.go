package fanout

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/router/internal/panics"
)

// Gossip takes many seconds to detect a dead node, so a router also watches each shard's heartbeats.
const (
	// A shard not seen for heartbeatTimeout is unresponsive: it becomes the last choice, and its calls are hedged.
	heartbeatTimeout = 2 * wire.Heartbeat
	// After maxWatchFailures watches in a row fail or take watchTimeout, a shard is down and its calls are abandoned.
	// A single failure may come from a pause of this process.
	watchTimeout     = 1500 * time.Millisecond
	maxWatchFailures = 2
)

// clockBase lets a monotonic time fit in an atomic integer.
var clockBase = time.Now()

// A peer is a shard as this router sees it.
type peer struct {
	name, address string
	inProcess     bool
	connection    membership.Connection
	stopWatch     context.CancelFunc

	state atomic.Pointer[peerState]
	// lastSeen is when it last answered, as the time since clockBase.
	lastSeen atomic.Int64
	// lastOverloaded is when it last rejected a call as overloaded, or zero.
	lastOverloaded atomic.Int64
	// removed says that it is no longer a member.
	removed atomic.Bool
}

// A peerState is a peer's last inventory, or the reason that it cannot be reached. It is immutable once stored.
type peerState struct {
	version     uint64
	generations []wire.OpenGeneration
	problem     string
	protocol    int
	down        bool
}

// known reports whether the peer has sent an inventory or has been found down.
func (s *peerState) known() bool { return s.version != 0 || s.down }

// ready lists the slices of a generation that the peer can search.
func (s *peerState) ready(generation *catalog.Generation) []int {
	for _, open := range s.generations {
		if open.Generation == generation.Number && open.Stamp == generation.Stamp() {
			return open.Slices
		}
	}
	return nil
}

func (p *peer) markSeen() { p.lastSeen.Store(int64(time.Since(clockBase))) }

func (p *peer) sinceSeen() time.Duration {
	return time.Since(clockBase) - time.Duration(p.lastSeen.Load())
}

func (p *peer) unresponsive() bool { return !p.inProcess && p.sinceSeen() > heartbeatTimeout }

func (p *peer) markOverloaded() { p.lastOverloaded.Store(int64(time.Since(clockBase))) }

// overloaded reports whether the peer has rejected a call as overloaded in the last second.
func (p *peer) overloaded() bool {
	last := p.lastOverloaded.Load()
	return last != 0 && time.Since(clockBase)-time.Duration(last) < time.Second
}

// down reports whether a call to the peer is no longer worth waiting for.
func (p *peer) down() bool { return p.state.Load().down || p.removed.Load() && p.unresponsive() }

// A peerSet is the members at one time, with a peer for each shard among them.
type peerSet struct {
	members   []membership.Member
	shards    map[string]*peer
	placement *membership.Placement
	// owners caches the placement by slice, as each answer takes a pass over all shards.
	mu     sync.Mutex
	owners [][]string
}

func (s *peerSet) ownersOf(slice int) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.owners) <= slice {
		s.owners = append(s.owners, s.placement.Owners(len(s.owners)))
	}
	return s.owners[slice]
}

// syncPeers starts to watch the shards that are new, and stops watching those that are gone.
func (c *Coordinator) syncPeers(old *peerSet, members []membership.Member) *peerSet {
	next := &peerSet{members: members, shards: map[string]*peer{}, placement: membership.NewPlacement(members)}
	var before map[string]*peer
	if old != nil {
		before = old.shards
	}
	for _, member := range members {
		if member.Role != membership.RoleShard {
			continue
		}
		p := before[member.Name]
		if p == nil || p.address != member.Address {
			p = c.addPeer(member)
		}
		next.shards[member.Name] = p
	}
	for name, p := range before {
		if next.shards[name] != p {
			p.removed.Store(true)
			p.stopWatch()
		}
	}
	return next
}

func (c *Coordinator) addPeer(member membership.Member) *peer {
	ctx, stopWatch := context.WithCancel(c.ctx)
	p := &peer{
		name: member.Name, address: member.Address, inProcess: member.InProcess,
		connection: c.config.Peers.Dial(member), stopWatch: stopWatch,
	}
	p.state.Store(&peerState{})
	p.markSeen()
	c.tasks.Go(func() {
		defer p.connection.Close()
		c.watch(ctx, p)
	})
	return p
}

// watch keeps a call open to a shard, which answers it when its inventory changes and at every heartbeat.
func (c *Coordinator) watch(ctx context.Context, p *peer) {
	for failures := 0; ctx.Err() == nil; {
		last := p.state.Load()
		request := &wire.WatchRequest{KnownVersion: last.version}
		if t := c.table.Load(); t != nil {
			request.PinnedGeneration = t.current.Number
		}
		call, cancel := context.WithTimeout(ctx, watchTimeout)
		var inventory *wire.Inventory
		err := panics.Catch(func() (err error) {
			inventory, err = p.connection.Watch(call, request)
			return err
		})
		cancel()
		if err == nil {
			failures = 0
			p.markSeen()
			c.updateState(p, last, inventory)
			continue
		}
		// A shard that answers queries meanwhile is only busy.
		if errors.Is(err, context.DeadlineExceeded) && p.sinceSeen() < watchTimeout {
			continue
		}
		failures++
		if failures < maxWatchFailures || ctx.Err() != nil {
			continue
		}
		if !last.down {
			c.config.Logger.Warn("a shard cannot be reached", "node", p.name, "error", err)
		}
		problem, _, _ := strings.Cut(err.Error(), "\n") // A panic's stack goes only to the log.
		p.state.Store(&peerState{problem: problem, down: true})
		signal(c.needRebuild)
		select {
		case <-ctx.Done():
		case <-time.After(wire.Heartbeat):
		}
	}
}

func (c *Coordinator) updateState(p *peer, last *peerState, inventory *wire.Inventory) {
	if last.down {
		c.config.Logger.Info("a shard can be reached again", "node", p.name)
	}
	next := &peerState{version: inventory.Version, generations: inventory.Generations, problem: inventory.Problem}
	next.protocol = inventory.Protocol
	if next.version == last.version {
		if next.problem == last.problem && next.protocol == last.protocol {
			return
		}
		next.generations = last.generations
	}
	p.state.Store(next)
	signal(c.needRebuild)
}
