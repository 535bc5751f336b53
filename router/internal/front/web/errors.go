package web

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/router/internal/front/httpapi"
)

// An errorPage says what went wrong.
type errorPage struct {
	Title, Detail string
	// Before, Wrong and After are a bad query, split around the word that has the error.
	Before, Wrong, After string
	// Links are what the reader can try next.
	Links      []link
	Suggestion link
	RequestID  string
}

func wrapTimeout(r *http.Request, err error) error {
	if err != nil && errors.Is(r.Context().Err(), context.DeadlineExceeded) {
		return api.Errorf(api.TimedOut, "the answer took longer than the time limit; narrow the query")
	}
	return err
}

// ignoreIncomplete turns an Incomplete error into the page's banner, and returns any other error.
// A file is in one slice, so it may be readable while its directory or its outline is not.
func (r *pageRequest) ignoreIncomplete(err error) error {
	if problem, ok := errors.AsType[*api.Error](err); ok && problem.Problem == api.Incomplete {
		r.layout.addMissing(api.Coverage{Missing: problem.Missing})
		return nil
	}
	return err
}

// renderError shows an error that httpapi.Record has returned.
func (r *pageRequest) renderError(err error) {
	problem, known := errors.AsType[*api.Error](err)
	if !known {
		return // The browser has disconnected.
	}
	status, title := httpapi.Describe(problem.Problem)
	content := errorPage{Title: title, Detail: problem.Detail}
	switch problem.Problem {
	case api.BadQuery:
		r.explainQuery(&content, problem)
	case api.GenerationGone, api.BadCursor:
		firstPage := urlWith(r.URL.EscapedPath(), r.params, "cursor", "")
		content.Links = []link{{Label: "Start again from the first page", URL: firstPage}}
	case api.Internal:
		content.RequestID = r.w.Header().Get(api.HeaderRequestID)
	}

	r.layout.Title = title
	switch {
	case r.part() != "":
		http.Error(r.w, problem.Detail, status)
	case problem.Problem == api.Unauthorized:
		_ = r.redirect(urlWith("/signin", nil, "next", r.URL.RequestURI()))
	case renderWithStatus(r, status, "error", content) != nil:
		http.Error(r.w, problem.Detail, status)
	}
}

func (r *pageRequest) explainQuery(content *errorPage, problem *api.Error) {
	form := r.layout.Search
	if form.Query == "" {
		return
	}
	if problem.Offset != nil && !strings.HasPrefix(problem.Detail, "in the filter") {
		at := min(*problem.Offset, len(form.Query))
		content.Before = form.Query[:at]
		content.Wrong, content.After, _ = strings.Cut(form.Query[at:], " ")
		if content.Wrong == "" {
			content.Wrong = " "
		}
	}
	content.Suggestion = form.suggest(problem.Suggestion)
	if !form.Literal {
		content.Links = append(content.Links, link{Label: "Search for exactly this text", URL: form.with("literal", "1")})
	}
	if form.hasFilters() {
		content.Links = append(content.Links, link{Label: "Search without the filters", URL: form.withoutFilters()})
	}
}
