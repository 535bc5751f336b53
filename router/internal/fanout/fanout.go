// Package fanout is the router's client of the shards. It picks the generation to answer from, scatters a request to
// the shards that have its slices and gathers their replies, with retries and hedging on other replicas.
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
	// Gather sends a request to the shards for request.Slices of request.Generation. No slice is in two replies,
	// and those in no reply are listed as missing. It fails for a bad request, a deadline or an overloaded cluster,
	// and as soon as the replies together are too large.
	Gather(ctx context.Context, request *wire.Request) (replies []*wire.Reply, missing []int, err error)
	// Protocol returns the newest version of the wire protocol that every live shard speaks.
	Protocol() int
	// Status describes the nodes and the slices.
	Status(ctx context.Context) (*api.Status, error)
}
