package xref

import (
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/tablegen"
	"github.com/tine-search/tine/internal/lru"
)

const (
	// cacheBytes bounds a Cache.
	cacheBytes = 192 << 20
	// defBytes and entryBytes are about what a symbol, with its share of a file, and an entry take.
	defBytes   = 500
	entryBytes = 300
	// programFactor is about what a parsed TableGen file takes for each byte of its text.
	programFactor = 5
)

// A Cache keeps the tables and outlines that were used last, for all requests.
type Cache struct {
	entries *lru.Cache[cacheKey, cached]
}

// NewCache returns an empty cache.
func NewCache() *Cache { return &Cache{entries: lru.New[cacheKey, cached](cacheBytes)} }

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
	value, _ := c.entries.Get(key)
	return value
}

func (c *Cache) put(key cacheKey, value cached) {
	size := entryBytes + len(key.lookup.Name) + len(value.outline)
	if value.table != nil {
		size += defBytes * len(value.table.defs)
	}
	if value.program != nil {
		size += programFactor * len(value.program.Text)
	}
	c.entries.Add(key, value, size)
}
