// Package base finds the repos that a fork is nearest to, from the files that they share.
package base

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/router/internal/fanout"
	"github.com/tine-search/tine/router/internal/paging"
	"github.com/tine-search/tine/router/internal/pinned"
)

// Run lists the other selected repos, nearest first.
func Run(ctx context.Context, cluster fanout.Cluster, request *api.BaseRequest) (*api.Bases, error) {
	if err := paging.Normalize(&api.Paging{Limit: request.Limit}); err != nil {
		return nil, err
	}
	hash := paging.HashQuery("base", request.Repo, request.Filter)
	at, after, err := hash.Resume(request.At, request.Cursor)
	if err != nil {
		return nil, err
	}
	r, err := pinned.Begin(ctx, cluster, at, request.Partial)
	if err != nil {
		return nil, err
	}
	repo, err := r.Repo(request.Repo)
	if err != nil {
		return nil, err
	}
	_, question, err := r.ParseSeparableFilter(request.Filter)
	if err != nil {
		return nil, err
	}
	distances, err := measure(ctx, r, repo, r.Selected, question)
	if err != nil {
		return nil, err
	}

	answer := &api.Bases{Repos: distances, Coverage: r.Coverage()}
	if after != nil {
		last := slices.IndexFunc(distances, func(d api.RepoDistance) bool { return d.Repo == after.Key.Repo })
		if last < 0 {
			return nil, api.Errorf(api.BadCursor, "the cursor is not one that a page of this very query gave")
		}
		answer.Repos = distances[last+1:]
	}
	if request.Limit > 0 && len(answer.Repos) > request.Limit {
		answer.Repos = answer.Repos[:request.Limit]
		if answer.Complete {
			answer.Next = hash.Cursor(r.Generation.Number, wire.Key{Repo: answer.Repos[request.Limit-1].Repo})
		}
	}
	return answer, nil
}

// Choose returns the visible repo of a name or, without a name, the visible repo that is nearest to a given one.
// It compares whole trees, whatever the request has selected.
func Choose(ctx context.Context, r *pinned.Request, name string, repo *catalog.Repo) (*catalog.Repo, error) {
	if name != "" {
		return r.Repo(name)
	}
	all := r.ReposWhere(func(string) bool { return true })
	distances, err := measure(ctx, r, repo, all, wire.Question{Query: pinned.FilterInput("")})
	if err != nil {
		return nil, err
	}
	if len(distances) == 0 || distances[0].SameFiles+distances[0].ChangedFiles == 0 {
		return nil, api.Errorf(api.NotFound, "no other repo has a path in common with %s; name a base", repo.Name)
	}
	return r.Repo(distances[0].Repo)
}

// Distance counts the files of a repo and of its base that pass a question's filters.
func Distance(
	ctx context.Context, r *pinned.Request, repo, base *catalog.Repo, question wire.Question,
) (*api.RepoDistance, error) {
	overlaps, err := overlapsWith(ctx, r, repo, roaring.BitmapOf(base.ID), question)
	return new(distanceOf(overlaps, repo, base)), err
}

// measure compares a repo with some others, and sorts them.
func measure(
	ctx context.Context, r *pinned.Request, repo *catalog.Repo, others *roaring.Bitmap, question wire.Question,
) ([]api.RepoDistance, error) {
	overlaps, err := overlapsWith(ctx, r, repo, others, question)
	if err != nil {
		return nil, err
	}
	distances := []api.RepoDistance{}
	for i := range r.Visible {
		if other := &r.Visible[i]; other.ID != repo.ID && others.Contains(other.ID) {
			distances = append(distances, distanceOf(overlaps, repo, other))
		}
	}
	slices.SortFunc(distances, nearerFirst)
	return distances, nil
}

func overlapsWith(
	ctx context.Context, r *pinned.Request, repo *catalog.Repo, others *roaring.Bitmap, question wire.Question,
) (map[uint32]wire.Overlap, error) {
	if err := r.NeedProtocol(wire.ProtocolForks); err != nil {
		return nil, err
	}
	replies, err := r.Ask(ctx, wire.Request{
		Repos:   roaring.Or(others, roaring.BitmapOf(repo.ID)),
		Overlap: &wire.OverlapRequest{Question: question, Repo: repo.ID},
	})
	overlaps := map[uint32]wire.Overlap{}
	for _, reply := range replies {
		for id, overlap := range reply.Overlap.Repos {
			overlaps[id] = overlaps[id].Plus(overlap)
		}
	}
	return overlaps, err
}

func distanceOf(overlaps map[uint32]wire.Overlap, repo, other *catalog.Repo) api.RepoDistance {
	o := overlaps[other.ID]
	return api.RepoDistance{
		Repo: other.Name, SameFiles: o.Same, ChangedFiles: o.Changed,
		AddedFiles: overlaps[repo.ID].Same - o.Same - o.Changed, RemovedFiles: o.Absent,
	}
}

// nearerFirst orders by the share of all paths that have the same content (the Jaccard index), and then by the share
// that both have. A plain count of differences would put a tiny unrelated repo before the large one that a fork of
// one folder came from.
func nearerFirst(a, b api.RepoDistance) int {
	pathsA := a.SameFiles + a.Distance()
	pathsB := b.SameFiles + b.Distance()
	return cmp.Or(
		cmp.Compare(b.SameFiles*pathsA, a.SameFiles*pathsB),
		cmp.Compare(b.ChangedFiles*pathsA, a.ChangedFiles*pathsB),
		cmp.Compare(a.Distance(), b.Distance()),
		strings.Compare(a.Repo, b.Repo),
	)
}
