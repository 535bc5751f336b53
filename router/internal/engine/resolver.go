package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/router/internal/pinned"
	"github.com/tine-search/tine/router/internal/xref"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// A resolver is a request that resolves names. It is its index's solve.Source.
type resolver struct {
	*pinned.Request
	index *xref.Resolver
	// repos are those that the index is of. The request's selection may narrow later.
	repos *roaring.Bitmap
	// maxSymbols is Engine.MaxSymbols.
	maxSymbols int
}

// newResolver starts an index of the selected repos. It shares cache entries only with indexes of the same selection,
// so that what a caller may not see has no effect on an answer.
func (e *Engine) newResolver(request *pinned.Request) *resolver {
	r := &resolver{Request: request, repos: request.Selected, maxSymbols: e.MaxSymbols}
	selection := fmt.Sprint(r.Generation.Number, r.Generation.Stamp(), r.repos.ToArray())
	r.index = xref.NewResolver(solve.NewIndex(r, e.cache, selection))
	return r
}

// Symbols is part of solve.Source.
func (r *resolver) Symbols(ctx context.Context, lookups []wire.Lookup) ([][]wire.FileSymbols, error) {
	replies, err := r.Ask(ctx, wire.Request{Repos: r.repos, Symbols: &wire.SymbolsRequest{Lookups: lookups}})
	if err != nil {
		return nil, err
	}
	count := 0
	for _, reply := range replies {
		for _, files := range reply.Symbols.Found {
			count += wire.CountSymbols(files)
		}
	}
	if err := wire.CheckFoundSymbols(count); err != nil {
		return nil, err
	}
	found := make([][]wire.FileSymbols, len(lookups))
	for _, reply := range replies {
		for i, files := range reply.Symbols.Found {
			found[i] = append(found[i], files...)
		}
	}
	return found, nil
}

// Inspect is part of solve.Source.
func (r *resolver) Inspect(ctx context.Context, files []wire.Inspection) ([]wire.Inspected, error) {
	numbers := make([]int, len(files))
	for i := range files {
		numbers[i] = catalog.SliceOf(files[i].Path, len(r.Generation.Slices))
	}
	slices.Sort(numbers)
	replies, err := r.Ask(ctx, wire.Request{
		Slices: slices.Compact(numbers), Repos: r.repos, Inspect: &wire.InspectRequest{Files: files},
	})
	inspected := make([]wire.Inspected, len(files))
	for _, reply := range replies {
		for _, file := range reply.Inspect.Files {
			inspected[file.Index] = file
		}
	}
	return inspected, err
}
