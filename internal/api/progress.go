package api

import (
	"context"
	"fmt"
)

// Progress says how far a long request has come. It names nothing of a repo that the caller may not see.
type Progress struct {
	Stage string `json:"stage" doc:"What is being done, for a person to read." example:"reading your files"`
	Done  int    `json:"done" doc:"The steps of this stage that are done." example:"12"`
	Total int    `json:"total,omitempty" doc:"All its steps. Absent if that is not known." example:"40"`
}

func (p Progress) String() string {
	switch {
	case p.Total > 0:
		return fmt.Sprintf("%s: %d of %d", p.Stage, p.Done, p.Total)
	case p.Done > 0:
		return fmt.Sprintf("%s: %d", p.Stage, p.Done)
	}
	return p.Stage
}

type progressKey struct{}

// WithProgress has the requests made with the context report to a function, which must be safe for concurrent use.
func WithProgress(ctx context.Context, report func(Progress)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

// WantsProgress reports whether anyone listens to ReportProgress.
func WantsProgress(ctx context.Context) bool { return ctx.Value(progressKey{}) != nil }

// ReportProgress tells the caller, if it listens. It is cheap enough to call for every file, from any goroutine.
func ReportProgress(ctx context.Context, stage string, done, total int) {
	if report, ok := ctx.Value(progressKey{}).(func(Progress)); ok {
		report(Progress{Stage: stage, Done: done, Total: total})
	}
}

// A ProgressLine is a line of a response that was asked for with progress=true.
type ProgressLine struct {
	Progress Progress `json:"progress"`
}

// TakesLong reports whether a request gets the time limit of a stream, and not that of a page.
func TakesLong(request Request) bool {
	_, isLong := request.(interface{ takesLong() })
	return isLong
}

func (*PatchRequest) takesLong()  {}
func (*PortRequest) takesLong()   {}
func (*RebaseRequest) takesLong() {}
