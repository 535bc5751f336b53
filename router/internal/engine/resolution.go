package engine

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/cespare/xxhash/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/router/internal/pinned"
	"github.com/tine-search/tine/router/internal/xref/cxx"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

const (
	maxSampleFiles = 1000
	// maxMissingHeaders is how many of the commonest are listed.
	maxMissingHeaders = 10
	// sampledFiles selects the files that start translation units, without tests, whose code is often wrong on purpose.
	sampledFiles = `path:/\.(c|cc|cpp|cxx)$/ -is:test -is:generated`
)

// Resolution says how many names resolve in a sample of each repo's source files.
func (e *Engine) Resolution(ctx context.Context, request *api.ResolutionRequest) (*api.Resolution, error) {
	size := cmp.Or(request.Files, api.DefaultSampleFiles)
	if size < 1 || size > maxSampleFiles {
		return nil, api.Errorf(api.BadRequest, "files is %d, and must be from 1 to %d", size, maxSampleFiles)
	}
	scoped, err := pinned.Begin(ctx, e.cluster, request.At, false)
	if err != nil {
		return nil, err
	}
	_, question, err := scoped.ParseQuery(query.Input{Text: sampledFiles, Filter: request.Filter})
	if err != nil {
		return nil, err
	}
	r := e.newResolver(scoped)
	files, err := r.sample(ctx, question, size)
	if err != nil {
		return nil, err
	}
	counts, err := r.index.Cxx.CountNames(ctx, files)
	if err != nil {
		return nil, err
	}
	byRepo := map[uint32][]cxx.Count{}
	for _, count := range counts {
		byRepo[count.Repo] = append(byRepo[count.Repo], count)
	}
	answer := &api.Resolution{Repos: []api.RepoResolution{}, Coverage: r.Coverage()}
	for _, repo := range r.Visible {
		if r.Selected.Contains(repo.ID) {
			answer.Repos = append(answer.Repos, summarize(repo.Name, byRepo[repo.ID]))
		}
	}
	return answer, nil
}

// sample picks files by a hash of their path, so forks get much the same ones.
// Slices are themselves a hash of the name, so it reads only as many as it needs.
func (r *resolver) sample(ctx context.Context, question wire.Question, size int) (files []*solve.File, _ error) {
	taken := map[uint32]int{}
	wanting := r.Selected.Clone()
	for slice := 0; slice < len(r.Generation.Slices) && !wanting.IsEmpty(); slice++ {
		entries, err := r.entriesOfSlice(ctx, question, slice, wanting.Clone())
		if err != nil {
			return nil, err
		}
		slices.SortStableFunc(entries, func(a, b wire.Entry) int {
			return cmp.Compare(xxhash.Sum64String(a.Key.Path), xxhash.Sum64String(b.Key.Path))
		})
		for i := range entries {
			f := cxx.FileOf(&entries[i])
			if f.Repos = roaring.And(f.Repos, wanting); f.Repos.IsEmpty() {
				continue
			}
			files = append(files, f)
			for _, repo := range f.Repos.ToArray() {
				if taken[repo]++; taken[repo] == size {
					wanting.Remove(repo)
				}
			}
		}
	}
	return files, nil
}

func (r *resolver) entriesOfSlice(
	ctx context.Context, question wire.Question, slice int, repos *roaring.Bitmap,
) (entries []wire.Entry, _ error) {
	search := wire.SearchRequest{Question: question, ByPath: true, Files: streamFiles, Lines: 1, NoSymbols: true}
	for {
		replies, err := r.Ask(ctx, wire.Request{Slices: []int{slice}, Repos: repos, Search: new(search)})
		if err != nil || len(replies) == 0 {
			return nil, err
		}
		entries = append(entries, replies[0].Search.Entries...)
		if search.After = replies[0].Search.Next; search.After == nil {
			return entries, nil
		}
	}
}

func summarize(repo string, counts []cxx.Count) api.RepoResolution {
	row := api.RepoResolution{
		Repo: repo, Files: len(counts), Reasons: []api.ReasonCount{}, MissingHeaders: []api.HeaderCount{},
	}
	reasons := map[string]int{}
	headers := map[string]int{}
	for _, count := range counts {
		row.Resolved += count.Resolved
		row.External += count.External
		row.Guessed += count.Guessed
		row.Unresolved += count.Unresolved
		for reason, names := range count.Reasons {
			reasons[reason] += names
		}
		for _, name := range count.MissingHeaders {
			headers[name]++
		}
	}
	row.Names = row.Resolved + row.External + row.Guessed + row.Unresolved
	row.UnresolvedShare = float64(row.Guessed+row.Unresolved) / float64(max(row.Names, 1))
	for _, reason := range commonest(reasons, len(reasons)) {
		row.Reasons = append(row.Reasons, api.ReasonCount{Reason: reason, Count: reasons[reason]})
	}
	for _, name := range commonest(headers, maxMissingHeaders) {
		row.MissingHeaders = append(row.MissingHeaders, api.HeaderCount{Name: name, Count: headers[name]})
	}
	return row
}

func commonest(counts map[string]int, limit int) []string {
	keys := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], strings.Compare(a, b))
	})
	return keys[:min(limit, len(keys))]
}
