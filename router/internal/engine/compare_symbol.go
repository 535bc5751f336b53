package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// definitionPieces finds the definitions of a symbol, each repo's by path and line, and notes their names in the answer.
func (q *inquiry) definitionPieces(ctx context.Context, request *api.CompareRequest, answer *api.Comparison) ([]*piece, error) {
	name, found, err := q.definitionsOf(ctx, request.Symbol, request.Filter)
	if err != nil {
		return nil, err
	}
	keep := func(wanted func(name string) bool) {
		found = slices.DeleteFunc(found, func(s api.Symbol) bool {
			if !wanted(s.Name) && !slices.Contains(answer.Others, s.Name) {
				answer.Others = append(answer.Others, s.Name)
			}
			return !wanted(s.Name)
		})
	}
	// A class that only inherits a member lacks a definition of its own.
	if keep(func(defined string) bool { return isInScopeOf(defined, name) }); len(found) == 0 {
		return nil, nil
	}
	// A test's mock of a class is not a fork's version of it.
	isTest := func(s api.Symbol) bool { return detect.Detect(s.Raw(), nil).Test }
	if slices.ContainsFunc(found, func(s api.Symbol) bool { return !isTest(s) }) {
		found = slices.DeleteFunc(found, isTest)
	}
	answer.Name = found[0].Name
	// Names that never meet in one repo are one thing that has moved to another scope.
	if namesMeet(found) {
		keep(func(defined string) bool { return defined == answer.Name })
	}
	slices.SortStableFunc(found, func(a, b api.Symbol) int {
		return cmp.Or(strings.Compare(a.Raw(), b.Raw()), cmp.Compare(a.Line, b.Line))
	})
	return q.piecesOf(ctx, found)
}

// piecesOf parts each symbol by the versions of its file, since repos can agree on its lines and differ in their text.
func (q *inquiry) piecesOf(ctx context.Context, symbols []api.Symbol) (pieces []*piece, err error) {
	if len(symbols) > maxPieces {
		return nil, tooMuchToCompare()
	}
	var versions []wire.File
	for i, s := range symbols {
		if i == 0 || symbols[i-1].Raw() != s.Raw() {
			if versions, err = q.list(ctx, wire.ListEnding, s.Raw()); err != nil {
				return nil, err
			}
		}
		defining := q.reposWhere(func(name string) bool {
			_, found := slices.BinarySearch(s.Repos, name)
			return found
		})
		for _, version := range versions {
			if version.Path == s.Raw() && version.Repos.Intersects(defining) {
				pieces = append(pieces, &piece{
					FilePath: s.FilePath, repos: q.namesOf(roaring.And(version.Repos, defining)),
					line: s.Line, first: cmp.Or(s.FirstLine, s.Line), last: max(s.LastLine, s.Line),
				})
			}
		}
	}
	return pieces, nil
}

// isInScopeOf says whether a defined name lies, at any depth, in the innermost scope that was asked for.
// A name without a scope, such as a TableGen record's, lies in any.
func isInScopeOf(defined, asked string) bool {
	scopes, _ := symbol.Split(defined)
	qualifier, _ := symbol.Split(asked)
	_, innermost := symbol.Split(qualifier)
	innermost, _, _ = strings.Cut(innermost, "<")
	return scopes == "" || innermost == "" || slices.ContainsFunc(strings.Split(scopes, "::"), func(scope string) bool {
		return scope == innermost || strings.HasPrefix(scope, innermost+"<")
	})
}

// namesMeet says whether any repo has definitions of two qualified names.
func namesMeet(symbols []api.Symbol) bool {
	nameIn := map[string]string{}
	for _, s := range symbols {
		for _, repo := range s.Repos {
			if nameIn[repo] = cmp.Or(nameIn[repo], s.Name); nameIn[repo] != s.Name {
				return true
			}
		}
	}
	return false
}

// definitionsOf returns a name and its definitions, best first. A place stands for the name that it resolves to, in every repo.
func (q *inquiry) definitionsOf(ctx context.Context, text, filter string) (string, []api.Symbol, error) {
	asked, err := q.readSubject(api.Subject{Symbol: text})
	if err != nil {
		return "", nil, err
	}
	if asked.Symbol == "" {
		meant, err := q.Definition(ctx, &api.DefinitionRequest{At: q.pinned(), Subject: asked})
		if err != nil {
			return "", nil, err
		}
		if len(meant.Symbols) == 0 {
			return "", nil, api.Errorf(api.NotFound, "nothing that is defined is named at %s", text)
		}
		asked = api.Subject{Symbol: meant.Symbols[0].Name}
	}
	found, err := q.Definition(ctx, &api.DefinitionRequest{At: q.pinned(), Subject: asked, Filter: filter})
	if err != nil {
		return "", nil, err
	}
	return asked.Symbol, slices.DeleteFunc(found.Symbols, func(s api.Symbol) bool { return s.Role != symbol.Definition.String() }), nil
}
