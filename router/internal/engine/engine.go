// Package engine answers the API's questions: it pins a generation, selects the repos that the caller may see,
// asks the shards and merges their replies.
package engine

import (
	"context"
	"time"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/router/internal/fanout"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// An Engine is safe for concurrent use.
type Engine struct {
	// MostPlaces bounds the places of a query's qualified ref: terms, which are held in memory and sent to every shard.
	MostPlaces int

	cluster fanout.Cluster
	names   *solve.Cache
}

// New returns an engine that asks the given cluster.
func New(cluster fanout.Cluster) *Engine {
	return &Engine{MostPlaces: 1_000_000, cluster: cluster, names: solve.NewCache()}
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

// begin pins a generation for one request, and selects every repo that its caller may see.
func (e *Engine) begin(ctx context.Context, at api.At, partial bool) (*inquiry, error) {
	started := time.Now()
	generation, err := e.cluster.Pin(ctx, at)
	if err != nil {
		return nil, err
	}
	q := &inquiry{Engine: e, generation: generation, visible: generation.Repos, partial: partial, started: started}
	if scope := api.ScopeOf(ctx); scope != nil {
		q.visible = nil
		for _, repo := range generation.Repos {
			if scope(repo.Name) {
				q.visible = append(q.visible, repo)
			}
		}
	}
	q.selected = q.reposWhere(func(string) bool { return true })
	return q, nil
}
