// Package engine implements api.Service. For each request it pins a generation (package pinned), asks the shards
// and merges their replies. It resolves names with package xref, and leaves comparing forks to the packages in forks.
package engine

import (
	"context"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/admit"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/history"
	"github.com/tine-search/tine/internal/lru"
	"github.com/tine-search/tine/router/internal/fanout"
	"github.com/tine-search/tine/router/internal/xref/cxx"
	"github.com/tine-search/tine/router/internal/xref/solve"
	"github.com/tine-search/tine/router/internal/xref/spelling"
	"github.com/tine-search/tine/router/internal/xref/tablegen/program"
)

// An Engine is safe for concurrent use.
type Engine struct {
	// MaxPlaces bounds the hits of a query's qualified ref: terms, which are held in memory and sent to every shard.
	MaxPlaces int
	// MaxSymbols bounds each list of symbols in the answer to Definition or Hierarchy, or a stream of references.
	MaxSymbols int
	// MaxHierarchyFiles bounds the C and C++ files that are analysed for one hierarchy.
	MaxHierarchyFiles int
	// History is nil if no repo has any.
	History history.Backend

	cluster       fanout.Cluster
	cache         *solve.Cache
	cxxCache      *cxx.Cache
	programCache  *program.Cache
	ports         *lru.Cache[wire.Hash, *api.Port]
	spellingCache *spelling.Cache
	// memory makes comparisons of large files take turns.
	memory *admit.Limiter
}

// New returns an engine that asks the given cluster.
func New(cluster fanout.Cluster) *Engine {
	return &Engine{
		MaxPlaces: 1_000_000, MaxSymbols: 500_000, MaxHierarchyFiles: 1500,
		cluster: cluster, cache: solve.NewCache(), cxxCache: cxx.NewCache(),
		programCache: program.NewCache(), ports: lru.New[wire.Hash, *api.Port](lru.Fit(portCacheBytes)),
		spellingCache: spelling.NewCache(), memory: admit.NewMemory(),
	}
}

// Resolve returns the number of the generation that a request would be answered from.
func (e *Engine) Resolve(ctx context.Context, at api.At) (uint64, error) {
	generation, err := e.cluster.Pin(ctx, at)
	if err != nil {
		return 0, err
	}
	return generation.Number, nil
}

// Status describes the cluster.
func (e *Engine) Status(ctx context.Context) (*api.Status, error) { return e.cluster.Status(ctx) }
