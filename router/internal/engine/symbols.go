package engine

import (
	"cmp"
	"context"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/paging"
	"github.com/tine-search/tine/router/internal/xref/cxx"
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

// reason says why an answer is a guess.
func reason(resolved bool, given string) string {
	if resolved {
		return ""
	}
	return cmp.Or(given, "it was found by its name alone")
}

// A symbolList merges matches into the API's symbols: one for each location, even if the repos' files differ elsewhere.
type symbolList struct {
	symbols []api.Symbol
	// first is the match that each symbol was made from, and repos are those of all its matches.
	first        []*solve.Match
	repos        []*roaring.Bitmap
	indexes      map[symbolKey]int
	withComments bool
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
		Confidence: confidence(m.Resolved), Reason: reason(m.Resolved, m.Reason), Signature: m.Signature,
		Depth: depth, Parent: parent,
	})
	return len(l.symbols) - 1
}

// keep drops the symbols outside a page, and returns the cursor of the next. Nothing can be added afterwards.
func (l *symbolList) keep(page *paging.List, coverage api.Coverage) (next string) {
	from := min(page.Offset(), len(l.symbols))
	to := from + page.Fit(len(l.symbols)-from, func(i int) int {
		const repoBytes = 16
		s := &l.symbols[from+i]
		return len(s.Name) + len(s.Path) + len(s.Signature) + repoBytes*int(l.repos[from+i].GetCardinality())
	})
	if to < len(l.symbols) {
		next = page.NextAt(coverage, to)
	}
	l.symbols = l.symbols[from:to]
	l.first = l.first[from:to]
	l.repos = l.repos[from:to]
	l.indexes = nil
	return next
}

// all returns the indexes of the list.
func (l *symbolList) all() []int {
	indexes := make([]int, len(l.symbols))
	for i := range indexes {
		indexes[i] = i
	}
	return indexes
}

// only returns a list of the symbols at some indexes, to which nothing can be added.
func (l *symbolList) only(indexes []int) *symbolList {
	part := &symbolList{withComments: l.withComments}
	for _, i := range indexes {
		part.symbols = append(part.symbols, l.symbols[i])
		part.first = append(part.first, l.first[i])
		part.repos = append(part.repos, l.repos[i])
	}
	return part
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
	err := r.addTexts(ctx, l)
	return append([]api.Symbol{}, l.symbols...), err
}

// addTexts gives the first symbols their line and, in C and C++, their signature and comment.
func (r *resolver) addTexts(ctx context.Context, l *symbolList) error {
	asked := make([]wire.Inspection, min(len(l.symbols), maxSymbolTexts))
	for i := range asked {
		m := l.first[i]
		first, last := m.Line, m.Line
		if m.File.Syntax == symbol.CFamily && (m.Signature == "" || l.withComments) {
			first, last = cxx.ExcerptLines(m.Symbol, l.withComments)
		}
		asked[i].FileID = m.File.FileID
		for line := first; line <= last; line++ {
			asked[i].TextLines = append(asked[i].TextLines, line)
		}
	}
	inspected, err := r.index.Inspect(ctx, asked)
	for i := range inspected {
		m := l.first[i]
		texts := inspected[i].Texts
		first := asked[i].TextLines[0]
		if len(texts) <= m.Line-first {
			continue
		}
		listed := &l.symbols[i]
		listed.Text = texts[m.Line-first]
		if m.File.Syntax != symbol.CFamily {
			continue
		}
		excerpt := cxx.NewExcerpt(strings.Join(texts, "\n"), first)
		if listed.Signature == "" {
			listed.Signature = excerpt.Signature(m.Symbol)
		}
		if l.withComments {
			listed.Doc = excerpt.Comment(m.Symbol)
		}
	}
	return err
}
