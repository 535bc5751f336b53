package web

import (
	"fmt"
	"html/template"
	"regexp"
	"strings"

	"github.com/tine-search/tine/router/internal/front/web/paint"
)

// A patch is a unified diff as HTML, as far as there is room.
type patch struct {
	HTML           template.HTML
	Added, Removed int
	// Omitted counts the rows that there was no room for, and Whole leads to more of them.
	Omitted int
	Whole   string
}

type patchSides struct {
	before, after file
	language      string
	isUnnumbered  bool
}

// A patchRow is a line of a diff. Its numbers are zero on a side that lacks it.
type patchRow struct {
	sign          byte
	text          string
	before, after int
	// changed is the part that differs from the row that it replaces, or that replaces it.
	changed [][2]int
}

var hunkHeader = regexp.MustCompile(`^@@ -(\d+)\S* \+(\d+)`)

func (s *site) readPatch(diff string, sides patchSides, limit int) (p patch) {
	var rows []patchRow
	before := 0
	after := 0
	inHunk := false
	for line := range strings.Lines(diff) {
		row := patchRow{sign: line[0], text: strings.TrimSuffix(strings.TrimSuffix(line[1:], "\n"), "\r")}
		switch {
		case row.sign == '@':
			header := hunkHeader.FindStringSubmatch(line)
			if inHunk = header != nil; inHunk {
				before, after, row.text = positive(header[1]), positive(header[2]), strings.TrimSpace(line)
			}
		case !inHunk:
			continue
		case row.sign == '+':
			row.after = after
			after = after + 1
			p.Added = p.Added + 1
		case row.sign == '-':
			row.before = before
			before = before + 1
			p.Removed = p.Removed + 1
		case row.sign == ' ':
			row.before = before
			row.after = after
			before = before + 1
			after = after + 1
		}
		if len(rows) < limit {
			rows = append(rows, row)
		} else {
			p.Omitted++
		}
	}
	markChanges(rows)
	p.HTML = s.writeRows(rows, sides)
	return p
}

// readText shows a text as a diff without changes, so that it lines up with the diffs against it.
func (s *site) readText(text string, first int, sides patchSides, limit int) (p patch) {
	var rows []patchRow
	for line := range strings.Lines(text) {
		if len(rows) < limit {
			rows = append(rows, patchRow{sign: ' ', text: strings.TrimRight(line, "\r\n"), after: first + len(rows)})
		} else {
			p.Omitted++
		}
	}
	p.HTML = s.writeRows(rows, sides)
	return p
}

// markChanges pairs the rows of a removal with those of an addition of as many, and finds what differs in each pair.
func markChanges(rows []patchRow) {
	run := func(from int, sign byte) (length int) {
		for from+length < len(rows) && rows[from+length].sign == sign {
			length++
		}
		return length
	}
	for at := 0; at < len(rows); {
		removed := run(at, '-')
		added := run(at+removed, '+')
		for i := 0; removed == added && i < added; i++ {
			markPair(&rows[at+i], &rows[at+removed+i])
		}
		at += max(removed+added, 1)
	}
}

func markPair(a, b *patchRow) {
	shorter := min(len(a.text), len(b.text))
	prefix := 0
	suffix := 0
	for prefix < shorter && a.text[prefix] == b.text[prefix] {
		prefix++
	}
	for prefix+suffix < shorter && a.text[len(a.text)-1-suffix] == b.text[len(b.text)-1-suffix] {
		suffix++
	}
	// Lines with little but their indentation in common are better left unmarked.
	if kept := len(strings.TrimSpace(a.text[:prefix])) + suffix; 3*kept >= len(strings.TrimSpace(a.text)) {
		a.changed = [][2]int{{prefix, len(a.text) - suffix}}
		b.changed = [][2]int{{prefix, len(b.text) - suffix}}
	}
}

func (s *site) writeRows(rows []patchRow, sides patchSides) template.HTML {
	var html []byte
	number := func(side file, line int) {
		if line == 0 || sides.isUnnumbered {
			html = append(html, "<span></span>"...)
			return
		}
		html = fmt.Appendf(html, `<a href="%s" tabindex="-1">%d</a>`, template.HTMLEscapeString(placeURL(side.repo, side.path, line, 0)), line)
	}
	for _, row := range rows {
		language := sides.language
		class := map[byte]string{'+': "added", '-': "removed", ' ': "kept"}[row.sign]
		if class == "" {
			language = ""
			class = "hunk"
		}
		html = fmt.Appendf(html, `<div class="%s">`, class)
		number(sides.before, row.before)
		number(sides.after, row.after)
		line := s.painter.Excerpt(language, row.text[:min(len(row.text), paint.MaxLine)])
		html = line.AppendHTML(append(html, "<code>"...), paint.Marks(row.changed))
		if len(row.text) > paint.MaxLine {
			html = fmt.Appendf(html, `<span class="cut">%s more</span>`, size(int64(len(row.text)-paint.MaxLine)))
		}
		html = append(html, "\n</code></div>"...)
	}
	return template.HTML(html)
}
