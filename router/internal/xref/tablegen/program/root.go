package program

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/lang/cxx/include"
	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/lang/tablegen/eval"
)

// maxClimb bounds the includers that are followed up from a file, and maxWidenings the roots that are tried after one.
const (
	maxClimb     = 32
	maxWidenings = 3
)

// Containing returns the program that a file is part of, for each set of repos that agree on it, in the order of
// their first repos. It leaves out the repos that lack the file.
//
// Most files include nothing, and make sense only as part of a root that includes them all. So it follows the
// includers in the file's own directory and those above it, up to a header or the file that is named after its
// directory. Only if that program lacks classes does it try includers elsewhere.
func (l *Loader) Containing(ctx context.Context, file string, repos *roaring.Bitmap) ([]Loaded, error) {
	g, err := l.includeGraph(ctx)
	if err != nil {
		return nil, err
	}
	s := &rootSearch{Loader: l, graph: g, file: file}
	found, err := s.try(ctx, s.climb(place{file, repos}, nil), maxWidenings)
	if err != nil {
		return nil, err
	}
	// The graph only has lines that look like includes, so a root may turn out not to include the file.
	alone, err := l.load(ctx, file, roaring.AndNot(repos, reposOf(found)))
	found = append(found, alone...)
	slices.SortFunc(found, func(a, b Loaded) int { return int(a.Repos.Minimum()) - int(b.Repos.Minimum()) })
	return found, err
}

func reposOf(programs []Loaded) *roaring.Bitmap {
	repos := roaring.New()
	for i := range programs {
		repos.Or(programs[i].Repos)
	}
	return repos
}

// A place is a path in some repos.
type place struct {
	path  string
	repos *roaring.Bitmap
}

type rootSearch struct {
	*Loader
	graph *graph
	file  string
}

// try returns the programs of some roots that have the file, or wider ones where those lack classes.
func (s *rootSearch) try(ctx context.Context, roots []place, widenings int) (found []Loaded, _ error) {
	for _, root := range roots {
		loaded, err := s.load(ctx, root.path, root.repos)
		if err != nil {
			return nil, err
		}
		loaded = slices.DeleteFunc(loaded, func(p Loaded) bool { return p.File(s.file) == nil })
		wider, _ := s.graph.includersOf(place{root.path, reposOf(loaded)}, func(string) bool { return widenings > 0 })
		if len(wider) > 0 {
			if loaded, err = s.widen(ctx, loaded, wider, widenings-1); err != nil {
				return nil, err
			}
		}
		found = append(found, loaded...)
	}
	return found, nil
}

// widen replaces the programs that lack classes with those of some includers.
func (s *rootSearch) widen(ctx context.Context, loaded []Loaded, includers []place, widenings int) ([]Loaded, error) {
	lacking := make([]*roaring.Bitmap, len(loaded))
	err := InParallel(ctx, len(loaded), func(i int) error {
		lacking[i] = roaring.New()
		return loaded[i].Run(ctx, func(r *eval.Records) {
			if !r.IsSelfContained() {
				lacking[i] = loaded[i].Repos
			}
		})
	})
	if err != nil {
		return nil, err
	}
	var roots []place
	for _, includer := range includers {
		roots = append(roots, s.climb(place{includer.path, roaring.And(includer.repos, roaring.FastOr(lacking...))}, nil)...)
	}
	found, err := s.try(ctx, roots, widenings)
	replaced := reposOf(found)
	for _, p := range loaded {
		if p.Repos = roaring.AndNot(p.Repos, replaced); !p.Repos.IsEmpty() {
			found = append(found, p)
		}
	}
	return found, err
}

// climb follows the nearby includers of a file as far as they go. Below are the files that it came through.
func (s *rootSearch) climb(from place, below []string) (roots []place) {
	if from.repos.IsEmpty() {
		return nil
	}
	if len(below) == maxClimb || isNamedAfterDirectory(from.path) {
		return []place{from}
	}
	below = append(slices.Clip(below), from.path)
	headers := roaring.And(from.repos, cmp.Or(s.graph.headers[from.path], roaring.New()))
	isNearby := func(includer string) bool { return isAbove(includer, from.path) && !slices.Contains(below, includer) }
	includers, rest := s.graph.includersOf(place{from.path, roaring.AndNot(from.repos, headers)}, isNearby)
	if rest.Or(headers); !rest.IsEmpty() {
		roots = append(roots, place{from.path, rest})
	}
	for _, includer := range includers {
		for _, root := range s.climb(includer, below) {
			if i := slices.IndexFunc(roots, func(p place) bool { return p.path == root.path }); i >= 0 {
				roots[i].repos = roaring.Or(roots[i].repos, root.repos)
			} else {
				roots = append(roots, root)
			}
		}
	}
	return roots
}

func isNamedAfterDirectory(file string) bool {
	return strings.TrimSuffix(path.Base(file), path.Ext(file)) == path.Base(path.Dir(file))
}

// isAbove reports whether a file is in the directory of another, or in one above that.
func isAbove(file, other string) bool {
	directory, _ := path.Split(file)
	return strings.HasPrefix(other, directory)
}

// A graph has the includes of all TableGen files, as their lines show them.
type graph struct {
	// includes are by the base name of the included file.
	includes map[string][]edge
	// headers are the files with an include guard, by path. Such a file includes what it needs.
	headers map[string]*roaring.Bitmap
}

type edge struct {
	from place
	name string
}

var includePattern = regexp.MustCompile(`\binclude\s*"([^"]+)"`)

func (l *Loader) includeGraph(ctx context.Context) (*graph, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.graph == nil {
		l.graph, _ = l.cache.graphs.Get(l.view)
	}
	if l.graph != nil {
		return l.graph, nil
	}
	entries, err := l.source.TableGenLines(ctx, `(?:^|[^#\w])include[ \t]*"|^#ifndef `)
	if err != nil {
		return nil, err
	}
	l.graph = &graph{includes: map[string][]edge{}, headers: map[string]*roaring.Bitmap{}}
	count := 0
	for _, entry := range entries {
		for _, line := range entry.Lines {
			l.graph.add(place{entry.Key.Path, entry.Repos}, line.Text)
			count++
		}
	}
	if l.source.Complete() {
		const lineBytes = 200
		l.cache.graphs.Add(l.view, l.graph, lineBytes*(count+1))
	}
	return l.graph, nil
}

func (g *graph) add(from place, line string) {
	if strings.HasPrefix(line, "#ifndef ") {
		g.headers[from.path] = roaring.Or(from.repos, cmp.Or(g.headers[from.path], from.repos))
	}
	code, _, _ := strings.Cut(line, "//")
	for _, match := range includePattern.FindAllStringSubmatch(code, -1) {
		baseName := include.BaseName(match[1])
		g.includes[baseName] = append(g.includes[baseName], edge{from, match[1]})
	}
}

// includersOf picks one includer of a file for each repo, among those that are allowed. The rest have none.
func (g *graph) includersOf(file place, isAllowed func(path string) bool) (includers []place, rest *roaring.Bitmap) {
	var candidates []place
	for _, e := range g.includes[path.Base(file.path)] {
		if e.mayMean(file.path) && isAllowed(e.from.path) && e.from.repos.Intersects(file.repos) {
			candidates = append(candidates, e.from)
		}
	}
	slices.SortStableFunc(candidates, func(a, b place) int {
		return cmp.Or(commonPrefix(b.path, file.path)-commonPrefix(a.path, file.path), strings.Compare(a.path, b.path))
	})
	rest = file.repos.Clone()
	for _, candidate := range candidates {
		// A test is a program of its own, and no root for what it includes.
		if !candidate.repos.Intersects(rest) || isTest(candidate.path) && !isTest(file.path) {
			continue
		}
		if len(includers) == 0 || includers[len(includers)-1].path != candidate.path {
			includers = append(includers, place{candidate.path, roaring.New()})
		}
		includers[len(includers)-1].repos.Or(roaring.And(candidate.repos, rest))
		rest.AndNot(candidate.repos)
	}
	return includers, rest
}

func (e edge) mayMean(file string) bool {
	return file != e.from.path &&
		(file == path.Join(path.Dir(e.from.path), e.name) || strings.HasSuffix("/"+file, "/"+e.name))
}

func isTest(file string) bool { return detect.Detect(file, nil).Test }

// commonPrefix counts bytes and not directories, so that R600.td is nearer to R600Instructions.td than AMDGPU.td is.
func commonPrefix(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}
