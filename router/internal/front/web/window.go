package web

import (
	"cmp"
	"fmt"
	"html/template"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/lang"
	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/router/internal/front/web/highlight"
)

const (
	// A file within both bounds is sent whole, so that the browser's own search sees all of it.
	maxWholeFileLines = 3000
	maxWholeFileBytes = 200 << 10
	// Any other file is sent in windows, with some lines above the one that was asked for.
	windowLines = 400
	linesAbove  = 150

	// Highlighting a window needs the lines before it. All are read if they fit in about maxPrecedingBytes,
	// and otherwise the last maxPrecedingLines.
	maxPrecedingBytes = 1 << 20
	maxPrecedingLines = 2000
	// readLineBytes is how much of a line is read. Highlighting uses more of it than is shown.
	readLineBytes = 4 * highlight.MaxLine

	// A browser lays out the blocks of a whole file only as they come into view. code.css depends on this number.
	blockLines = 100

	// maxLinks bounds the links of one line. The rest of its names are plain text.
	maxLinks = 100
)

// A window is some lines of a file, as HTML.
type window struct {
	HTML template.HTML
	// IsOutdated says that there is a newer version.
	IsOutdated bool

	// symbols is nil if they cannot be read just now.
	symbols *api.Symbols
}

func pickWindow(version *api.Version, from, line int) (first, last int) {
	if version.Lines <= maxWholeFileLines && version.Size <= maxWholeFileBytes {
		return 1, version.Lines
	}
	if from == 0 || from > version.Lines {
		from = max(1, min(max(line-linesAbove, from), version.Lines-windowLines+1))
	}
	return from, min(from+windowLines-1, version.Lines)
}

// moreLines sends a window to a page that is being scrolled.
func (s *server) moreLines(r *pageRequest, f file) error {
	from := max(r.number("from"), 1)
	w, err := s.window(r, f, from, min(max(r.number("to"), from), from+windowLines-1), selection{})
	if err != nil {
		return err
	}
	return render(r, "more-lines", w)
}

func (s *server) window(r *pageRequest, f file, from, to int, selected selection) (window, error) {
	request := &api.FileRequest{At: f.at, Repo: f.repo, Path: f.path, From: from, To: to}
	request.Clip = &api.Clip{Bytes: readLineBytes, Line: selected.first, Byte: selected.column - 1}
	content, err := s.service.File(r.Context(), request)
	if err != nil {
		return window{}, err
	}
	f.at.Generation = content.Generation
	snippet := highlight.Snippet{
		Language:  content.Language,
		Text:      content.Bytes,
		FocusLine: selected.first - from,
		FocusByte: selected.column - 1 - content.Clipped[selected.first].Before,
	}
	if from > 1 && len(content.Bytes) > 0 {
		request := &api.FileRequest{At: f.at, Repo: f.repo, Path: f.path, From: 1, To: from - 1, Clip: request.Clip}
		if content.Size*int64(from)/int64(content.Lines) > maxPrecedingBytes {
			request.From = max(1, from-maxPrecedingLines)
		}
		preceding, err := s.service.File(r.Context(), request)
		if err != nil {
			return window{}, err
		}
		snippet.Preceding = preceding.Bytes
		snippet.PrecedingIsCut = request.From > 1
	}
	outlineRequest := &api.OutlineRequest{At: f.at, Repo: f.repo, Path: f.path, From: from, To: to}
	found, err := s.service.Outline(r.Context(), outlineRequest)
	if r.ignoreIncomplete(err) != nil {
		return window{}, err
	}
	result := window{IsOutdated: f.isOutdated, symbols: found}
	found = cmp.Or(found, &api.Symbols{})

	lines := s.highlighter.Highlight(snippet)
	for i := range lines {
		lines[i].Before += content.Clipped[from+i].Before
		lines[i].After += content.Clipped[from+i].After
	}
	writer := lineWriter{
		file:     f,
		selected: selected,
		nearest:  min(r.number("near"), content.Lines),
		roles:    map[[2]int]string{},
		hasLinks: len(found.Symbols) > 0 || lang.HasSymbols(detect.SyntaxOf(content.Language)),
	}
	for i := range found.Symbols {
		named := &found.Symbols[i]
		writer.roles[[2]int{named.Line, named.Column}] = named.Role
	}
	isWhole := len(lines) == content.Lines
	for block := range slices.Chunk(lines, blockLines) {
		writer.writeBlock(from, block, isWhole && len(block) == blockLines)
		from += len(block)
	}
	result.HTML = template.HTML(writer.html)
	return result, nil
}

// A lineWriter writes source lines as HTML. A template would take most of a page's time.
type lineWriter struct {
	file
	selected selection
	// nearest is marked in place of a line that this version lacks.
	nearest int
	// roles holds the definitions and declarations, by line and column.
	roles    map[[2]int]string
	hasLinks bool
	html     []byte
}

func (w *lineWriter) writeBlock(from int, lines []highlight.Line, isDeferred bool) {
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

func (w *lineWriter) write(number int, line *highlight.Line) {
	class := ""
	if w.selected.first <= number && number <= w.selected.last {
		class = ` class="selected"`
	}
	anchor := ""
	switch number {
	case w.selected.first:
		anchor = ` id="selected"` // The target of the go-to-line form.
	case w.nearest:
		anchor = ` id="nearest"`
	}
	const lineStart = `<div id="L%d"%s><a href="#L%[1]d" tabindex="-1">%[1]d</a><code%[3]s>`
	w.html = fmt.Appendf(w.html, lineStart, number, class, anchor)
	w.writeCut(number, line.Before)
	w.html = line.AppendHTML(w.html, w.links(number, line))
	w.writeCut(number, line.After)
	w.html = append(w.html, "\n</code></div>"...)
}

func (w *lineWriter) writeCut(number, bytes int) {
	if bytes > 0 {
		whole := urlWith(rawURL(w.repo, w.path), nil, "from", strconv.Itoa(number), "to", strconv.Itoa(number))
		w.html = fmt.Appendf(w.html, `<a class="cut" href="%s" title="Show the whole line">%s more</a>`,
			template.HTMLEscapeString(whole), size(int64(bytes)))
	}
}

// links returns the links of a line. Each holds only its own position, and is resolved when it is clicked.
func (w *lineWriter) links(number int, line *highlight.Line) (spans []highlight.Span) {
	if start, end, found := line.Included(); found {
		name := unescapeSeparators.Replace(url.QueryEscape(string(line.Text[start:end])))
		return []highlight.Span{{Start: start, End: end, URL: "?include=" + name}}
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
		span := highlight.Span{
			Start: start,
			End:   end,
			URL:   "?at=" + lineAndColumn(number, column),
			Class: w.roles[[2]int{number, column}],
		}
		if isTarget {
			span.Class = strings.TrimSpace(span.Class + " target")
		}
		spans = append(spans, span)
	}
	return spans
}
