package shard

import (
	"context"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/shard/internal/browse"
	"github.com/tine-search/tine/shard/internal/inspect"
	"github.com/tine-search/tine/shard/internal/job"
	"github.com/tine-search/tine/shard/internal/search"
)

// dispatch answers a request for those of its slices that have a view. A bad request is an *api.Error,
// and an object that cannot be trusted is a *segment.DamageError.
func dispatch(
	ctx context.Context, generation *catalog.Generation, views map[int]*search.View, request *wire.Request,
) (*wire.Reply, error) {
	j := job.New(ctx, generation, request.Repos)
	for _, number := range request.Slices {
		if view := views[number]; view != nil {
			j.AddSlice(number, view.View)
		}
	}

	reply := &wire.Reply{Slices: j.Slices}
	var err error
	switch {
	case request.Search != nil:
		reply.Search, err = search.Search(j, views, request.Search)
	case request.References != nil:
		reply.References, err = search.References(j, views, request.References)
	case request.Count != nil:
		reply.Count, err = search.Count(j, views, request.Count)
	case request.Symbols != nil:
		reply.Symbols, err = inspect.Symbols(j, request.Symbols)
	case request.Inspect != nil:
		reply.Inspect, err = inspect.Files(j, request.Inspect)
	case request.List != nil:
		reply.List, err = browse.List(j, request.List)
	case request.Read != nil:
		reply.Read, err = browse.Read(j, request.Read)
	case request.Names != nil:
		reply.Names, err = browse.Names(j, request.Names)
	case request.Diff != nil:
		reply.Diff, err = browse.Diff(j, request.Diff)
	case request.Overlap != nil:
		reply.Overlap, err = browse.Overlap(j, request.Overlap)
	default:
		err = api.Errorf(api.BadRequest, "the shard does not know this question; it may be older than the router")
	}
	if err == nil {
		// A scanner that was stopped has missed matches.
		err = ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	reply.Stats = j.Stats()
	return reply, nil
}
