package web

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/router/internal/front/httpapi"
)

// An errorPage says what went wrong, on a page that has no form but the search box.
type errorPage struct {
	*notice
	// Before, Wrong and After are a bad query, split around the word that has the error.
	Before, Wrong, After string
	Suggestion           link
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
	status, _ := httpapi.Describe(problem.Problem)
	content := errorPage{notice: r.explain(problem)}
	if r.form != nil {
		_ = finish(r, status, "notice", content.notice) // There is no other way left to tell the reader.
		return
	}
	if problem.Problem == api.BadQuery {
		r.explainQuery(&content, problem)
	}

	r.layout.Title = content.Title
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
		content.Steps = append(content.Steps, link{Label: "Query syntax", URL: "/#syntax"})
	}
	content.Suggestion = form.suggest(problem.Suggestion)
	if !form.Literal {
		content.Steps = append(content.Steps, asTextStep(form))
	}
	if form.hasFilters() {
		content.Steps = append(content.Steps, link{Label: "Search without the filters", URL: form.WithoutFilters()})
	}
}
