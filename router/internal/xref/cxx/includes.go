package cxx

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/include"
	"github.com/tine-search/tine/internal/lang/cxx/preprocess"
	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// An includeLine is one #include.
type includeLine struct {
	file *solve.File
	line int
	preprocess.Include
}

// An includer is a file that includes another, in the repos of the file.
type includer struct {
	file *solve.File
	line int
	name string
}

// maxPatternBytes bounds the names that one search for includers asks about.
const maxPatternBytes = 2 << 10

// FetchIncluders finds the includers of many files in few searches, for Includers to use.
func (r *Resolver) FetchIncluders(ctx context.Context, paths ...string) error {
	var batch, all []string
	size := 0
	for i, file := range paths {
		if name := path.Base(file); !slices.Contains(batch, name) && r.knownIncludeLines(name) == nil {
			batch = append(batch, name)
			size += len(name)
		}
		if size < maxPatternBytes && i < len(paths)-1 || len(batch) == 0 {
			continue
		}
		if err := r.fetchIncludeLines(ctx, batch); err != nil {
			return err
		}
		batch = nil
		size = 0
	}
	for _, file := range paths {
		if len(r.knownIncludeLines(path.Base(file))) > 0 {
			all = append(all, path.Base(file))
		}
	}
	return r.fetchLists(ctx, all)
}

// knownIncludeLines returns nil if those of a base name have not been fetched.
func (r *Resolver) knownIncludeLines(baseName string) []includeLine {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.includeLines[baseName] == nil {
		r.includeLines[baseName], _ = r.cache.includers.Get(listKey{r.view, baseName})
	}
	return r.includeLines[baseName]
}

func (r *Resolver) fetchIncludeLines(ctx context.Context, baseNames []string) error {
	lines := map[string][]includeLine{}
	quoted := make([]string, len(baseNames))
	for i, name := range baseNames {
		lines[name] = []includeLine{}
		quoted[i] = regexp.QuoteMeta(name)
	}
	names := strings.Join(quoted, "|")
	pattern := `^\s*#\s*(?:include|include_next|import)\s*["<](?:[^">]*[\x2f\x5c])?(?:` + names + `)[">]`
	entries, err := r.source.IncludeLines(ctx, pattern)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		f := FileOf(entry)
		for _, line := range entry.Lines {
			for _, inc := range preprocess.NewFile("", line.Text).Includes() {
				if name := include.BaseName(inc.Name); Handles(f) && lines[name] != nil {
					lines[name] = append(lines[name], includeLine{file: f, line: line.Number, Include: inc})
				}
			}
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for name, found := range lines {
		r.includeLines[name] = found
		if r.source.Complete() {
			const lineBytes = 400
			r.cache.includers.Add(listKey{r.view, name}, found, lineBytes*(len(found)+1))
		}
	}
	return nil
}

// FileOf returns the file of a search's entry.
func FileOf(entry *wire.Entry) *solve.File {
	f := &solve.File{SourceFile: wire.SourceFile{
		FileID: wire.FileID{Path: entry.Key.Path, Blob: entry.Key.Blob}, Repos: entry.Repos,
		Traits: detect.Detect(entry.Key.Path, nil), Syntax: detect.SyntaxOf(entry.Language),
	}}
	f.Language = entry.Language
	f.Generated = entry.Generated
	return f
}

// Handles says whether a file goes through the C preprocessor. Of assembly, only its macros are resolved.
func Handles(f *solve.File) bool { return f.Syntax == symbol.CFamily || isAssembly(f.Path) }

func isAssembly(file string) bool { return path.Ext(file) == ".S" || path.Ext(file) == ".sx" }

// includersOf returns the directives that mean a file in some repos, in the order of their paths and lines.
func (r *Resolver) includersOf(
	ctx context.Context, id wire.FileID, repos *roaring.Bitmap,
) (includers []includer, _ error) {
	baseName := path.Base(id.Path)
	if err := r.FetchIncluders(ctx, id.Path); err != nil {
		return nil, err
	}
	for _, line := range r.knownIncludeLines(baseName) {
		if !line.file.Repos.Intersects(repos) {
			continue
		}
		meant := roaring.New()
		choices := r.list(baseName).choose(line.file.Path, line.Include).choices
		for i := range choices {
			if choices[i].id() == id {
				meant.Or(choices[i].repos)
			}
		}
		meant.And(line.file.Repos)
		if meant.And(repos); !meant.IsEmpty() {
			f := *line.file
			f.Repos = meant
			includers = append(includers, includer{file: &f, line: line.line, name: line.Name})
		}
	}
	return includers, nil
}

// An IncludeEdge is one #include of the include graph.
type IncludeEdge struct {
	// Other is the file at the far end, in the repos where it is so. It is nil for a header that they lack.
	Other *solve.File
	Name  string
	// Line is in the including file.
	Line int
}

// Includers returns the files that include one directly.
func (r *Resolver) Includers(ctx context.Context, f *solve.File) (edges []IncludeEdge, _ error) {
	includers, err := r.includersOf(ctx, f.FileID, f.Repos)
	for _, in := range includers {
		edges = append(edges, IncludeEdge{Other: in.file, Name: in.name, Line: in.line})
	}
	return edges, err
}

// Includes returns the files that one includes directly, in any arm of its conditionals.
func (r *Resolver) Includes(ctx context.Context, f *solve.File) (edges []IncludeEdge, _ error) {
	loaded, err := r.load(ctx, []wire.FileID{f.FileID})
	if err != nil {
		return nil, err
	}
	directives, err := r.directivesOf(ctx, loaded[0])
	if err != nil {
		return nil, err
	}
	for _, d := range directives {
		edge := IncludeEdge{Name: d.Name}
		edge.Line, _ = loaded[0].Position(d.Offset)
		for i := range d.choices {
			c := &d.choices[i]
			if c.repos.Intersects(f.Repos) {
				edge.Other = &solve.File{SourceFile: wire.SourceFile{
					FileID: c.id(), Repos: roaring.And(c.repos, f.Repos), Syntax: symbol.CFamily,
				}}
				edges = append(edges, edge)
			}
		}
		if !isSubset(f.Repos, d.repos) {
			edge.Other = nil
			edges = append(edges, edge)
		}
	}
	return edges, nil
}
