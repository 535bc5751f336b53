package querycmd

import (
	"context"
	"fmt"
	"io"

	"github.com/mattn/go-runewidth"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/terminal"
)

const (
	eraseLine = "\r\x1b[K"
	// maxProgressWidth keeps the line from wrapping, after which it could not be erased.
	maxProgressWidth = 72
)

// showProgress keeps the progress of a request on one line of w, if that is a terminal, until erase is called.
// The client reports from the goroutine that calls it.
func showProgress(ctx context.Context, w io.Writer) (_ context.Context, erase func()) {
	if !terminal.IsTerminal(w) {
		return ctx, func() {}
	}
	isShown := false
	ctx = api.WithProgress(ctx, func(progress api.Progress) {
		isShown = true
		_, _ = fmt.Fprint(w, eraseLine, runewidth.Truncate(terminal.Safe(progress.String()), maxProgressWidth, "…"))
	})
	return ctx, func() {
		if isShown {
			_, _ = fmt.Fprint(w, eraseLine)
		}
	}
}
