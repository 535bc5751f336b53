package cxx

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/lang/cxx/include"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/router/internal/xref/profile"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

const (
	// maxFileBytes is the size of the largest file that the front end reads.
	maxFileBytes = 64 << 20
	// maxFetchBytes bounds the text that one request to the shards asks for, unless one file is larger.
	maxFetchBytes = 32 << 20
)

// A file is one path with one content, with its parses.
type file struct {
	*sema.Source
	// info has no repos, since those differ from one request to the next.
	info wire.SourceFile
	// includes remembers, for the view that last read the file, what each #include may mean.
	includes atomic.Pointer[includeTable]
}

// An includeTable has the choices of a file's directives, by their index. Nil is not known yet.
type includeTable struct {
	view    wire.Hash
	choices []atomic.Pointer[[]choice]
}

func (f *file) includeTable(view wire.Hash) *includeTable {
	table := f.includes.Load()
	if table == nil || table.view != view {
		table = &includeTable{view: view, choices: make([]atomic.Pointer[[]choice], f.Directives())}
		f.includes.Store(table)
	}
	return table
}

// cost estimates the text and its parses. The bulk of a very large file is tables, which are not parsed.
func (f *file) cost() int {
	const parseFactor, maxParseBytes, overhead = 4, 16 << 20, 1 << 10
	return overhead + len(f.Text) + min(parseFactor*len(f.Text), maxParseBytes)
}

func (f *file) in(repos *roaring.Bitmap) *solve.File {
	located := &solve.File{SourceFile: f.info}
	located.Repos = repos
	return located
}

// load returns the files in order, with nil for one that cannot be reached.
func (r *Resolver) load(ctx context.Context, ids []wire.FileID) ([]*file, error) {
	files := make([]*file, len(ids))
	var asked []wire.Inspection
	var positions []int
	for i, id := range ids {
		if files[i], _ = r.cache.files.Get(id); files[i] == nil {
			asked = append(asked, wire.Inspection{FileID: id, Text: true})
			positions = append(positions, i)
		}
	}
	if len(asked) == 0 {
		return files, nil
	}
	inspected, err := r.source.Inspect(ctx, asked)
	if err != nil {
		return nil, err
	}
	for i, reply := range inspected {
		if reply.File.Repos == nil {
			continue
		}
		if len(reply.Text) > maxFileBytes {
			reply.Text = nil
		}
		f := &file{Source: sema.NewSource(reply.File.Path, string(reply.Text)), info: reply.File}
		f.info.Repos = nil
		files[positions[i]] = r.cache.files.add(reply.File.FileID, f)
	}
	return files, nil
}

// A fileList has the files of one base name, and remembers which of them each #include means.
type fileList struct {
	files []wire.File
	paths []string
	// contested are the repos that have several of the files.
	contested *roaring.Bitmap
	// isComplete is false if a slice had failed, and then nothing that rests on the list is shared.
	isComplete bool

	mu      sync.Mutex
	choices map[include.Request][]choice
}

// A choice is the file that an #include means in some repos.
type choice struct {
	file        *wire.File
	repos       *roaring.Bitmap
	isAmbiguous bool
}

func (c *choice) id() wire.FileID { return wire.FileID{Path: c.file.Path, Blob: c.file.Blob} }

// choiceIn returns nil if a repo lacks the header.
func choiceIn(choices []choice, repo uint32) *choice {
	for i := range choices {
		if choices[i].repos.Contains(repo) {
			return &choices[i]
		}
	}
	return nil
}

// choose returns choices with disjoint repos. The other repos lack the header.
func (l *fileList) choose(from, name string, isAngled bool) []choice {
	const maxChoices = 128
	if len(l.files) == 0 {
		return nil
	}
	request := include.Request{From: from, Name: name, Angled: isAngled}
	key := request
	if include.BaseName(from) != include.BaseName(name) {
		key.From = from[:strings.LastIndexByte(from, '/')+1]
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	choices, isKnown := l.choices[key]
	if !isKnown {
		if len(l.choices) >= maxChoices || l.choices == nil {
			l.choices = map[include.Request][]choice{}
		}
		request.IsSystem = profile.IsSystemHeader(name)
		choices = l.rank(request)
		l.choices[key] = choices
	}
	return choices
}

func (l *fileList) rank(request include.Request) (choices []choice) {
	matches := include.Rank(request, l.paths)
	taken := roaring.New()
	for i, match := range matches {
		f := &l.files[match.Index]
		repos := roaring.AndNot(f.Repos, taken)
		taken.Or(f.Repos)
		if !repos.Intersects(l.contested) {
			choices = append(choices, choice{file: f, repos: repos})
			continue
		}
		tied := roaring.New()
		for _, rival := range matches[i+1:] {
			if rival.Tier != match.Tier {
				break
			}
			// Copies of one header, as vendored libraries have, mean the same.
			if other := &l.files[rival.Index]; other.Blob != f.Blob && repos.Intersects(other.Repos) {
				tied.Or(roaring.And(repos, other.Repos))
			}
		}
		repos.AndNot(tied)
		choices = append(choices, choice{file: f, repos: repos}, choice{file: f, repos: tied, isAmbiguous: true})
	}
	return slices.DeleteFunc(choices, func(c choice) bool { return c.repos.IsEmpty() })
}

func contestedRepos(files []wire.File) *roaring.Bitmap {
	seen := roaring.New()
	contested := roaring.New()
	for i := range files {
		contested.Or(roaring.And(seen, files[i].Repos))
		seen.Or(files[i].Repos)
	}
	return contested
}

// list returns nil if the files of a base name have not been fetched.
func (r *Resolver) list(baseName string) *fileList {
	r.mu.Lock()
	defer r.mu.Unlock()
	list := r.lists[baseName]
	if list == nil {
		if list, _ = r.cache.lists.Get(listKey{r.view, baseName}); list != nil {
			r.lists[baseName] = list
		}
	}
	return list
}

func (r *Resolver) fetchLists(ctx context.Context, baseNames []string) error {
	baseNames = slices.DeleteFunc(slices.Clone(baseNames), func(name string) bool { return r.list(name) != nil })
	if len(baseNames) == 0 {
		return nil
	}
	slices.Sort(baseNames)
	baseNames = slices.Compact(baseNames)
	files, err := r.source.FilesNamed(ctx, baseNames)
	if err != nil {
		return err
	}
	lists := make(map[string]*fileList, len(baseNames))
	for _, name := range baseNames {
		lists[name] = &fileList{isComplete: r.source.Complete()}
	}
	for _, f := range files {
		if list := lists[path.Base(f.Path)]; list != nil && f.Skip == source.NotSkipped && f.Size <= maxFileBytes {
			list.files = append(list.files, f)
			list.paths = append(list.paths, f.Path)
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for name, list := range lists {
		list.contested = contestedRepos(list.files)
		r.lists[name] = list
		if list.isComplete {
			const listBytes, fileBytes = 4 << 10, 400
			r.cache.lists.Add(listKey{r.view, name}, list, listBytes+fileBytes*len(list.files))
		}
	}
	return nil
}
