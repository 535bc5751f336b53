package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/router/internal/front/httpapi"
)

// LongPages returns the paths of the pages that wait for long work, for httpapi.Config.LongPages.
func LongPages() []string {
	return []string{"/patch", "/port", "/rebase", "/log", "/blame", "/commit", "/raw/"}
}

// An answer is the second half of a page that starts with a form: the result, or the error in its place.
type answer[Result any] struct {
	Result *Result
	Error  string
}

// failure returns the status and the text of an error that is to be shown beside a form.
// The status is zero if the browser has disconnected.
func (r *pageRequest) failure(err error) (status int, text string) {
	problem, known := errors.AsType[*api.Error](httpapi.Record(r.Context(), r.apiRequest, wrapTimeout(r.Request, err)))
	if !known {
		return 0, ""
	}
	status, _ = httpapi.Describe(problem.Problem)
	return status, problem.Detail
}

// renderForm renders a page from the templates NAME-form and NAME-result or, for a part, from NAME-PART alone.
// The result may be nil. An error keeps the form, so that the reader can correct it.
func renderForm[Form, Result any](r *pageRequest, name string, form Form, result *Result, err error) error {
	out := &formWriter[Form, Result]{r: r, name: name, form: form}
	return out.finish(result, err)
}

// renderLong is renderForm for work that may take long. It sends the form first, and then lines of progress, of
// which the style sheet shows only the last. That needs no script. Work must not touch the request's layout.
func renderLong[Form, Result any](
	r *pageRequest, name string, form Form, work func(context.Context) (*Result, error),
) error {
	out := &formWriter[Form, Result]{r: r, name: name, form: form}
	return out.finish(httpapi.WatchProgress(r.Context(), work, out.progress))
}

type formWriter[Form, Result any] struct {
	r         *pageRequest
	name      string
	form      Form
	isStarted bool
	// shown is the last progress that was sent.
	shown api.Progress
}

func (w *formWriter[Form, Result]) start(status int) error {
	if w.isStarted {
		return nil
	}
	w.isStarted = true
	if w.r.part() != "" {
		return renderWithStatus(w.r, status, "nothing", "")
	}
	return renderWithStatus(w.r, status, w.name+"-form", w.form)
}

func (w *formWriter[Form, Result]) progress(progress api.Progress) error {
	if progress == w.shown {
		return nil
	}
	w.shown = progress
	if err := w.start(http.StatusOK); err != nil {
		return err
	}
	if err := templates().ExecuteTemplate(w.r.w, "progress", progress); err != nil {
		return context.Canceled // The browser has disconnected.
	}
	return http.NewResponseController(w.r.w).Flush()
}

func (w *formWriter[Form, Result]) finish(result *Result, workErr error) error {
	status := http.StatusOK
	ending := answer[Result]{Result: result}
	if workErr != nil {
		ending.Result = nil
		if status, ending.Error = w.r.failure(workErr); status == 0 {
			return workErr
		}
	}
	if ending.Error != "" && w.r.part() != "" && !w.isStarted {
		http.Error(w.r.w, ending.Error, status)
		return nil
	}
	if err := w.start(status); err != nil {
		return err
	}
	name := w.name + "-result"
	if w.r.part() != "" {
		name = w.name + "-" + w.r.part()
	}
	if err := templates().ExecuteTemplate(w.r.w, name, ending); err != nil && w.r.Context().Err() == nil {
		return fmt.Errorf("page %s: %w", name, err)
	}
	return nil
}

// checkPart refuses any part but the one that a page has. That is empty if it has none.
func (r *pageRequest) checkPart(own string) error {
	if r.part() != "" && r.part() != own {
		return api.Errorf(api.NotFound, "this page has no part %.40q", r.part())
	}
	return nil
}
