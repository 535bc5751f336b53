package web

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/pasted"
)

// maxNamedFiles bounds the files of one name that are shown beside other results.
const maxNamedFiles = 5

type resultsPage struct {
	ParsedQuery string
	Took        string
	// Named are the files whose name is the query.
	Named   []location
	Meaning meaning
	Listing listing
	Facets  facets
	// Symbol leads to the page of the name that was searched for.
	Symbol link
	// Unfiltered is the URL of the same search without its filters, if it has any.
	Unfiltered string
	// Suggestion leads to the query that was probably meant.
	Suggestion link
}

var qualifiedName = regexp.MustCompile(`^(?:def:|sym:|ref:)?((?:[A-Za-z_]\w*::)*[A-Za-z_]\w*)$`)

func (s *server) search(r *pageRequest) error {
	form := readSearchForm(r.params)
	r.layout.Search = form
	if form.Query == "" {
		return s.home(r)
	}
	r.layout.Title = form.Query
	repos, err := s.repoNames(r)
	if err != nil {
		return err
	}
	for _, repo := range form.Filters["repo"] {
		if !slices.Contains(repos, repo) {
			return api.Errorf(api.BadQuery, "there is no repo %.100q", repo)
		}
	}
	if r.part() == "forks" {
		facet, err := s.countForks(r, form, repos)
		if err != nil {
			return err
		}
		return render(r, "fork-counts", facet)
	}
	if r.part() == "meaning" {
		return render(r, "late-meaning", s.meaningBesideHits(r, form))
	}
	named, err := s.findNamedFiles(r, form, repos)
	if err != nil {
		return err
	}
	if pasted.IsMessage(form.Query) && !isAboutOwnSource(form.Query, named) {
		if found := s.messageMeaning(r.Context(), form, 1); found.URL != "" {
			return r.redirect(found.URL)
		}
	}
	switch {
	case len(named) == 1 && named[0].Line > 0:
		return r.redirect(named[0].URL)
	case len(named) > 0 && named[0].Line > 0:
		return render(r, "locations", locationsPage{Heading: "Several files end in that path", Locations: named})
	}
	return s.results(r, form, repos, named[:min(len(named), maxNamedFiles)])
}

func (s *server) results(r *pageRequest, form searchForm, repos []string, named []location) error {
	request := api.SearchRequest{Query: form.Query, Literal: form.Literal}
	r.apiRequest = &request
	pager := newPager(r, "/", form.values(), len(repos))
	response, err := pager.fetch(form.isByPath(), func(paging api.Paging, filter string) (*api.Page, error) {
		request.Paging = paging
		request.Filter = strings.TrimSpace(form.filter(form.Filters["repo"]) + " " + filter)
		return s.service.Search(r.Context(), &request)
	})
	mayMeanMore := pager.isFirst() && len(named) == 0
	isFruitless := isProblem(err, api.BadQuery) || err == nil && len(response.Files) == 0 && response.Complete
	if mayMeanMore && isFruitless {
		if target := s.meaningURL(r.Context(), form); target != "" {
			return r.redirect(target)
		}
	}
	if err != nil {
		return err
	}
	content := resultsPage{
		ParsedQuery: response.Query, Took: fmt.Sprintf("%.1f ms", response.Stats.TookMS),
		Listing: s.list(pager, response, form.isByPath()), Facets: newFacets(r, form, repos, response.Files),
		Suggestion: form.suggest(response.Suggestion),
	}
	if pager.isFirst() {
		content.Named = named
	}
	if mayMeanMore && !isFruitless {
		content.Meaning = s.meaningBesideHits(r, form)
	}
	if match := qualifiedName.FindStringSubmatch(form.Query); match != nil && len(response.Files) > 0 {
		target := urlWith("/symbol", nil, "name", match[1], "repo", only(form.Filters["repo"]))
		content.Symbol = link{Label: match[1], URL: target}
	}
	if form.hasFilters() {
		content.Unfiltered = form.withoutFilters()
	}
	if r.params.Has("counts") {
		if content.Facets.Forks, err = s.countForks(r, form, repos); err != nil {
			return err
		}
	}
	return render(r, "results", content)
}

// only returns the one item of a list, or nothing.
func only(list []string) string {
	if len(list) != 1 {
		return ""
	}
	return list[0]
}

// suggest completes the name that is being typed.
func (s *server) suggest(r *pageRequest) error {
	filter := searchForm{}.filter(r.params["repo"])
	request := &api.SuggestRequest{Prefix: r.params.Get("prefix"), Filter: filter, Limit: 8}
	r.apiRequest = request
	response, err := s.service.Suggest(r.Context(), request)
	if err != nil {
		return err
	}
	return sendJSON(r, response.Names)
}

type homePage struct {
	Repos    repoTable
	Examples []example
}

type example struct{ Query, Meaning string }

func (e example) URL() string { return urlWith("/", nil, "q", e.Query) }

func (s *server) home(r *pageRequest) error {
	repos, err := s.repos(r)
	if err != nil {
		return err
	}
	r.layout.Section = "home"
	examples := []example{
		{"MVT::v32i1", "Text, exactly as typed"},
		{"def:SelectionDAG", "Where a symbol is defined"},
		{`/get\w+Cost\(/ path:lib/Target`, "An expression, under a path"},
		{"SDTCisSameAs lang:tablegen", "In one language"},
		{"FIXME in:comment -is:test", "In comments, outside tests"},
		{"Mem2Reg.cpp:38:22", "A location, as a compiler prints it"},
		{"llvm.memcpy.p0.p0.i64", "An intrinsic, an MLIR operation, an option or a mangled name"},
		{"error: use of undeclared identifier 'x'", "A message of clang's"},
	}
	return render(r, "home", homePage{Repos: newRepoTable(r, repos), Examples: examples})
}
