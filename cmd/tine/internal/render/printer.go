// Package render prints answers: laid out for a person at a terminal, or a line for each hit in a pipe.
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

// Style says who reads the output.
type Style struct {
	// Pretty lays it out for a person, with all text made safe for a terminal.
	Pretty bool
	// Colour counts only with Pretty.
	Colour bool
}

// A Printer buffers its output until Flush.
type Printer struct {
	out *bufio.Writer
	// notes takes the remarks that must stay out of a pipe.
	notes io.Writer
	style Style
	// last is the entry printed last, of which a stream may send more, and lastLine its last line.
	last     *api.File
	lastLine int
	// gaps marks the breaks between runs of lines with context.
	gaps bool
}

// New returns a Printer of answers to out.
func New(out, notes io.Writer, style Style) *Printer {
	return &Printer{out: bufio.NewWriterSize(out, 64<<10), notes: notes, style: style}
}

// Flush writes what is buffered, and returns the first error in writing.
func (p *Printer) Flush() error { return p.out.Flush() }

// Note remarks on the answer: under it for a person, and otherwise on standard error.
func (p *Printer) Note(format string, args ...any) {
	note := fmt.Sprintf(format, args...)
	if p.style.Pretty {
		p.printf("\n%s\n", p.paint(dim, note))
		return
	}
	_ = p.out.Flush()
	_, _ = fmt.Fprintln(p.notes, "tine:", terminal.Safe(note))
}

// Raw prints a line as it is.
func (p *Printer) Raw(line []byte) error {
	_, _ = p.out.Write(line)
	return p.out.WriteByte('\n')
}

// printf leaves errors to Flush, since the buffer keeps the first.
func (p *Printer) printf(format string, args ...any) { _, _ = fmt.Fprintf(p.out, format, args...) }

// progress shows a person an entry at once, and tells a stream when nobody reads on.
func (p *Printer) progress() error {
	if p.style.Pretty {
		return p.out.Flush()
	}
	_, err := p.out.Write(nil)
	return err
}

// paint makes text safe, and colours it if colours are on.
func (p *Printer) paint(colour, text string) string {
	text = terminal.Safe(text)
	if !p.style.Colour || colour == plain || text == "" {
		return text
	}
	return "\x1b[" + colour + "m" + text + "\x1b[0m"
}

func (p *Printer) repos(repos []string) string {
	list := strings.Join(repos[:min(len(repos), maxRepos)], " ")
	if len(repos) > maxRepos {
		list += fmt.Sprintf(" and %d more", len(repos)-maxRepos)
	}
	return p.paint(cyan, "["+list+"]")
}

// pipePath is a path's own bytes, unless they would make one hit look like two.
func pipePath(path api.FilePath) string {
	raw := path.Raw()
	if strings.ContainsAny(raw, "\n\r") {
		return terminal.Safe(raw)
	}
	return raw
}
