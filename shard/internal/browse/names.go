package browse

import (
	"slices"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/shard/internal/job"
)

// Names returns every spelling of the first names of each segment, so that the router can pick the first of all.
func Names(j *job.Job, request *wire.NamesRequest) (*wire.NamesReply, error) {
	parsed, err := job.ParseQuery(request.Query)
	if err != nil {
		return nil, err
	}
	filter := job.FilterOf(parsed)
	found := make([][]symbol.Posting, len(j.Views))
	err = j.ForEachView(func(index int, view *job.View) error {
		for _, s := range view.Segments {
			var last symbol.Posting
			distinct := 0
			err := s.Outlines.Names(segment.NamePrefix(request.Prefix), func(name symbol.Posting, blob int) bool {
				if name.Role != symbol.Definition || name == last || !hasBlob(j, view, s.FirstBlob+blob, filter) {
					return j.Context.Err() == nil
				}
				if segment.CompareNames(name.Name, last.Name) != 0 {
					distinct++
				}
				if distinct > request.Limit {
					return false
				}
				last = name
				found[index] = append(found[index], name)
				return true
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
	return &wire.NamesReply{Names: slices.Concat(found...)}, err
}

// hasBlob reports whether any repo of the request has a blob in a file that passes a filter.
func hasBlob(j *job.Job, view *job.View, blob int, filter job.Filter) bool {
	for _, row := range view.RowsByBlob.Rows(blob) {
		if j.Visible(view, int(row)) && filter.Passes(&view.Table.Rows[row]) {
			return true
		}
	}
	return false
}
