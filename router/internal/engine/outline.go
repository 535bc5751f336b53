package engine

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/router/internal/paging"
	"github.com/tine-search/tine/router/internal/xref"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

const (
	// maxUnreferencedChecks bounds the symbols of one request for unreferenced, as each takes a search.
	maxUnreferencedChecks = 1000
	// maxScopeLookups bounds the qualified symbols of an outline whose scope is looked up.
	// The rest are named as written.
	maxScopeLookups = 5000
	// maxOutlineSignatures is the most symbols of an outline that are given with signatures.
	maxOutlineSignatures = 5000
)

// Outline returns a page of the symbols of a file, or of some of its lines, in order.
func (e *Engine) Outline(ctx context.Context, request *api.OutlineRequest) (*api.Symbols, error) {
	if err := checkLineRange(request.From, request.To); err != nil {
		return nil, err
	}
	hash := paging.HashQuery("outline", request.Repo, request.Path, fmt.Sprint(request.From, request.To))
	list, err := paging.NewList(hash, request.At, request.ListPaging, api.MaxPageSymbols)
	if err != nil {
		return nil, err
	}
	scoped, err := e.beginRepo(ctx, list.At, request.Repo)
	if err != nil {
		return nil, err
	}
	r := e.newResolver(scoped)
	file, err := r.fileAt(ctx, request.Repo, request.Path)
	if err != nil {
		return nil, err
	}
	symbols, next, err := r.outlinePage(ctx, file, request, list)
	if err != nil {
		return nil, err
	}
	names, err := r.index.QualifiedNames(ctx, file, symbols, maxScopeLookups)
	if err != nil {
		return nil, err
	}

	answer := &api.Symbols{Symbols: make([]api.Symbol, len(symbols))}
	answer.Next = next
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
	if err := r.addSignatures(ctx, file, symbols, answer.Symbols); err != nil {
		return nil, err
	}
	if request.Unreferenced {
		if err := r.markUnreferenced(ctx, file, symbols, answer.Symbols); err != nil {
			return nil, err
		}
	}
	answer.Coverage = r.Coverage()
	return answer, nil
}

// outlinePage decodes only the symbols of a page, and returns them with the cursor of the next.
func (r *resolver) outlinePage(
	ctx context.Context, file *solve.File, request *api.OutlineRequest, list *paging.List,
) (symbols []symbol.Symbol, next string, _ error) {
	outline, err := r.index.Outline(ctx, file)
	if err != nil {
		return nil, "", err
	}
	var numbers []int
	for number, s := range outline.Numbered(list.Offset(), request.From, cmp.Or(request.To, math.MaxInt32)) {
		numbers = append(numbers, number)
		if symbols = append(symbols, s); len(symbols) > list.Limit {
			break
		}
	}
	end := list.Fit(len(symbols), func(i int) int { return len(file.Path) + len(symbols[i].Scope) + len(symbols[i].Name) })
	if request.Unreferenced && end > maxUnreferencedChecks {
		return nil, "", api.Errorf(api.OverLimit,
			"unreferenced is asked of more symbols than the limit of %d: set limit, or narrow the lines with from and to",
			maxUnreferencedChecks)
	}
	if end < len(symbols) {
		next = list.NextAt(r.Coverage(), numbers[end])
	}
	return symbols[:end], next, ctx.Err()
}

func (r *resolver) addSignatures(
	ctx context.Context, file *solve.File, symbols []symbol.Symbol, listed []api.Symbol,
) error {
	if file.Syntax != symbol.CFamily || len(symbols) == 0 || len(symbols) > maxOutlineSignatures || file.Generated {
		return nil
	}
	whole, err := r.index.Cxx.Whole(ctx, file)
	for i := 0; i < len(symbols) && err == nil; i++ {
		listed[i].Signature = whole.Signature(&symbols[i])
	}
	return err
}

// fileAt returns the file of the one selected repo at a whole path, and fetches its outline.
func (r *resolver) fileAt(ctx context.Context, repo, path string) (*solve.File, error) {
	files, err := r.FilesAt(ctx, path)
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, api.Errorf(api.NotFound, "repo %s has no file %q", repo, path)
	}
	id := wire.FileID{Path: path, Blob: files[0].Blob}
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
	// A declaration and its definition are one entity.
	known := map[string]bool{}
	for i := range symbols {
		s := &symbols[i]
		key := fmt.Sprint(listed[i].Kind, " ", listed[i].Name, " ", s.Signature.Hash)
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
	used := &subject{resolver: r, filter: &query.Query{}}
	var err error
	if file.Syntax == symbol.CFamily {
		used.targets, err = r.index.AtCxx(ctx, file, s.Line, s.Column, false)
	} else {
		used.targets = make([]*xref.Target, 1)
		used.targets[0], err = r.index.At(ctx, file, new(declarationOf(s)), r.repos)
	}
	if err != nil || len(used.targets) == 0 {
		return true, err
	}
	target := used.targets[0]
	// A method may be called through the one that it overrides.
	overrides := func(m solve.Match) bool { return m.Exact != nil && len(m.Exact.Overridden) > 0 }
	if slices.ContainsFunc(target.Matches, overrides) {
		return true, nil
	}
	if err := r.index.LinkRecords(ctx, target); err != nil {
		return false, err
	}
	if err := used.findPrivateFiles(ctx); err != nil {
		return false, err
	}
	wanted := lineFilter{roles: 1<<symbol.Reference | 1<<symbol.Derived}
	search := used.newReferenceSearch(wire.SearchRequest{Files: 1, Lines: 1, NoSymbols: true}, wanted)
	for _, err := range search.files(ctx) {
		return true, err
	}
	return false, nil
}
