package web

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/pasted"
	"github.com/tine-search/tine/internal/api/symbolview"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/query"
)

// Corrections are extras: a look-up that fails gives none.
const (
	maxCorrections = 4
	// Nothing longer than maxCorrected is corrected, since the edit distance takes quadratic time.
	maxCorrected = 200
	// A name's first minPrefix bytes must be right.
	minPrefix = 3
)

// nearest returns the candidates with the fewest mistakes, in any case, and no more than some.
func nearest(typed string, candidates []string, maxMistakes int) []string {
	mistakes := map[string]int{}
	for _, candidate := range candidates {
		mistakes[candidate] = levenshtein.ComputeDistance(strings.ToLower(typed), strings.ToLower(candidate))
	}
	found := slices.DeleteFunc(slices.Clone(candidates), func(other string) bool { return mistakes[other] > maxMistakes })
	slices.SortFunc(found, func(a, b string) int { return cmp.Or(mistakes[a]-mistakes[b], strings.Compare(a, b)) })
	found = slices.Compact(found)
	return found[:min(len(found), maxCorrections)]
}

// likelyMistakes allows one mistake in four letters, and two in all.
func likelyMistakes(name string) int { return min(len(name)/4, 2) }

func (r *pageRequest) correction(parameter, value string) link {
	return link{Label: "Did you mean " + displayPath(value) + "?", URL: r.urlWith(parameter, value, "cursor", "")}
}

// similarNames returns the defined names that one without a qualifier may be a slip for, unless it is defined itself.
func (s *server) similarNames(ctx context.Context, typed string) (similar []string, isDefined bool) {
	for end := len(typed); end >= minPrefix && len(typed) <= maxCorrected && len(similar) == 0; end-- {
		found, err := s.service.Suggest(ctx, &api.SuggestRequest{Prefix: typed[:end], Limit: 100})
		if err != nil {
			break
		}
		var names []string
		for _, suggestion := range found.Names {
			names = append(names, suggestion.Name)
		}
		if slices.Contains(names, typed) {
			return nil, true
		}
		similar = nearest(typed, names, likelyMistakes(typed))
	}
	return similar, false
}

// correctName offers other values for a parameter whose symbol was not found, and then a search for its text.
func (s *server) correctName(r *pageRequest, parameter, name string) (steps []link) {
	scope, typed := symbol.Split(name)
	similar, isDefined := s.similarNames(r.Context(), typed)
	for _, meant := range similar {
		steps = append(steps, r.correction(parameter, symbol.Join(scope, meant)))
	}
	if isDefined && scope != "" {
		steps = []link{{Label: "Look for " + typed + " in any scope", URL: r.urlWith(parameter, typed, "cursor", "")}}
	}
	return append(steps, link{Label: "Search for the text", URL: urlWith("/", nil, "q", typed, "literal", "1")})
}

// correctPath offers the files of that name in other directories or, failing that, of a similar name in this one.
// The repo may be empty.
func (s *server) correctPath(r *pageRequest, parameter, repo, typed string) (steps []link) {
	typed = pasted.PathIn(typed)
	if prefix, rest, found := strings.Cut(typed, ":"); found && slices.Contains(r.forks, prefix) {
		typed = rest
	}
	directory, name := path.Split(typed)
	if name == "" || len(typed) > maxCorrected {
		return nil
	}
	request := &api.VersionsRequest{Path: name}
	if repo != "" {
		request.Filter = query.ExactRepo(repo)
	}
	var paths []string
	if versions, err := s.service.Versions(r.Context(), request); err == nil {
		for _, version := range versions.Files {
			paths = append(paths, version.Raw())
		}
	}
	paths = nearest(typed, paths, maxCorrected)
	if len(paths) == 0 && len(r.forks) > 0 {
		request := &api.TreeRequest{Repo: cmp.Or(repo, symbolview.Latest(r.forks)), Path: strings.Trim(directory, "/")}
		if tree, err := s.service.Tree(r.Context(), request); err == nil {
			for _, entry := range tree.Entries {
				paths = append(paths, entry.Raw())
			}
		}
		paths = nearest(typed, paths, likelyMistakes(name))
	}
	for _, meant := range paths {
		if meant != r.params.Get(parameter) {
			steps = append(steps, r.correction(parameter, meant))
		}
	}
	stem, _, _ := strings.Cut(name, ".")
	search := urlWith("/", nil, "q", "path:"+query.Quote(cmp.Or(stem, name)), "repo", repo)
	return append(steps, link{Label: "Search for similar paths", URL: search})
}
