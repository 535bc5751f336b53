// Package diff lists the files that one repo changes against another, with a unified diff of each.
package diff

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/linediff"
	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/router/internal/fanout"
	"github.com/tine-search/tine/router/internal/paging"
	"github.com/tine-search/tine/router/internal/pinned"
)

// maxPageBytes ends a page of diffs, which for generated files take a tenth of a second for each few megabytes.
const maxPageBytes = 8 << 20

// Run returns a page of the files that a repo changes against a base, by path. A file's diff is never cut.
func Run(ctx context.Context, cluster fanout.Cluster, request *api.DiffRequest) (*api.Diff, error) {
	limits := request.Paging
	if err := paging.Normalize(&limits); err != nil {
		return nil, err
	}
	hash := paging.HashQuery("diff", request.Base, request.Repo, request.Filter)
	at, after, err := hash.Resume(request.At, limits.Cursor)
	if err != nil {
		return nil, err
	}
	r, err := pinned.Begin(ctx, cluster, at, limits.Partial)
	if err != nil {
		return nil, err
	}
	question, err := newQuestion(r, request)
	if err != nil {
		return nil, err
	}
	question.Files = limits.Limit
	question.Bytes = min(limits.MaxBytes, maxPageBytes)
	question.Context = cmp.Or(limits.Context, linediff.DefaultContext)
	if after != nil {
		question.After = after.Key.Path
	}
	replies, err := r.Ask(ctx, wire.Request{Repos: roaring.BitmapOf(question.Base, question.Repo), Diff: question})
	if err != nil {
		return nil, err
	}

	changes, more := mergeChanges(replies)
	answer := &api.Diff{Files: []api.FileDiff{}, Coverage: r.Coverage()}
	bytes := 0
	for i, change := range changes {
		// A reply ends only once it is full, so the page is the same however the slices are spread.
		bytes += len(change.Patch)
		if i == question.Files || i > 0 && bytes > question.Bytes {
			more = true
			break
		}
		answer.Files = append(answer.Files, fileDiff(&change))
	}
	if more && answer.Complete {
		answer.Next = hash.Cursor(r.Generation.Number, wire.Key{Path: changes[len(answer.Files)-1].Path})
	}
	return answer, nil
}

func newQuestion(r *pinned.Request, request *api.DiffRequest) (*wire.DiffRequest, error) {
	base, err := r.Repo(request.Base)
	if err != nil {
		return nil, err
	}
	repo, err := r.Repo(request.Repo)
	if err != nil {
		return nil, err
	}
	parsed, question, err := r.ParseFilter(request.Filter)
	if err != nil {
		return nil, err
	}
	if ofRepos, _ := query.DependsOn(parsed.Filters); ofRepos || len(parsed.NotIn) > 0 {
		return nil, api.Errorf(api.BadQuery,
			"a diff is of its two repos, so its filter takes path:, lang: and is:, not repo: or notin:")
	}
	return &wire.DiffRequest{Question: question, Base: base.ID, Repo: repo.ID}, nil
}

// mergeChanges returns the changes by path, up to the last path that every reply covers, and whether there are more.
func mergeChanges(replies []*wire.Reply) (changes []wire.Change, more bool) {
	var covered string
	for _, reply := range replies {
		changes = append(changes, reply.Diff.Changes...)
		if reply.Diff.More {
			if last := changes[len(changes)-1].Path; !more || last < covered {
				covered = last
				more = true
			}
		}
	}
	changes = slices.DeleteFunc(changes, func(change wire.Change) bool { return more && change.Path > covered })
	slices.SortFunc(changes, func(a, b wire.Change) int { return strings.Compare(a.Path, b.Path) })
	return changes, more
}

func fileDiff(change *wire.Change) api.FileDiff {
	file := api.FileDiff{
		FilePath: api.NewFilePath(change.Path), Status: api.Modified,
		Diff: string(change.Patch), Skipped: change.Skip.String(),
	}
	switch {
	case !change.InBase:
		file.Status = api.Added
	case !change.InRepo:
		file.Status = api.Deleted
	}
	return file
}
