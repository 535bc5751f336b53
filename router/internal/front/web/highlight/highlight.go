// Package highlight does syntax highlighting, and writes the result as HTML.
package highlight

import (
	"bytes"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/alecthomas/chroma/v2"

	"github.com/tine-search/tine/internal/lang"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// A tokenKind decides the colour of a byte.
type tokenKind uint8

const (
	plain tokenKind = iota
	keyword
	typeName
	literal
	comment
	number
	directive
	variable
	function
)

// cssClasses holds the CSS class of each tokenKind.
var cssClasses = [...]string{"", "k", "t", "s", "c", "n", "p", "v", "f"}

// MaxLine is how many bytes of a line are shown. A browser takes seconds to lay out a line of half a megabyte.
const MaxLine = 4000

// A Line is a line without its end, or a part of one that is over MaxLine.
type Line struct {
	Text []byte
	// Before and After count the bytes that are left out.
	Before, After int

	kinds  []tokenKind
	syntax symbol.Syntax
	// isMIR tells MIR from IR, which share a syntax.
	isMIR bool
	// start is where Text begins in the snippet.
	start int
}

// A Snippet is some whole lines of a file.
type Snippet struct {
	Language string
	Text     []byte
	// Preceding is the lines before Text, which tell whether it starts in a comment or a string.
	Preceding []byte
	// PrecedingIsCut says that the file starts before Lead does.
	PrecedingIsCut bool
	// FocusLine, from 0, is shown around its byte FocusByte if it is too long to be shown whole.
	FocusLine, FocusByte int
}

// A Highlighter caches a lexer for each language. The zero value is ready, and safe for concurrent use.
type Highlighter struct {
	byLanguage sync.Map
}

// Highlight highlights a snippet, in time that is linear in its size.
func (h *Highlighter) Highlight(snippet Snippet) []Line {
	lexer := h.lexerFor(snippet.Language)
	lines := split(&snippet, lexer.syntax)
	regions := regionsOf(&snippet, lexer.syntax)

	lexed := 0
	if !lexer.byWords {
		// chroma must start in code.
		start := 0
		if len(regions) > 0 && regions[0].Start < 0 {
			start = regions[0].End
			(&lineCursor{lines}).fill(0, start, kindOfRegion(regions[0]))
		}
		lexed = lexer.lex(&lineCursor{lines}, snippet.Text, start)
	}
	rest := lineCursor{lines}
	for _, region := range regions {
		rest.fill(max(region.Start, lexed), region.End, kindOfRegion(region))
	}
	for i := range lines {
		if lines[i].start >= lexed {
			lexer.highlightWords(&lines[i])
		}
	}
	return lines
}

// Excerpt highlights one line without its context. It never truncates the line.
func (h *Highlighter) Excerpt(language, text string) Line {
	lexer := h.lexerFor(language)
	lines := []Line{{Text: []byte(text), kinds: make([]tokenKind, len(text)), syntax: lexer.syntax}}
	all := lineCursor{lines}
	for _, region := range regionsOf(&Snippet{Text: lines[0].Text, PrecedingIsCut: true}, lexer.syntax) {
		all.fill(region.Start, region.End, kindOfRegion(region))
	}
	lexer.highlightWords(&lines[0])
	return lines[0]
}

func split(snippet *Snippet, syntax symbol.Syntax) (lines []Line) {
	start := 0
	for whole := range bytes.Lines(snippet.Text) {
		text := bytes.TrimSuffix(bytes.TrimSuffix(whole, []byte("\n")), []byte("\r"))
		from := 0
		if len(lines) == snippet.FocusLine && snippet.FocusByte > MaxLine/2 {
			from = runeStart(text, max(0, min(snippet.FocusByte-MaxLine/8, len(text)-MaxLine)))
		}
		to := runeStart(text, min(from+MaxLine, len(text)))
		lines = append(lines, Line{
			Text: text[from:to], Before: from, After: len(text) - to,
			kinds: make([]tokenKind, to-from), syntax: syntax, isMIR: snippet.Language == "MIR", start: start + from,
		})
		start += len(whole)
	}
	return lines
}

// runeStart moves an offset forward, out of the middle of a character.
func runeStart(text []byte, at int) int {
	for limit := min(at+utf8.UTFMax-1, len(text)); at > 0 && at < limit && !utf8.RuneStart(text[at]); {
		at++
	}
	return at
}

// regionsOf returns the comments and strings of a snippet. One that starts in the preceding lines has a negative Start.
func regionsOf(snippet *Snippet, syntax symbol.Syntax) []symbol.Region {
	text := slices.Concat(snippet.Preceding, snippet.Text)
	regions := lang.Regions(nil, syntax, 0, text)
	if snippet.PrecedingIsCut && hasPreprocessor(syntax) {
		if end := unopenedCommentEnd(text); end > 0 {
			regions = lang.Regions([]symbol.Region{{Start: -end - 1}}, syntax, 0, text[end:])
			for i := range regions {
				regions[i].Start += end
				regions[i].End += end
			}
		}
	}
	kept := regions[:0]
	for _, region := range regions {
		region.Start -= len(snippet.Preceding)
		region.End -= len(snippet.Preceding)
		if region.End > 0 {
			kept = append(kept, region)
		}
	}
	return kept
}

// unopenedCommentEnd finds the end of a block comment that began before the text, or returns 0.
func unopenedCommentEnd(text []byte) int {
	end := bytes.Index(text, []byte("*/"))
	if end < 0 || bytes.Contains(text[:end+2], []byte("/*")) || bytes.HasPrefix(text[end:], []byte("*/*")) {
		return 0
	}
	// The "*/" may be inside a line comment or a string.
	line := text[bytes.LastIndexByte(text[:end], '\n')+1 : end]
	if bytes.Contains(line, []byte("//")) || bytes.Count(line, []byte(`"`))%2 == 1 {
		return 0
	}
	return end + len("*/")
}

func kindOfRegion(region symbol.Region) tokenKind {
	if region.IsString {
		return literal
	}
	return comment
}

// A lineCursor sets the kind of ranges of a snippet, which must come in ascending order.
type lineCursor struct{ lines []Line }

func (c *lineCursor) fill(start, end int, kind tokenKind) {
	for len(c.lines) > 0 && c.lines[0].start+len(c.lines[0].Text) <= start {
		c.lines = c.lines[1:]
	}
	for i := 0; i < len(c.lines) && c.lines[i].start < end; i++ {
		line := &c.lines[i]
		line.fill(start-line.start, end-line.start, kind)
	}
}

func (l *Line) fill(start, end int, kind tokenKind) {
	for i := max(start, 0); i < min(end, len(l.kinds)); i++ {
		l.kinds[i] = kind
	}
}

func kindOfToken(token chroma.TokenType) tokenKind {
	switch token {
	case chroma.KeywordType:
		return typeName
	case chroma.CommentPreproc, chroma.NameDecorator, chroma.GenericHeading, chroma.GenericSubheading:
		return directive
	case chroma.NameTag, chroma.OperatorWord:
		return keyword
	case chroma.NameBuiltinPseudo, chroma.GenericInserted:
		return number
	case chroma.NameFunction, chroma.NameClass, chroma.NameBuiltin, chroma.NameVariableGlobal:
		return function
	case chroma.NameVariable, chroma.NameVariableAnonymous, chroma.NameLabel, chroma.GenericDeleted:
		return variable
	}
	switch {
	case token.InCategory(chroma.Keyword):
		return keyword
	case token.InCategory(chroma.Comment):
		return comment
	case token.InSubCategory(chroma.LiteralNumber):
		return number
	case token.InSubCategory(chroma.LiteralString):
		return literal
	}
	return plain
}
