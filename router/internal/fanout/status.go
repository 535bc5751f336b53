package fanout

import (
	"context"
	"slices"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/internal/storage/catalog"
)

// Status implements Cluster, from what the router knows already.
func (c *Coordinator) Status(ctx context.Context) (*api.Status, error) {
	t := c.table.Load()
	lost := c.config.Peers.Lost()
	status := &api.Status{
		Generation: t.current.Number,
		Latest:     max(t.latest.Number, t.current.Number),
		Replicas:   t.wantedReplicas(lost),
		Missing:    []int{},
		Nodes:      []api.NodeStatus{},
		Slices:     []api.SliceStatus{},
	}
	if err := c.follower.Err(); err != nil {
		status.StoreError = err.Error()
	}
	for _, member := range t.peers.members {
		status.Nodes = append(status.Nodes, t.describe(member))
	}
	for _, member := range lost {
		status.LostNodes = append(status.LostNodes, api.LostNode{
			Name: member.Name, Role: member.Role, Address: member.Address, Zone: member.Zone, Since: member.Since.UTC(),
		})
	}
	for slice, replicas := range t.replicas(t.current) {
		row := api.SliceStatus{
			Slice: slice, Nodes: []string{}, Wanted: append([]string{}, t.peers.ownersOf(slice)...),
			Lost: lostRepos(t.current, slice, api.ScopeOf(ctx)),
		}
		for _, object := range t.current.Slices[slice].Objects() {
			row.Bytes += object.Size
		}
		for _, p := range replicas {
			row.Nodes = append(row.Nodes, p.name)
		}
		slices.Sort(row.Nodes)
		slices.Sort(row.Wanted)
		if len(replicas) == 0 {
			status.Missing = append(status.Missing, slice)
		}
		status.Slices = append(status.Slices, row)
	}
	status.Ready = len(status.Missing) == 0
	return status, nil
}

// wantedReplicas is what the serving shards ask for. Without any, it is what the others last asked for.
func (t *routingTable) wantedReplicas(lost []membership.LostMember) (replicas int) {
	for _, member := range t.peers.members {
		if member.Role == membership.RoleShard && !member.Draining {
			return t.peers.placement.Replicas()
		}
		replicas = max(replicas, member.Replicas)
	}
	for _, member := range lost {
		replicas = max(replicas, member.Replicas)
	}
	return replicas
}

func (t *routingTable) describe(member membership.Member) api.NodeStatus {
	node := api.NodeStatus{
		Name: member.Name, Role: member.Role, Address: member.Address, Zone: member.Zone,
		State: api.NodeServing, Slices: []int{},
	}
	if member.Draining {
		node.State = api.NodeDraining
	}
	state := t.states[t.peers.shards[member.Name]]
	if state == nil {
		return node
	}
	if state.down {
		node.State = api.NodeUnreachable
	}
	node.Slices = append(node.Slices, state.ready(t.current)...)
	node.Problem = state.problem
	for _, open := range state.generations {
		if open.Generation == t.current.Number && open.Stamp != t.current.Stamp() {
			node.Problem = "it serves another store than the router's"
		}
	}
	return node
}

func lostRepos(generation *catalog.Generation, slice int, scope api.Scope) (names []string) {
	if lost := generation.Slices[slice].Lost; len(lost) > 0 {
		for _, repo := range generation.Repos {
			if slices.Contains(lost, repo.ID) && (scope == nil || scope(repo.Name)) {
				names = append(names, repo.Name)
			}
		}
	}
	return names
}
