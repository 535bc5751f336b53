// Package symbolview prepares symbols for display. It merges a symbol's locations in different repos into one entry,
// and nests the flat lists of a hierarchy, of calls and of includes into trees.
package symbolview

import (
	"maps"
	"slices"

	"github.com/tine-search/tine/internal/api"
)

// A Symbol maps each repo that has a symbol to its location there.
type Symbol map[string]*api.Symbol

// Group merges the symbols that have the same key, in order of first appearance.
// Two in the same repo, such as overloads, stay separate.
func Group[Key comparable](symbols []api.Symbol, key func(*api.Symbol) Key) (groups []Symbol) {
	byKey := map[Key][]Symbol{}
	for i := range symbols {
		found := &symbols[i]
		k := key(&symbols[i])
		if len(found.Repos) == 0 {
			continue
		}
		at := slices.IndexFunc(byKey[k], func(group Symbol) bool {
			return !slices.ContainsFunc(found.Repos, func(repo string) bool { return group[repo] != nil })
		})
		if at < 0 {
			at = len(byKey[k])
			byKey[k] = append(byKey[k], Symbol{})
			groups = append(groups, byKey[k][at])
		}
		for _, repo := range found.Repos {
			byKey[k][at][repo] = found
		}
	}
	return groups
}

// Repos returns the repos that have the symbol, sorted.
func (s Symbol) Repos() []string { return slices.Sorted(maps.Keys(s)) }

// Latest returns the symbol's location in the latest repo that has it.
func (s Symbol) Latest() (repo string, found *api.Symbol) {
	repo = Latest(s.Repos())
	return repo, s[repo]
}

// Split returns the repos that have the symbol at the same path and line as the latest repo, and the other repos.
func (s Symbol) Split() (there, elsewhere []string) {
	_, latest := s.Latest()
	for _, repo := range s.Repos() {
		if s[repo].Raw() == latest.Raw() && s[repo].Line == latest.Line {
			there = append(there, repo)
		} else {
			elsewhere = append(elsewhere, repo)
		}
	}
	return there, elsewhere
}
