package xref

import (
	"sync"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/tablegen"
)

const (
	// cacheBytes bounds each half of a cache.
	cacheBytes = 96 << 20
	// defBytes and entryBytes are about what a symbol, with its share of a file, and an entry take.
	defBytes   = 500
	entryBytes = 300
	// programFactor is about what a parsed TableGen file takes for each byte of its text.
	programFactor = 5
)

// A Cache keeps the tables and outlines that were used last, for all requests. The zero Cache is empty.
//
// It has two halves. What is used goes into the newer, and when that is full the older is dropped.
type Cache struct {
	mu           sync.Mutex
	newer, older map[cacheKey]cached
	newerBytes   int
}

// A cacheKey has a lookup or a file.
type cacheKey struct {
	selection wire.Hash
	lookup    wire.Lookup
	file      wire.FileID
}

type cached struct {
	table   *table
	outline []byte
	program *tablegen.File
}

func (c *Cache) get(key cacheKey) cached {
	c.mu.Lock()
	defer c.mu.Unlock()
	value, found := c.newer[key]
	if !found {
		if value, found = c.older[key]; found {
			c.add(key, value)
		}
	}
	return value
}

func (c *Cache) put(key cacheKey, value cached) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.add(key, value)
}

func (c *Cache) add(key cacheKey, value cached) {
	size := entryBytes + len(key.lookup.Name) + len(value.outline)
	if value.table != nil {
		size += defBytes * len(value.table.defs)
	}
	if value.program != nil {
		size += programFactor * len(value.program.Text)
	}
	if size > cacheBytes {
		return
	}
	if c.newer == nil || c.newerBytes+size > cacheBytes {
		c.older, c.newer, c.newerBytes = c.newer, map[cacheKey]cached{}, 0
	}
	c.newer[key] = value
	c.newerBytes += size
}
