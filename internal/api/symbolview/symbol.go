// Package symbolview lays out symbols for a reader: each once, whichever repos have it, and relatives as trees.
package symbolview

import (
	"maps"
	"slices"

	"github.com/tine-search/tine/internal/api"
)

// A Symbol is one symbol's place in each repo that has it.
type Symbol map[string]*api.Symbol

// Group joins the symbols of one key, in the order of their first. Two in the same repo, such as overloads, stay apart.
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

// Latest returns the place that stands for them all.
func (s Symbol) Latest() (repo string, found *api.Symbol) {
	repo = Latest(s.Repos())
	return repo, s[repo]
}

// Split returns the repos that have the symbol at the path and line of its latest place, and those that have it at another.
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
