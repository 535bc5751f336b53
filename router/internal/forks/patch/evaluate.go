package patch

import (
	"context"
	"path"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/admit"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/router/internal/forks/patch/match"
	"github.com/tine-search/tine/router/internal/parallel"
	"github.com/tine-search/tine/router/internal/pinned"
)

// minConcurrency hides the round trips to the shards.
const minConcurrency = 8

// A placed is a hunk's result in one file.
type placed struct {
	match.Result
	// path is empty if the repo has no such file.
	path string
	// in and likelyIn are the definitions around the result's two lines.
	in, likelyIn string
}

// An outcome has an item for each hunk of a file patch. Repos share it, so it is never changed.
type outcome []placed

// An evaluator matches the file patches of one request against the selected repos.
type evaluator struct {
	request *pinned.Request
	filter  query.And
	// named has the repos' files that have a base name of the patch.
	named map[string][]wire.File
	// patchPaths has the paths of the patch, by lastTwo.
	patchPaths map[string][]string
	// searchesText says that the patch is small enough to search for the hunks that are not in the files that it names.
	searchesText bool
	concurrency  int
	// texts bounds the files that are in memory.
	texts *semaphore.Weighted
}

// evaluate returns, for each file patch, the outcome of each selected repo.
func evaluate(
	ctx context.Context, r *pinned.Request, patches []*filePatch, filter query.And,
) ([]map[uint32]outcome, error) {
	e := &evaluator{
		request: r, filter: filter, named: map[string][]wire.File{}, patchPaths: map[string][]string{},
		concurrency: max(minConcurrency, runtime.GOMAXPROCS(0)),
	}
	e.texts = semaphore.NewWeighted(int64(e.concurrency))
	var names []string
	hunks := 0
	for _, t := range patches {
		names = append(names, t.baseNames()...)
		hunks += len(t.hunks)
		for _, p := range t.paths {
			e.patchPaths[lastTwo(p)] = append(e.patchPaths[lastTwo(p)], p)
		}
	}
	e.searchesText = hunks <= maxSearchedHunks
	files, err := r.FilesNamed(ctx, names)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		name := path.Base(file.Path)
		e.named[name] = append(e.named[name], file)
	}

	outcomes := make([]map[uint32]outcome, len(patches))
	var done atomic.Int64
	err = parallel.For(ctx, len(patches), e.concurrency, func(i int) (err error) {
		outcomes[i], err = e.locate(ctx, patches[i])
		api.ReportProgress(ctx, "matching files", int(done.Add(1)), len(patches))
		return err
	})
	return outcomes, err
}

// passes reports whether a file passes the request's filter.
func (e *evaluator) passes(file *wire.File) bool {
	if len(e.filter) == 0 {
		return true
	}
	traits := detect.Detect(file.Path, nil)
	if file.Language != "" {
		traits.Language = file.Language
		traits.Generated = file.Generated
	}
	return query.Passes(e.filter, "", file.Path, (*query.FileTraits)(&traits))
}

// matchFile fetches a file and matches a file patch's changes against it.
func (e *evaluator) matchFile(ctx context.Context, changes *match.File, c *candidate) (outcome, error) {
	if err := e.texts.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer e.texts.Release(1)
	content := new(pinned.Content)
	skip := pinned.SkipOf(c.File)
	var memory admit.Reservation
	defer memory.Release()
	if skip == source.NotSkipped {
		err := memory.Resize(ctx, pinned.TextMemory(c.File))
		if err != nil {
			return nil, err
		}
		if content, err = e.request.Content(ctx, c.Path, c.Blob); err != nil {
			return nil, err
		}
	}
	results, err := changes.Match(ctx,
		&match.Version{Text: string(content.Text), Sum: c.Blob, Skipped: skip.String(), Renames: c.renames})
	found := make(outcome, len(results))
	for i, result := range results {
		found[i] = placed{
			Result:   result,
			in:       content.Outline.DefinitionIn(max(result.Line-1, 0), result.Line),
			likelyIn: content.Outline.DefinitionIn(max(result.LikelyLine-1, 0), result.LikelyLine),
		}
	}
	return found, err
}
