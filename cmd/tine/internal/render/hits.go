package render

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/api"
)

// MarkGaps prints "--" between lines that are not adjacent, as grep does with context.
func (p *Printer) MarkGaps() { p.gaps = true }

// File prints an entry, or a further part of the last one.
func (p *Printer) File(file *api.File) error {
	if p.style.Pretty {
		p.prettyFile(file)
	} else {
		p.pipeFile(file)
	}
	return p.endEntry()
}

// pipeFile prints repo:path:line:text, with grep's dashes around the number of a context line.
// Only a guess has a note after its text.
func (p *Printer) pipeFile(file *api.File) {
	path := pipePath(file.FilePath)
	for _, repo := range file.Repos {
		location := repo + ":" + path
		if len(file.Lines) == 0 {
			p.printf("%s\n", location)
		}
		for i := range file.Lines {
			line := &file.Lines[i]
			separator := byte(':')
			if line.Context {
				separator = '-'
			}
			b := append(append(p.out.AvailableBuffer(), location...), separator)
			b = append(strconv.AppendInt(b, int64(line.Line), 10), separator)
			b = append(append(b, line.Text...), p.annotation(line.Guess())...)
			_, _ = p.out.Write(append(b, '\n'))
		}
	}
}

func (p *Printer) prettyFile(file *api.File) {
	if p.last == nil || p.last.Raw() != file.Raw() || !slices.Equal(p.last.Repos, file.Repos) {
		if p.last != nil && len(p.last.Lines)+len(file.Lines) > 0 {
			p.printf("\n")
		}
		p.printf("%s %s\n", p.colorize(magenta, file.Raw()), p.repos(file.Repos))
		p.lastLine = 0
	}
	p.last = file
	enclosing := ""
	for i := range file.Lines {
		line := &file.Lines[i]
		if p.gaps && p.lastLine != 0 && line.Line > p.lastLine+1 {
			p.printf("--\n")
		}
		p.lastLine = line.Line
		if line.Context {
			p.printf("%s-%s\n", p.colorize(green, strconv.Itoa(line.Line)), p.highlightMatches(line))
			continue
		}
		notes := p.annotation(line.Notes(line.In != enclosing))
		p.printf("%s:%s%s\n", p.colorize(green, strconv.Itoa(line.Line)), p.highlightMatches(line), notes)
		enclosing = line.In
	}
}

// MoreLines marks the last entry as truncated.
func (p *Printer) MoreLines() {
	if p.style.Pretty {
		p.printf("%s\n", p.colorize(dim, "…"))
	}
}

func (p *Printer) highlightMatches(line *api.Line) string {
	var text strings.Builder
	if line.Offset > 0 {
		text.WriteString(p.colorize(dim, "…"))
	}
	done := 0
	for _, match := range line.Ranges {
		start := max(match[0], done)
		end := min(match[1], len(line.Text))
		if start < end {
			text.WriteString(p.colorize(plain, line.Text[done:start]) + p.colorize(matched, line.Text[start:end]))
			done = end
		}
	}
	return text.String() + p.colorize(plain, line.Text[done:])
}

func (p *Printer) annotation(notes string) string {
	if notes == "" {
		return ""
	}
	return "  " + p.colorize(dim, "«"+notes+"»")
}
