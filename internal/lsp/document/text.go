// Package document holds the text of a file, converts between the ways to give a position in it, and maps positions
// between two versions of it.
package document

import (
	"iter"
	"sort"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"
)

// A Text is one version of a file. It never changes, and is safe for concurrent use.
// Offsets are in bytes, and lines count from 0.
type Text struct {
	Content string
	// lineEnd is LF, or CR in a text without LF. Editors keep a stray CR among LFs within its line.
	lineEnd byte
	starts  func() []int
}

// A Span is the bytes from Start up to End.
type Span struct{ Start, End int }

// New returns the Text of some content.
func New(content string) *Text {
	t := &Text{Content: content, lineEnd: '\n'}
	if !strings.Contains(content, "\n") {
		t.lineEnd = '\r'
	}
	t.starts = sync.OnceValue(func() []int {
		starts := []int{0}
		for offset := range len(content) {
			if content[offset] == t.lineEnd {
				starts = append(starts, offset+1)
			}
		}
		return starts
	})
	return t
}

// InUTF8 returns the text as an editor loads it, which takes each byte that is not UTF-8 for Latin-1.
func (t *Text) InUTF8() *Text {
	if utf8.ValidString(t.Content) {
		return t
	}
	var converted []byte
	for i, r := range t.Content {
		if r == utf8.RuneError && !strings.HasPrefix(t.Content[i:], "\uFFFD") {
			r = rune(t.Content[i])
		}
		converted = utf8.AppendRune(converted, r)
	}
	return New(string(converted))
}

// Lines counts the lines, with the empty one after a final line end.
func (t *Text) Lines() int { return len(t.starts()) }

// LineSpan returns a line without its end. Past the last line it is empty, at the end of the text.
func (t *Text) LineSpan(line int) Span {
	starts := t.starts()
	if line < 0 || line >= len(starts) {
		return Span{len(t.Content), len(t.Content)}
	}
	end := len(t.Content)
	if line+1 < len(starts) {
		end = starts[line+1] - 1
	}
	return Span{starts[line], starts[line] + len(strings.TrimSuffix(t.Content[starts[line]:end], "\r"))}
}

// Line returns the text of a line, without its end.
func (t *Text) Line(line int) string { return t.Slice(t.LineSpan(line)) }

// Slice returns the text of a span.
func (t *Text) Slice(span Span) string { return t.Content[span.Start:span.End] }

// LineOf returns the line that holds an offset.
func (t *Text) LineOf(offset int) int { return sort.SearchInts(t.starts(), offset+1) - 1 }

// Offset converts an editor's position. One past the end of its line means that end, as the protocol says.
func (t *Text) Offset(position protocol.Position, encoding protocol.PositionEncodingKind) int {
	line := t.LineSpan(int(position.Line))
	if encoding == protocol.PositionEncodingKindUTF8 {
		return min(line.Start+int(position.Character), line.End)
	}
	units := 0
	for i, r := range t.Slice(line) {
		if units += utf16.RuneLen(r); units > int(position.Character) {
			return line.Start + i
		}
	}
	return line.End
}

// Range converts a span for an editor.
func (t *Text) Range(span Span, encoding protocol.PositionEncodingKind) protocol.Range {
	return protocol.Range{Start: t.position(span.Start, encoding), End: t.position(span.End, encoding)}
}

func (t *Text) position(offset int, encoding protocol.PositionEncodingKind) protocol.Position {
	line := t.LineOf(offset)
	before := t.Content[t.starts()[line]:offset]
	units := len(before)
	if encoding != protocol.PositionEncodingKindUTF8 {
		units = 0
		for _, r := range before {
			units += utf16.RuneLen(r)
		}
	}
	return protocol.Position{Line: uint32(line), Character: uint32(units)}
}

// Place returns the line and column that the index has for an offset. Both count from 1, and only LF ends a line.
func (t *Text) Place(offset int) (line, column int) {
	if t.lineEnd != '\n' {
		return 1, offset + 1
	}
	line = t.LineOf(offset)
	return line + 1, offset - t.starts()[line] + 1
}

// OffsetOfPlace is the inverse of Place.
func (t *Text) OffsetOfPlace(line, column int) int {
	return min(t.LineSpan(line-1).Start+max(column, 1)-1, len(t.Content))
}

// Skip returns the offset some characters after another. A byte that is not UTF-8 counts as one.
func (t *Text) Skip(offset, characters int) int {
	for range characters {
		_, size := utf8.DecodeRuneInString(t.Content[offset:])
		offset += size
	}
	return offset
}

// Replace returns the text after an editor's change.
func (t *Text) Replace(changed protocol.Range, with string, encoding protocol.PositionEncodingKind) *Text {
	start := t.Offset(changed.Start, encoding)
	end := max(t.Offset(changed.End, encoding), start)
	return New(t.Content[:start] + with + t.Content[end:])
}

func isWordRune(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// WordAt returns the word that holds an offset or ends there, as a cursor stands after what was typed.
// Between other characters it is empty. The word of a destructor is what follows the tilde.
func (t *Text) WordAt(offset int) Span {
	if strings.HasPrefix(t.Content[offset:], "~") {
		offset++
	}
	before := strings.TrimRightFunc(t.Content[:offset], isWordRune)
	after := strings.TrimLeftFunc(t.Content[offset:], isWordRune)
	return Span{len(before), len(t.Content) - len(after)}
}

// NameAt returns the span of the name that starts at an offset.
func (t *Text) NameAt(offset int) Span { return Span{offset, t.WordAt(offset).End} }

// Occurrences yields the offsets at which a word stands whole.
func (t *Text) Occurrences(word string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for end := 0; word != ""; {
			skipped := strings.Index(t.Content[end:], word)
			if skipped < 0 {
				return
			}
			start := end + skipped
			end = start + len(word)
			before, _ := utf8.DecodeLastRuneInString(t.Content[:start])
			after, _ := utf8.DecodeRuneInString(t.Content[end:])
			if !isWordRune(before) && !isWordRune(after) && !yield(start) {
				return
			}
		}
	}
}

// Has reports whether a word stands whole in the text.
func (t *Text) Has(word string) bool {
	for range t.Occurrences(word) {
		return true
	}
	return false
}
