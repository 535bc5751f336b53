// Package lru is a least-recently-used cache that is bounded by the total cost of its entries.
package lru

import (
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// A Cache is safe for concurrent use. It starts no goroutine, and what it evicts depends only on the order of calls.
type Cache[K comparable, V any] struct {
	maxCost int

	mu      sync.Mutex
	entries *simplelru.LRU[K, entry[V]]
	cost    int
}

type entry[V any] struct {
	value V
	cost  int
}

// New returns an empty cache whose entries cost at most maxCost in total.
// A cost is usually a size in bytes. To bound the number of entries instead, give each a cost of 1.
func New[K comparable, V any](maxCost int) *Cache[K, V] {
	c := &Cache[K, V]{maxCost: maxCost}
	// NewLRU fails only for a size below 1.
	c.entries, _ = simplelru.NewLRU(math.MaxInt, func(_ K, removed entry[V]) { c.cost -= removed.cost })
	return c
}

// Get returns the value of a key, and marks it as the most recently used.
func (c *Cache[K, V]) Get(key K) (value V, ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	found, ok := c.entries.Get(key)
	return found.value, ok
}

// Add sets the value of a key, and evicts the least recently used entries to make room.
// A value that costs more than the whole cache is not kept, and evicts no other key.
func (c *Cache[K, V]) Add(key K, value V, cost int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.add(key, value, cost)
}

// GetOrAdd is Add unless the key has a value. It returns the value that all callers then share.
func (c *Cache[K, V]) GetOrAdd(key K, value V, cost int) V {
	c.mu.Lock()
	defer c.mu.Unlock()
	if found, ok := c.entries.Get(key); ok {
		return found.value
	}
	c.add(key, value, cost)
	return value
}

func (c *Cache[K, V]) add(key K, value V, cost int) {
	c.entries.Remove(key)
	if cost > c.maxCost {
		return
	}
	for c.cost > c.maxCost-cost {
		c.entries.RemoveOldest()
	}
	c.entries.Add(key, entry[V]{value, cost})
	c.cost += cost
}

// Remove drops a key, if the cache has it.
func (c *Cache[K, V]) Remove(key K) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries.Remove(key)
}
