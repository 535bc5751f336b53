package engine

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/router/internal/xref"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

const (
	// maxUnreferencedChecks bounds the symbols of one request for unreferenced, as each takes a search.
	maxUnreferencedChecks = 1000
	// maxScopeLookups bounds the qualified symbols of an outline whose scope is looked up.
	// The rest are named as written.
	maxScopeLookups = 5000
)

// Outline returns the symbols of a file, or of some of its lines, in order.
func (e *Engine) Outline(ctx context.Context, request *api.OutlineRequest) (*api.Symbols, error) {
	if err := checkLineRange(request.From, request.To); err != nil {
		return nil, err
	}
	scoped, err := e.beginRepo(ctx, request.At, request.Repo)
	if err != nil {
		return nil, err
	}
	r := e.newResolver(scoped)
	file, err := r.fileAt(ctx, request.Repo, request.Path)
	if err != nil {
		return nil, err
	}
	outline, err := r.index.Outline(ctx, file)
	if err != nil {
		return nil, err
	}
	symbols := outline.Between(request.From, cmp.Or(request.To, math.MaxInt32))
	if request.Unreferenced && len(symbols) > maxUnreferencedChecks {
		return nil, api.Errorf(api.OverLimit,
			"unreferenced is asked of %d symbols, over the limit of %d: narrow the lines with from and to",
			len(symbols), maxUnreferencedChecks)
	}
	names, err := r.index.QualifiedNames(ctx, file, symbols, maxScopeLookups)
	if err != nil {
		return nil, err
	}

	answer := &api.Symbols{Symbols: make([]api.Symbol, len(symbols))}
	repos := []string{request.Repo}
	path := api.NewFilePath(file.Path)
	for i := range symbols {
		s := &symbols[i]
		answer.Symbols[i] = api.Symbol{
			Name: names[i], Kind: s.Kind.String(), Role: s.Role.String(), FilePath: path,
			Line: s.Line, Column: s.Column, FirstLine: s.FirstLine, LastLine: s.LastLine,
			Language: file.Language, Repos: repos, Confidence: api.Resolved,
		}
	}
	if request.Unreferenced {
		if err := r.markUnreferenced(ctx, file, symbols, answer.Symbols); err != nil {
			return nil, err
		}
	}
	answer.Coverage = r.Coverage()
	return answer, nil
}

// fileAt returns the file of the one selected repo at a whole path, and fetches its outline.
func (r *resolver) fileAt(ctx context.Context, repo, path string) (*solve.File, error) {
	files, err := r.List(ctx, wire.ListEnding, path)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(files, func(f wire.File) bool { return f.Path == path })
	if i < 0 {
		return nil, api.Errorf(api.NotFound, "repo %s has no file %q", repo, path)
	}
	id := wire.FileID{Path: path, Blob: files[i].Blob}
	inspected, err := r.index.Inspect(ctx, []wire.Inspection{{FileID: id, Outline: true}})
	if err != nil {
		return nil, err
	}
	return &solve.File{SourceFile: inspected[0].File}, nil
}

// isUsedImplicitly says whether code can use a symbol without writing its name.
func isUsedImplicitly(s *symbol.Symbol) bool {
	_, class := symbol.Split(s.Scope)
	return s.Kind == symbol.Namespace || s.Flags&(symbol.Unnamed|symbol.Overrides|symbol.Specialization) != 0 ||
		s.Name == "main" || s.Name == class ||
		s.Kind == symbol.Record && (s.Type == symbol.DefmType || s.Scope != "") ||
		strings.ContainsFunc(s.Name, func(c rune) bool { return strings.ContainsRune("~ ()[]<>=+-*/%&|^!,#", c) })
}

func (r *resolver) markUnreferenced(
	ctx context.Context, file *solve.File, symbols []symbol.Symbol, listed []api.Symbol,
) error {
	// Overloads, and a declaration and its definition, are one entity.
	known := map[string]bool{}
	for i := range symbols {
		s := &symbols[i]
		key := listed[i].Kind + " " + listed[i].Name
		unreferenced, isKnown := known[key]
		if !isKnown && !isUsedImplicitly(s) {
			referenced, err := r.isReferenced(ctx, file, s)
			if err != nil {
				return err
			}
			unreferenced = !referenced
			known[key] = unreferenced
		}
		listed[i].Unreferenced = &unreferenced
	}
	return nil
}

func (r *resolver) isReferenced(ctx context.Context, file *solve.File, s *symbol.Symbol) (bool, error) {
	target, err := r.index.At(ctx, file, new(declarationOf(s)), r.repos)
	if err == nil {
		err = r.index.LinkRecords(ctx, target)
	}
	if err != nil {
		return false, err
	}
	if s.Kind == symbol.Method {
		// It may be called through the method that it overrides.
		if overrides, err := r.index.OverridesAny(ctx, target); overrides || err != nil {
			return true, err
		}
	}
	used := &subject{resolver: r, targets: []*xref.Target{target}, filter: &query.Query{}}
	const roles roleSet = 1<<symbol.Reference | 1<<symbol.Derived
	search := used.newReferenceSearch(wire.SearchRequest{Files: 1, Lines: 1, NoSymbols: true}, roles)
	for _, err := range search.files(ctx) {
		return true, err
	}
	return false, nil
}
