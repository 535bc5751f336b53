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
	"github.com/tine-search/tine/internal/linediff"
	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/router/internal/fanout"
	"github.com/tine-search/tine/router/internal/forks/base"
	"github.com/tine-search/tine/router/internal/paging"
	"github.com/tine-search/tine/router/internal/pinned"
)

// maxPageBytes ends a page of diffs, which for generated files take a tenth of a second for each few megabytes.
const maxPageBytes = 8 << 20

// maxFilesPerRound bounds a reply that only lists files.
const maxFilesPerRound = 20_000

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
	pair, err := NewPair(ctx, r, request.Base, request.Repo, request.Filter)
	if err != nil {
		return nil, err
	}
	question := wire.DiffRequest{Files: limits.Limit, Bytes: min(limits.MaxBytes, maxPageBytes)}
	if question.View, err = viewOf(r, request.View); err != nil {
		return nil, err
	}
	if !request.NoContext {
		question.Context = cmp.Or(limits.Context, linediff.DefaultContext)
	}
	if after != nil {
		question.After = after.Key.Path
	}
	changes, more, err := pair.page(ctx, question)
	if err != nil {
		return nil, err
	}

	answer := &api.Diff{Base: pair.Base.Name, Files: make([]api.FileDiff, len(changes)), Coverage: r.Coverage()}
	for i := range changes {
		answer.Files[i] = fileDiff(&changes[i], question.View)
	}
	if more && answer.Complete {
		answer.Next = hash.Cursor(r.Generation.Number, wire.Key{Path: changes[len(changes)-1].Path})
	}
	return answer, nil
}

func viewOf(r *pinned.Request, view string) (wire.DiffView, error) {
	switch view {
	case "", api.ViewPatch:
		if r.Protocol() < wire.ProtocolForks {
			return wire.DiffPlain, nil
		}
		return wire.DiffHeadings, nil
	case api.ViewStat:
		return wire.DiffStat, r.NeedProtocol(wire.ProtocolForks)
	case api.ViewSymbols:
		return wire.DiffSymbols, r.NeedProtocol(wire.ProtocolForks)
	}
	return 0, api.Errorf(api.BadRequest,
		"view is %q, not %s, %s or %s", view, api.ViewPatch, api.ViewStat, api.ViewSymbols)
}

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

func fileDiff(change *wire.Change, view wire.DiffView) api.FileDiff {
	file := api.FileDiff{
		FilePath: api.NewFilePath(change.Path), Status: Status(change.InBase, change.InRepo),
		Diff: string(change.Patch), Skipped: change.Skip.String(), Added: change.Added, Removed: change.Removed,
	}
	// The lines of a patch are counted here, because a shard of the first release counts none.
	if _, hunks, found := strings.Cut(file.Diff, "\n@@ "); found {
		file.Added = strings.Count(hunks, "\n+")
		file.Removed = strings.Count(hunks, "\n-")
	}
	if view == wire.DiffSymbols {
		file.Symbols = make([]api.SymbolChange, len(change.Symbols))
		for i, s := range change.Symbols {
			file.Symbols[i] = api.SymbolChange{
				Name: s.Name, Kind: s.Kind.String(), Change: Status(s.InBase, s.InRepo), Line: s.Line,
			}
		}
	}
	return file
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
