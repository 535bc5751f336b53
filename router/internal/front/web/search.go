package web

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/pasted"
)

type resultsPage struct {
	ParsedQuery string
	Took        string
	// Named are the files whose name is the query.
	Named   *pastedPlace
	Meaning meaning
	Listing listing
	Facets  facets
	// Symbol leads to the page of the name that was searched for, and Compare to its definition in each fork.
	Symbol, Compare link
	// FileCount counts the hits of the one file whose lines are listed.
	FileCount *api.RepoCount
	Empty     *notice
	// Suggestion leads to the query that was probably meant.
	Suggestion link
}

var qualifiedName = regexp.MustCompile(`^(?:def:|sym:|ref:)?((?:[A-Za-z_]\w*::)*[A-Za-z_]\w*)\(?$`)

// nameIn returns the name that a query searches for, if it has only that and filters.
func nameIn(query string) string {
	words := slices.DeleteFunc(strings.Fields(query), func(word string) bool {
		return !qualifiedName.MatchString(word) && pasted.IsOperator(word)
	})
	if match := qualifiedName.FindStringSubmatch(only(words)); match != nil {
		return match[1]
	}
	return ""
}

func (s *server) search(r *pageRequest) error {
	form := readSearchForm(r.params)
	r.layout.Search = form
	// The reader has left that fork's page, so it does not apply to the next query.
	r.layout.Search.Reading = ""
	if form.Query == "" {
		return s.home(r)
	}
	if len(form.Query) > api.MaxLocateText {
		return api.Errorf(api.OverLimit, "the text is over the limit of %d KiB", api.MaxLocateText>>10)
	}
	r.layout.Title = form.Query
	repos, err := s.repoNames(r)
	if err != nil {
		return err
	}
	r.offerNarrowing()
	for _, repo := range form.Filters["repo"] {
		if !slices.Contains(repos, repo) {
			return api.Errorf(api.BadQuery, "there is no repo %.100q", repo)
		}
	}
	switch {
	case r.part() == "forks":
		facet, err := s.countForks(r, form, repos)
		if err != nil {
			return err
		}
		return render(r, "fork-counts", facet)
	case r.part() == "meaning":
		return render(r, "late-meaning", s.meaningBesideHits(r, form))
	case !form.isExactText() && (pasted.IsPlace(form.Query) || pasted.IsMessage(form.Query) || r.params.Has("files")):
		if isAnswered, err := s.openPasted(r, form); isAnswered || err != nil {
			return err
		}
	}
	return s.results(r, form, repos)
}

func (s *server) results(r *pageRequest, form searchForm, repos []string) error {
	pager := newPager(r, "/", form.values(), len(repos))
	response, err := s.searchPage(pager, form)
	content := resultsPage{}
	if err == nil && pager.isFirst() && !form.Literal && pasted.IsFileName(form.Query) {
		content.Named, err = s.namedFiles(r, form)
	}
	mayMeanMore := pager.isFirst() && content.Named == nil
	isFruitless := isProblem(err, api.BadQuery) || err == nil && len(response.Files) == 0 && response.Complete
	if mayMeanMore && isFruitless {
		if isAnswered, err := s.openInstead(r, form); isAnswered || err != nil {
			return err
		}
	}
	if err != nil {
		return err
	}
	content.ParsedQuery = response.Query
	content.Took = fmt.Sprintf("%.1f ms", response.Stats.TookMS)
	content.Listing = s.list(pager, response, form.isByPath())
	content.Facets = newFacets(r, form, repos, response.Files)
	content.Suggestion = form.suggest(response.Suggestion)
	if mayMeanMore && !isFruitless {
		content.Meaning = s.meaningBesideHits(r, form)
	}
	if len(response.Files) == 0 {
		s.explainEmpty(pager, form, &content)
	} else if pager.name != "" {
		content.linkName(pager.name, form)
	}
	if err := s.addCounts(pager, form, &content); err != nil {
		return err
	}
	return render(r, "results", content)
}

// openInstead answers a query that is of no use as a search, if it is a place, a message or a spelling.
func (s *server) openInstead(r *pageRequest, form searchForm) (isAnswered bool, err error) {
	if form.isExactText() {
		return false, nil
	}
	// A query that is a place and no more has been tried.
	if !pasted.IsPlace(form.Query) && !slices.ContainsFunc(strings.Fields(form.Query), pasted.IsOperator) {
		if isAnswered, err := s.openPasted(r, form); isAnswered || err != nil {
			return isAnswered, err
		}
	}
	if target := s.meaningURL(r.Context(), form); target != "" {
		return true, r.redirect(target)
	}
	return false, nil
}

// searchPage returns the pager's page, with all versions of each path. It tells the pager what it learns about them.
func (s *server) searchPage(p *pager, form searchForm) (*api.Page, error) {
	ctx := p.r.Context()
	own := api.SearchRequest{Query: form.Query, Literal: form.Literal, Filter: form.filter(form.Filters["repo"])}
	request := own
	p.r.apiRequest = &request
	p.name = nameIn(form.Query)
	page, err := p.fetch(form.isByPath(), func(paging api.Paging, filter string) (*api.Page, error) {
		request.Paging = paging
		request.Filter = strings.TrimSpace(own.Filter + " " + filter)
		return s.service.Search(ctx, &request)
	})
	if err != nil || p.file != "" {
		return page, err
	}
	own.Generation = page.Generation
	own.Sort = request.Sort
	again := pathSearch{s.service, own}
	if page.Next != "" || !p.isFirst() {
		forks := p.repos
		if form.Filters.Has("repo") {
			forks = len(slices.Compact(slices.Sorted(slices.Values(form.Filters["repo"]))))
		}
		if page.Files, err = again.gatherVersions(ctx, page.Files, forks); err != nil {
			return nil, err
		}
	}
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)/promptShare)
		defer cancel()
	}
	// Without these lines, a card says only that the first ones are the same.
	longer, _ := again.completeVersions(ctx, page.Files)
	_, p.longer = byPath(longer)
	return page, nil
}

// linkName links to the symbol's page of a name that was found, and to a comparison if a hit defines it.
func (p *resultsPage) linkName(name string, form searchForm) {
	p.Symbol = link{Label: name, URL: urlWith("/symbol", nil, "name", name, "repo", only(form.Filters["repo"]))}
	compared := ""
	for i := range p.Listing.Hits {
		switch defined := p.Listing.Hits[i].Defines; {
		case compared == "":
			compared = defined
		case defined != "" && defined != compared:
			compared = name // That page picks the likeliest meaning, and lists the others.
		}
	}
	if compared != "" {
		p.Compare = link{Label: compared, URL: urlWith("/compare", nil, "symbol", compared)}
	}
}

func (s *server) explainEmpty(p *pager, form searchForm, content *resultsPage) {
	switch {
	case p.file != "":
		content.Empty = p.r.emptyNotice("No line of this file matches.", "", p.fileSteps()...)
	case !p.isFirst():
		content.Empty = p.r.emptyNotice("There are no other files on this page.",
			"Its hits are in versions of files that earlier pages show.")
	case content.Named != nil:
		content.Empty = p.r.emptyNotice("No file's content matches.", "")
	default:
		content.Empty = s.explainNoHits(p.r, form)
		if slices.ContainsFunc(content.Empty.Steps, func(step link) bool { return step.URL == content.Suggestion.URL }) {
			content.Suggestion = link{}
		}
	}
}

// addCounts counts the hits in each fork, if the page is asked to or is about one file.
func (s *server) addCounts(p *pager, form searchForm, content *resultsPage) (err error) {
	if !p.r.params.Has("counts") && p.file == "" {
		return nil
	}
	if content.Facets.Forks, err = s.countForks(p.r, form, p.r.forks); err != nil || p.file == "" {
		return err
	}
	for _, row := range content.Facets.Forks.Rows {
		if row.Label == p.repo && row.Hits > 0 {
			content.FileCount = row.Count
		}
	}
	return nil
}

// only returns the one item of a list, or nothing.
func only(list []string) string {
	if len(list) != 1 {
		return ""
	}
	return list[0]
}

// headerIncomplete tells the script that suggestions lack some slices.
const headerIncomplete = "Tine-Incomplete"

// suggest completes the name that is being typed.
func (s *server) suggest(r *pageRequest) error {
	filter := searchForm{}.filter(r.params["repo"])
	request := &api.SuggestRequest{Prefix: r.params.Get("prefix"), Filter: filter, Limit: 8, Partial: true}
	r.apiRequest = request
	response, err := s.service.Suggest(r.Context(), request)
	if err != nil {
		return err
	}
	if !response.Complete {
		r.w.Header().Set(headerIncomplete, "true")
	}
	return sendJSON(r, response.Names)
}
