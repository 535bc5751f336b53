// Package xref works out what the names in C and C++ mean, repo by repo, from outlines and descriptions of uses.
//
// Its rules are plain functions of a View, which is the index as some repos see it. When a rule needs what is not at hand,
// or what those repos disagree about, Solve stops it, fetches in one round all that any rule lacks or parts the repos,
// and runs it again. So repos that agree are resolved once, and the number of rounds is the depth of the reasoning.
package xref

import (
	"cmp"
	"context"
	"crypto/sha256"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/lang/tablegen"
)

// A Source answers for the selected repos of one generation. Its answers are in the order of the questions.
type Source interface {
	Symbols(ctx context.Context, lookups []wire.Lookup) ([][]wire.FileSymbols, error)
	// Inspect leaves zero the answer for a file that it cannot reach.
	Inspect(ctx context.Context, files []wire.Inspection) ([]wire.Inspected, error)
	// Complete says whether every slice has answered so far.
	Complete() bool
}

// A File is one path with one content.
type File struct {
	wire.SourceFile
	// usings are known for the file of a Def that has a qualifier.
	usings []symbol.Using
}

// A Def is a symbol in its file. It is shared: do not change it.
type Def struct {
	*symbol.Symbol
	File *File
}

// A Place identifies a Def.
type Place struct {
	wire.FileID
	Line, Column int
}

// Place returns where the symbol's name is.
func (d Def) Place() Place { return Place{d.File.FileID, d.Line, d.Column} }

func compareDefs(a, b Def) int {
	return cmp.Or(strings.Compare(a.File.Path, b.File.Path), a.Line-b.Line, a.Column-b.Column, slices.Compare(a.File.Blob[:], b.File.Blob[:]))
}

// A table holds the answer to a lookup, for all the selected repos. It is never changed once made.
type table struct {
	// defs are in the order of their places, whichever nodes gave them.
	defs []Def
	// byScope has the C symbols whose scope is settled, and unsettled has those with a qualifier, by its last component.
	byScope, unsettled map[string][]Def
	// fragments are the C symbols whose scope may be decided by the file that includes theirs.
	fragments, macros []Def
}

func newTable(found []wire.FileSymbols) *table {
	t := &table{}
	if len(found) == 0 {
		return t
	}
	slices.SortFunc(found, func(a, b wire.FileSymbols) int {
		return cmp.Or(strings.Compare(a.File.Path, b.File.Path), slices.Compare(a.File.Blob[:], b.File.Blob[:]))
	})
	files := make([]File, len(found))
	t.byScope, t.unsettled = map[string][]Def{}, map[string][]Def{}
	for i := range found {
		files[i] = File{SourceFile: found[i].File, usings: found[i].Usings}
		for j := range found[i].Symbols {
			d := Def{&found[i].Symbols[j], &files[i]}
			t.defs = append(t.defs, d)
			switch {
			case d.File.Syntax != symbol.CFamily:
			case d.Kind == symbol.Macro:
				t.macros = append(t.macros, d)
			case d.Qualifier != "":
				_, owner := symbol.Split(d.Qualifier)
				t.unsettled[owner] = append(t.unsettled[owner], d)
			case d.floats():
				t.fragments = append(t.fragments, d)
			default:
				t.byScope[d.Scope] = append(t.byScope[d.Scope], d)
			}
		}
	}
	return t
}

// An outline is a file's, with what has been read of it.
type outline struct {
	reader symbol.Reader
	named  map[string][]symbol.Symbol
	usings []symbol.Using
	// included has the paths that the file includes, by their base names, once they have been needed.
	included map[string][]string
	// includers are the hints of the includes, once hasIncluders.
	includers    []symbol.Symbol
	hasIncluders bool
}

func newOutline(stored []byte) *outline {
	o := &outline{named: map[string][]symbol.Symbol{}}
	_ = o.reader.Reset(stored) // The shard has read it, and a damaged one would be empty.
	o.usings = o.reader.Usings()
	return o
}

func (o *outline) includes() map[string][]string {
	if o.included == nil {
		paths := o.reader.Includes()
		o.included = make(map[string][]string, len(paths))
		for _, include := range paths {
			o.included[path.Base(include)] = append(o.included[path.Base(include)], include)
		}
	}
	return o.included
}

// An Index is what one request knows. It is not safe for concurrent use.
type Index struct {
	source Source
	cache  *Cache
	// selection names the generation and the repos that the source answers for.
	// It is a hash so that an entry of the cache takes the same room however many repos there are.
	selection wire.Hash

	tables   map[wire.Lookup]*table
	outlines map[wire.FileID]*outline
	views    map[string]*View
	programs map[wire.Hash]*tablegen.File

	missingTables   map[wire.Lookup]bool
	missingOutlines map[wire.FileID]bool
	missingPrograms map[wire.Hash]wire.FileID
}

// NewIndex shares what it fetches, through the cache, with the indexes of the same selection and with no others.
func NewIndex(source Source, cache *Cache, selection string) *Index {
	return &Index{
		source: source, cache: cache, selection: sha256.Sum256([]byte(selection)),
		tables: map[wire.Lookup]*table{}, outlines: map[wire.FileID]*outline{}, views: map[string]*View{},
		missingTables: map[wire.Lookup]bool{}, missingOutlines: map[wire.FileID]bool{},
		programs: map[wire.Hash]*tablegen.File{}, missingPrograms: map[wire.Hash]wire.FileID{},
	}
}

// table returns nil, and notes the need, if the answer is not at hand.
func (x *Index) table(lookup wire.Lookup) *table {
	t := x.tables[lookup]
	if t == nil {
		if t = x.cache.get(cacheKey{selection: x.selection, lookup: lookup}).table; t == nil {
			x.missingTables[lookup] = true
			return nil
		}
		x.tables[lookup] = t
	}
	return t
}

// outline returns nil, and notes the need, if the file's is not at hand.
func (x *Index) outline(file *File) *outline {
	o := x.outlines[file.FileID]
	if o == nil {
		stored := x.cache.get(cacheKey{selection: x.selection, file: file.FileID}).outline
		if stored == nil {
			x.missingOutlines[file.FileID] = true
			return nil
		}
		o = newOutline(stored)
		x.outlines[file.FileID] = o
	}
	return o
}

// fetch gets all that has been missed.
func (x *Index) fetch(ctx context.Context) error {
	if len(x.missingTables) > 0 {
		lookups := slices.Collect(maps.Keys(x.missingTables))
		clear(x.missingTables)
		found, err := x.source.Symbols(ctx, lookups)
		if err != nil {
			return err
		}
		for i, lookup := range lookups {
			x.tables[lookup] = newTable(found[i])
			x.share(cacheKey{lookup: lookup}, cached{table: x.tables[lookup]})
		}
	}
	if err := x.fetchPrograms(ctx); err != nil {
		return err
	}
	var asked []wire.Inspection
	for file := range x.missingOutlines {
		asked = append(asked, wire.Inspection{FileID: file, Outline: true})
	}
	clear(x.missingOutlines)
	_, err := x.Inspect(ctx, asked)
	return err
}

func (x *Index) share(key cacheKey, value cached) {
	if key.selection = x.selection; x.source.Complete() {
		x.cache.put(key, value)
	}
}

// Inspect asks the source. It keeps the outlines that come back, and asks for none that it has.
func (x *Index) Inspect(ctx context.Context, files []wire.Inspection) ([]wire.Inspected, error) {
	if len(files) == 0 {
		return nil, nil
	}
	for i := range files {
		if id := files[i].FileID; files[i].Outline && x.outline(&File{SourceFile: wire.SourceFile{FileID: id}}) != nil {
			files[i].Outline = false
		} else {
			delete(x.missingOutlines, id)
		}
	}
	inspected, err := x.source.Inspect(ctx, files)
	if err != nil {
		return nil, err
	}
	for i := range inspected {
		if stored := inspected[i].Outline; files[i].Outline {
			if stored == nil {
				stored = []byte{}
			}
			x.outlines[files[i].FileID] = newOutline(stored)
			x.share(cacheKey{file: files[i].FileID}, cached{outline: stored})
		}
	}
	return inspected, nil
}

// Lookup returns the symbols for each lookup, in all the selected repos and in the order of their places.
func (x *Index) Lookup(ctx context.Context, lookups ...wire.Lookup) ([][]Def, error) {
	for _, lookup := range lookups {
		x.table(lookup)
	}
	if err := x.fetch(ctx); err != nil {
		return nil, err
	}
	defs := make([][]Def, len(lookups))
	for i, lookup := range lookups {
		defs[i] = x.tables[lookup].defs
	}
	return defs, nil
}

// Outline returns a file's outline.
func (x *Index) Outline(ctx context.Context, file *File) (*symbol.Reader, error) {
	x.outline(file)
	if err := x.fetch(ctx); err != nil {
		return nil, err
	}
	return &x.outlines[file.FileID].reader, nil
}
