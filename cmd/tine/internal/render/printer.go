// Package render prints responses: formatted for a terminal, or one line for each hit in a pipe.
package render

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/terminal"
)

// maxRepos is how many repos are named beside a path.
const maxRepos = 12

// The colours are ripgrep's and git's.
const (
	plain   = ""
	bold    = "1"
	dim     = "2"
	matched = "1;31"
	red     = "31"
	green   = "32"
	yellow  = "33"
	magenta = "35"
	cyan    = "36"
)

// Style selects the output format.
type Style struct {
	// Pretty formats for a terminal, and escapes control characters.
	Pretty bool
	// Color has an effect only with Pretty.
	Color bool
}

// A Printer buffers its output until Flush.
type Printer struct {
	out *bufio.Writer
	// notes receives the messages that must stay out of a pipe.
	notes io.Writer
	style Style
	// last is the last entry printed, which a stream may continue. lastLine is its last line.
	last     *api.File
	lastLine int
	// gaps marks the breaks between runs of lines with context.
	gaps bool
	// suggestion is the query that was probably meant.
	suggestion string
}

// New returns a Printer of answers to out.
func New(out, notes io.Writer, style Style) *Printer {
	return &Printer{out: bufio.NewWriterSize(out, 64<<10), notes: notes, style: style}
}

// Flush writes what is buffered, and returns the first error in writing.
func (p *Printer) Flush() error { return p.out.Flush() }

// Note prints a message about the response: after it on a terminal, and otherwise on standard error.
func (p *Printer) Note(format string, args ...any) {
	note := fmt.Sprintf(format, args...)
	if p.style.Pretty {
		p.printf("\n%s\n", p.colorize(dim, note))
		return
	}
	_ = p.out.Flush()
	_, _ = fmt.Fprintln(p.notes, "tine:", terminal.Safe(note))
}

// Suggest sets the query that NothingFound offers.
func (p *Printer) Suggest(suggestion string) { p.suggestion = suggestion }

// NothingFound tells a person, who does not see the exit status. In a pipe it speaks only to suggest a query.
func (p *Printer) NothingFound() {
	switch {
	case p.suggestion != "":
		p.Note("Nothing found. %s", api.DidYouMean(p.suggestion))
	case p.style.Pretty:
		p.Note("Nothing found.")
	}
}

// Raw prints a line as it is.
func (p *Printer) Raw(line []byte) error {
	_, _ = p.out.Write(line)
	return p.out.WriteByte('\n')
}

// printf leaves errors to Flush, since the buffer keeps the first.
func (p *Printer) printf(format string, args ...any) { _, _ = fmt.Fprintf(p.out, format, args...) }

// endEntry flushes to a terminal at once. It returns any write error, so that a stream stops when its pipe is closed.
func (p *Printer) endEntry() error {
	if p.style.Pretty {
		return p.out.Flush()
	}
	_, err := p.out.Write(nil)
	return err
}

// colorize makes text safe, and colours it if colours are on.
func (p *Printer) colorize(color, text string) string {
	text = terminal.Safe(text)
	if !p.style.Color || color == plain || text == "" {
		return text
	}
	return "\x1b[" + color + "m" + text + "\x1b[0m"
}

func (p *Printer) repos(repos []string) string {
	list := strings.Join(repos[:min(len(repos), maxRepos)], " ")
	if len(repos) > maxRepos {
		list += fmt.Sprintf(" and %d more", len(repos)-maxRepos)
	}
	return p.colorize(cyan, "["+list+"]")
}

// pipePath returns a path's raw bytes, or escapes it if it has a line end.
func pipePath(path api.FilePath) string {
	raw := path.Raw()
	if strings.ContainsAny(raw, "\n\r") {
		return terminal.Safe(raw)
	}
	return raw
}
