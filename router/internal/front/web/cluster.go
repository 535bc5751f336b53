package web

import (
	"maps"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/tine-search/tine/internal/api"
)

type clusterPage struct {
	Status *api.Status
	Shards []shardRow
	// Others are the nodes that hold no slices, such as routers.
	Others []api.NodeStatus
	Copies []cell
	Bytes  int64
	// Short counts the slices that are served, by fewer nodes than they should be.
	Short int
	Repos []api.Repo
}

type shardRow struct {
	api.NodeStatus
	Cells []cell
}

// A cell of the grid has a class of the style sheet, and says the same in words.
type cell struct {
	State, Note string
	Slice, N    int
}

func (s *site) cluster(v *visit) error {
	status, err := s.service.Status(v.Context())
	if err != nil {
		return err
	}
	content := gridOf(status)
	// This page matters most while nothing else can be answered.
	if content.Repos, err = s.repos(v); err != nil && status.Ready {
		return err
	}
	v.frame.Title = "Cluster"
	v.frame.Section = "cluster"
	return show(v, "cluster", content)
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
			switch has, should := slices.Contains(slice.Nodes, node.Name), slices.Contains(slice.Wanted, node.Name); {
			case has && should:
				c.State = "ready"
				c.Note = "ready"
			case has:
				c.State = "spare"
				c.Note = "ready, and due to move"
			case should:
				c.State = "awaited"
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
			content.Short++
		}
		content.Copies, content.Bytes = append(content.Copies, c), content.Bytes+slice.Bytes
	}
	return content
}

// Lost reports whether a repo lacks files until it is indexed again.
func (p clusterPage) Lost(repo string) bool {
	return slices.ContainsFunc(p.Status.Slices, func(slice api.SliceStatus) bool { return slices.Contains(slice.Lost, repo) })
}

func (clusterPage) SkippedURL(repo string) string { return changed("/skipped", nil, "repo", repo) }

const skippedFiles = 500

type skippedPage struct {
	Repo        string
	Total       int
	Reasons     []link
	Files       []skippedFile
	Next, First string
}

type skippedFile struct {
	Path        label
	URL, Reason string
}

func (s *site) skipped(v *visit) error {
	request := &api.SkippedRequest{Repo: v.params.Get("repo")}
	v.question = request
	answer, err := s.service.Skipped(v.Context(), request)
	if err != nil {
		return err
	}
	reason := v.params.Get("reason")
	to := func(reason string, after int) string {
		return changed("/skipped", nil, "repo", request.Repo, "reason", reason, "after", counted(after))
	}
	content := skippedPage{Repo: request.Repo, Total: len(answer.Files), Reasons: []link{{"All", to("", 0), reason == ""}}}
	counts := map[string]int{}
	for _, skipped := range answer.Files {
		counts[skipped.Reason]++
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		content.Reasons = append(content.Reasons, link{name + " · " + humanize.Comma(int64(counts[name])), to(name, 0), reason == name})
	}

	chosen := slices.DeleteFunc(answer.Files, func(skipped api.SkippedFile) bool { return reason != "" && skipped.Reason != reason })
	after := min(v.number("after"), len(chosen))
	for _, skipped := range chosen[after:min(after+skippedFiles, len(chosen))] {
		content.Files = append(content.Files, skippedFile{labelOf(skipped.Raw()), fileURL(request.Repo, skipped.Raw()), skipped.Reason})
	}
	if after+skippedFiles < len(chosen) {
		content.Next = to(reason, after+skippedFiles)
	}
	if after > 0 {
		content.First = to(reason, 0)
	}
	v.frame.Title = "Skipped in " + request.Repo
	v.frame.Section = "cluster"
	return show(v, "skipped", content)
}
