package compare

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/pinned"
)

// chooseDefinitions keeps those of a name's definitions that are to be compared, sorted by path and line.
// It notes in the answer the name that they have, and the names that it left out.
func chooseDefinitions(name string, found []api.Symbol, answer *api.Comparison) []api.Symbol {
	isListed := map[string]bool{}
	keep := func(wanted func(name string) bool) {
		found = slices.DeleteFunc(found, func(s api.Symbol) bool {
			if !wanted(s.Name) && !isListed[s.Name] {
				isListed[s.Name] = true
				answer.Others = append(answer.Others, s.Name)
			}
			return !wanted(s.Name)
		})
	}
	// A class that only inherits a member lacks a definition of its own.
	keep(func(defined string) bool { return isInScopeOf(defined, name) })
	if len(found) == 0 {
		return nil
	}
	found = preferDefinitions(found)
	// A test's mock of a class is not a fork's version of it.
	isTest := func(s api.Symbol) bool { return detect.Detect(s.Raw(), nil).Test }
	if slices.ContainsFunc(found, func(s api.Symbol) bool { return !isTest(s) }) {
		found = slices.DeleteFunc(found, isTest)
	}
	answer.Name = found[0].Name
	// If no repo has two of the names, they are one symbol that has moved to another scope.
	if hasNameConflict(found) {
		keep(func(defined string) bool { return defined == answer.Name })
	}
	slices.SortStableFunc(found, func(a, b api.Symbol) int {
		return cmp.Or(strings.Compare(a.Raw(), b.Raw()), cmp.Compare(a.Line, b.Line))
	})
	return found
}

func isDefinition(s api.Symbol) bool { return s.Role == symbol.Definition.String() }

// needsNoBody matches the declaration of a pure virtual or a deleted function.
var needsNoBody = regexp.MustCompile(`=\s*(?:0|delete)\s*;?$`)

// preferDefinitions returns the declarations if nothing defines the name. Otherwise a repo that only declares it
// lacks it, unless its declaration needs no body.
func preferDefinitions(found []api.Symbol) (kept []api.Symbol) {
	defines := map[string]bool{}
	for _, s := range found {
		if isDefinition(s) {
			kept = append(kept, s)
			for _, repo := range s.Repos {
				defines[repo] = true
			}
		}
	}
	if len(kept) == 0 {
		return found
	}
	for _, s := range found {
		s.Repos = slices.DeleteFunc(slices.Clone(s.Repos), func(repo string) bool { return defines[repo] })
		if len(s.Repos) > 0 && needsNoBody.MatchString(s.Signature) {
			kept = append(kept, s)
		}
	}
	return kept
}

// symbolPieces splits each symbol by the versions of its file, since repos can agree on its lines but not its text.
func symbolPieces(ctx context.Context, r *pinned.Request, symbols []api.Symbol) (pieces []*piece, err error) {
	if len(symbols) > maxPieces {
		return nil, tooMuchToCompare()
	}
	var versions []wire.File
	for i, s := range symbols {
		if i == 0 || symbols[i-1].Raw() != s.Raw() {
			if versions, err = r.FilesAt(ctx, s.Raw()); err != nil {
				return nil, err
			}
		}
		defining := r.ReposWhere(func(name string) bool {
			_, found := slices.BinarySearch(s.Repos, name)
			return found
		})
		for _, version := range versions {
			if version.Repos.Intersects(defining) {
				pieces = append(pieces, &piece{
					FilePath: s.FilePath, repos: r.RepoNames(roaring.And(version.Repos, defining)),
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
	isInnermost := func(scope string) bool { return scope == innermost || strings.HasPrefix(scope, innermost+"<") }
	return scopes == "" || innermost == "" || slices.ContainsFunc(strings.Split(scopes, "::"), isInnermost)
}

// hasNameConflict says whether any repo has definitions of two qualified names.
func hasNameConflict(symbols []api.Symbol) bool {
	nameIn := map[string]string{}
	for _, s := range symbols {
		for _, repo := range s.Repos {
			nameIn[repo] = cmp.Or(nameIn[repo], s.Name)
			if nameIn[repo] != s.Name {
				return true
			}
		}
	}
	return false
}
