package web

import (
	"slices"

	"github.com/tine-search/tine/internal/api"
)

type clusterPage struct {
	Status *api.Status
	Shards []shardRow
	// Others are the nodes that hold no slices, such as routers.
	Others   []api.NodeStatus
	Replicas []cell
	Bytes    int64
	// UnderReplicated counts the slices that are served, but by too few nodes.
	UnderReplicated int
	Repos           repoTable
}

type shardRow struct {
	api.NodeStatus
	Cells []cell
}

// A cell is one slice in the grid. State is its CSS class, and Note its tooltip.
type cell struct {
	State, Note string
	Slice, N    int
}

func (s *server) cluster(r *pageRequest) error {
	status, err := s.service.Status(r.Context())
	if err != nil {
		return err
	}
	content := gridOf(status)
	// The page must still work while the cluster is not ready.
	repos, err := s.repos(r)
	if err != nil && status.Ready {
		return err
	}
	content.Repos = newRepoTable(r, repos)
	r.layout.Title = "Cluster"
	r.layout.Section = "cluster"
	return render(r, "cluster", content)
}

func gridOf(status *api.Status) clusterPage {
	content := clusterPage{Status: status}
	for _, node := range status.Nodes {
		if node.Role != "shard" {
			content.Others = append(content.Others, node)
			continue
		}
		row := shardRow{NodeStatus: node}
		for _, slice := range status.Slices {
			c := cell{Slice: slice.Slice}
			has := slices.Contains(slice.Nodes, node.Name)
			should := slices.Contains(slice.Wanted, node.Name)
			switch {
			case has && should:
				c.State = "ready"
				c.Note = "ready"
			case has:
				c.State = "moving"
				c.Note = "ready, and due to move"
			case should:
				c.State = "pending"
				c.Note = "wanted here, and not ready"
			}
			row.Cells = append(row.Cells, c)
		}
		content.Shards = append(content.Shards, row)
	}
	for _, slice := range status.Slices {
		c := cell{Slice: slice.Slice, N: len(slice.Nodes), Note: plural(len(slice.Nodes), "replica")}
		switch {
		case c.N == 0 || slices.Contains(status.Missing, slice.Slice):
			c.State = "gap"
			c.Note = "not served"
		case c.N < max(status.Replicas, len(slice.Wanted)):
			c.State = "short"
			content.UnderReplicated++
		}
		content.Replicas = append(content.Replicas, c)
		content.Bytes += slice.Bytes
	}
	return content
}

// Lost reports whether a repo lacks files until it is indexed again.
func (p clusterPage) Lost(repo string) bool {
	return slices.ContainsFunc(p.Status.Slices, func(slice api.SliceStatus) bool {
		return slices.Contains(slice.Lost, repo)
	})
}

func (clusterPage) SkippedURL(repo string) string { return urlWith("/skipped", nil, "repo", repo) }

func (clusterPage) ResolutionURL(repo string) string { return resolutionURL(repo) }
