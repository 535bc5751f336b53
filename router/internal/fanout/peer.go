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
	"github.com/tine-search/tine/router/internal/panics"
)

// Gossip takes many seconds to find a dead node, so a router judges shards by their heartbeats.
const (
	// silence makes a shard the last choice, and has its calls hedged.
	silence = 2 * wire.Heartbeat
	// After two watches in a row have failed or taken watchTimeout, a shard is down and its calls are given up.
	// One alone may be this process's own pause.
	watchTimeout = 1500 * time.Millisecond
	downAfter    = 2
)

// epoch lets a monotonic time fit in an atomic integer.
var epoch = time.Now()

// A peer is a shard as this router sees it.
type peer struct {
	name, address string
	inProcess     bool
	connection    membership.Connection
	dismiss       context.CancelFunc

	report atomic.Pointer[report]
	// heard is the time since epoch of its last word.
	heard atomic.Int64
	// refused is that of its last refusal, or zero.
	refused atomic.Int64
	// dismissed says that it is no longer a member.
	dismissed atomic.Bool
}

// A report is the last that a peer said, or why it says nothing. It is not changed once stored.
type report struct {
	version  uint64
	holdings []wire.OpenGeneration
	problem  string
	down     bool
}

func (r *report) heard() bool { return r.version != 0 || r.down }

func (p *peer) hear() { p.heard.Store(int64(time.Since(epoch))) }

func (p *peer) sinceHeard() time.Duration { return time.Since(epoch) - time.Duration(p.heard.Load()) }

func (p *peer) silent() bool { return !p.inProcess && p.sinceHeard() > silence }

// swamped says that the peer has just refused a call for overload.
func (p *peer) swamped() bool {
	refused := p.refused.Load()
	return refused != 0 && time.Since(epoch)-time.Duration(refused) < time.Second
}

// hopeless says that a call to the peer is no longer worth waiting for.
func (p *peer) hopeless() bool { return p.report.Load().down || p.dismissed.Load() && p.silent() }

// A crew is the members at one time.
type crew struct {
	members   []membership.Member
	shards    map[string]*peer
	placement *membership.Placement
	// owners remembers the placement's answers, which take a sort of all shards each.
	mu     sync.Mutex
	owners [][]string
}

func (c *crew) ownersOf(slice int) []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	for len(c.owners) <= slice {
		c.owners = append(c.owners, c.placement.Owners(len(c.owners)))
	}
	return c.owners[slice]
}

// muster starts to watch the shards that are new, and stops watching those that are gone.
func (f *Coordinator) muster(old *crew, members []membership.Member) *crew {
	next := &crew{members: members, shards: map[string]*peer{}, placement: membership.NewPlacement(members)}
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
			p = f.enlist(member)
		}
		next.shards[member.Name] = p
	}
	for name, p := range before {
		if next.shards[name] != p {
			p.dismissed.Store(true)
			p.dismiss()
		}
	}
	return next
}

func (f *Coordinator) enlist(member membership.Member) *peer {
	ctx, dismiss := context.WithCancel(f.life)
	p := &peer{
		name: member.Name, address: member.Address, inProcess: member.InProcess,
		connection: f.config.Peers.Dial(member), dismiss: dismiss,
	}
	p.report.Store(&report{})
	p.hear()
	f.tasks.Go(func() {
		defer p.connection.Close()
		f.watch(ctx, p)
	})
	return p
}

// watch keeps a call open to a shard, which answers it when its inventory changes and at every heartbeat.
func (f *Coordinator) watch(ctx context.Context, p *peer) {
	for failures := 0; ctx.Err() == nil; {
		last := p.report.Load()
		request := &wire.WatchRequest{KnownVersion: last.version}
		if c := f.chart.Load(); c != nil {
			request.PinnedGeneration = c.current.Number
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
			p.hear()
			f.takeInventory(p, last, inventory)
			continue
		}
		// A shard that answers queries meanwhile is only busy.
		if errors.Is(err, context.DeadlineExceeded) && p.sinceHeard() < watchTimeout {
			continue
		}
		if failures++; failures < downAfter || ctx.Err() != nil {
			continue
		}
		if !last.down {
			f.config.Logger.Warn("a shard cannot be reached", "node", p.name, "error", err)
		}
		problem, _, _ := strings.Cut(err.Error(), "\n") // A stack is only for the log.
		p.report.Store(&report{problem: problem, down: true})
		signal(f.stale)
		select {
		case <-ctx.Done():
		case <-time.After(wire.Heartbeat):
		}
	}
}

func (f *Coordinator) takeInventory(p *peer, last *report, inventory *wire.Inventory) {
	if last.down {
		f.config.Logger.Info("a shard can be reached again", "node", p.name)
	}
	next := &report{version: inventory.Version, holdings: inventory.Generations, problem: inventory.Problem}
	if next.version == last.version {
		if next.problem == last.problem {
			return
		}
		next.holdings = last.holdings
	}
	p.report.Store(next)
	signal(f.stale)
}
