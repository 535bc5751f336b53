package cxx

import (
	"runtime/debug"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lru"
)

// The bounds of a fileCache, in bytes as its entries estimate them.
const (
	headerCacheBytes = 512 << 20
	recentCacheBytes = 128 << 20
)

// A fileCache has two segments. A search reads thousands of files once each, and they must not evict the headers
// that all translation units share.
type fileCache struct {
	headers, recent *lru.Cache[wire.FileID, *file]
}

func newFileCache() fileCache {
	// Headers shrink less than other caches: once those that all units share do not fit, each unit parses them again.
	headerBytes := int(min(headerCacheBytes, debug.SetMemoryLimit(-1)/4))
	return fileCache{
		headers: lru.New[wire.FileID, *file](headerBytes),
		recent:  lru.New[wire.FileID, *file](lru.Fit(recentCacheBytes)),
	}
}

// Get returns a file of either segment.
func (c fileCache) Get(id wire.FileID) (*file, bool) {
	if f, isCached := c.headers.Get(id); isCached {
		return f, true
	}
	return c.recent.Get(id)
}

// add returns the file that all callers then share.
func (c fileCache) add(id wire.FileID, f *file) *file { return c.recent.GetOrAdd(id, f, f.cost()) }

// header is Get for a file that another includes.
func (c fileCache) header(id wire.FileID) *file {
	if f, isCached := c.headers.Get(id); isCached {
		return f
	}
	f, isCached := c.recent.Get(id)
	if !isCached {
		return nil
	}
	return c.addHeader(id, f)
}

// addHeader is add for a file that another includes.
func (c fileCache) addHeader(id wire.FileID, f *file) *file {
	c.recent.Remove(id)
	return c.headers.GetOrAdd(id, f, f.cost())
}
