package engine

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
)

// diffPageBytes ends a page of diffs, which for generated files take a tenth of a second for each few megabytes.
const diffPageBytes = 8 << 20

// Diff returns a page of the files that a repo changes against a base, by path. A file's diff is never cut.
func (e *Engine) Diff(ctx context.Context, request *api.DiffRequest) (*api.Diff, error) {
	paging := request.Paging
	if err := checkPaging(&paging); err != nil {
		return nil, err
	}
	t := topicOf("diff", request.Base, request.Repo, request.Filter)
	at, after, err := resume(request.At, paging.Cursor, t)
	if err != nil {
		return nil, err
	}
	q, err := e.begin(ctx, at, paging.Partial)
	if err != nil {
		return nil, err
	}
	question, err := q.prepareDiff(request)
	if err != nil {
		return nil, err
	}
	question.Files = paging.Limit
	question.Bytes = min(paging.MaxBytes, diffPageBytes)
	question.Context = cmp.Or(paging.Context, linediff.DefaultContext)
	if after != nil {
		question.After = after.Key.Path
	}
	replies, err := q.ask(ctx, wire.Request{Repos: roaring.BitmapOf(question.Base, question.Repo), Diff: question})
	if err != nil {
		return nil, err
	}

	changes, more := mergeChanges(replies)
	answer := &api.Diff{Files: []api.FileDiff{}, Coverage: q.coverage()}
	bytes := 0
	for i, change := range changes {
		// A reply ends only once it is full, so the page is the same however the slices are spread.
		if bytes += len(change.Patch); i == question.Files || i > 0 && bytes > question.Bytes {
			more = true
			break
		}
		answer.Files = append(answer.Files, fileDiff(&change))
	}
	if more && answer.Complete {
		last := cursor{generation: q.generation.Number, key: wire.Key{Path: changes[len(answer.Files)-1].Path}}
		answer.Next = last.encode(t)
	}
	return answer, nil
}

func (q *inquiry) prepareDiff(request *api.DiffRequest) (*wire.DiffRequest, error) {
	base, err := q.repo(request.Base)
	if err != nil {
		return nil, err
	}
	repo, err := q.repo(request.Repo)
	if err != nil {
		return nil, err
	}
	parsed, question, err := q.prepareFilter(request.Filter)
	if err != nil {
		return nil, err
	}
	if ofRepos, _ := query.DependsOn(parsed.Filters); ofRepos || len(parsed.NotIn) > 0 {
		return nil, api.Errorf(api.BadQuery, "a diff is of its two repos, so its filter takes path:, lang: and is:, not repo: or notin:")
	}
	return &wire.DiffRequest{Question: question, Base: base.ID, Repo: repo.ID}, nil
}

// mergeChanges returns the changes by path, as far as every reply has come, and whether there are more.
func mergeChanges(replies []*wire.Reply) (changes []wire.Change, more bool) {
	var known string
	for _, reply := range replies {
		changes = append(changes, reply.Diff.Changes...)
		if reply.Diff.More {
			if last := changes[len(changes)-1].Path; !more || last < known {
				known = last
				more = true
			}
		}
	}
	changes = slices.DeleteFunc(changes, func(change wire.Change) bool { return more && change.Path > known })
	slices.SortFunc(changes, func(a, b wire.Change) int { return strings.Compare(a.Path, b.Path) })
	return changes, more
}

func fileDiff(change *wire.Change) api.FileDiff {
	file := api.FileDiff{
		FilePath: api.NewFilePath(change.Path), Status: api.Modified, Diff: string(change.Patch), Skipped: change.Skip.String(),
	}
	switch {
	case !change.InBase:
		file.Status = api.Added
	case !change.InRepo:
		file.Status = api.Deleted
	}
	return file
}
