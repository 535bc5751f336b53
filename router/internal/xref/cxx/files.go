package cxx

import (
	"context"
	"sync/atomic"
	"unsafe"

	"github.com/tine-search/tine/internal/cluster/admit"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
)

const (
	// maxFileBytes is the size of the largest file that the front end reads.
	maxFileBytes = 64 << 20
	// largeFileBytes is the size from which a request loads a file only in its turn, since it may not fit the cache.
	largeFileBytes = 8 << 20
	// maxFetchBytes bounds the text that one request to the shards asks for, unless one file is larger.
	maxFetchBytes = 32 << 20
)

// A file is one path with one content, with its parses.
type file struct {
	*sema.Source
	// info has no repos, since those differ from one request to the next.
	info *wire.SourceFile
	// includes remembers, for the view that last read the file, what each #include may mean.
	includes atomic.Pointer[includeTable]
}

// An includeTable has the headers of a file's directives, by their index. Nil is not known yet.
type includeTable struct {
	view    wire.Hash
	headers []atomic.Pointer[header]
}

func (f *file) hasIncludeTable(view wire.Hash) bool {
	table := f.includes.Load()
	return table != nil && table.view == view
}

func (f *file) includeTable(view wire.Hash) *includeTable {
	table := f.includes.Load()
	if table == nil || table.view != view {
		table = &includeTable{view: view, headers: make([]atomic.Pointer[header], f.Directives())}
		f.includes.Store(table)
	}
	return table
}

// cost estimates the text and its parses. The bulk of a very large file is tables, which are not parsed.
func (f *file) cost() int {
	const parseFactor, maxParseBytes, overhead = 4, 16 << 20, 1 << 10
	return overhead + len(f.Text) + min(parseFactor*len(f.Text), maxParseBytes)
}

// load returns the files in order, with nil for one that cannot be reached.
func (r *Resolver) load(ctx context.Context, ids []wire.FileID) ([]*file, error) {
	files, hasLarge, err := r.fetchUpTo(ctx, ids, largeFileBytes, r.cache.files.add)
	if !hasLarge {
		return files, err
	}
	if err := admit.TakeTurn(ctx); err != nil {
		return nil, err
	}
	return r.fetch(ctx, ids, r.cache.files.add)
}

// fetch is load for a caller that decides whether to cache what was missing. A file that is too large has no text.
func (r *Resolver) fetch(ctx context.Context, ids []wire.FileID, keep func(wire.FileID, *file) *file) ([]*file, error) {
	files, _, err := r.fetchUpTo(ctx, ids, maxFileBytes, keep)
	return files, err
}

// fetchUpTo is fetch that leaves out the files over some bytes, and says whether the front end would read any of those.
func (r *Resolver) fetchUpTo(
	ctx context.Context, ids []wire.FileID, maxBytes int64, keep func(wire.FileID, *file) *file,
) (files []*file, hasLarger bool, _ error) {
	files = make([]*file, len(ids))
	var asked []wire.Inspection
	var positions []int
	for i, id := range ids {
		if files[i], _ = r.cache.files.Get(id); files[i] == nil {
			asked = append(asked, wire.Inspection{FileID: id, Text: true, MaxTextBytes: maxBytes})
			positions = append(positions, i)
		}
	}
	if len(asked) == 0 {
		return files, false, nil
	}
	inspected, err := r.source.Inspect(ctx, asked)
	if err != nil {
		return nil, false, err
	}
	for i, reply := range inspected {
		if reply.File.Repos == nil {
			continue
		}
		if reply.OmittedBytes > 0 && reply.OmittedBytes <= maxFileBytes {
			hasLarger = true
			continue
		}
		if len(reply.Text) > maxFileBytes {
			reply.Text = nil // An older shard sends it all the same.
		}
		// A copy of the text would be a third of all that a search allocates.
		text := unsafe.String(unsafe.SliceData(reply.Text), len(reply.Text)) //nolint:gosec // Nothing writes to a reply.
		f := &file{Source: sema.NewSource(reply.File.Path, text), info: new(reply.File)}
		f.info.Repos = nil
		files[positions[i]] = keep(reply.File.FileID, f)
	}
	return files, hasLarger, nil
}
