package cxx

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/include"
	"github.com/tine-search/tine/internal/lang/cxx/parser"
	"github.com/tine-search/tine/internal/lang/cxx/preprocess"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/router/internal/xref/profile"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// maxUnitBytes bounds the text of one translation unit. Headers past it count as missing.
const maxUnitBytes = 256 << 20

// An environment gives the front end the headers of one repo, and keeps track of the other repos that have the same.
type environment struct {
	*Resolver
	repo uint32
	// agreeing are the repos that the answer may hold for. It does once narrow has run.
	agreeing *roaring.Bitmap
	isAlone  bool
	// differences has, for each choice that not all of them make, the others.
	differences map[*choice][]choice
	// tables and opened are shortcuts into files. A unit has ten times as many includes as headers.
	tables map[*preprocess.File]*includeTable
	opened map[*wire.File]*sema.Source
	// files has those of the translation unit by path, with nil for one that could not be reached.
	files map[string]placedFile
	bytes int64
	// lacking are the names of the headers that the repo does not have, with what stands in for each.
	lacking map[string]*sema.Source

	missingLists map[string]bool
	missingFiles map[wire.FileID]*wire.File
}

type placedFile struct {
	*file
	repos *roaring.Bitmap
}

func (r *Resolver) newEnvironment(repos *roaring.Bitmap) *environment {
	const typicalHeaders = 256
	return &environment{
		Resolver: r, repo: repos.Minimum(), agreeing: repos.Clone(), isAlone: repos.GetCardinality() == 1,
		differences: map[*choice][]choice{}, files: make(map[string]placedFile, typicalHeaders),
		tables:  make(map[*preprocess.File]*includeTable, typicalHeaders),
		opened:  make(map[*wire.File]*sema.Source, typicalHeaders),
		lacking: map[string]*sema.Source{}, missingLists: map[string]bool{}, missingFiles: map[wire.FileID]*wire.File{},
	}
}

// choices returns false if the files of the header's base name are not at hand.
func (e *environment) choices(from *preprocess.File, inc preprocess.Include) ([]choice, bool) {
	var slot *atomic.Pointer[[]choice]
	table, isKnown := e.tables[from]
	if !isKnown {
		if f := e.files[from.Path].file; f != nil {
			table = f.includeTable(e.view)
		}
		e.tables[from] = table
	}
	if table != nil && inc.Index >= 0 {
		slot = &table.choices[inc.Index]
		if known := slot.Load(); known != nil {
			return *known, true
		}
	}
	baseName := include.BaseName(inc.Name)
	list := e.list(baseName)
	if list == nil {
		e.missingLists[baseName] = true
		return nil, false
	}
	choices := list.choose(from.Path, inc.Name, inc.Angled)
	if slot != nil && list.isComplete {
		slot.Store(&choices)
	}
	return choices, true
}

// Find is part of sema.Environment.
func (e *environment) Find(from *preprocess.File, inc preprocess.Include) (*sema.Source, bool) {
	choices, isKnown := e.choices(from, inc)
	if !isKnown {
		return nil, false
	}
	if c := choiceIn(choices, e.repo); c != nil {
		if !e.isAlone && !isSubset(e.agreeing, c.repos) {
			e.differences[c] = choices
		}
		return e.open(c), c.isAmbiguous
	}
	for i := range choices {
		e.agreeing.AndNot(choices[i].repos)
	}
	source, isKnown := e.lacking[inc.Name]
	if !isKnown {
		if header, isSketched := profile.Fallback(inc.Name); isSketched {
			source = e.fallback(header)
		}
		e.lacking[inc.Name] = source
	}
	return source, false
}

func (e *environment) open(c *choice) *sema.Source {
	if source := e.opened[c.file]; source != nil {
		return source
	}
	placed, isKnown := e.files[c.file.Path]
	if !isKnown {
		if placed.file = e.cache.files.header(c.id()); placed.file == nil {
			e.missingFiles[c.id()] = c.file
			return nil
		}
		placed = e.place(c.file, placed.file)
	}
	if placed.file == nil {
		return nil
	}
	e.opened[c.file] = placed.Source
	return placed.Source
}

func (e *environment) place(listed *wire.File, f *file) placedFile {
	if e.bytes += listed.Size; e.bytes > maxUnitBytes {
		f = nil
	}
	e.files[listed.Path] = placedFile{f, listed.Repos}
	return e.files[listed.Path]
}

// Fetch is part of sema.Environment.
func (e *environment) Fetch(ctx context.Context) (fetched bool, err error) {
	if len(e.missingLists)+len(e.missingFiles) == 0 {
		return false, ctx.Err()
	}
	var ids []wire.FileID
	var size int64
	for id, listed := range e.missingFiles {
		if size < maxFetchBytes {
			ids = append(ids, id)
			size += listed.Size
		}
	}
	files, err := e.load(ctx, ids)
	if err != nil {
		return false, err
	}
	for i, f := range files {
		if f != nil {
			f = e.cache.files.addHeader(ids[i], f)
		}
		e.place(e.missingFiles[ids[i]], f)
	}
	if err := e.prefetch(ctx, e.repo, files); err != nil {
		return false, err
	}
	err = e.fetchLists(ctx, slices.Collect(maps.Keys(e.missingLists)))
	clear(e.missingLists)
	clear(e.missingFiles)
	return true, err
}

func includesOf(f *file) []preprocess.Include {
	if f == nil {
		return nil
	}
	return f.Includes()
}

// locate returns a file of the translation unit, or nil for one of a profile.
func (e *environment) locate(path string) *solve.File {
	if placed := e.files[path]; placed.file != nil {
		return placed.in(placed.repos)
	}
	return nil
}

// Prelude is part of sema.Environment.
func (e *environment) Prelude(language parser.Language) []*sema.Source { return preludes()[language] }

var preludes = sync.OnceValue(func() map[parser.Language][]*sema.Source {
	sources := map[parser.Language][]*sema.Source{}
	byLanguage := map[parser.Language][]profile.Header{parser.C: profile.CPrelude(), parser.Cxx: profile.CxxPrelude()}
	for language, headers := range byLanguage {
		for _, header := range headers {
			sources[language] = append(sources[language], fallbackSource(header))
		}
	}
	return sources
})

func fallbackSource(header profile.Header) *sema.Source {
	source := sema.NewSource(header.Path, header.Text)
	source.IsFallback = true
	return source
}

// fallback returns a header of a profile. No file of a repo has an empty hash, so they share a cache.
func (e *environment) fallback(header profile.Header) *sema.Source {
	id := wire.FileID{Path: header.Path}
	f := e.cache.files.header(id)
	if f == nil {
		f = e.cache.files.addHeader(id, &file{Source: fallbackSource(header)})
	}
	return f.Source
}
