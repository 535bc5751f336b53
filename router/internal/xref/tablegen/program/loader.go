// Package program finds the TableGen program that a file is part of, in each repo, without a build.
//
// A program is a root file and all that it includes. Parses and programs are cached by content, so forks and
// generations that have the same files share them and all that has been evaluated in them.
package program

import (
	"context"
	"errors"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/tablegen/eval"
	"github.com/tine-search/tine/internal/lang/tablegen/syntax"
	"github.com/tine-search/tine/internal/lru"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// A Source fetches from the shards of one generation. It is safe for concurrent use.
type Source interface {
	// Inspect returns a zero result for a file that it cannot reach.
	Inspect(ctx context.Context, files []wire.Inspection) ([]wire.Inspected, error)
	// FilesNamed returns the files with any of some base names, in all the repos that the caller may see.
	FilesNamed(ctx context.Context, baseNames []string) ([]wire.File, error)
	// TableGenLines returns the lines of TableGen files, in those repos, that match a regular expression.
	TableGenLines(ctx context.Context, pattern string) ([]*wire.Entry, error)
	// RepoNames returns the names of some repos, sorted.
	RepoNames(ids *roaring.Bitmap) []string
	// Complete reports whether every slice has answered so far.
	Complete() bool
}

// The bounds of a Cache, in bytes as its entries estimate them. A program counts its share of the parses too.
const (
	parseCacheBytes   = 256 << 20
	programCacheBytes = 768 << 20
	listCacheBytes    = 16 << 20

	// parseFactor is the size of a parse for each byte of text, and stepBytes what a step of evaluation leaves behind.
	parseFactor = 5
	stepBytes   = 30
)

// A Cache keeps what requests share. It is safe for concurrent use.
// Parses and programs are keyed by content alone: only a caller who can see a file knows its hash.
type Cache struct {
	parses   *lru.Cache[wire.FileID, *parsed]
	programs *lru.Cache[wire.Hash, *shared]
	lists    *lru.Cache[viewKey, []wire.File]
	graphs   *lru.Cache[wire.Hash, *graph]
	versions *lru.Cache[viewKey, []version]
}

// A viewKey is a name as one set of repos has it in one generation.
type viewKey struct {
	view wire.Hash
	name string
}

// NewCache returns an empty cache.
func NewCache() *Cache {
	return &Cache{
		parses:   lru.New[wire.FileID, *parsed](lru.Fit(parseCacheBytes)),
		programs: lru.New[wire.Hash, *shared](lru.Fit(programCacheBytes)),
		lists:    lru.New[viewKey, []wire.File](lru.Fit(listCacheBytes)),
		graphs:   lru.New[wire.Hash, *graph](lru.Fit(4 * listCacheBytes)),
		versions: lru.New[viewKey, []version](lru.Fit(listCacheBytes)),
	}
}

// A Loader serves one request. It is safe for concurrent use.
type Loader struct {
	source Source
	cache  *Cache
	// view identifies the source's generation and the repos that the caller may see.
	view wire.Hash

	// These have what the request has used, so that it also has what is partial and cannot be shared.
	mu    sync.Mutex
	lists map[string][]wire.File
	graph *graph
}

// NewLoader returns a loader. It shares what depends on repos only with loaders that have the same view.
func NewLoader(source Source, cache *Cache, view wire.Hash) *Loader {
	return &Loader{source: source, cache: cache, view: view, lists: map[string][]wire.File{}}
}

// Lines searches the TableGen files of all the repos that the caller may see.
func (l *Loader) Lines(ctx context.Context, pattern string) ([]*wire.Entry, error) {
	return l.source.TableGenLines(ctx, pattern)
}

// shared is what all the repos with one program have in common.
type shared struct {
	program *eval.Program
	// files have no repos, since those differ from one request to the next.
	files     map[string]wire.SourceFile
	textBytes int
}

func (s *shared) cost() int { return parseFactor*s.textBytes + stepBytes*s.program.Steps() }

// Loaded is a program, and the repos that have exactly its files.
type Loaded struct {
	Root  string
	Repos *roaring.Bitmap
	// Key is a hash of the paths and contents of all its files.
	Key wire.Hash

	shared *shared
	loader *Loader
}

// Run is eval.Program.Run. Where that passes a limit, the error is an api.OverLimit with the place.
func (l *Loaded) Run(ctx context.Context, use func(*eval.Records)) error {
	err := l.shared.program.Run(ctx, use)
	l.loader.cache.programs.Add(l.Key, l.shared, l.shared.cost())
	return l.loader.refusal(err, l.Repos)
}

func (l *Loader) refusal(err error, repos *roaring.Bitmap) error {
	if limit, is := errors.AsType[*syntax.LimitError](err); is {
		return api.Errorf(api.OverLimit, "%s:%s", l.source.RepoNames(repos)[0], limit)
	}
	return err
}

// File returns one of the program's files, or nil.
func (l *Loaded) File(path string) *solve.File {
	file, exists := l.shared.files[path]
	if !exists {
		return nil
	}
	file.Repos = l.Repos
	return &solve.File{SourceFile: file}
}
