package engine

import (
	"context"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// maxSymbolTexts is how many of a list's first symbols are given with their line, which takes a read each.
const maxSymbolTexts = 100

func confidence(resolved bool) string {
	if resolved {
		return api.Resolved
	}
	return api.ByName
}

// A symbolList merges matches into the API's symbols: one for each location, even if the repos' files differ elsewhere.
type symbolList struct {
	symbols []api.Symbol
	// first is the match that each symbol was made from, and repos are those of all its matches.
	first   []*solve.Match
	repos   []*roaring.Bitmap
	indexes map[symbolKey]int
}

type symbolKey struct {
	name, path, parent               string
	line, column, first, last, depth int
	kind                             symbol.Kind
	role                             symbol.Role
	resolved                         bool
}

// add returns the index of a match's symbol.
func (l *symbolList) add(m *solve.Match, depth int, parent string) int {
	key := symbolKey{
		name: m.Entity.Name, path: m.File.Path, parent: parent,
		line: m.Line, column: m.Column, first: m.FirstLine, last: m.LastLine, depth: depth,
		kind: m.Kind, role: m.Role, resolved: m.Resolved,
	}
	if i, known := l.indexes[key]; known {
		if l.repos[i].AndCardinality(m.Repos) < m.Repos.GetCardinality() {
			l.repos[i] = roaring.Or(l.repos[i], m.Repos)
		}
		return i
	}
	if l.indexes == nil {
		l.indexes = map[symbolKey]int{}
	}
	l.indexes[key] = len(l.symbols)
	l.first = append(l.first, m)
	l.repos = append(l.repos, m.Repos)
	l.symbols = append(l.symbols, api.Symbol{
		Name: m.Entity.Name, Kind: m.Kind.String(), Role: m.Role.String(), FilePath: api.NewFilePath(m.File.Path),
		Line: m.Line, Column: m.Column, FirstLine: m.FirstLine, LastLine: m.LastLine, Language: m.File.Language,
		Confidence: confidence(m.Resolved), Depth: depth, Parent: parent,
	})
	return len(l.symbols) - 1
}

// finish returns the symbols of a list. It adds their repos' names, and the source lines of the first ones.
func (r *resolver) finish(ctx context.Context, l *symbolList) ([]api.Symbol, error) {
	if len(l.symbols) > r.maxSymbols {
		return nil, api.Errorf(api.OverLimit,
			"the answer has %d symbols, over the limit of %d; qualify the name, or narrow the request with repo:",
			len(l.symbols), r.maxSymbols)
	}
	names := map[*roaring.Bitmap][]string{}
	for i, repos := range l.repos {
		if names[repos] == nil {
			names[repos] = r.RepoNames(repos)
		}
		l.symbols[i].Repos = names[repos]
	}
	asked := make([]wire.Inspection, min(len(l.symbols), maxSymbolTexts))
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
