package solve

import (
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lru"
)

const (
	// cacheBytes bounds a Cache.
	cacheBytes = 192 << 20
	// defBytes estimates the size of a symbol with its share of a file, and entryBytes that of an empty entry.
	defBytes   = 500
	entryBytes = 300
)

// A Cache keeps recently used symbols, outlines and syntax trees for all requests.
type Cache struct {
	entries *lru.Cache[cacheKey, cacheEntry]
}

// NewCache returns an empty cache.
func NewCache() *Cache {
	return &Cache{entries: lru.New[cacheKey, cacheEntry](lru.Fit(cacheBytes))}
}

// A cacheKey names a lookup or a file in a selection, or else a blob and its parser.
type cacheKey struct {
	selection wire.Hash
	lookup    wire.Lookup
	file      wire.FileID
	parser    untypedParser
}

type cacheEntry struct {
	symbols   *SymbolSet
	outline   []byte
	tree      any
	treeBytes int
}

func (c *Cache) get(key cacheKey) cacheEntry {
	value, _ := c.entries.Get(key)
	return value
}

func (c *Cache) put(key cacheKey, value cacheEntry) {
	size := entryBytes + len(key.lookup.Name) + len(value.outline) + value.treeBytes
	if value.symbols != nil {
		size += defBytes * len(value.symbols.Defs)
	}
	c.entries.Add(key, value, size)
}
