package lsp

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"golang.org/x/sync/errgroup"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/lsp/retry"
)

// An editor asks again as the user types, so a short list is enough.
const (
	maxCompletedNames   = 12
	maxSymbolsOfName    = 50
	maxWorkspaceSymbols = 100
)

var qualifiedName = regexp.MustCompile(`^(::)?(\w+::)*~?\w+$`)

// workspaceSymbols finds the symbols that a text names, as for 'tine def', and then those whose names start with it.
func (r *request) workspaceSymbols(
	ctx context.Context, params *protocol.WorkspaceSymbolParams,
) (protocol.SymbolInformationSlice, error) {
	answer := protocol.SymbolInformationSlice{}
	text := strings.TrimSpace(params.Query)
	if text == "" {
		return answer, nil
	}
	if err := r.begin(ctx, ""); err != nil {
		return nil, err
	}
	names, err := r.complete(ctx, text)
	if err != nil {
		return nil, err
	}
	symbols, err := r.symbolsNamed(ctx, names)
	if err != nil {
		return nil, err
	}
	limit := min(maxWorkspaceSymbols, r.config.Limit)
	found, err := r.locateSymbols(ctx, symbols[:min(len(symbols), limit)])
	if err != nil {
		return nil, err
	}
	added, err := r.addedSymbols(ctx, text)
	if err != nil {
		return nil, err
	}
	found = slices.DeleteFunc(found, func(d declaration) bool {
		return d.isDeleted || slices.ContainsFunc(added, func(other declaration) bool { return d.isAt(&other) })
	})
	found = prefer(append(added, found...), true)
	for _, d := range found[:min(len(found), limit)] {
		location, err := r.location(d.file, d.name)
		if err != nil {
			return nil, err
		}
		answer = append(answer, symbolInformation(d.Name, d.Kind, location))
	}
	return answer, nil
}

// addedSymbols returns the symbols of the buffers that the index lacks, and whose names start with a text.
func (r *request) addedSymbols(ctx context.Context, text string) (added []declaration, _ error) {
	scope, prefix := symbol.Split(strings.ToLower(strings.TrimPrefix(text, "::")))
	for _, editorPath := range slices.Sorted(maps.Keys(r.buffers)) {
		if _, isInside := r.checkout.RepoPath(r.buffers[editorPath].realPath); !isInside {
			continue
		}
		f, err := r.readCompared(ctx, editorPath)
		if err != nil {
			return nil, err
		}
		if f.toIndex.IsIdentity() {
			continue
		}
		for _, s := range f.symbols() {
			isInScope := scope == "" || symbol.EndsWith(strings.ToLower(s.Scope), scope)
			if s.Flags&symbol.Bound != 0 || !isInScope || !strings.HasPrefix(strings.ToLower(s.Name), prefix) {
				continue
			}
			d := f.declarationOf(&s)
			if _, isOld := f.toIndex.Offset(d.name.Start); !isOld {
				added = append(added, d)
			}
		}
	}
	return added, nil
}

// complete returns a text, and the shortest names that start with it in any case.
func (r *request) complete(ctx context.Context, text string) ([]string, error) {
	const maxSuggestions = 100
	names := []string{text}
	if !qualifiedName.MatchString(text) {
		return names, nil
	}
	_, prefix := symbol.Split(text)
	suggested, err := retry.Call(ctx, r.client.Suggest, &api.SuggestRequest{
		At: r.at, Prefix: text, Limit: maxSuggestions, Filter: r.repoFilter() + " " + servedLanguages,
	})
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(suggested.Names, func(a, b api.Suggestion) int { return len(a.Name) - len(b.Name) })
	for _, s := range suggested.Names[:min(len(suggested.Names), maxCompletedNames)] {
		if s.Name != prefix {
			names = append(names, strings.TrimSuffix(text, prefix)+s.Name)
		}
	}
	return names, nil
}

const servedLanguages = "lang:c lang:c++ lang:tablegen"

// symbolsNamed returns the symbols of each of some names in turn.
func (r *request) symbolsNamed(ctx context.Context, names []string) ([]api.Symbol, error) {
	symbols := make([][]api.Symbol, len(names))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrentFiles)
	for i, name := range names {
		group.Go(func() error {
			found, err := retry.Call(ctx, r.client.Definition, &api.DefinitionRequest{
				At: r.at, Subject: api.Subject{Repo: r.checkout.Repo, Symbol: name}, Filter: servedLanguages,
				ListPaging: api.ListPaging{Limit: maxSymbolsOfName},
			})
			switch {
			case err == nil:
				symbols[i] = found.Symbols
			// What is half typed need not be a name or a place.
			case !retry.Is(err, api.BadRequest) && !retry.Is(err, api.NotFound):
				return err
			}
			return nil
		})
	}
	err := group.Wait()
	return slices.Concat(symbols...), err
}
