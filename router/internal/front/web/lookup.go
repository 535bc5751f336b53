package web

import (
	"cmp"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/pasted"
	"github.com/tine-search/tine/internal/api/symbolview"
	"github.com/tine-search/tine/internal/lang/detect"
)

// maxMeanings bounds the definitions that are shown above the hits of a spelling.
const maxMeanings = 3

// A meaning is what a query stands for besides its text: a diagnostic, or the symbols of a spelling.
// The zero value is none. A look-up is an extra, so one that fails leaves the search to report the trouble.
type meaning struct {
	Diagnostic *diagnosticView
	Sites      []definitionSite
	// URL is the page that has the whole answer.
	URL string
}

// messageMeaning looks a query up as a message, if it has a severity or at least minWords words.
func (s *server) messageMeaning(r *pageRequest, form searchForm, minWords int) meaning {
	if form.Literal || !pasted.MayBeMessage(form.Query, minWords) {
		return meaning{}
	}
	request := &api.DiagnosticRequest{Text: form.Query, Filter: searchForm{}.filter(form.Filters["repo"])}
	found, err := s.service.Diagnostic(r.Context(), request)
	if err != nil || !found.IsConvincing() {
		return meaning{}
	}
	repo := only(form.Filters["repo"])
	best := diagnosticViewOf(symbolview.Diagnostics(found.Symbols)[0], repo)
	return meaning{Diagnostic: &best, URL: diagnosticURL(form.Query, repo)}
}

func (s *server) spellingMeaning(r *pageRequest, form searchForm) meaning {
	if form.Literal || !pasted.MayBeSpelling(form.Query) {
		return meaning{}
	}
	request := &api.DefinitionRequest{
		Subject: api.Subject{Symbol: form.Query}, Filter: searchForm{}.filter(form.Filters["repo"]),
	}
	found, err := s.service.Definition(r.Context(), request)
	if err != nil || len(found.Symbols) == 0 || found.Symbols[0].Name == form.Query {
		return meaning{}
	}
	best, _ := partition(bestTargets(found.Symbols), func(other api.Symbol) bool { return other.Name != form.Query })
	sites := s.sitesOf(best)
	return meaning{
		Sites: sites[:min(len(sites), maxMeanings)],
		URL:   urlWith("/symbol", nil, "name", form.Query, "repo", only(form.Filters["repo"])),
	}
}

// meaningBesideHits is for a query that has hits. Two words are more often terms than a message.
func (s *server) meaningBesideHits(r *pageRequest, form searchForm) meaning {
	if found := s.messageMeaning(r, form, 3); found.URL != "" {
		return found
	}
	return s.spellingMeaning(r, form)
}

// meaningURL returns the page for a query that is of no use as a search, or nothing.
func (s *server) meaningURL(r *pageRequest, form searchForm) string {
	return cmp.Or(s.messageMeaning(r, form, 2).URL, s.spellingMeaning(r, form).URL)
}

// isAboutOwnSource reports whether a message is about one indexed file that is not a test. Its reader is building
// that code, and wants the place more than the compiler's source.
func isAboutOwnSource(message string, named []location) bool {
	if len(named) != 1 {
		return false
	}
	path := named[0].Path.Directory + named[0].Path.Name
	return strings.Contains(strings.ReplaceAll(message, `\`, "/"), path+":") && !detect.Detect(path, nil).Test
}
