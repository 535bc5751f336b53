package render

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/api"
)

// MarkGaps puts a mark between lines that are not neighbours, as suits hits with context.
func (p *Printer) MarkGaps() { p.gaps = true }

// File prints an entry, or a further part of the last one.
func (p *Printer) File(file *api.File) error {
	if p.style.Pretty {
		p.prettyFile(file)
	} else {
		p.pipeFile(file)
	}
	return p.progress()
}

// pipeFile prints repo:path:line:text, with grep's dashes around the number of a context line.
func (p *Printer) pipeFile(file *api.File) {
	path := pipePath(file.FilePath)
	for _, repo := range file.Repos {
		place := repo + ":" + path
		if len(file.Lines) == 0 {
			p.printf("%s\n", place)
		}
		for i := range file.Lines {
			line := &file.Lines[i]
			separator := byte(':')
			if line.Context {
				separator = '-'
			}
			b := append(append(p.out.AvailableBuffer(), place...), separator)
			b = append(strconv.AppendInt(b, int64(line.Line), 10), separator)
			_, _ = p.out.Write(append(append(b, line.Text...), '\n'))
		}
	}
}

func (p *Printer) prettyFile(file *api.File) {
	if p.last == nil || p.last.Raw() != file.Raw() || !slices.Equal(p.last.Repos, file.Repos) {
		if p.last != nil && len(p.last.Lines)+len(file.Lines) > 0 {
			p.printf("\n")
		}
		p.printf("%s %s\n", p.paint(magenta, file.Raw()), p.repos(file.Repos))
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
			p.printf("%s-%s\n", p.paint(green, strconv.Itoa(line.Line)), p.marked(line))
			continue
		}
		p.printf("%s:%s%s\n", p.paint(green, strconv.Itoa(line.Line)), p.marked(line), p.aside(line.Notes(line.In != enclosing)))
		enclosing = line.In
	}
}

// MoreLines says under an entry of a page that it was cut.
func (p *Printer) MoreLines() {
	if p.style.Pretty {
		p.printf("%s\n", p.paint(dim, "…"))
	}
}

func (p *Printer) marked(line *api.Line) string {
	var text strings.Builder
	if line.Offset > 0 {
		text.WriteString(p.paint(dim, "…"))
	}
	done := 0
	for _, match := range line.Ranges {
		start, end := max(match[0], done), min(match[1], len(line.Text))
		if start < end {
			text.WriteString(p.paint(plain, line.Text[done:start]) + p.paint(matched, line.Text[start:end]))
			done = end
		}
	}
	return text.String() + p.paint(plain, line.Text[done:])
}

func (p *Printer) aside(notes string) string {
	if notes == "" {
		return ""
	}
	return "  " + p.paint(dim, "«"+notes+"»")
}
