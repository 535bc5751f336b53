package shard

import (
	"maps"
	"slices"
	"time"

	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/store"
)

const (
	// spareGenerations are kept open besides the latest and the settled one, for cursors and for routers that lag.
	// Each costs at most the tables of its slices again. Any other is opened when it is asked for.
	spareGenerations = 2
	// mostGenerations bounds those held while requests wait for some of them to open.
	mostGenerations = 8
	// spareLife is how long one is kept after its last use.
	spareLife = time.Minute
	// tidyInterval is how often unused generations and files are dropped.
	tidyInterval = time.Second
)

// A holding is the node's replicas of one generation, by slice. It is guarded by the node's lock.
type holding struct {
	generation *catalog.Generation
	replicas   map[int]*replica
	lastUsed   time.Time
	// waiters are the requests that wait for replicas to open. Dropping the holding would have them start over.
	waiters int
}

// ready lists the slices that can be searched, in order.
func (h *holding) ready() []int {
	var ready []int
	for index, r := range h.replicas {
		if r.open != nil {
			ready = append(ready, index)
		}
	}
	slices.Sort(ready)
	return ready
}

// pending says that some replica is still being opened.
func (h *holding) pending() bool {
	for _, r := range h.replicas {
		if r.pending() {
			return true
		}
	}
	return false
}

// follow keeps the node's share right as generations and members come and go.
func (n *Node) follow(generationChanged, membersChanged <-chan struct{}) {
	for ticks := time.Tick(tidyInterval); ; {
		select {
		case <-n.life.Done():
			return
		case <-generationChanged:
			generationChanged, membersChanged = n.takeShare()
		case <-membersChanged:
			generationChanged, membersChanged = n.takeShare()
		case <-ticks:
			n.tidy()
		}
	}
}

// takeShare starts to open what the node should hold of the newest generation.
func (n *Node) takeShare() (generationChanged, membersChanged <-chan struct{}) {
	generation, generationChanged := n.follower.Latest()
	owns := func(int) bool { return !n.config.Lazy }
	if n.config.Peers != nil {
		var members []membership.Member
		members, membersChanged = n.config.Peers.Members()
		placement := membership.NewPlacement(members)
		owns = func(index int) bool { return slices.Contains(placement.Owners(index), n.config.Name) }
	}
	owned := map[int]bool{}
	for index := range generation.Slices {
		if owns(index) {
			owned[index] = true
		}
	}

	n.mu.Lock()
	defer n.mu.Unlock()
	previous := n.latest
	n.latest = n.holdingOf(generation)
	n.owned = owned
	for index := range owned {
		n.hold(n.latest, index)
	}
	if previous != nil && previous != n.latest {
		previous.lastUsed = time.Now()
		// What is not yet handed over must follow the catalog too, or nobody might have it ready.
		if len(previous.replicas) > 0 && len(previous.generation.Slices) == len(generation.Slices) {
			for index := range previous.replicas {
				n.hold(n.latest, index)
			}
		}
	}
	if previous == n.latest {
		// A node that started before it knew the others need not finish fetching their slices.
		for index, r := range n.latest.replicas {
			if !owned[index] && r.open == nil && !r.wasOpen {
				n.drop(n.latest, index)
			}
		}
	}
	n.dropSpares()
	n.announce()
	return generationChanged, membersChanged
}

func (n *Node) holdingOf(generation *catalog.Generation) *holding {
	h := n.holdings[generation.Number]
	if h != nil && h.generation.Stamp() != generation.Stamp() {
		n.dropHolding(h)
		h = nil
	}
	if h == nil {
		h = &holding{generation: generation, replicas: map[int]*replica{}}
		n.holdings[generation.Number] = h
	}
	h.lastUsed = time.Now()
	return h
}

// dropSpares closes the generations that are idle or too many, and says whether there were any.
func (n *Node) dropSpares() (dropped bool) {
	spares := slices.DeleteFunc(slices.Collect(maps.Values(n.holdings)), func(h *holding) bool {
		return h == n.latest || h == n.settled || h.waiters > 0
	})
	slices.SortFunc(spares, func(a, b *holding) int { return b.lastUsed.Compare(a.lastUsed) })
	for i, h := range spares {
		if i >= spareGenerations || time.Since(h.lastUsed) > spareLife {
			n.dropHolding(h)
			dropped = true
		}
	}
	return dropped
}

func (n *Node) dropHolding(h *holding) {
	for index := range h.replicas {
		n.drop(h, index)
	}
	delete(n.holdings, h.generation.Number)
}

// tidy drops idle generations, and then the files that no replica needs.
func (n *Node) tidy() {
	cache, cached := n.config.Files.(*store.Cache)
	n.mu.Lock()
	if n.dropSpares() {
		n.announce()
	}
	if !cached || !n.untidy {
		n.mu.Unlock()
		return
	}
	n.untidy = false
	needed := n.objects()
	if n.config.Peers == nil {
		// A lazy node's cache serves the next command too.
		needed = append(needed, n.latest.generation.Objects()...)
	}
	n.mu.Unlock()
	if err := cache.Keep(needed); err != nil {
		n.config.Logger.Warn("clearing the cache", "error", err)
	}
}

// objects lists, once each, what the node's replicas stand on.
func (n *Node) objects() []store.Object {
	objects := map[store.Object]bool{}
	for _, r := range n.replicas {
		for _, object := range r.stored.Objects() {
			objects[object] = true
		}
	}
	return slices.Collect(maps.Keys(objects))
}
