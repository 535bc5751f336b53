package web

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
)

// forksPerPage bounds the forks of a table, a switch or a menu. A store can have thousands.
const forksPerPage = 100

// A forkPager searches and pages a long list of forks. It needs no script: its form and its links ask for the same
// page with the parameters "fork" and "fork_after".
type forkPager struct {
	Query   string
	Matches int
	// Others are the page's other parameters.
	Others      url.Values
	Next, First string
}

// pageOfForks returns the forks that the request asks for, and on every page those that are chosen.
// The pager is nil if all fit.
func pageOfForks(r *pageRequest, repos []string, chosen ...string) ([]string, *forkPager) {
	if len(repos) <= forksPerPage {
		return repos, nil
	}
	p := &forkPager{Query: strings.TrimSpace(r.params.Get("fork")), Others: maps.Clone(r.params)}
	for _, name := range []string{"fork", "fork_after", "part"} {
		p.Others.Del(name)
	}
	wanted := strings.ToLower(p.Query)
	after := r.number("fork_after")
	var shown []string
	for _, repo := range repos {
		matches := strings.Contains(strings.ToLower(repo), wanted)
		if matches {
			p.Matches++
		}
		if matches && after < p.Matches && p.Matches <= after+forksPerPage || slices.Contains(chosen, repo) {
			shown = append(shown, repo)
		}
	}
	if after+forksPerPage < p.Matches {
		p.Next = urlWith(r.URL.EscapedPath(), p.Others, "fork", p.Query, "fork_after", numberParam(after+forksPerPage))
	}
	if after > 0 {
		p.First = urlWith(r.URL.EscapedPath(), p.Others, "fork", p.Query)
	}
	return shown, p
}

// A repoTable is a page of repos.
type repoTable struct {
	Rows  []api.Repo
	Total int
	Pager *forkPager
}

func newRepoTable(r *pageRequest, repos []api.Repo) repoTable {
	names := make([]string, len(repos))
	for i := range repos {
		names[i] = repos[i].Name
	}
	table := repoTable{Total: len(repos)}
	names, table.Pager = pageOfForks(r, names)
	for _, repo := range repos {
		if len(names) > 0 && repo.Name == names[0] {
			table.Rows = append(table.Rows, repo)
			names = names[1:]
		}
	}
	return table
}

// switchForks links a page of the forks, and the current one.
func switchForks(r *pageRequest, repos []string, current string, finish func(*fork)) forkList {
	shown, pager := pageOfForks(r, repos, current)
	list := groupForks(shown, finish)
	list.Pager = pager
	return list
}

// A forkField is a form's choice of a fork: a menu or, if that would be too long, a box to type its name in.
type forkField struct {
	Name, Chosen string
	// Blank describes the choice of none. Without it a fork must be chosen.
	Blank string
	Menu  []string
	IsBox bool
}

func newForkField(name, blank string, repos []string, chosen string) forkField {
	return forkField{Name: name, Chosen: chosen, Blank: blank, Menu: repos, IsBox: len(repos) > forksPerPage}
}

// IsUnknown reports whether the URL names a fork that the menu lacks. The menu shows it all the same.
func (f forkField) IsUnknown() bool { return f.Chosen != "" && !slices.Contains(f.Menu, f.Chosen) }

// someNames joins the first names of a list, and counts the rest.
func someNames(names []string) string {
	if len(names) <= forksPerPage {
		return strings.Join(names, ", ")
	}
	return strings.Join(names[:forksPerPage], ", ") + " and " + plural(len(names)-forksPerPage, "other")
}
