package fanout

import (
	"context"
	"slices"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/internal/storage/catalog"
)

// Status implements Cluster, from what the router knows already.
func (f *Coordinator) Status(ctx context.Context) (*api.Status, error) {
	c := f.chart.Load()
	status := &api.Status{
		Generation: c.current.Number, Latest: max(c.latest.Number, c.current.Number), Replicas: c.crew.placement.Replicas(),
		Missing: []int{}, Nodes: []api.NodeStatus{}, Slices: []api.SliceStatus{},
	}
	if err := f.follower.Err(); err != nil {
		status.StoreError = err.Error()
	}
	for _, member := range c.crew.members {
		status.Nodes = append(status.Nodes, c.describe(member))
	}
	for slice, holders := range c.holders(c.current) {
		row := api.SliceStatus{
			Slice: slice, Nodes: []string{}, Wanted: append([]string{}, c.crew.ownersOf(slice)...),
			Lost: lostRepos(c.current, slice, api.ScopeOf(ctx)),
		}
		for _, object := range c.current.Slices[slice].Objects() {
			row.Bytes += object.Size
		}
		for _, p := range holders {
			row.Nodes = append(row.Nodes, p.name)
		}
		slices.Sort(row.Nodes)
		slices.Sort(row.Wanted)
		if len(holders) == 0 {
			status.Missing = append(status.Missing, slice)
		}
		status.Slices = append(status.Slices, row)
	}
	status.Ready = len(status.Missing) == 0
	return status, nil
}

func (c *chart) describe(member membership.Member) api.NodeStatus {
	node := api.NodeStatus{Name: member.Name, Role: member.Role, Address: member.Address, Zone: member.Zone, State: api.NodeServing, Slices: []int{}}
	if member.Draining {
		node.State = api.NodeDraining
	}
	r := c.reports[c.crew.shards[member.Name]]
	if r == nil {
		return node
	}
	if r.down {
		node.State = api.NodeUnreachable
	}
	node.Slices = append(node.Slices, r.ready(c.current)...)
	node.Problem = r.problem
	for _, holding := range r.holdings {
		if holding.Generation == c.current.Number && holding.Stamp != c.current.Stamp() {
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
