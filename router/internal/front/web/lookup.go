package web

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/pasted"
	"github.com/tine-search/tine/internal/api/symbolview"
)

const (
	// maxMeanings bounds the definitions that are shown above the hits of a spelling.
	maxMeanings = 3
	// meaningTimeout is how long hits wait for a look-up. The first of its kind takes seconds.
	meaningTimeout = 100 * time.Millisecond
)

// A meaning is what a query stands for besides its text: a diagnostic, or the symbols of a spelling.
// The zero value is none. A look-up is an extra, so one that fails leaves the search to report the trouble.
type meaning struct {
	Diagnostic *diagnosticView
	Sites      []definitionSite
	// URL is the page that has the whole answer.
	URL string
	// Later is the URL that has the meaning, if the page could not wait for it.
	Later string
}

// messageMeaning looks a query up as a message, if it has a severity or at least minWords words.
// It keeps to the fork that is being read, if that has the diagnostic.
func (s *server) messageMeaning(ctx context.Context, form searchForm, minWords int) meaning {
	if form.Literal || !pasted.MayBeMessage(form.Query, minWords) {
		return meaning{}
	}
	request := &api.DiagnosticRequest{Text: form.Query, Filter: searchForm{}.filter(form.Filters["repo"])}
	found, err := s.service.Diagnostic(ctx, request)
	if err != nil || !found.IsConvincing() {
		return meaning{}
	}
	diagnostic := symbolview.Diagnostics(found.Symbols)[0]
	repo := only(form.Filters["repo"])
	if slices.Contains(diagnostic.Repos(), form.Reading) {
		repo = form.Reading
	}
	best := diagnosticViewOf(diagnostic, repo)
	return meaning{Diagnostic: &best, URL: diagnosticURL(form.Query, repo)}
}

func (s *server) spellingMeaning(ctx context.Context, form searchForm) meaning {
	if form.Literal || !pasted.MayBeSpelling(form.Query) {
		return meaning{}
	}
	request := &api.DefinitionRequest{
		Subject: api.Subject{Symbol: form.Query}, Filter: searchForm{}.filter(form.Filters["repo"]),
	}
	found, err := s.service.Definition(ctx, request)
	if err != nil || len(found.Symbols) == 0 || found.Symbols[0].Name == form.Query {
		return meaning{}
	}
	best, _ := partition(bestTargets(found.Symbols), func(other api.Symbol) bool { return other.Name != form.Query })
	groups := symbolview.Group(best, func(found *api.Symbol) string { return found.Name })
	result := meaning{URL: urlWith("/symbol", nil, "name", form.Query, "repo", only(form.Filters["repo"]))}
	for _, group := range groups[:min(len(groups), maxMeanings)] {
		result.Sites = append(result.Sites, s.siteOf(group))
	}
	return result
}

// meaningBesideHits is for a query that has hits. It waits only briefly, unless the parameter "meaning" is set.
func (s *server) meaningBesideHits(r *pageRequest, form searchForm) meaning {
	// Two words are more often terms than a message.
	const minWords = 3
	if !pasted.MayBeMessage(form.Query, minWords) && !pasted.MayBeSpelling(form.Query) {
		return meaning{}
	}
	ctx := r.Context()
	if !r.params.Has("meaning") {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, meaningTimeout)
		defer cancel()
	}
	found := s.messageMeaning(ctx, form, minWords)
	if found.URL == "" {
		found = s.spellingMeaning(ctx, form)
	}
	if found.URL == "" && ctx.Err() != nil {
		found.Later = form.with("meaning", "1")
	}
	return found
}

// meaningURL returns the page for a query that is of no use as a search, or nothing.
func (s *server) meaningURL(ctx context.Context, form searchForm) string {
	return cmp.Or(s.messageMeaning(ctx, form, 2).URL, s.spellingMeaning(ctx, form).URL)
}
