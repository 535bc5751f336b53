package web

import (
	"fmt"
	"html/template"
	"regexp"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/router/internal/front/web/highlight"
)

// A patch is a unified diff as HTML, as far as there is room.
type patch struct {
	HTML           template.HTML
	Added, Removed int
}

type patchSides struct {
	before, after file
	language      string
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
	// hasCRLF and hasBOM stand for the bytes that the text leaves out, since they cannot be seen.
	hasCRLF, hasBOM bool
}

func newPatchRow(sign byte, line string) patchRow {
	row := patchRow{sign: sign}
	row.text, row.hasCRLF = strings.CutSuffix(strings.TrimSuffix(line, "\n"), "\r")
	row.text, row.hasBOM = strings.CutPrefix(row.text, "\uFEFF")
	return row
}

func (r *patchRow) isChange() bool { return r.sign == '+' || r.sign == '-' }

func languageOf(path string) string { return detect.Detect(path, nil).Language }

var hunkHeader = regexp.MustCompile(`^@@ -(\d+)\S* \+(\d+)`)

func (s *server) readPatch(diff string, sides patchSides, window *rowWindow) (p patch) {
	var rows []patchRow
	before := 0
	after := 0
	inHunk := false
	lineEnds := map[bool]bool{}
	for line := range strings.Lines(diff) {
		row := newPatchRow(line[0], line[1:])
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
		if row.isChange() || row.sign == ' ' {
			lineEnds[row.hasCRLF] = true
		}
		if window.takes() {
			rows = append(rows, row)
		}
	}
	// Where every line ends alike, that is not part of any change.
	for i := range rows {
		rows[i].hasCRLF = rows[i].hasCRLF && len(lineEnds) > 1
	}
	markChanges(rows)
	p.HTML = s.writeRows(rows, sides)
	return p
}

// readText shows a text as a diff without changes, so that it lines up with the diffs against it.
func (s *server) readText(text string, first int, sides patchSides, window *rowWindow) (p patch) {
	var rows []patchRow
	number := first
	for line := range strings.Lines(text) {
		if window.takes() {
			rows = append(rows, patchRow{sign: ' ', text: strings.TrimRight(line, "\r\n"), after: number})
		}
		number++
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

// unseenBytes labels a changed row, which may otherwise look just like its counterpart.
func (r *patchRow) unseenBytes() (html string) {
	if r.isChange() && r.hasBOM {
		html += `<span class="cut">byte-order mark</span>`
	}
	if r.isChange() && r.hasCRLF {
		html += `<span class="cut">CRLF</span>`
	}
	return html
}

func (s *server) writeRows(rows []patchRow, sides patchSides) template.HTML {
	var html []byte
	// The keyboard stops once in each hunk, at its first change. The arrows lead on from there.
	wantsStop := true
	isAtChange := !slices.ContainsFunc(rows, func(row patchRow) bool { return row.isChange() })
	number := func(line int, urlOf func(line int) string) {
		switch {
		case line == 0:
			html = append(html, "<span></span>"...)
		case urlOf == nil:
			html = fmt.Appendf(html, "<span>%d</span>", line)
		case wantsStop && isAtChange:
			wantsStop = false
			html = fmt.Appendf(html, `<a class="nav-link" href="%s">%d</a>`, template.HTMLEscapeString(urlOf(line)), line)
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
		if row.sign == '@' {
			wantsStop = true
			isAtChange = false
		}
		isAtChange = isAtChange || row.isChange()
		html = fmt.Appendf(html, `<div class="%s">`, class)
		number(row.before, beforeURL)
		number(row.after, afterURL)
		line := s.highlighter.Excerpt(language, row.text[:min(len(row.text), highlight.MaxLine)])
		html = line.AppendHTML(append(html, "<code>"...), highlight.Marks(row.edited))
		if len(row.text) > highlight.MaxLine {
			html = fmt.Appendf(html, `<span class="cut">%s more</span>`, size(int64(len(row.text)-highlight.MaxLine)))
		}
		html = append(html, row.unseenBytes()...)
		html = append(html, "\n</code></div>"...)
	}
	return template.HTML(html)
}
