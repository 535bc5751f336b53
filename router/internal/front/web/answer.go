package web

import (
	"context"
	"fmt"
	"net/http"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/router/internal/front/httpapi"
)

// LongPages returns the paths of the pages that wait for long work, for httpapi.Config.LongPages.
func LongPages() []string {
	return []string{"/patch", "/port", "/rebase", "/log", "/blame", "/commit", "/raw/"}
}

// A pageForm is the first half of a page, from the template NAME-form, which leaves the element main open.
// The second half is the answer, from NAME-result, or a notice in its place.
type pageForm struct {
	name   string
	render func(status int) error
}

// keepForm gives a page its form. Any error that the handler returns from here on is shown under it.
// The handler may still fill the form in.
func keepForm[Form any](r *pageRequest, name string, form *Form) {
	r.form = &pageForm{name, func(status int) error { return renderWithStatus(r, status, name+"-form", form) }}
}

// start sends the status and, unless only a part is wanted, the form. It does so once.
func (r *pageRequest) start(status int) error {
	if r.isStarted {
		return nil
	}
	r.isStarted = true
	if r.part() != "" {
		return renderWithStatus(r, status, "part-start", "")
	}
	return r.form.render(status)
}

// finish sends the second half of a page, or a part, from a template.
func finish[Content any](r *pageRequest, status int, name string, content Content) error {
	if err := r.start(status); err != nil {
		return err
	}
	err := templates().ExecuteTemplate(r.w, name, content)
	if err == nil && r.part() == "" {
		err = templates().ExecuteTemplate(r.w, "end-of-main", nil)
	}
	if err != nil && r.Context().Err() == nil {
		return fmt.Errorf("page %s: %w", name, err)
	}
	return nil
}

// renderForm sends a page that has nothing to answer yet.
func renderForm(r *pageRequest) error { return finish(r, http.StatusOK, "nothing", "") }

// renderEmpty sends a page whose whole answer is a notice.
func renderEmpty(r *pageRequest, n *notice) error { return finish(r, http.StatusOK, "notice", n) }

// renderAnswer sends a page's form and its result or, for a part, the template NAME-PART alone.
func renderAnswer[Result any](r *pageRequest, result *Result) error {
	if r.part() != "" {
		return finish(r, http.StatusOK, r.form.name+"-"+r.part(), result)
	}
	return finish(r, http.StatusOK, r.form.name+"-result", result)
}

// renderLong is renderAnswer for work that may take long. It sends the form first, and then lines of progress, of
// which the style sheet shows only the last. That needs no script. Work must not touch the request's layout.
func renderLong[Result any](r *pageRequest, work func(context.Context) (*Result, error)) error {
	var shown api.Progress
	result, err := httpapi.WatchProgress(r.Context(), work, func(progress api.Progress) error {
		if progress == shown {
			return nil
		}
		shown = progress
		if err := r.start(http.StatusOK); err != nil {
			return err
		}
		if err := templates().ExecuteTemplate(r.w, "progress", progress); err != nil {
			return context.Canceled // The browser has disconnected.
		}
		return http.NewResponseController(r.w).Flush()
	})
	if err != nil {
		return err
	}
	return renderAnswer(r, result)
}
