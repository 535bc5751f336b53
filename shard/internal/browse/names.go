package browse

import (
	"cmp"
	"slices"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/outline"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/slice"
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
		for i := range view.Segments {
			finder := nameFinder{job: j, view: view, segment: &view.Segments[i], filter: filter, request: request}
			names, err := finder.find()
			if err != nil {
				return err
			}
			found[index] = append(found[index], names...)
		}
		return nil
	})
	return &wire.NamesReply{Names: slices.Concat(found...)}, err
}

// A nameFinder answers a request in one segment.
type nameFinder struct {
	job     *job.Job
	view    *job.View
	segment *slice.Segment
	filter  job.Filter
	request *wire.NamesRequest
	// owners are the blobs that define the request's scope. Only those can declare a member of it.
	owners  map[int]bool
	outline outline.Reader
}

func (f *nameFinder) find() (found []symbol.Posting, err error) {
	if f.request.Scope != "" {
		if err := f.findOwners(); err != nil || len(f.owners) == 0 {
			return nil, err
		}
	}
	var last symbol.Posting
	var readErr error
	distinct := 0
	err = f.segment.Outlines.Names(segment.NamePrefix(f.request.Prefix), func(name symbol.Posting, blob int) bool {
		isWanted := false
		if name != last {
			isWanted, readErr = f.isWanted(name, blob)
		}
		if !isWanted {
			return readErr == nil && f.job.Context.Err() == nil
		}
		if segment.CompareNames(name.Name, last.Name) != 0 {
			distinct++
		}
		if distinct > f.request.Limit {
			return false
		}
		last = name
		found = append(found, name)
		return true
	})
	return found, cmp.Or(err, readErr)
}

func (f *nameFinder) findOwners() error {
	_, owner := symbol.Split(f.request.Scope)
	f.owners = map[int]bool{}
	return f.segment.Outlines.Names(segment.ExactName(owner), func(name symbol.Posting, blob int) bool {
		if name.Role == symbol.Definition && hasBlob(f.job, f.view, f.segment.FirstBlob+blob, f.filter) {
			f.owners[blob] = true
		}
		return f.job.Context.Err() == nil
	})
}

func (f *nameFinder) isWanted(name symbol.Posting, blob int) (bool, error) {
	if f.request.Scope == "" {
		return name.Role == symbol.Definition && hasBlob(f.job, f.view, f.segment.FirstBlob+blob, f.filter), nil
	}
	if !f.owners[blob] || name.Role == symbol.Derived {
		return false, nil
	}
	if err := f.view.Outline(uint32(f.segment.FirstBlob+blob), &f.outline); err != nil {
		return false, err
	}
	members := f.outline.Named(symbol.Join(f.request.Scope, name.Name))
	return slices.ContainsFunc(members, func(member symbol.Symbol) bool { return member.Kind == name.Kind }), nil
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
