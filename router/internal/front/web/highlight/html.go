package highlight

import (
	"fmt"
	"html/template"
	"regexp"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/tine-search/tine/internal/lang/symbol"
)

// A Span wraps the bytes of a line from Start to End in a link, or in <mark> if it has no URL.
type Span struct {
	Start, End int
	URL, Class string
}

// Marks makes a span of each range.
func Marks(ranges [][2]int) []Span {
	spans := make([]Span, len(ranges))
	for i, r := range ranges {
		spans[i] = Span{Start: r[0], End: r[1]}
	}
	return spans
}

// Names yields the identifiers in code that may lead to a definition, as offsets into Text.
func (l *Line) Names(yield func(start, end int) bool) {
	if isIR(l.syntax) && runLine.Match(l.Text) {
		l.optionsAndPasses(yield)
		return
	}
	for start, end := range l.words {
		kind := l.kinds[start]
		isName := kind == plain || kind == function || kind == variable && l.syntax != symbol.TableGen
		if isIR(l.syntax) {
			isName = l.isSpelling(start, end)
		}
		isCut := start == 0 && l.Before > 0 || end == len(l.Text) && l.After > 0
		if isName && !isCut && !yield(start, end) {
			return
		}
	}
}

var includeLine = regexp.MustCompile(`^\s*(?:#\s*(?:include|include_next|import)|include)\s*["<]([^">]+)[">]`)

// Included returns where the line names a file to include.
func (l *Line) Included() (start, end int, found bool) {
	if !hasPreprocessor(l.syntax) {
		return 0, 0, false
	}
	match := includeLine.FindSubmatchIndex(l.Text)
	if match == nil || l.kinds[match[2]] == comment {
		return 0, 0, false
	}
	return match[2], match[3], true
}

// HTML is AppendHTML for a template.
func (l *Line) HTML(spans []Span) template.HTML { return template.HTML(l.AppendHTML(nil, spans)) }

// AppendHTML writes the line, escaped. Spans are in rising order.
func (l *Line) AppendHTML(dst []byte, spans []Span) []byte {
	at := 0
	for _, span := range spans {
		start := runeStart(l.Text, max(span.Start, at))
		end := runeStart(l.Text, min(span.End, len(l.Text)))
		if start >= end {
			continue
		}
		dst = l.appendHighlighted(dst, at, start)
		if span.URL == "" {
			dst = append(l.appendHighlighted(append(dst, "<mark>"...), start, end), "</mark>"...)
		} else {
			dst = appendText(append(dst, `<a href="`...), []byte(span.URL))
			if span.Class != "" {
				dst = appendText(append(dst, `" class="`...), []byte(span.Class))
			}
			dst = append(l.appendHighlighted(append(dst, `">`...), start, end), "</a>"...)
		}
		at = end
	}
	return l.appendHighlighted(dst, at, len(l.Text))
}

func (l *Line) appendHighlighted(dst []byte, start, end int) []byte {
	for start < end {
		kind := l.kinds[start]
		run := end
		differs := func(next tokenKind) bool { return next != kind }
		if length := slices.IndexFunc(l.kinds[start:end], differs); length >= 0 {
			run = start + length
		}
		if kind == plain {
			dst = appendText(dst, l.Text[start:run])
		} else {
			dst = append(append(append(dst, `<span class="`...), cssClasses[kind]...), `">`...)
			dst = append(appendText(dst, l.Text[start:run]), "</span>"...)
		}
		start = run
	}
	return dst
}

// appendText escapes markup, and shows the characters that would hide or reorder what is around them.
func appendText(dst, text []byte) []byte {
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		switch {
		case r == '<':
			dst = append(dst, "&lt;"...)
		case r == '>':
			dst = append(dst, "&gt;"...)
		case r == '&':
			dst = append(dst, "&amp;"...)
		case r == '"':
			dst = append(dst, "&#34;"...)
		case r < ' ' && r != '\t':
			dst = utf8.AppendRune(dst, '␀'+r)
		case r >= utf8.RuneSelf && unicode.Is(unicode.Bidi_Control, r):
			dst = fmt.Appendf(dst, "‹U+%04X›", r)
		default:
			dst = utf8.AppendRune(dst, r)
		}
		text = text[size:]
	}
	return dst
}
