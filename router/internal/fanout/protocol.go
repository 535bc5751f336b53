package fanout

import "github.com/tine-search/tine/internal/cluster/wire"

// Protocol implements Cluster. A shard that is down, or has not answered yet, has no slice ready and does not count.
func (c *Coordinator) Protocol() int {
	oldest := wire.Protocol
	for _, p := range c.table.Load().peers.shards {
		if state := p.state.Load(); state.known() && !state.down {
			oldest = min(oldest, state.protocol)
		}
	}
	return oldest
}
