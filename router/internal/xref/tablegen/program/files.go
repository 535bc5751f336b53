package program

import (
	"context"
	"path"
	"runtime"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/lang/cxx/include"
	"github.com/tine-search/tine/internal/lang/tablegen/syntax"
	"github.com/tine-search/tine/router/internal/parallel"
)

const (
	// maxFileBytes is the size of the largest file that is read. A larger one counts as missing.
	maxFileBytes = 32 << 20
	// maxFetchBytes bounds the text that one request to the shards asks for.
	maxFetchBytes = 32 << 20
)

// parsed is one path with one content.
type parsed struct {
	*syntax.File
	// info has no repos.
	info wire.SourceFile
}

func idOf(f *wire.File) wire.FileID { return wire.FileID{Path: f.Path, Blob: f.Blob} }

// parse adds some files to a map. It leaves out those that cannot be reached.
func (l *Loader) parse(ctx context.Context, files []*wire.File, into map[wire.FileID]*parsed) error {
	var batch []wire.Inspection
	var size int64
	for _, f := range files {
		id := idOf(f)
		if _, isAsked := into[id]; isAsked {
			continue
		}
		into[id], _ = l.cache.parses.Get(id)
		if into[id] != nil {
			continue
		}
		if size+f.Size > maxFetchBytes {
			if err := l.fetch(ctx, batch, into); err != nil {
				return err
			}
			batch = nil
			size = 0
		}
		batch = append(batch, wire.Inspection{FileID: id, Text: true})
		size += f.Size
	}
	return l.fetch(ctx, batch, into)
}

func (l *Loader) fetch(ctx context.Context, asked []wire.Inspection, into map[wire.FileID]*parsed) error {
	if len(asked) == 0 {
		return nil
	}
	inspected, err := l.source.Inspect(ctx, asked)
	if err != nil {
		return err
	}
	files := make([]*parsed, len(asked))
	err = InParallel(ctx, len(asked), func(i int) error {
		if reply := &inspected[i]; reply.File.Repos != nil {
			p := &parsed{File: syntax.Parse(reply.Text), info: reply.File}
			p.info.Repos = nil
			const overhead = 1 << 10
			files[i] = l.cache.parses.GetOrAdd(asked[i].FileID, p, overhead+parseFactor*len(reply.Text))
		}
		return nil
	})
	for i := range asked {
		into[asked[i].FileID] = files[i]
	}
	return err
}

// InParallel calls a function for each index below a count, on all cores, until one fails or the context ends.
func InParallel(ctx context.Context, count int, do func(i int) error) error {
	return parallel.For(ctx, count, runtime.GOMAXPROCS(0), do)
}

// list returns the files of a base name, and whether they have been fetched.
func (l *Loader) list(baseName string) ([]wire.File, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	files, isKnown := l.lists[baseName]
	if !isKnown {
		if files, isKnown = l.cache.lists.Get(viewKey{l.view, baseName}); isKnown {
			l.lists[baseName] = files
		}
	}
	return files, isKnown
}

// fetchLists makes sure that list has the base names of some paths.
func (l *Loader) fetchLists(ctx context.Context, paths ...string) error {
	lists := map[string][]wire.File{}
	var baseNames []string
	for _, name := range paths {
		name = include.BaseName(name)
		_, isAsked := lists[name]
		if _, isKnown := l.list(name); !isKnown && !isAsked && name != "" {
			lists[name] = nil
			baseNames = append(baseNames, name)
		}
	}
	if len(baseNames) == 0 {
		return nil
	}
	files, err := l.source.FilesNamed(ctx, baseNames)
	if err != nil {
		return err
	}
	for _, f := range files {
		if name := path.Base(f.Path); f.Skip == source.NotSkipped && f.Size <= maxFileBytes {
			lists[name] = append(lists[name], f)
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for name, list := range lists {
		l.lists[name] = list
		if l.source.Complete() {
			const fileBytes = 400
			l.cache.lists.Add(viewKey{l.view, name}, list, fileBytes*(1+len(list)))
		}
	}
	return nil
}

// A choice is the file that a path or an include means in some repos.
type choice struct {
	file  *wire.File
	repos *roaring.Bitmap
}

// versionsOf returns the contents that some repos have at a path, whose list must have been fetched.
func (l *Loader) versionsOf(filePath string, repos *roaring.Bitmap) (choices []choice) {
	files, _ := l.list(path.Base(filePath))
	for i := range files {
		if f := &files[i]; f.Path == filePath && f.Repos.Intersects(repos) {
			choices = append(choices, choice{f, roaring.And(f.Repos, repos)})
		}
	}
	return choices
}

// choose returns what an include means, for disjoint sets of repos. The others lack the file.
//
// A build searches the root's directory and then those for headers. So the order here is: beside the root, beside
// the includer, and then any path that ends in the name, nearest to the root first.
func (l *Loader) choose(root, from, name string, repos *roaring.Bitmap) (choices []choice) {
	files, _ := l.list(include.BaseName(name))
	paths := make([]string, len(files))
	for i := range files {
		paths[i] = files[i].Path
	}
	var order []int
	for _, directory := range [...]string{path.Dir(root), path.Dir(from)} {
		beside := path.Join(directory, name)
		for i := range paths {
			if paths[i] == beside {
				order = append(order, i)
			}
		}
	}
	for _, match := range include.Rank(include.Request{From: root, Name: name}, paths) {
		order = append(order, match.Index)
	}
	left := repos.Clone()
	for _, i := range slices.Compact(order) {
		if f := &files[i]; f.Repos.Intersects(left) {
			choices = append(choices, choice{f, roaring.And(f.Repos, left)})
			left.AndNot(f.Repos)
		}
	}
	return choices
}
