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
	// handoffInterval is how often a node asks the new owners of its former slices whether they have them ready.
	handoffInterval = 250 * time.Millisecond
	// handoffGracePeriod gives the routers time to learn of the new owners too.
	handoffGracePeriod = 2 * time.Second
	peerTimeout        = 2 * time.Second
)

// handoffLoop closes each slice that this node no longer owns, once all its owners have had it ready for a while.
func (n *Node) handoffLoop() {
	readySince := map[int]time.Time{}
	n.every(handoffInterval, func() { n.handOff(readySince) })
}

// handOff is one round of handoffLoop. readySince records when each slice was first seen ready on all its owners.
func (n *Node) handOff(readySince map[int]time.Time) {
	members, _ := n.config.Peers.Members()
	// A draining node keeps its files, as it is likely to be started again.
	if slices.ContainsFunc(members, func(m membership.Member) bool { return m.Name == n.config.Name && m.Draining }) {
		return
	}
	generation, unowned := n.unownedSlices()
	ready := n.readyOnOwners(n.ctx, members, generation, unowned)
	maps.DeleteFunc(readySince, func(index int, _ time.Time) bool { return !slices.Contains(ready, index) })

	n.mu.Lock()
	defer n.mu.Unlock()
	for _, index := range ready {
		since, seen := readySince[index]
		if !seen {
			readySince[index] = time.Now()
			continue
		}
		// The lock was not held while the owners were asked.
		stillUnowned := n.latest.generation == generation && !n.owned[index] && n.latest.replicas[index] != nil
		if stillUnowned && time.Since(since) >= handoffGracePeriod {
			n.removeReplica(n.latest, index)
			n.notifyChanged()
		}
	}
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
		noOtherShards := len(membership.NewPlacement(members).Owners(0)) == 0
		if noOtherShards || len(n.readyOnOwners(ctx, members, generation, held)) == len(held) {
			return nil
		}
		if !sleep(ctx, handoffInterval) {
			return ctx.Err()
		}
	}
}

// unownedSlices returns the newest generation, and those of its slices that the node has but does not own.
func (n *Node) unownedSlices() (*catalog.Generation, []int) {
	n.mu.Lock()
	defer n.mu.Unlock()
	held := slices.Collect(maps.Keys(n.latest.replicas))
	return n.latest.generation, slices.DeleteFunc(held, func(index int) bool { return n.owned[index] })
}

// readyOnOwners returns the candidate slices that have at least one owner, and are ready on every owner.
func (n *Node) readyOnOwners(
	ctx context.Context, members []membership.Member, generation *catalog.Generation, candidates []int,
) []int {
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
				held := n.readyOnPeer(ctx, member, generation)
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

// readyOnPeer asks a shard which slices of a generation it has ready. One that cannot be reached has none.
func (n *Node) readyOnPeer(ctx context.Context, member membership.Member, generation *catalog.Generation) []int {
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
