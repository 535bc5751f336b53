package web

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/router/internal/front/httpapi"
)

// A failure is a page that says what went wrong.
type failure struct {
	Title, Detail string
	// Right and Wrong are a bad query, cut where it goes wrong, and Rest is what follows the wrong word.
	Right, Wrong, Rest string
	// Ways are links that lead on.
	Ways      []link
	RequestID string
}

func blameTime(r *http.Request, err error) error {
	if err != nil && errors.Is(r.Context().Err(), context.DeadlineExceeded) {
		return api.Errorf(api.TimedOut, "the answer took longer than the time limit; narrow the query")
	}
	return err
}

// goOnWithout turns the lack of some slices into the page's banner, and returns any other error.
// A file is in one slice, and can be read while its tree or its outline cannot.
func (v *visit) goOnWithout(err error) error {
	if problem, ok := errors.AsType[*api.Error](err); ok && problem.Problem == api.Incomplete {
		v.frame.cover(api.Coverage{Missing: problem.Missing})
		return nil
	}
	return err
}

// fail shows an error that httpapi.Record has passed.
func (v *visit) fail(err error) {
	problem, known := errors.AsType[*api.Error](err)
	if !known {
		return // The browser has left.
	}
	status, title := httpapi.Describe(problem.Problem)
	content := failure{Title: title, Detail: problem.Detail}
	switch problem.Problem {
	case api.BadQuery:
		v.explainQuery(&content, problem)
	case api.GenerationGone, api.BadCursor:
		content.Ways = []link{{Label: "Start again from the first page", URL: changed(v.URL.EscapedPath(), v.params, "cursor", "")}}
	case api.Internal:
		content.RequestID = v.w.Header().Get(api.HeaderRequestID)
	}

	v.frame.Title = title
	switch {
	case v.part() != "":
		http.Error(v.w, problem.Detail, status)
	case problem.Problem == api.Unauthorized:
		_ = v.redirect(changed("/signin", nil, "next", v.URL.RequestURI()))
	case showWithStatus(v, status, "failure", content) != nil:
		http.Error(v.w, problem.Detail, status)
	}
}

func (v *visit) explainQuery(content *failure, problem *api.Error) {
	form := v.frame.Search
	if form.Query == "" {
		return
	}
	if problem.Offset != nil && !strings.HasPrefix(problem.Detail, "in the filter") {
		at := min(*problem.Offset, len(form.Query))
		content.Right = form.Query[:at]
		content.Wrong, content.Rest, _ = strings.Cut(form.Query[at:], " ")
		if content.Wrong == "" {
			content.Wrong = " "
		}
	}
	if !form.Literal {
		content.Ways = append(content.Ways, link{Label: "Search for exactly this text", URL: form.with("literal", "1")})
	}
	if form.isNarrowed() {
		content.Ways = append(content.Ways, link{Label: "Search without the filters", URL: form.widened()})
	}
}
