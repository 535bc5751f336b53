package cxx

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/include"
	"github.com/tine-search/tine/internal/lang/cxx/parser"
	"github.com/tine-search/tine/internal/lang/cxx/preprocess"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/profile"
)

// maxUnitBytes bounds the text of one translation unit. Headers past it count as missing.
const maxUnitBytes = 256 << 20

// An environment gives the front end the headers of one repo, and keeps track of the other repos that have the same.
type environment struct {
	*Resolver
	repo uint32
	// agreeing are the repos that the answer may hold for. It does once narrow has seen each translation unit.
	agreeing *roaring.Bitmap
	// own are the files that the unit is about, by path. They take the place of the repo's.
	own map[string]*file
	// files are those of the translation unit, and bytes their size.
	files []placedFile
	bytes int64
	// isLarge says that the environment holds one of the cache's largeUnits.
	isLarge bool
	// lacking are the names of the headers that the repo does not have, but for the system's.
	lacking []string
	// includer is the file whose #include was last looked up, and table is its own.
	includer *preprocess.File
	table    *includeTable

	*shortcuts
	missingLists map[string]bool
	missingFiles map[wire.FileID]*wire.File
}

// shortcuts are what an environment has worked out. A unit has ten times as many includes as headers.
// They are reused, since memory that the last unit wrote to is still in the CPU's cache.
type shortcuts struct {
	// found has positions in used.
	found map[*header]int
	used  []usedHeader
	// opened has nil for a file that could not be reached.
	opened map[*wire.File]*file
	tables map[*preprocess.File]*includeTable
}

// A usedHeader is what an #include gave. It has no choice if the repo lacks it, and no source if nothing stands in.
type usedHeader struct {
	*header
	choice      *choice
	source      *sema.Source
	isAmbiguous bool
	// compared is the comparison that narrow last applied.
	compared *comparison
}

var shortcutPool = sync.Pool{New: func() any {
	return &shortcuts{
		found: map[*header]int{}, opened: map[*wire.File]*file{}, tables: map[*preprocess.File]*includeTable{},
	}
}}

type placedFile struct {
	*file
	repos *roaring.Bitmap
}

// newEnvironment takes the first of some repos. The caller calls release.
func (r *Resolver) newEnvironment(repos *roaring.Bitmap) *environment {
	e := &environment{
		Resolver: r, repo: repos.Minimum(), agreeing: repos.Clone(), own: map[string]*file{},
		shortcuts:    shortcutPool.Get().(*shortcuts),
		missingLists: map[string]bool{}, missingFiles: map[wire.FileID]*wire.File{},
	}
	e.agreeing.RunOptimize()
	return e
}

func (e *environment) release() {
	const maxKeptHeaders = 4 << 10
	if len(e.used) <= maxKeptHeaders {
		clear(e.found)
		clear(e.opened)
		clear(e.tables)
		clear(e.used)
		e.used = e.used[:0]
		shortcutPool.Put(e.shortcuts)
	}
	e.shortcuts = nil
	if e.isLarge {
		e.cache.largeUnits.Release(1)
	}
}

// Reserve is part of sema.Environment.
func (e *environment) Reserve(ctx context.Context) {
	e.isLarge = e.isLarge || e.cache.largeUnits.Acquire(ctx, 1) == nil
}

// add makes a file one of those that the unit is about.
func (e *environment) add(f placedFile) {
	e.own[f.Path] = f.file
	e.files = append(e.files, f)
	e.tables[f.File] = f.includeTable(e.view)
}

// Find is part of sema.Environment.
func (e *environment) Find(from *preprocess.File, inc preprocess.Include) (*sema.Source, bool) {
	if from != e.includer {
		e.includer = from
		e.table = e.tables[from]
	}
	h := e.headerOf(from, e.table, inc)
	if h == nil {
		e.missingLists[include.BaseName(inc.Name)] = true
		return nil, false
	}
	if i, isKnown := e.found[h]; isKnown {
		return e.used[i].source, e.used[i].isAmbiguous
	}
	used := usedHeader{header: h, choice: h.choiceIn(e.repo)}
	if used.choice == nil {
		used.source = e.standIn(inc.Name)
	} else {
		f, isAtHand := e.open(used.choice)
		if !isAtHand {
			return nil, false
		}
		if f != nil {
			used.source = f.Source
		}
		used.isAmbiguous = used.choice.isAmbiguous
	}
	e.found[h] = len(e.used)
	e.used = append(e.used, used)
	return used.source, used.isAmbiguous
}

// standIn notes a header that the repo lacks, and returns the profile's sketch of it or nil.
func (e *environment) standIn(name string) *sema.Source {
	if !profile.IsSystemHeader(name) {
		e.lacking = append(e.lacking, strings.Clone(name))
	}
	sketch, isSketched := profile.Fallback(name)
	if !isSketched {
		return nil
	}
	f := e.fallback(sketch)
	e.tables[f.File] = f.includeTable(e.view)
	return f.Source
}

// open returns nil for a file that could not be reached. One that is not at hand is left for Fetch.
func (e *environment) open(c *choice) (f *file, isAtHand bool) {
	if f, isAtHand = e.opened[c.file]; isAtHand {
		return f, true
	}
	if f = e.own[c.file.Path]; f != nil {
		return f, true
	}
	if f = e.cache.files.header(c.id()); f == nil {
		e.missingFiles[c.id()] = c.file
		return nil, false
	}
	return e.place(c.file, f), true
}

func (e *environment) place(listed *wire.File, f *file) *file {
	if e.bytes += listed.Size; e.bytes > maxUnitBytes {
		f = nil
	}
	e.opened[listed] = f
	if f != nil {
		e.files = append(e.files, placedFile{f, listed.Repos})
		e.tables[f.File] = f.includeTable(e.view)
	}
	return f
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
	files, err := e.fetch(ctx, ids, e.cache.files.addHeader)
	if err != nil {
		return false, err
	}
	for i, f := range files {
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

// Prelude is part of sema.Environment.
func (e *environment) Prelude(language parser.Language) []*sema.Source {
	return profile.Prelude(language)
}

// fallback returns a header of a profile. No file of a repo has an empty hash, so they share a cache.
func (e *environment) fallback(sketch profile.Header) *file {
	id := wire.FileID{Path: sketch.Path}
	f := e.cache.files.header(id)
	if f == nil {
		f = e.cache.files.addHeader(id, &file{Source: sketch.Source()})
	}
	return f
}
