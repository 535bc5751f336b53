package solve

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// A File is one path with one content.
type File struct {
	wire.SourceFile
	// Usings are the file's using-directives. They are set only if a lookup found a qualified definition in it.
	Usings []symbol.Using
}

// A Def is a definition or a declaration in its file. Requests share it, so do not modify it.
type Def struct {
	*symbol.Symbol
	File *File
}

// A Location is the position of a name in a file. It identifies a Def.
type Location struct {
	wire.FileID
	Line, Column int
}

// At returns a location in the file.
func (f *File) At(line, column int) Location { return Location{f.FileID, line, column} }

// Location returns where the symbol's name is.
func (d Def) Location() Location { return d.File.At(d.Line, d.Column) }

// CompareDefs orders symbols by path, line, column and content.
func CompareDefs(a, b Def) int {
	return cmp.Or(
		strings.Compare(a.File.Path, b.File.Path),
		a.Line-b.Line,
		a.Column-b.Column,
		slices.Compare(a.File.Blob[:], b.File.Blob[:]),
	)
}

// A SymbolSet is the answer to one lookup, for all the selected repos. Requests share it, so do not modify it.
type SymbolSet struct {
	// Defs are ordered by file and then by position, whichever nodes sent them.
	Defs []Def
	// derived holds the results of Derive, keyed by a nil pointer of the result's type.
	derived sync.Map
}

func newSymbolSet(found []wire.FileSymbols) *SymbolSet {
	slices.SortFunc(found, func(a, b wire.FileSymbols) int {
		return cmp.Or(strings.Compare(a.File.Path, b.File.Path), slices.Compare(a.File.Blob[:], b.File.Blob[:]))
	})
	set := &SymbolSet{}
	files := make([]File, len(found))
	for i := range found {
		files[i] = File{SourceFile: found[i].File, Usings: found[i].Usings}
		for j := range found[i].Symbols {
			set.Defs = append(set.Defs, Def{&found[i].Symbols[j], &files[i]})
		}
	}
	return set
}

// Derive returns a resolver's own index of a set, which is built on first use and then cached with the set.
// A set holds one value of each type T. Requests share the value, so do not modify it.
func Derive[T any](set *SymbolSet, build func([]Def) *T) *T {
	key := (*T)(nil)
	value, found := set.derived.Load(key)
	if !found {
		value, _ = set.derived.LoadOrStore(key, build(set.Defs))
	}
	return value.(*T)
}
