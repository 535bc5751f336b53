package solve

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/tine-search/tine/internal/cluster/admit"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/outline"
)

// A Source fetches from the shards, for the selected repos of one generation. Its results are in request order.
type Source interface {
	Symbols(ctx context.Context, lookups []wire.Lookup) ([][]wire.FileSymbols, error)
	// Inspect returns a zero result for a file that it cannot reach.
	Inspect(ctx context.Context, files []wire.Inspection) ([]wire.Inspected, error)
	// Complete reports whether every slice has answered so far.
	Complete() bool
}

// An Index holds what one request has fetched. It is not safe for concurrent use.
type Index struct {
	source Source
	cache  *Cache
	// selection identifies the source's generation and repos.
	// It is a hash so that a cache key has the same size for any number of repos.
	selection wire.Hash

	views    map[string]*View
	symbols  map[wire.Lookup]*SymbolSet
	outlines map[wire.FileID]*fileOutline
	parsed   map[parseKey]any
	// largestSet is the most symbols that one lookup has given.
	largestSet int

	// These are what the next round fetches.
	missingSymbols  map[wire.Lookup]bool
	missingOutlines map[wire.FileID]bool
	missingParsed   map[parseKey]wire.FileID
}

// NewIndex returns an empty index. Through the cache, it shares symbols and outlines only with indexes that have
// the same selection.
func NewIndex(source Source, cache *Cache, selection string) *Index {
	return &Index{
		source:          source,
		cache:           cache,
		selection:       sha256.Sum256([]byte(selection)),
		views:           map[string]*View{},
		symbols:         map[wire.Lookup]*SymbolSet{},
		outlines:        map[wire.FileID]*fileOutline{},
		parsed:          map[parseKey]any{},
		missingSymbols:  map[wire.Lookup]bool{},
		missingOutlines: map[wire.FileID]bool{},
		missingParsed:   map[parseKey]wire.FileID{},
	}
}

// A fileOutline is a file's outline, with the symbols that have been decoded from it.
type fileOutline struct {
	reader outline.Reader
	byName map[string][]symbol.Symbol
}

func (x *Index) addOutline(file wire.FileID, encoded []byte) error {
	o := &fileOutline{byName: map[string][]symbol.Symbol{}}
	if err := o.reader.Reset(encoded); err != nil {
		return fmt.Errorf("decode the outline of %s: %w", file.Path, err)
	}
	x.outlines[file] = o
	return nil
}

// symbolSet returns the answer to a lookup. If it is not loaded, it returns nil and adds it to the next round.
func (x *Index) symbolSet(lookup wire.Lookup) *SymbolSet {
	if set := x.symbols[lookup]; set != nil {
		return set
	}
	set := x.cache.get(cacheKey{selection: x.selection, lookup: lookup}).symbols
	if set == nil {
		x.missingSymbols[lookup] = true
		return nil
	}
	x.addSymbols(lookup, set)
	return set
}

func (x *Index) addSymbols(lookup wire.Lookup, set *SymbolSet) {
	x.symbols[lookup] = set
	x.largestSet = max(x.largestSet, len(set.Defs))
}

// outline returns a file's outline. If it is not loaded, it returns nil and adds it to the next round.
func (x *Index) outline(file wire.FileID) *fileOutline {
	if o := x.outlines[file]; o != nil {
		return o
	}
	encoded := x.cache.get(cacheKey{selection: x.selection, file: file}).outline
	// Only outlines that decode are cached. If one fails even so, fetching it again reports the error.
	if encoded == nil || x.addOutline(file, encoded) != nil {
		x.missingOutlines[file] = true
		return nil
	}
	return x.outlines[file]
}

// fetch runs one round: it loads everything that is missing.
func (x *Index) fetch(ctx context.Context) error {
	if err := x.fetchSymbols(ctx); err != nil {
		return err
	}
	// Resolving a large set takes far more memory than the set, also when that came from the cache.
	if x.largestSet > wire.SmallNamedSymbols {
		if err := admit.TakeTurn(ctx); err != nil {
			return err
		}
	}
	if err := x.fetchParsed(ctx); err != nil {
		return err
	}
	return x.fetchOutlines(ctx)
}

func (x *Index) fetchSymbols(ctx context.Context) error {
	if len(x.missingSymbols) == 0 {
		return nil
	}
	lookups := slices.Collect(maps.Keys(x.missingSymbols))
	clear(x.missingSymbols)
	found, err := x.source.Symbols(ctx, lookups)
	if err != nil {
		return err
	}
	for i, lookup := range lookups {
		set := newSymbolSet(found[i])
		x.addSymbols(lookup, set)
		x.share(cacheKey{lookup: lookup}, cacheEntry{symbols: set})
	}
	return nil
}

func (x *Index) fetchOutlines(ctx context.Context) error {
	var files []wire.Inspection
	for file := range x.missingOutlines {
		files = append(files, wire.Inspection{FileID: file, Outline: true})
	}
	clear(x.missingOutlines)
	_, err := x.Inspect(ctx, files)
	return err
}

// share caches an entry for this selection, unless a slice has failed and the entry may be partial.
func (x *Index) share(key cacheKey, entry cacheEntry) {
	if x.source.Complete() {
		key.selection = x.selection
		x.cache.put(key, entry)
	}
}

// Inspect calls the source's Inspect. It keeps the outlines that come back, and does not ask for those that it has.
func (x *Index) Inspect(ctx context.Context, files []wire.Inspection) ([]wire.Inspected, error) {
	if len(files) == 0 {
		return nil, nil
	}
	for i := range files {
		file := &files[i]
		if file.Outline && x.outline(file.FileID) != nil {
			file.Outline = false
		} else {
			delete(x.missingOutlines, file.FileID)
		}
	}
	inspected, err := x.source.Inspect(ctx, files)
	if err != nil {
		return nil, err
	}
	for i := range inspected {
		if !files[i].Outline {
			continue
		}
		encoded := inspected[i].Outline
		if encoded == nil {
			encoded = []byte{} // In the cache, nil means a miss.
		}
		if err := x.addOutline(files[i].FileID, encoded); err != nil {
			return nil, err
		}
		x.share(cacheKey{file: files[i].FileID}, cacheEntry{outline: encoded})
	}
	return inspected, nil
}

// Lookup returns the symbols for each lookup, in all the selected repos, ordered by file and position.
func (x *Index) Lookup(ctx context.Context, lookups ...wire.Lookup) ([][]Def, error) {
	for _, lookup := range lookups {
		x.symbolSet(lookup)
	}
	if err := x.fetch(ctx); err != nil {
		return nil, err
	}
	defs := make([][]Def, len(lookups))
	for i, lookup := range lookups {
		defs[i] = x.symbols[lookup].Defs
	}
	return defs, nil
}

// Outline returns a file's outline.
func (x *Index) Outline(ctx context.Context, file *File) (*outline.Reader, error) {
	x.outline(file.FileID)
	if err := x.fetch(ctx); err != nil {
		return nil, err
	}
	return &x.outlines[file.FileID].reader, nil
}
