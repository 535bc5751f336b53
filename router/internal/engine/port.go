package engine

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strconv"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/router/internal/forks/base"
	"github.com/tine-search/tine/router/internal/forks/port"
	"github.com/tine-search/tine/router/internal/paging"
	"github.com/tine-search/tine/router/internal/pinned"
	"github.com/tine-search/tine/router/internal/xref/cxx"
)

// portCacheBytes bounds the whole answers that are kept for their later pages.
const portCacheBytes = 64 << 20

// portedFiles selects C and C++, but not what the build generates, since it does so again after the move.
const portedFiles = `path:/\.(c|cc|cpp|cxx|c\+\+|C|cu|h|hh|hpp|hxx|h\+\+|H|cuh|inc|inl|ipp|tcc|def)$/ -is:generated`

// Port lists what a repo's own code uses that changes between two releases.
func (e *Engine) Port(ctx context.Context, request *api.PortRequest) (*api.Port, error) {
	if err := paging.Normalize(&api.Paging{Limit: request.Limit}); err != nil {
		return nil, err
	}
	page := &treePage{
		limit: request.Limit, hash: paging.HashQuery("port", request.Repo, request.Base, request.Onto, request.Filter),
	}
	at, after, err := page.hash.Resume(request.At, request.Cursor)
	if err != nil {
		return nil, err
	}
	if after != nil {
		if page.skip, err = strconv.Atoi(after.Key.Path); err != nil || page.skip < 0 {
			return nil, api.Errorf(api.BadCursor, "the cursor is not one that a page of this very query gave")
		}
	}
	r, err := pinned.Begin(ctx, e.cluster, at, request.Partial)
	if err != nil {
		return nil, err
	}
	whole, err := e.wholePort(ctx, r, request)
	if err != nil {
		return nil, err
	}
	answer := *whole
	answer.Coverage = r.Coverage()
	from, to, next := page.cut(len(answer.Changes), answer.Coverage)
	answer.Changes = answer.Changes[from:to:to]
	answer.Next = next
	return &answer, nil
}

// wholePort returns an answer that requests share. It depends only on three repos that the caller may see.
func (e *Engine) wholePort(ctx context.Context, r *pinned.Request, request *api.PortRequest) (*api.Port, error) {
	job, err := newPortJob(ctx, r, request)
	if err != nil {
		return nil, err
	}
	if answer, isCached := e.ports.Get(job.View); isCached {
		return answer, nil
	}
	if err := listPortedFiles(ctx, r, job, request.Filter); err != nil {
		return nil, err
	}
	r.Selected = roaring.BitmapOf(job.Repo.ID, job.Base.ID, job.Onto.ID)
	source := e.newResolver(r)
	source.visible = r.Selected
	job.Source = source
	job.Index = source.index.Index
	job.Cache = e.cxxCache
	answer, err := port.Run(ctx, job)
	if err == nil && r.Complete() {
		e.ports.Add(job.View, answer, portCost(answer))
	}
	return answer, err
}

func newPortJob(ctx context.Context, r *pinned.Request, request *api.PortRequest) (_ *port.Job, err error) {
	job := &port.Job{AddedLinesOnly: request.Filter == ""}
	if job.Repo, err = r.Repo(request.Repo); err != nil {
		return nil, err
	}
	if job.Onto, err = r.Repo(request.Onto); err != nil {
		return nil, err
	}
	parsed, _, err := r.ParseFilter(request.Filter)
	if err != nil {
		return nil, err
	}
	if ofRepos, _ := query.DependsOn(parsed.Filters); ofRepos || len(parsed.NotIn) > 0 {
		return nil, api.Errorf(api.BadQuery,
			"the filter of a port selects files of its repo, so it takes path:, lang: and is:, not repo: or notin:")
	}
	if job.Base, err = base.Choose(ctx, r, request.Base, job.Repo); err != nil {
		return nil, err
	}
	// Nothing changes from onto to itself, so that default would read as "nothing breaks".
	if request.Base == "" && job.Base.ID == job.Onto.ID && !job.AddedLinesOnly {
		job.Base = job.Repo
	}
	job.View = sha256.Sum256(fmt.Appendf(nil, "port %d %v %d %d %d %q",
		r.Generation.Number, r.Generation.Stamp(), job.Repo.ID, job.Base.ID, job.Onto.ID, request.Filter))
	return job, nil
}

// listPortedFiles finds those that the filter selects, or else those that add lines to the base.
func listPortedFiles(ctx context.Context, r *pinned.Request, job *port.Job, filter string) error {
	search := wire.SearchRequest{ByPath: true, Files: streamFiles, Lines: 1, NoSymbols: true}
	search.Query = query.Input{Text: portedFiles, Filter: filter}
	if job.AddedLinesOnly {
		search.NotIn = []uint32{job.Base.ID}
	}
	next := func(after *wire.Position) wire.Request {
		request := search
		request.After = after
		return wire.Request{Repos: roaring.BitmapOf(job.Repo.ID), Search: &request}
	}
	for entry, err := range mergeEntries(ctx, r, next, false) {
		if err != nil {
			return err
		}
		if job.Files = append(job.Files, cxx.FileOf(entry)); len(job.Files) > port.MaxFiles {
			return api.Errorf(api.OverLimit,
				"your code has over %d C and C++ files; select some of them with a filter such as path:", port.MaxFiles)
		}
	}
	if len(job.Files) == 0 && filter != "" && r.Complete() {
		// A typo must never read as "nothing breaks".
		return api.Errorf(api.NotFound, "the filter selects no C or C++ file of %s that is not generated", job.Repo.Name)
	}
	return nil
}

func portCost(answer *api.Port) (bytes int) {
	const changeBytes, useBytes = 2 << 10, 100
	for i := range answer.Changes {
		bytes += changeBytes
		for _, use := range answer.Changes[i].Uses {
			bytes += useBytes + len(use.Text) + len(use.In)
		}
	}
	return bytes + changeBytes
}
