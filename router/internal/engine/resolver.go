package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/router/internal/xref"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// mostSymbolTexts is how many of a list's first symbols are given with their line, which takes a read each.
const mostSymbolTexts = 100

// A resolver is an inquiry that resolves names. It is the index's source.
type resolver struct {
	*inquiry
	index *xref.Resolver
	// repos are those that the index is of. The inquiry's selection may narrow later.
	repos *roaring.Bitmap
}

// resolver starts an index of the selected repos. It shares a cache only with those of the very same selection,
// so that what a caller may not see has no effect on an answer.
func (q *inquiry) resolver() *resolver {
	r := &resolver{inquiry: q, repos: q.selected}
	r.index = xref.NewResolver(solve.NewIndex(r, q.names, fmt.Sprint(q.generation.Number, q.generation.Stamp(), q.selected.ToArray())))
	return r
}

// Symbols is part of solve.Source.
func (r *resolver) Symbols(ctx context.Context, lookups []wire.Lookup) ([][]wire.FileSymbols, error) {
	replies, err := r.ask(ctx, wire.Request{Repos: r.repos, Symbols: &wire.SymbolsRequest{Lookups: lookups}})
	found := make([][]wire.FileSymbols, len(lookups))
	for _, reply := range replies {
		for i, files := range reply.Symbols.Found {
			found[i] = append(found[i], files...)
		}
	}
	return found, err
}

// Inspect is part of solve.Source.
func (r *resolver) Inspect(ctx context.Context, files []wire.Inspection) ([]wire.Inspected, error) {
	holding := make([]int, len(files))
	for i := range files {
		holding[i] = catalog.SliceOf(files[i].Path, len(r.generation.Slices))
	}
	slices.Sort(holding)
	replies, err := r.ask(ctx, wire.Request{Slices: slices.Compact(holding), Repos: r.repos, Inspect: &wire.InspectRequest{Files: files}})
	inspected := make([]wire.Inspected, len(files))
	for _, reply := range replies {
		for _, file := range reply.Inspect.Files {
			inspected[file.Index] = file
		}
	}
	return inspected, err
}

// Complete is part of solve.Source.
func (r *resolver) Complete() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.missing) == 0
}

func confidence(sure bool) string {
	if sure {
		return api.Resolved
	}
	return api.ByName
}

// A symbolList folds matches into the API's symbols: one for each place, whatever else differs between the repos' files.
type symbolList struct {
	symbols []api.Symbol
	// first is the match that each symbol was made from, and repos are those of all its matches.
	first   []*solve.Match
	repos   []*roaring.Bitmap
	indexes map[symbolKey]int
}

type symbolKey struct {
	name, path, parent                  string
	line, column, first, last, distance int
	kind                                symbol.Kind
	role                                symbol.Role
	sure                                bool
}

// add returns the index of a match's symbol.
func (l *symbolList) add(m *solve.Match, depth int, parent string) int {
	key := symbolKey{m.Entity.Name, m.File.Path, parent, m.Line, m.Column, m.FirstLine, m.LastLine, depth, m.Kind, m.Role, m.Resolved}
	if i, known := l.indexes[key]; known {
		if l.repos[i].AndCardinality(m.Repos) < m.Repos.GetCardinality() {
			l.repos[i] = roaring.Or(l.repos[i], m.Repos)
		}
		return i
	}
	if l.indexes == nil {
		l.indexes = map[symbolKey]int{}
	}
	l.indexes[key], l.first, l.repos = len(l.symbols), append(l.first, m), append(l.repos, m.Repos)
	l.symbols = append(l.symbols, api.Symbol{
		Name: m.Entity.Name, Kind: m.Kind.String(), Role: m.Role.String(), FilePath: api.NewFilePath(m.File.Path),
		Line: m.Line, Column: m.Column, FirstLine: m.FirstLine, LastLine: m.LastLine, Language: m.File.Language,
		Confidence: confidence(m.Resolved), Depth: depth, Parent: parent,
	})
	return len(l.symbols) - 1
}

// finish names the repos of the symbols, and reads the lines of the first of them.
func (r *resolver) finish(ctx context.Context, l *symbolList) ([]api.Symbol, error) {
	names := map[*roaring.Bitmap][]string{}
	for i, repos := range l.repos {
		if names[repos] == nil {
			names[repos] = r.namesOf(repos)
		}
		l.symbols[i].Repos = names[repos]
	}
	asked := make([]wire.Inspection, min(len(l.symbols), mostSymbolTexts))
	for i := range asked {
		asked[i] = wire.Inspection{FileID: l.first[i].File.FileID, TextLines: []int{l.first[i].Line}}
	}
	inspected, err := r.index.Inspect(ctx, asked)
	for i := range inspected {
		if texts := inspected[i].Texts; len(texts) > 0 {
			l.symbols[i].Text = texts[0]
		}
	}
	return append([]api.Symbol{}, l.symbols...), err
}

// passing narrows a match to the repos where its file passes some filters, and says whether any are left.
func (q *inquiry) passing(m solve.Match, filters query.And) (solve.Match, bool) {
	file := m.File
	ofFile := func(filter query.Expr) bool {
		switch f := filter.(type) {
		case *query.Path:
			return f.Match(file.Path)
		case *query.Lang:
			return file.Language == f.Name
		case *query.Is:
			return f.Trait == query.Generated && file.Generated || f.Trait == query.Test && file.Test || f.Trait == query.Vendored && file.Vendored
		}
		return true
	}
	for _, filter := range filters {
		switch ofRepos, ofFiles := query.DependsOn(filter); {
		case !ofFiles: // The selection has seen to it.
		case ofRepos:
			m.Repos = roaring.And(m.Repos, q.reposWhere(func(name string) bool { return passes(filter, name, ofFile) }))
		case !passes(filter, "", ofFile):
			return m, false
		}
	}
	return m, !m.Repos.IsEmpty()
}
