// Package fanout pins a generation and gets a question answered for every slice of it, from whichever nodes can.
package fanout

import (
	"context"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/storage/catalog"
)

// A Cluster is the shards as a router sees them.
type Cluster interface {
	// Pin returns the generation that a request asks for: by default the newest that is ready.
	Pin(ctx context.Context, at api.At) (*catalog.Generation, error)
	// Gather asks request.Slices of request.Generation. No slice is in two replies, and those in none are missing.
	// An error is the request's own fault, its deadline, or an overloaded cluster.
	Gather(ctx context.Context, request *wire.Request) (replies []*wire.Reply, missing []int, err error)
	// Status describes the nodes and the slices.
	Status(ctx context.Context) (*api.Status, error)
}
