// Package cxx answers questions about C and C++ for sets of repos, with the front end in internal/lang/cxx.
//
// It reads files from the shards, and analyses a translation unit once for all the repos that agree on its files.
// Outlines serve only to find candidates by name: the front end says what they are.
package cxx

import (
	"context"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/headerdiff"
	"github.com/tine-search/tine/internal/lru"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// A Source fetches from the shards of one generation. It is safe for concurrent use.
type Source interface {
	// Inspect returns a zero result for a file that it cannot reach.
	Inspect(ctx context.Context, files []wire.Inspection) ([]wire.Inspected, error)
	// FilesNamed returns the files with any of some base names, in all the repos that the caller may see.
	FilesNamed(ctx context.Context, baseNames []string) ([]wire.File, error)
	// IncludeLines returns the #include directives, in those repos, that match a regular expression.
	IncludeLines(ctx context.Context, pattern string) ([]*wire.Entry, error)
	// Mention says for each file whether its code has any of some words. If it cannot tell, it says so for all.
	Mention(ctx context.Context, files []*solve.File, words []string) ([]bool, error)
	// Complete reports whether every slice has answered so far.
	Complete() bool
}

// The bounds of a Cache, in bytes as its entries estimate them.
const (
	listCacheBytes = 48 << 20
	diffCacheBytes = 8 << 20
)

// largeUnitBytes is how much of the memory limit each large translation unit is given. The largest take about half.
const largeUnitBytes = 768 << 20

// A Cache keeps what requests share. It is safe for concurrent use.
type Cache struct {
	// files are keyed by content, so they outlive generations. Only a caller who can see a file knows its hash.
	files     fileCache
	lists     *lru.Cache[listKey, *fileList]
	includers *lru.Cache[listKey, []includeLine]
	diffs     *lru.Cache[[2]wire.Hash, *headerdiff.Diff]
	// largeUnits bounds the large translation units that all requests analyse at once.
	largeUnits *semaphore.Weighted
}

// A listKey is a base name as one set of repos has it in one generation.
type listKey struct {
	view     wire.Hash
	baseName string
}

// NewCache returns an empty cache.
func NewCache() *Cache {
	return &Cache{
		files:     newFileCache(),
		lists:     lru.New[listKey, *fileList](lru.Fit(listCacheBytes)),
		includers: lru.New[listKey, []includeLine](lru.Fit(listCacheBytes)),
		diffs:     lru.New[[2]wire.Hash, *headerdiff.Diff](lru.Fit(diffCacheBytes)),

		largeUnits: semaphore.NewWeighted(max(debug.SetMemoryLimit(-1)/largeUnitBytes, 1)),
	}
}

// A Resolver serves one request. Like its index it is not safe for concurrent use, though it has workers of its own.
type Resolver struct {
	index  *solve.Index
	source Source
	cache  *Cache
	// view identifies the source's generation and repos.
	view wire.Hash

	units atomic.Int64

	mu sync.Mutex
	// These have what the request has used, so that it also has the ones that are partial and cannot be shared.
	lists        map[string]*fileList
	includeLines map[string][]includeLine
}

// NewResolver returns a resolver. It shares lists of files only with those that have the same view.
func NewResolver(index *solve.Index, source Source, cache *Cache, view wire.Hash) *Resolver {
	return &Resolver{
		index: index, source: source, cache: cache, view: view,
		lists: map[string]*fileList{}, includeLines: map[string][]includeLine{},
	}
}

// Units returns how many translation units have been analysed.
func (r *Resolver) Units() int64 { return r.units.Load() }
