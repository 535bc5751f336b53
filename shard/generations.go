package shard

import (
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/store"
)

const (
	// maxIdleGenerations stay open besides Node.latest and Node.lastReady, for cursors and for routers that lag.
	// Each costs at most another copy of its slices' tables. Any other generation is opened on demand.
	maxIdleGenerations = 2
	// maxOpenGenerations bounds all generations, including those that requests are waiting for.
	maxOpenGenerations = 8
	// idleGenerationTTL is how long a generation stays open after its last use.
	idleGenerationTTL = time.Minute
	// cleanUpInterval is how often unused generations and files are dropped.
	cleanUpInterval = time.Second
)

// An openGeneration is the node's replicas of one generation, by slice. It is guarded by the node's lock.
type openGeneration struct {
	generation *catalog.Generation
	replicas   map[int]*replica
	lastUsed   time.Time
	// waiters counts the requests that wait for replicas to open. While there are any, it is not evicted.
	waiters int
}

// ready lists the slices that can be searched, in order.
func (g *openGeneration) ready() []int {
	var ready []int
	for index, r := range g.replicas {
		if r.open != nil {
			ready = append(ready, index)
		}
	}
	slices.Sort(ready)
	return ready
}

// pending reports whether some replica is still being opened.
func (g *openGeneration) pending() bool {
	for _, r := range g.replicas {
		if r.pending() {
			return true
		}
	}
	return false
}

// reconcileLoop calls reconcile whenever the catalog or the members change, and cleans up in between.
func (n *Node) reconcileLoop(generationChanged, membersChanged <-chan struct{}) {
	for ticks := time.Tick(cleanUpInterval); ; {
		select {
		case <-n.ctx.Done():
			return
		case <-generationChanged:
			generationChanged, membersChanged = n.reconcile()
		case <-membersChanged:
			generationChanged, membersChanged = n.reconcile()
		case <-ticks:
			n.cleanUp()
		}
	}
}

// reconcile starts to open the node's slices of the newest generation.
// It returns channels that close when it must run again.
func (n *Node) reconcile() (generationChanged, membersChanged <-chan struct{}) {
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
	n.latest = n.ensureGeneration(generation)
	n.owned = owned
	for index := range owned {
		n.addReplica(n.latest, index)
	}
	if previous != nil && previous != n.latest {
		previous.lastUsed = time.Now()
		// Slices that are not yet handed off must follow the catalog too, or no node might have them ready.
		if len(previous.replicas) > 0 && len(previous.generation.Slices) == len(generation.Slices) {
			for index := range previous.replicas {
				n.addReplica(n.latest, index)
			}
		}
	}
	if previous == n.latest {
		// A node that started before it knew the others need not finish fetching their slices.
		for index, r := range n.latest.replicas {
			if !owned[index] && r.open == nil && !r.wasOpen {
				n.removeReplica(n.latest, index)
			}
		}
	}
	n.evictIdleGenerations()
	n.notifyChanged()
	return generationChanged, membersChanged
}

// ensureGeneration returns the node's entry for a generation, adding one if needed, and marks it as just used.
func (n *Node) ensureGeneration(generation *catalog.Generation) *openGeneration {
	g := n.generations[generation.Number]
	if g != nil && g.generation.Stamp() != generation.Stamp() {
		n.closeGeneration(g)
		g = nil
	}
	if g == nil {
		g = &openGeneration{generation: generation, replicas: map[int]*replica{}}
		n.generations[generation.Number] = g
	}
	g.lastUsed = time.Now()
	return g
}

// checkRetained fails if some slice of a generation could not be opened because gc has deleted it.
func (n *Node) checkRetained(generation *catalog.Generation) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	if g := n.generations[generation.Number]; g != nil {
		for _, r := range g.replicas {
			if errors.Is(r.err, errCollected) {
				return api.Errorf(api.GenerationGone, "generation %d is no longer retained", generation.Number)
			}
		}
	}
	return nil
}

// evictIdleGenerations closes the expired and least recently used generations, and reports whether it closed any.
func (n *Node) evictIdleGenerations() (evicted bool) {
	idle := slices.DeleteFunc(slices.Collect(maps.Values(n.generations)), func(g *openGeneration) bool {
		return g == n.latest || g == n.lastReady || g.waiters > 0
	})
	slices.SortFunc(idle, func(a, b *openGeneration) int { return b.lastUsed.Compare(a.lastUsed) })
	for i, g := range idle {
		if i >= maxIdleGenerations || time.Since(g.lastUsed) > idleGenerationTTL {
			n.closeGeneration(g)
			evicted = true
		}
	}
	return evicted
}

func (n *Node) closeGeneration(g *openGeneration) {
	for index := range g.replicas {
		n.removeReplica(g, index)
	}
	delete(n.generations, g.generation.Number)
}

// cleanUp evicts idle generations, and then deletes the cached files that no replica needs.
func (n *Node) cleanUp() {
	cache, cached := n.config.Files.(*store.Cache)
	n.mu.Lock()
	if n.evictIdleGenerations() {
		n.notifyChanged()
	}
	if !cached || !n.cacheDirty {
		n.mu.Unlock()
		return
	}
	n.cacheDirty = false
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

// objects lists, without duplicates, the objects that the node's replicas use.
func (n *Node) objects() []store.Object {
	objects := map[store.Object]bool{}
	for _, r := range n.replicas {
		for _, object := range r.stored.Objects() {
			objects[object] = true
		}
	}
	return slices.Collect(maps.Keys(objects))
}
