package web

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/router/internal/panics"
)

// A page waits for a part for no longer than the time that it has left, divided by promptShare.
const promptShare = 10

// A part is a section of a page that may be slow, or fail, without harm to the rest. One of its fields is set.
// The template "part-status" shows the last two.
type part[Result any] struct {
	Result *Result
	Notice *notice
	Later  *laterLink
}

// A laterLink leads to the same page, which then waits for the part Name. A script loads that part in its place:
// at once if IsEager is set, and otherwise on a click.
type laterLink struct {
	Name, Label, URL string
	IsEager          bool
}

// waitsFor reports whether a part may take all of the request's time.
func (r *pageRequest) waitsFor(name string) bool {
	return r.part() == name || slices.Contains(r.params["wait"], name)
}

func (r *pageRequest) later(name, label string) *laterLink {
	params := maps.Clone(r.params)
	params["wait"] = append(slices.Clone(params["wait"]), name)
	return &laterLink{Name: name, Label: label, URL: urlWith(r.URL.EscapedPath(), params) + "#" + name}
}

// startPart begins the work for a part beside the handler's own, on a copy of the request. The handler must call wait.
// It must also answer a request for the part alone, by passing the same work to renderPart.
func startPart[Result any](
	r *pageRequest, name, label string, work func(*pageRequest) (*Result, error),
) (wait func() part[Result]) {
	ctx, cancel := r.Context(), func() {}
	if deadline, ok := ctx.Deadline(); ok && !r.waitsFor(name) {
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)/promptShare)
	}
	own := *r
	own.Request = r.WithContext(ctx)
	own.layout.Missing = nil
	var result *Result
	done := make(chan error, 1)
	go func() {
		defer cancel()
		err := panics.Catch(func() (err error) {
			result, err = work(&own)
			return err
		})
		done <- wrapTimeout(own.Request, err)
	}()
	return func() part[Result] {
		switch err := <-done; {
		case err == nil:
			r.layout.addMissing(api.Coverage{Missing: own.layout.Missing})
			return part[Result]{Result: result}
		case isProblem(err, api.TimedOut) && !r.waitsFor(name):
			later := r.later(name, label)
			later.IsEager = true
			return part[Result]{Later: later}
		default:
			return part[Result]{Notice: r.noticeOf(err)}
		}
	}
}

// renderPart answers a request for a part, from the template NAME-PART. The page must have called keepForm.
func renderPart[Result any](r *pageRequest, work func(*pageRequest) (*Result, error)) error {
	result, err := work(r)
	if err != nil {
		return err
	}
	return renderAnswer(r, result)
}

// checkPart refuses any part but those that a page has.
func (r *pageRequest) checkPart(own ...string) error {
	if r.part() != "" && !slices.Contains(own, r.part()) {
		return api.Errorf(api.NotFound, "this page has no part %.40q", r.part())
	}
	return nil
}
