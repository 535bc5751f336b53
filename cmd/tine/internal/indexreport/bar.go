package indexreport

import (
	"io"
	"sync"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/tine-search/tine/internal/terminal"
)

// updates limits how often the bar is updated, since an update costs more than indexing a small file.
const updates = 1000

// A Bar shows how much is done. The nil Bar shows nothing.
type Bar struct {
	display *mpb.Progress
	bar     *mpb.Bar

	mu    sync.Mutex
	shown int
}

// NewBar starts a bar if w is a terminal, and otherwise returns nil.
func NewBar(w io.Writer, label, unit string) *Bar {
	if !terminal.IsTerminal(w) {
		return nil
	}
	display := mpb.New(mpb.WithOutput(w), mpb.WithWidth(40))
	return &Bar{display: display, bar: display.AddBar(0,
		mpb.PrependDecorators(decor.Name(label+" "), decor.Percentage(decor.WC{W: 5})),
		mpb.AppendDecorators(decor.CountersNoUnit("%d of %d "+unit+", "), decor.Elapsed(decor.ET_STYLE_GO)),
	)}
}

// Set moves the bar. It is safe for concurrent use.
func (b *Bar) Set(done, total int) {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if step := done * updates / max(total, 1); step != b.shown {
		b.shown = step
		b.bar.SetTotal(int64(total), false)
		b.bar.SetCurrent(int64(done))
	}
}

// Close takes the bar off the screen.
func (b *Bar) Close() {
	if b != nil {
		b.bar.Abort(true)
		b.display.Wait()
	}
}
