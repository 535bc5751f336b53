package shard

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/storage/catalog"
)

const (
	// handOverInterval is how often the owners of a slice that this node no longer owns are asked whether they have it.
	handOverInterval = 250 * time.Millisecond
	// handOverGrace gives the routers time to hear of the new owners too.
	handOverGrace = 2 * time.Second
	peerTimeout   = 2 * time.Second
)

// handOver lets go of each slice that is no longer this node's, once all its owners have had it ready for a while.
func (n *Node) handOver() {
	since := map[int]time.Time{}
	n.every(handOverInterval, func() {
		members, _ := n.config.Peers.Members()
		// A draining node keeps its files, as it is likely to be started again.
		if slices.ContainsFunc(members, func(m membership.Member) bool { return m.Name == n.config.Name && m.Draining }) {
			return
		}
		generation, surplus := n.surplus()
		taken := n.takenOver(n.life, members, generation, surplus)
		maps.DeleteFunc(since, func(index int, _ time.Time) bool { return !slices.Contains(taken, index) })

		n.mu.Lock()
		defer n.mu.Unlock()
		for _, index := range taken {
			switch first, seen := since[index]; {
			case !seen:
				since[index] = time.Now()
			case time.Since(first) >= handOverGrace && !n.owned[index] && n.latest.generation == generation && n.latest.replicas[index] != nil:
				n.drop(n.latest, index)
				n.announce()
			}
		}
	})
}

// drain waits until other shards have all this one's slices ready, or until there are no others.
// The cluster must have been told that this node is draining.
func (n *Node) drain(ctx context.Context) error {
	for {
		members, _ := n.config.Peers.Members()
		n.mu.Lock()
		generation := n.latest.generation
		held := n.latest.ready()
		n.mu.Unlock()
		if len(membership.NewPlacement(members).Owners(0)) == 0 || len(n.takenOver(ctx, members, generation, held)) == len(held) {
			return nil
		}
		if !pause(ctx, handOverInterval) {
			return ctx.Err()
		}
	}
}

func (n *Node) surplus() (*catalog.Generation, []int) {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.latest.generation, slices.DeleteFunc(slices.Collect(maps.Keys(n.latest.replicas)), func(index int) bool { return n.owned[index] })
}

// takenOver returns those of the slices that have owners, all of which have them ready.
func (n *Node) takenOver(ctx context.Context, members []membership.Member, generation *catalog.Generation, candidates []int) []int {
	placement := membership.NewPlacement(members)
	owners := map[int][]string{}
	asked := map[string]bool{}
	for _, index := range candidates {
		owners[index] = placement.Owners(index)
		for _, owner := range owners[index] {
			asked[owner] = owner != n.config.Name
		}
	}

	var mu sync.Mutex
	var calls sync.WaitGroup
	ready := map[string][]int{}
	for _, member := range members {
		if asked[member.Name] {
			calls.Go(func() {
				held := n.readyOn(ctx, member, generation)
				mu.Lock()
				defer mu.Unlock()
				ready[member.Name] = held
			})
		}
	}
	calls.Wait()
	return slices.DeleteFunc(slices.Clone(candidates), func(index int) bool {
		return len(owners[index]) == 0 || slices.ContainsFunc(owners[index], func(owner string) bool {
			return !slices.Contains(ready[owner], index)
		})
	})
}

// readyOn asks a shard which slices of a generation it has ready. One that cannot be reached has none.
func (n *Node) readyOn(ctx context.Context, member membership.Member, generation *catalog.Generation) []int {
	ctx, cancel := context.WithTimeout(ctx, peerTimeout)
	defer cancel()
	connection := n.config.Peers.Dial(member)
	defer connection.Close()
	inventory, err := connection.Watch(ctx, &wire.WatchRequest{})
	if err != nil {
		return nil
	}
	for _, held := range inventory.Generations {
		if held.Generation == generation.Number && held.Stamp == generation.Stamp() {
			return held.Slices
		}
	}
	return nil
}
