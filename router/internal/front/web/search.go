package web

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
)

type resultsPage struct {
	Understood string
	Took       string
	// Named are the files that are called what was searched for.
	Named   []place
	Listing listing
	Facets  facets
	// Symbol leads to the page of the name that was searched for.
	Symbol link
	// Widen is set if a filter may be why there is nothing.
	Widen string
}

var qualifiedName = regexp.MustCompile(`^(?:def:|sym:|ref:)?((?:[A-Za-z_]\w*::)*[A-Za-z_]\w*)$`)

func (s *site) search(v *visit) error {
	form := readSearchForm(v.params)
	v.frame.Search = form
	if form.Query == "" {
		return s.home(v)
	}
	v.frame.Title = form.Query
	repos, err := s.repoNames(v)
	if err != nil {
		return err
	}
	for _, repo := range form.Kept["repo"] {
		if !slices.Contains(repos, repo) {
			return api.Errorf(api.BadQuery, "there is no repo %.100q", repo)
		}
	}
	if v.part() == "forks" {
		facet, err := s.countForks(v, form, repos)
		if err != nil {
			return err
		}
		return show(v, "fork-counts", facet)
	}
	named, err := s.placesNamed(v, form, repos)
	switch {
	case err != nil:
		return err
	case len(named) == 1 && named[0].Line > 0:
		return v.redirect(named[0].URL)
	case len(named) > 0 && named[0].Line > 0:
		return show(v, "places", places{Heading: "Several files end in that path", Places: named})
	}
	return s.results(v, form, repos, named[:min(len(named), 5)])
}

func (s *site) results(v *visit, form searchForm, repos []string, named []place) error {
	request := api.SearchRequest{Query: form.Query, Literal: form.Literal}
	v.question = &request
	pager := newPager(v, "/", form.values(), len(repos))
	answer, err := pager.fetch(form.isByPath(), func(paging api.Paging, filter string) (*api.Page, error) {
		request.Paging, request.Filter = paging, strings.TrimSpace(form.filter(form.Kept["repo"])+" "+filter)
		return s.service.Search(v.Context(), &request)
	})
	if err != nil {
		return err
	}
	content := resultsPage{
		Understood: answer.Query, Took: fmt.Sprintf("%.1f ms", answer.Stats.TookMS),
		Listing: s.list(pager, answer, form.isByPath()), Facets: newFacets(form, repos, answer.Files),
	}
	if pager.isFirst() {
		content.Named = named
	}
	if match := qualifiedName.FindStringSubmatch(form.Query); match != nil && len(answer.Files) > 0 {
		content.Symbol = link{Label: match[1], URL: changed("/symbol", nil, "name", match[1], "repo", only(form.Kept["repo"]))}
	}
	if form.isNarrowed() {
		content.Widen = form.widened()
	}
	if v.params.Has("counts") {
		if content.Facets.Forks, err = s.countForks(v, form, repos); err != nil {
			return err
		}
	}
	return show(v, "results", content)
}

// only returns the one item of a list, or nothing.
func only(list []string) string {
	if len(list) != 1 {
		return ""
	}
	return list[0]
}

// suggest completes the name that is being typed.
func (s *site) suggest(v *visit) error {
	request := &api.SuggestRequest{Prefix: v.params.Get("prefix"), Filter: searchForm{}.filter(v.params["repo"]), Limit: 8}
	v.question = request
	answer, err := s.service.Suggest(v.Context(), request)
	if err != nil {
		return err
	}
	return sendJSON(v, answer.Names)
}

type homePage struct {
	Repos    []api.Repo
	Examples []example
}

type example struct{ Query, Meaning string }

func (e example) URL() string { return changed("/", nil, "q", e.Query) }

func (s *site) home(v *visit) error {
	repos, err := s.repos(v)
	if err != nil {
		return err
	}
	v.frame.Section = "home"
	examples := []example{
		{"MVT::v32i1", "Text, exactly as typed"},
		{"def:SelectionDAG", "Where a symbol is defined"},
		{`/get\w+Cost\(/ path:lib/Target`, "An expression, under a path"},
		{"SDTCisSameAs lang:tablegen", "In one language"},
		{"FIXME in:comment -is:test", "In comments, outside tests"},
		{"Mem2Reg.cpp:38:22", "A place, as a compiler prints it"},
	}
	return show(v, "home", homePage{Repos: repos, Examples: examples})
}
