package web

import (
	"fmt"
	"html/template"
	"regexp"
	"strings"

	"github.com/tine-search/tine/router/internal/front/web/highlight"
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
	// afterURL, if set, links the new side's lines, whose numbers are not an indexed file's. The old side has no links.
	afterURL func(line int) string
}

// A patchRow is a line of a diff. Its numbers are zero on a side that lacks it.
type patchRow struct {
	sign          byte
	text          string
	before, after int
	// edited is the range that differs from the row's counterpart on the other side.
	edited [][2]int
}

var hunkHeader = regexp.MustCompile(`^@@ -(\d+)\S* \+(\d+)`)

func (s *server) readPatch(diff string, sides patchSides, limit int) (p patch) {
	var rows []patchRow
	before := 0
	after := 0
	inHunk := false
	for line := range strings.Lines(diff) {
		row := patchRow{sign: line[0], text: strings.TrimSuffix(strings.TrimSuffix(line[1:], "\n"), "\r")}
		switch {
		case row.sign == '@':
			header := hunkHeader.FindStringSubmatch(line)
			inHunk = header != nil
			if inHunk {
				before = parsePositive(header[1])
				after = parsePositive(header[2])
				row.text = strings.TrimSpace(line)
			}
		case !inHunk:
			continue
		case row.sign == '+':
			row.after = after
			after++
			p.Added++
		case row.sign == '-':
			row.before = before
			before++
			p.Removed++
		case row.sign == ' ':
			row.before = before
			row.after = after
			before++
			after++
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
func (s *server) readText(text string, first int, sides patchSides, limit int) (p patch) {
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

// markChanges highlights the edit within each line, where some removed lines are followed by as many added ones.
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
		a.edited = [][2]int{{prefix, len(a.text) - suffix}}
		b.edited = [][2]int{{prefix, len(b.text) - suffix}}
	}
}

func (s *server) writeRows(rows []patchRow, sides patchSides) template.HTML {
	var html []byte
	number := func(line int, urlOf func(line int) string) {
		switch {
		case line == 0 || sides.isUnnumbered:
			html = append(html, "<span></span>"...)
		case urlOf == nil:
			html = fmt.Appendf(html, "<span>%d</span>", line)
		default:
			html = fmt.Appendf(html, `<a href="%s" tabindex="-1">%d</a>`, template.HTMLEscapeString(urlOf(line)), line)
		}
	}
	var beforeURL func(line int) string
	afterURL := sides.afterURL
	if afterURL == nil {
		beforeURL = func(line int) string { return lineURL(sides.before.repo, sides.before.path, line, 0) }
		afterURL = func(line int) string { return lineURL(sides.after.repo, sides.after.path, line, 0) }
	}
	for _, row := range rows {
		language := sides.language
		class := map[byte]string{'+': "added", '-': "removed", ' ': "kept"}[row.sign]
		if class == "" {
			language = ""
			class = "hunk"
		}
		html = fmt.Appendf(html, `<div class="%s">`, class)
		number(row.before, beforeURL)
		number(row.after, afterURL)
		line := s.highlighter.Excerpt(language, row.text[:min(len(row.text), highlight.MaxLine)])
		html = line.AppendHTML(append(html, "<code>"...), highlight.Marks(row.edited))
		if len(row.text) > highlight.MaxLine {
			html = fmt.Appendf(html, `<span class="cut">%s more</span>`, size(int64(len(row.text)-highlight.MaxLine)))
		}
		html = append(html, "\n</code></div>"...)
	}
	return template.HTML(html)
}
