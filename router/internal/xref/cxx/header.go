package cxx

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/lang/cxx/include"
	"github.com/tine-search/tine/internal/lang/cxx/preprocess"
	"github.com/tine-search/tine/internal/lang/profile"
)

// A header is what an #include means in each repo. Includes that mean the same share one, in whatever folder they are,
// so a translation unit can tell by the pointer that it has seen one before.
type header struct {
	// choices have disjoint repos, and the most widespread version of a path comes first. The other repos lack it.
	choices []choice
	// repos are those of all the choices.
	repos *roaring.Bitmap
}

// A choice is the file that an #include means in some repos.
type choice struct {
	file        *wire.File
	repos       *roaring.Bitmap
	isAmbiguous bool
	// comparison is nil until a translation unit needs it.
	comparison atomic.Pointer[comparison]
}

func (c *choice) id() wire.FileID { return wire.FileID{Path: c.file.Path, Blob: c.file.Blob} }

// choiceIn returns nil if a repo lacks the header.
func (h *header) choiceIn(repo uint32) *choice {
	for i := range h.choices {
		if h.choices[i].repos.Contains(repo) {
			return &h.choices[i]
		}
	}
	return nil
}

// A fileList has the files of one base name, and remembers which of them each #include means.
type fileList struct {
	// files are by path, and then by how many repos have them.
	files []wire.File
	// paths has each path once, and versions has its part of files.
	paths    []string
	versions [][]wire.File
	// isComplete is false if a slice had failed, and then nothing that rests on the list is shared.
	isComplete bool

	mu        sync.Mutex
	byRequest map[include.Request]*header
	byRanking map[string]*header
}

func (l *fileList) groupByPath() {
	slices.SortFunc(l.files, func(a, b wire.File) int {
		return cmp.Or(
			strings.Compare(a.Path, b.Path), cmp.Compare(b.Repos.GetCardinality(), a.Repos.GetCardinality()),
			slices.Compare(a.Blob[:], b.Blob[:]),
		)
	})
	for rest := l.files; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].Path == rest[0].Path {
			count++
		}
		l.paths = append(l.paths, rest[0].Path)
		l.versions = append(l.versions, rest[:count])
		rest = rest[count:]
	}
}

// choose returns what an #include in a file means.
func (l *fileList) choose(from string, inc preprocess.Include) *header {
	const maxRequests = 128
	request := include.Request{From: from, Name: inc.Name, Angled: inc.Angled}
	key := request
	if include.BaseName(from) != include.BaseName(inc.Name) {
		key.From = from[:strings.LastIndexByte(from, '/')+1]
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if h := l.byRequest[key]; h != nil {
		return h
	}
	if len(l.byRequest) >= maxRequests || l.byRequest == nil {
		l.byRequest = map[include.Request]*header{}
	}
	if len(l.byRanking) >= maxRequests || l.byRanking == nil {
		l.byRanking = map[string]*header{}
	}
	request.IsSystem = profile.IsSystemHeader(inc.Name)
	matches := include.Rank(request, l.paths)
	ranking := fmt.Sprint(inc.Name, matches)
	if l.byRanking[ranking] == nil {
		l.byRanking[ranking] = l.newHeader(matches)
	}
	// The name is part of the includer's text, which the list must not keep in memory.
	key.Name = strings.Clone(key.Name)
	l.byRequest[key] = l.byRanking[ranking]
	return l.byRanking[ranking]
}

func (l *fileList) newHeader(matches []include.Match) *header {
	h := &header{repos: roaring.New()}
	add := func(f *wire.File, repos *roaring.Bitmap, isAmbiguous bool) {
		if !repos.IsEmpty() {
			h.choices = append(h.choices, choice{file: f, repos: repos, isAmbiguous: isAmbiguous})
		}
	}
	for i, match := range matches {
		versions := l.versions[match.Index]
		for j := range versions {
			f := &versions[j]
			repos := without(f.Repos, h.repos)
			h.repos.Or(f.Repos)
			tied := l.tiedRepos(f, repos, matches[i:])
			add(f, without(repos, tied), false)
			add(f, tied, true)
		}
	}
	h.repos.RunOptimize()
	return h
}

// tiedRepos returns those of some repos in which another path fits as well as the first of some matches, a file's.
func (l *fileList) tiedRepos(f *wire.File, repos *roaring.Bitmap, matches []include.Match) *roaring.Bitmap {
	tied := roaring.New()
	for i := 1; i < len(matches) && matches[i].Tier == matches[0].Tier && !repos.IsEmpty(); i++ {
		rivals := l.versions[matches[i].Index]
		for j := range rivals {
			// Copies of one header, as vendored libraries have, mean the same.
			if rivals[j].Blob != f.Blob && repos.Intersects(rivals[j].Repos) {
				tied.Or(roaring.And(repos, rivals[j].Repos))
			}
		}
	}
	return tied
}

// without is roaring.AndNot, but returns the first set itself if it can.
func without(repos, others *roaring.Bitmap) *roaring.Bitmap {
	if !repos.Intersects(others) {
		return repos
	}
	return roaring.AndNot(repos, others)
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
		lists[strings.Clone(name)] = &fileList{isComplete: r.source.Complete()}
	}
	for _, f := range files {
		if list := lists[path.Base(f.Path)]; list != nil && f.Skip == source.NotSkipped && f.Size <= maxFileBytes {
			list.files = append(list.files, f)
		}
	}
	for _, list := range lists {
		list.groupByPath()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for name, list := range lists {
		if r.lists[name] != nil {
			continue // Another worker was faster.
		}
		r.lists[name] = list
		if list.isComplete {
			const listBytes, fileBytes = 4 << 10, 400
			r.cache.lists.Add(listKey{r.view, name}, list, listBytes+fileBytes*len(list.files))
		}
	}
	return nil
}

// headerOf returns nil if the files of the header's base name are not at hand. The table may be nil.
func (r *Resolver) headerOf(from *preprocess.File, table *includeTable, inc preprocess.Include) *header {
	hasSlot := table != nil && inc.Index >= 0
	if hasSlot {
		if h := table.headers[inc.Index].Load(); h != nil {
			return h
		}
	}
	list := r.list(include.BaseName(inc.Name))
	if list == nil {
		return nil
	}
	h := list.choose(from.Path, inc)
	if hasSlot && list.isComplete {
		table.headers[inc.Index].Store(h)
	}
	return h
}

// A directive is an #include with its meaning.
type directive struct {
	preprocess.Include
	*header
}

// directivesOf returns the includes of some files, in all arms of their conditionals. A file may be nil.
func (r *Resolver) directivesOf(ctx context.Context, files ...*file) (directives []directive, _ error) {
	includes := make([][]preprocess.Include, len(files))
	var baseNames []string
	for i, f := range files {
		includes[i] = includesOf(f)
		for _, inc := range includes[i] {
			baseNames = append(baseNames, include.BaseName(inc.Name))
		}
	}
	if err := r.fetchLists(ctx, baseNames); err != nil {
		return nil, err
	}
	for i, f := range files {
		for _, inc := range includes[i] {
			directives = append(directives, directive{inc, r.headerOf(f.File, f.includeTable(r.view), inc)})
		}
	}
	return directives, nil
}

func includesOf(f *file) []preprocess.Include {
	if f == nil {
		return nil
	}
	return f.Includes()
}
