package web

import (
	"cmp"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/front/web/paint"
)

const (
	// A file within both bounds is sent whole, so that the browser's own search sees all of it.
	wholeLines = 3000
	wholeBytes = 200 << 10
	// Any other file is sent in windows, with some lines above the one that was asked for.
	windowLines = 400
	linesAbove  = 150

	// A window is painted with all the lines before it if they take about this much, and else with the last of them.
	leadBytes = 1 << 20
	leadLines = 2000

	// A browser lays out the blocks of a whole file only as they come into view. The style sheet knows their height.
	blockLines = 100

	// maxLinks bounds the links of one line. The rest of its names are plain text.
	maxLinks = 100
)

// A selection is the parameter "line": LINE, LINE:COLUMN or FIRST-LAST.
type selection struct{ first, last, column int }

func readSelection(text string) selection {
	text, column, _ := strings.Cut(strings.TrimSpace(text), ":")
	first, last, _ := strings.Cut(text, "-")
	a := positive(first)
	b := cmp.Or(positive(last), a)
	return selection{min(a, b), max(a, b), positive(column)}
}

// A window is some lines of a file, as HTML.
type window struct {
	HTML template.HTML

	symbols []api.Symbol
	tag     string
}

func pickWindow(version *api.Version, from, line int) (first, last int) {
	if version.Lines <= wholeLines && version.Size <= wholeBytes {
		return 1, version.Lines
	}
	if from == 0 || from > version.Lines {
		from = max(1, min(max(line-linesAbove, from), version.Lines-windowLines+1))
	}
	return from, min(from+windowLines-1, version.Lines)
}

// moreLines sends a window to a page that is being scrolled.
func (s *site) moreLines(v *visit, f file) error {
	from := max(v.number("from"), 1)
	w, err := s.window(v, f, from, min(max(v.number("to"), from), from+windowLines-1), selection{})
	if err != nil {
		return err
	}
	if w.tag != v.params.Get("tag") {
		http.Error(v.w, "The file has changed since this page was loaded.", http.StatusConflict)
		return nil
	}
	return show(v, "more-lines", w)
}

func (s *site) window(v *visit, f file, from, to int, selected selection) (window, error) {
	content, err := s.service.File(v.Context(), &api.FileRequest{At: f.at, Repo: f.repo, Path: f.path, From: from, To: to})
	if err != nil {
		return window{}, err
	}
	f.at.Generation = content.Generation
	passage := paint.Passage{Language: content.Language, Text: content.Bytes, FocusLine: selected.first - from, FocusByte: selected.column - 1}
	if from > 1 && len(content.Bytes) > 0 {
		request := &api.FileRequest{At: f.at, Repo: f.repo, Path: f.path, From: 1, To: from - 1}
		if content.Size*int64(from)/int64(content.Lines) > leadBytes {
			request.From = max(1, from-leadLines)
		}
		lead, err := s.service.File(v.Context(), request)
		if err != nil {
			return window{}, err
		}
		passage.Lead = lead.Bytes
		passage.LeadIsCut = request.From > 1
	}
	found, err := s.service.Outline(v.Context(), &api.OutlineRequest{At: f.at, Repo: f.repo, Path: f.path, From: from, To: to})
	if v.goOnWithout(err) != nil {
		return window{}, err
	}
	found = cmp.Or(found, &api.Symbols{})

	lines := s.painter.Paint(passage)
	writer := lineWriter{file: f, selected: selected, roles: map[[2]int]string{}, hasLinks: len(found.Symbols) > 0 || hasScanner(content.Language)}
	for i := range found.Symbols {
		named := &found.Symbols[i]
		writer.roles[[2]int{named.Line, named.Column}] = named.Role
	}
	isWhole := len(lines) == content.Lines
	for block := range slices.Chunk(lines, blockLines) {
		writer.writeBlock(from, block, isWhole && len(block) == blockLines)
		from += len(block)
	}
	return window{HTML: template.HTML(writer.html), symbols: found.Symbols, tag: tagOfContent(&content.Version)}, nil
}

func hasScanner(name string) bool {
	syntax := detect.SyntaxOf(name)
	return symbol.CFamily <= syntax && syntax <= symbol.Python
}

// A lineWriter does without a template, which would take most of a page's time.
type lineWriter struct {
	file
	selected selection
	// roles holds the definitions and declarations, by line and column.
	roles    map[[2]int]string
	hasLinks bool
	html     []byte
}

func (w *lineWriter) writeBlock(from int, lines []paint.Line, isDeferred bool) {
	class := "block"
	if isDeferred {
		class += " deferred"
	}
	w.html = fmt.Appendf(w.html, `<div class="%s" data-from="%d" data-to="%d">`, class, from, from+len(lines)-1)
	for i := range lines {
		w.write(from+i, &lines[i])
	}
	w.html = append(w.html, "</div>"...)
}

func (w *lineWriter) write(number int, line *paint.Line) {
	class := ""
	if w.selected.first <= number && number <= w.selected.last {
		class = ` class="selected"`
	}
	anchor := ""
	if number == w.selected.first {
		anchor = ` id="selected"` // Where the form that asks for a line leads.
	}
	w.html = fmt.Appendf(w.html, `<div id="L%d"%s><a href="#L%[1]d" tabindex="-1">%[1]d</a><code%[3]s>`, number, class, anchor)
	w.writeCut(number, line.Before)
	w.html = line.AppendHTML(w.html, w.links(number, line))
	w.writeCut(number, line.After)
	w.html = append(w.html, "\n</code></div>"...)
}

func (w *lineWriter) writeCut(number, bytes int) {
	if bytes > 0 {
		whole := changed(rawURL(w.repo, w.path), nil, "from", strconv.Itoa(number), "to", strconv.Itoa(number))
		w.html = fmt.Appendf(w.html, `<a class="cut" href="%s" title="Show the whole line">%s more</a>`, template.HTMLEscapeString(whole), size(int64(bytes)))
	}
}

// links name only their place. What they lead to is found when one is followed.
func (w *lineWriter) links(number int, line *paint.Line) (spans []paint.Span) {
	if start, end, found := line.Included(); found {
		return []paint.Span{{Start: start, End: end, URL: "?include=" + readable.Replace(url.QueryEscape(string(line.Text[start:end])))}}
	}
	if !w.hasLinks {
		return nil
	}
	for start, end := range line.Names {
		column := line.Before + start + 1
		isTarget := number == w.selected.first && column <= w.selected.column && w.selected.column < column+end-start
		if len(spans) >= maxLinks && !isTarget {
			continue
		}
		span := paint.Span{Start: start, End: end, URL: "?at=" + lineAndColumn(number, column), Class: w.roles[[2]int{number, column}]}
		if isTarget {
			span.Class = strings.TrimSpace(span.Class + " target")
		}
		spans = append(spans, span)
	}
	return spans
}
