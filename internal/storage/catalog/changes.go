package catalog

import (
	"maps"
	"slices"
)

// changes are what some commits did to the repos and slices. They are never modified once made.
type changes struct {
	// Repos are those added or replaced, and Removed has the names of others. Both are sorted by name.
	Repos   []Repo   `json:"repos,omitempty"`
	Removed []string `json:"removed,omitempty"`
	// Slices are those replaced, by number.
	Slices map[int]Slice `json:"slices,omitempty"`
}

// diff returns what leads from before, which removes nothing, to the generation.
func diff(before changes, g *Generation) changes {
	c := changes{Slices: make(map[int]Slice)}
	old := before.Repos
	for _, repo := range g.Repos {
		for len(old) > 0 && old[0].Name < repo.Name {
			c.Removed = append(c.Removed, old[0].Name)
			old = old[1:]
		}
		if len(old) == 0 || old[0] != repo {
			c.Repos = append(c.Repos, repo)
		}
		if len(old) > 0 && old[0].Name == repo.Name {
			old = old[1:]
		}
	}
	for _, repo := range old {
		c.Removed = append(c.Removed, repo.Name)
	}
	for index, stored := range g.Slices {
		if !stored.Equal(before.Slices[index]) {
			c.Slices[index] = stored
		}
	}
	return c
}

// then returns the changes of c followed by those of later.
func (c changes) then(later changes) changes {
	both := changes{Repos: make([]Repo, 0, len(c.Repos)+len(later.Repos)), Slices: make(map[int]Slice)}
	newer := later.Repos
	for _, repo := range c.Repos {
		for len(newer) > 0 && newer[0].Name < repo.Name {
			both.Repos = append(both.Repos, newer[0])
			newer = newer[1:]
		}
		_, removed := slices.BinarySearch(later.Removed, repo.Name)
		if !removed && (len(newer) == 0 || newer[0].Name != repo.Name) {
			both.Repos = append(both.Repos, repo)
		}
	}
	both.Repos = append(both.Repos, newer...)

	removed := slices.Concat(c.Removed, later.Removed)
	slices.Sort(removed)
	both.Removed = slices.DeleteFunc(slices.Compact(removed), func(name string) bool {
		return findRepo(later.Repos, name) != nil
	})
	maps.Copy(both.Slices, c.Slices)
	maps.Copy(both.Slices, later.Slices)
	return both
}

// flatten returns the repos and slices that are left after the layers and then top.
func flatten(layers []*layer, top changes) changes {
	// From the top down, so that the large layers are copied least often.
	for _, l := range slices.Backward(layers) {
		top = l.then(top)
	}
	top.Removed = nil
	return top
}
