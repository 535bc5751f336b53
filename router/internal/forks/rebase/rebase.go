// Package rebase says how the files that a fork changes would merge onto another release. It writes nothing.
package rebase

import (
	"context"
	"path"
	"sync/atomic"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/router/internal/fanout"
	"github.com/tine-search/tine/router/internal/forks/diff"
	"github.com/tine-search/tine/router/internal/paging"
	"github.com/tine-search/tine/router/internal/parallel"
	"github.com/tine-search/tine/router/internal/pinned"
)

const (
	// batchSize is how many changed files are looked up in one round to the shards.
	batchSize = 2000
	// concurrentMerges hides the round trips to the shards, and bounds the text in memory.
	concurrentMerges = 8
)

// Run lists the files that a repo changes against its base, by path, each with the outcome of a three-way merge.
func Run(ctx context.Context, cluster fanout.Cluster, request *api.RebaseRequest) (*api.Rebase, error) {
	if err := paging.Normalize(&api.Paging{Limit: request.Limit}); err != nil {
		return nil, err
	}
	hash := paging.HashQuery("rebase", request.Repo, request.Base, request.Onto, request.Filter)
	at, position, err := hash.Resume(request.At, request.Cursor)
	if err != nil {
		return nil, err
	}
	r, err := pinned.Begin(ctx, cluster, at, request.Partial)
	if err != nil {
		return nil, err
	}
	if request.Onto == "" {
		return nil, api.Errorf(api.BadRequest, "name the repo to move to, with onto")
	}
	onto, err := r.Repo(request.Onto)
	if err != nil {
		return nil, err
	}
	pair, err := diff.NewPair(ctx, r, request.Base, request.Repo, request.Filter)
	if err != nil {
		return nil, err
	}
	r.Selected = roaring.BitmapOf(pair.Base.ID, pair.Repo.ID, onto.ID)
	after := ""
	if position != nil {
		after = position.Key.Path
	}
	changes, more, err := pair.Files(ctx, after, request.Limit)
	if err != nil {
		return nil, err
	}

	m := &merger{request: r, base: pair.Base.ID, repo: pair.Repo.ID, onto: onto.ID}
	files, err := m.mergeAll(ctx, changes)
	if err != nil {
		return nil, err
	}
	answer := &api.Rebase{
		Repo: pair.Repo.Name, Base: pair.Base.Name, Onto: onto.Name, Files: files, Coverage: r.Coverage(),
	}
	if more && answer.Complete {
		answer.Next = hash.Cursor(r.Generation.Number, wire.Key{Path: changes[len(changes)-1].Path})
	}
	return answer, nil
}

// A merger merges the files of one request.
type merger struct {
	request          *pinned.Request
	base, repo, onto uint32
	// named has, by base name, the files of the three repos that the current batch may need.
	named map[string][]wire.File
}

func (m *merger) mergeAll(ctx context.Context, changes []wire.Change) ([]api.RebaseFile, error) {
	files := make([]api.RebaseFile, len(changes))
	var done atomic.Int64
	for start := 0; start < len(changes); start += batchSize {
		end := min(start+batchSize, len(changes))
		if err := m.listNamed(ctx, changes[start:end]); err != nil {
			return nil, err
		}
		err := parallel.For(ctx, end-start, concurrentMerges, func(i int) (err error) {
			files[start+i], err = m.merge(ctx, &changes[start+i])
			api.ReportProgress(ctx, "merging files", int(done.Add(1)), len(changes))
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

func (m *merger) listNamed(ctx context.Context, changes []wire.Change) error {
	names := make([]string, len(changes))
	for i := range changes {
		names[i] = path.Base(changes[i].Path)
	}
	files, err := m.request.FilesNamed(ctx, names)
	m.named = groupByBaseName(files)
	return err
}

func groupByBaseName(files []wire.File) map[string][]wire.File {
	named := map[string][]wire.File{}
	for _, file := range files {
		name := path.Base(file.Path)
		named[name] = append(named[name], file)
	}
	return named
}
