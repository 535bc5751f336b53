// Package diff lists the files that one repo changes against another, with a unified diff or a summary of each.
package diff

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/router/internal/forks/base"
	"github.com/tine-search/tine/router/internal/pinned"
)

// maxFilesPerRound bounds a reply that only lists files.
const maxFilesPerRound = 20_000

// A Pair is a repo and its base, narrowed by a filter of files.
type Pair struct {
	Base, Repo *catalog.Repo

	request  *pinned.Request
	question wire.Question
}

// NewPair finds two visible repos by name. Without a base's name it takes the nearest repo.
func NewPair(ctx context.Context, r *pinned.Request, baseName, repoName, filter string) (_ *Pair, err error) {
	p := &Pair{request: r}
	if p.Repo, err = r.Repo(repoName); err != nil {
		return nil, err
	}
	parsed, question, err := r.ParseFilter(filter)
	if err != nil {
		return nil, err
	}
	if ofRepos, _ := query.DependsOn(parsed.Filters); ofRepos || len(parsed.NotIn) > 0 {
		return nil, api.Errorf(api.BadQuery,
			"the request names its repos, so its filter takes path:, lang: and is:, not repo: or notin:")
	}
	p.question = question
	p.Base, err = base.Choose(ctx, r, baseName, p.Repo)
	return p, err
}

// Files lists the changed files after a path, with Before and After but no text. With a limit of zero it lists all.
func (p *Pair) Files(ctx context.Context, after string, limit int) (changes []wire.Change, more bool, err error) {
	if err := p.request.NeedProtocol(wire.ProtocolForks); err != nil {
		return nil, false, err
	}
	for {
		question := wire.DiffRequest{After: after, Files: cmp.Or(limit, maxFilesPerRound), Bytes: 1, View: wire.DiffFiles}
		page, more, err := p.page(ctx, question)
		if err != nil {
			return nil, false, err
		}
		changes = append(changes, page...)
		if !more || limit > 0 {
			return changes, more, nil
		}
		if err := wire.CheckListedFiles(len(changes)); err != nil {
			return nil, false, err
		}
		after = page[len(page)-1].Path
	}
}

// page asks the shards for the first changes, and says whether there are more.
func (p *Pair) page(ctx context.Context, question wire.DiffRequest) ([]wire.Change, bool, error) {
	question.Question = p.question
	question.Base = p.Base.ID
	question.Repo = p.Repo.ID
	replies, err := p.request.Ask(ctx, wire.Request{Repos: roaring.BitmapOf(p.Base.ID, p.Repo.ID), Diff: &question})
	if err != nil {
		return nil, false, err
	}
	changes, more := mergeChanges(replies)
	size := 0
	for i := range changes {
		// A reply ends only once it is full, so the page is the same however the slices are spread.
		size += changes[i].Size()
		if i == question.Files || i > 0 && size > question.Bytes {
			return changes[:i], true, nil
		}
	}
	return changes, more, nil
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

// Status says what a repo did to a file or a symbol that differs from the base's.
func Status(inBase, inRepo bool) string {
	switch {
	case !inBase:
		return api.Added
	case !inRepo:
		return api.Deleted
	}
	return api.Modified
}
