// Package clustertest is a fake cluster in one process, whose members a test controls.
package clustertest

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/internal/cluster/wire"
)

// Peers implements membership.Peers. Its zero value has no members.
type Peers struct {
	mu      sync.Mutex
	members []membership.Member
	lost    []membership.LostMember
	shards  map[string]wire.Shard
	changed chan struct{}
}

// Put adds a shard with the given number of replicas, or changes one.
func (p *Peers) Put(name string, replicas int, draining bool) {
	p.change(name, membership.Member{
		Name: name, Address: name, Role: membership.RoleShard, Replicas: replicas, Draining: draining,
	})
}

// Remove takes a member out. Unless it was draining, it counts as lost.
func (p *Peers) Remove(name string) { p.change(name) }

func (p *Peers) change(name string, replacement ...membership.Member) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lost = slices.DeleteFunc(slices.Clone(p.lost), func(m membership.LostMember) bool { return m.Name == name })
	for _, member := range p.members {
		if member.Name == name && !member.Draining && len(replacement) == 0 {
			p.lost = append(p.lost, membership.LostMember{Member: member, Since: time.Now()})
		}
	}
	others := slices.DeleteFunc(slices.Clone(p.members), func(m membership.Member) bool { return m.Name == name })
	p.members = slices.Concat(others, replacement)
	slices.SortFunc(p.members, func(a, b membership.Member) int { return strings.Compare(a.Name, b.Name) })
	if p.changed != nil {
		close(p.changed)
		p.changed = nil
	}
}

// SetShard sends a member's calls to a shard. With nil they fail, as to a process that was killed.
func (p *Peers) SetShard(name string, shard wire.Shard) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shards == nil {
		p.shards = map[string]wire.Shard{}
	}
	p.shards[name] = shard
}

// Members implements membership.Peers.
func (p *Peers) Members() ([]membership.Member, <-chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.changed == nil {
		p.changed = make(chan struct{})
	}
	return p.members, p.changed
}

// Lost implements membership.Peers, in the order of removal.
func (p *Peers) Lost() []membership.LostMember {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.lost
}

// Dial implements membership.Peers.
func (p *Peers) Dial(member membership.Member) membership.Connection {
	return connection{p, member.Name}
}

var errRefused = errors.New("connection refused")

type connection struct {
	peers *Peers
	name  string
}

func (c connection) shard() wire.Shard {
	c.peers.mu.Lock()
	defer c.peers.mu.Unlock()
	return c.peers.shards[c.name]
}

func (c connection) Ask(ctx context.Context, request *wire.Request) (*wire.Reply, error) {
	if shard := c.shard(); shard != nil {
		return shard.Ask(ctx, request)
	}
	return nil, errRefused
}

func (c connection) Watch(ctx context.Context, request *wire.WatchRequest) (*wire.Inventory, error) {
	if shard := c.shard(); shard != nil {
		return shard.Watch(ctx, request)
	}
	return nil, errRefused
}

func (connection) Close() {}
