package browse

import (
	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/storage/table"
	"github.com/tine-search/tine/shard/internal/job"
)

// Overlap compares one repo with all the others, in one pass over the tables.
func Overlap(j *job.Job, request *wire.OverlapRequest) (*wire.OverlapReply, error) {
	if !j.Repos.Contains(request.Repo) {
		return nil, api.Errorf(api.BadRequest, "an overlap must be with a selected repo")
	}
	parsed, err := job.ParseQuery(request.Query)
	if err != nil {
		return nil, err
	}
	filter := job.FilterOf(parsed)
	bySlice := make([]map[uint32]wire.Overlap, len(j.Views))
	err = j.ForEachView(func(index int, view *job.View) error {
		bySlice[index] = overlapByRepo(j, view, overlapBySet(view, request.Repo, filter))
		return nil
	})
	reply := &wire.OverlapReply{Repos: map[uint32]wire.Overlap{}}
	for _, overlaps := range bySlice {
		for repo, overlap := range overlaps {
			reply.Repos[repo] = reply.Repos[repo].Plus(overlap)
		}
	}
	return reply, err
}

// overlapBySet counts for each of the table's sets of repos, so that forks cost only where they differ.
// The repo's own file decides whether a path passes the filter.
func overlapBySet(view *job.View, repo uint32, filter job.Filter) []wire.Overlap {
	hasRepo := make([]bool, len(view.Table.Sets))
	for i, set := range view.Table.Sets {
		hasRepo[i] = set.Contains(repo)
	}
	overlaps := make([]wire.Overlap, len(view.Table.Sets))
	for rows := view.Table.Rows; len(rows) > 0; {
		var own *table.Row
		count := 0
		for ; count < len(rows) && rows[count].Path == rows[0].Path; count++ {
			if hasRepo[rows[count].Set] {
				own = &rows[count]
			}
		}
		passes := own != nil && filter.Passes(own)
		for i := range count {
			switch row := &rows[i]; {
			case own == nil && filter.Passes(row):
				overlaps[row.Set].Absent++
			case !passes:
			case row == own || view.Blob(row.Blob).Hash == view.Blob(own.Blob).Hash:
				overlaps[row.Set].Same++
			default:
				overlaps[row.Set].Changed++
			}
		}
		rows = rows[count:]
	}
	return overlaps
}

func overlapByRepo(j *job.Job, view *job.View, bySet []wire.Overlap) map[uint32]wire.Overlap {
	byRepo := map[uint32]wire.Overlap{}
	for set, overlap := range bySet {
		if overlap == (wire.Overlap{}) {
			continue
		}
		j.Selected(view.Table.Sets[set]).Iterate(func(repo uint32) bool {
			byRepo[repo] = byRepo[repo].Plus(overlap)
			return true
		})
	}
	return byRepo
}
