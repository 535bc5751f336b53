package engine

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/admit"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/router/internal/pinned"
	"github.com/tine-search/tine/router/internal/xref"
	"github.com/tine-search/tine/router/internal/xref/cxx"
	"github.com/tine-search/tine/router/internal/xref/solve"
	"github.com/tine-search/tine/router/internal/xref/spelling"
	"github.com/tine-search/tine/router/internal/xref/tablegen/program"
)

// A resolver is a request that resolves names. It is its index's solve.Source, cxx.Source and spelling.Source.
type resolver struct {
	*pinned.Request
	index *xref.Resolver
	// repos are those that the index is of. The request's selection may narrow later.
	repos *roaring.Bitmap
	// visible are those that the caller may see. Lists of files are of them all, so that selections share the lists.
	visible *roaring.Bitmap
	// maxSymbols is Engine.MaxSymbols.
	maxSymbols int
}

// newResolver starts an index of the selected repos. It shares cache entries only with indexes of the same selection,
// so that what a caller may not see has no effect on an answer.
func (e *Engine) newResolver(request *pinned.Request) *resolver {
	r := &resolver{Request: request, repos: request.Selected, maxSymbols: e.MaxSymbols}
	selection := r.keyOf(r.repos)
	index := solve.NewIndex(r, e.cache, string(selection))
	r.visible = r.ReposWhere(func(string) bool { return true })
	view := sha256.Sum256(r.keyOf(r.visible))
	spellings := &spelling.Finder{
		Index: index, Programs: program.NewLoader(r, e.programCache, view), Source: r, Cache: e.spellingCache,
		Selection: sha256.Sum256(selection),
	}
	r.index = xref.NewResolver(index, cxx.NewResolver(index, r, e.cxxCache, view), spellings)
	return r
}

// keyOf identifies some repos of the request's generation.
func (r *resolver) keyOf(repos *roaring.Bitmap) []byte {
	key := fmt.Appendln(nil, r.Generation.Number, r.Generation.Stamp())
	for _, id := range repos.ToArray() {
		key = binary.LittleEndian.AppendUint32(key, id)
	}
	return key
}

// Symbols is part of solve.Source. It asks for a large answer only in its turn, so that a request waits empty-handed.
func (r *resolver) Symbols(ctx context.Context, lookups []wire.Lookup) ([][]wire.FileSymbols, error) {
	if r.Protocol() >= wire.ProtocolForks {
		found, err := r.askSymbols(ctx, &wire.SymbolsRequest{Lookups: lookups, Small: true})
		if problem, ok := errors.AsType[*api.Error](err); !ok || problem.Problem != api.OverLimit {
			return found, err
		}
		if err := admit.TakeTurn(ctx); err != nil {
			return nil, err
		}
	}
	return r.askSymbols(ctx, &wire.SymbolsRequest{Lookups: lookups})
}

func (r *resolver) askSymbols(ctx context.Context, request *wire.SymbolsRequest) ([][]wire.FileSymbols, error) {
	replies, err := r.Ask(ctx, wire.Request{Repos: r.repos, Symbols: request})
	if err != nil {
		return nil, err
	}
	found := make([][]wire.FileSymbols, len(request.Lookups))
	for _, reply := range replies {
		for i, files := range reply.Symbols.Found {
			found[i] = append(found[i], files...)
		}
	}
	for i, lookup := range request.Lookups {
		if err := request.CheckNamed(lookup, wire.CountSymbols(found[i])); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// Inspect is part of solve.Source.
func (r *resolver) Inspect(ctx context.Context, files []wire.Inspection) ([]wire.Inspected, error) {
	paths := make([]string, len(files))
	for i := range files {
		paths[i] = files[i].Path
		if needsFallback(r.Request) {
			files[i].MaxTextBytes = 0
		}
	}
	replies, err := r.Ask(ctx, wire.Request{
		Slices: r.slicesOf(paths), Repos: r.repos, Inspect: &wire.InspectRequest{Files: files},
	})
	inspected := make([]wire.Inspected, len(files))
	for _, reply := range replies {
		for _, file := range reply.Inspect.Files {
			inspected[file.Index] = file
		}
	}
	return inspected, err
}

func (r *resolver) slicesOf(paths []string) []int {
	numbers := make([]int, len(paths))
	for i, path := range paths {
		numbers[i] = catalog.SliceOf(path, len(r.Generation.Slices))
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// FilesNamed is part of cxx.Source.
func (r *resolver) FilesNamed(ctx context.Context, baseNames []string) (files []wire.File, _ error) {
	requests := []wire.Request{{Slices: r.slicesOf(baseNames), List: &wire.ListRequest{BaseNames: baseNames}}}
	if needsFallback(r.Request) {
		requests = r.listEach(baseNames)
	}
	for _, request := range requests {
		request.Repos = r.visible
		replies, err := r.Ask(ctx, request)
		if err != nil {
			return nil, err
		}
		for _, reply := range replies {
			files = append(files, reply.List.Files...)
		}
	}
	return files, wire.CheckListedFiles(len(files))
}

// IncludeLines is part of cxx.Source.
func (r *resolver) IncludeLines(ctx context.Context, pattern string) ([]*wire.Entry, error) {
	return r.matchingLines(ctx, pattern, "", wire.SearchRequest{Files: streamFiles, NoSymbols: true})
}

// Mention is part of cxx.Source. The shards' lists of identifiers answer it, so hardly any text is read.
func (r *resolver) Mention(ctx context.Context, files []*solve.File, words []string) ([]bool, error) {
	if needsFallback(r.Request) {
		return slices.Repeat([]bool{true}, len(files)), nil
	}
	repos := roaring.New()
	for _, f := range files {
		// One repo is enough to find the file by.
		repos.Add(f.Repos.Minimum())
	}
	paths := slices.Compact(slices.Sorted(slices.Values(pathsOf(files))))
	search := wire.ReferencesRequest{
		SearchRequest: wire.SearchRequest{ByPath: true, Files: streamFiles, Lines: 1, NoSymbols: true},
		Names:         words, Tiers: wire.Proximity{{Paths: paths}},
	}
	next := func(after *wire.Position) wire.Request {
		request := search
		request.After = after
		return wire.Request{Repos: repos, References: &request}
	}
	found := map[wire.FileID]bool{}
	for entry, err := range mergeEntries(ctx, r.Request, next, false) {
		if err != nil {
			return nil, err
		}
		found[wire.FileID{Path: entry.Key.Path, Blob: entry.Key.Blob}] = true
	}
	answers := make([]bool, len(files))
	for i, f := range files {
		answers[i] = found[f.FileID]
	}
	return answers, nil
}

// maxSpellingFiles bounds the versions of files that are read to find one spelling.
const maxSpellingFiles = 20_000

// FilesMatching is part of spelling.Source.
func (r *resolver) FilesMatching(ctx context.Context, q *query.Query) (files []*solve.File, _ error) {
	search := wire.SearchRequest{ByPath: true, Files: streamFiles, Lines: 1, NoSymbols: true}
	search.Query.Text = q.String()
	next := func(after *wire.Position) wire.Request {
		request := search
		request.After = after
		return wire.Request{Repos: r.repos, Search: &request}
	}
	for entry, err := range mergeEntries(ctx, r.Request, next, false) {
		if err != nil {
			return nil, err
		}
		if len(files) == maxSpellingFiles {
			return nil, api.Errorf(api.OverLimit,
				"more than the limit of %d files may define the name; narrow the request with repo:", maxSpellingFiles)
		}
		files = append(files, cxx.FileOf(entry))
	}
	return files, nil
}

// RecordsFolding is part of spelling.Source.
func (r *resolver) RecordsFolding(ctx context.Context, name string) (names []string, _ error) {
	// Names come in the order of their lower case, so those that are longer come later.
	const maxCases = 8
	asked := &wire.NamesRequest{Prefix: name, Limit: maxCases}
	asked.Query.Text = (&query.Query{Filters: query.And{&query.Lang{Name: "TableGen"}}}).String()
	replies, err := r.Ask(ctx, wire.Request{Repos: r.repos, Names: asked})
	for _, reply := range replies {
		for _, found := range reply.Names.Names {
			if found.Kind == symbol.Record && strings.EqualFold(found.Name, name) {
				names = append(names, found.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}
