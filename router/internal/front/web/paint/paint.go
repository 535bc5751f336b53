// Package paint colours source text and writes it as HTML.
package paint

import (
	"bytes"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/alecthomas/chroma/v2"

	"github.com/tine-search/tine/internal/lang"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// An ink is the colour of a byte.
type ink uint8

const (
	plain ink = iota
	keyword
	typeName
	literal
	comment
	number
	directive
	variable
	function
)

// classes are the inks' names in the style sheet.
var classes = [...]string{"", "k", "t", "s", "c", "n", "p", "v", "f"}

// MaxLine is how many bytes of a line are shown. A browser takes seconds to lay out a line of half a megabyte.
const MaxLine = 4000

// A Line is a line without its end, or a part of one that is over MaxLine.
type Line struct {
	Text []byte
	// Before and After count the bytes that are left out.
	Before, After int

	inks   []ink
	syntax symbol.Syntax
	// start is where Text begins in the passage.
	start int
}

// A Passage is some whole lines of a file.
type Passage struct {
	Language string
	Text     []byte
	// Lead is the lines before Text, which tell whether it starts in a comment or a string.
	Lead []byte
	// LeadIsCut says that the file starts before Lead does.
	LeadIsCut bool
	// FocusLine, from 0, is shown around its byte FocusByte if it is too long to be shown whole.
	FocusLine, FocusByte int
}

// A Painter remembers what it has learnt of languages. The zero value is ready, for any number of goroutines.
type Painter struct {
	palettes sync.Map
}

// Paint colours a passage in time that is linear in its size.
func (p *Painter) Paint(passage Passage) []Line {
	palette := p.palette(passage.Language)
	lines := split(&passage, palette.syntax)
	regions := regionsOf(&passage, palette.syntax)

	lexed := 0
	if !palette.byWords {
		// chroma must start in code.
		start := 0
		if len(regions) > 0 && regions[0].Start < 0 {
			start = regions[0].End
			(&brush{lines}).fill(0, start, inkOfRegion(regions[0]))
		}
		lexed = palette.lex(&brush{lines}, passage.Text, start)
	}
	rest := brush{lines}
	for _, region := range regions {
		rest.fill(max(region.Start, lexed), region.End, inkOfRegion(region))
	}
	for i := range lines {
		if lines[i].start >= lexed {
			palette.paintWords(&lines[i])
		}
	}
	return lines
}

// Excerpt colours one line that is seen without those around it. It leaves none of it out.
func (p *Painter) Excerpt(language, text string) Line {
	palette := p.palette(language)
	lines := []Line{{Text: []byte(text), inks: make([]ink, len(text)), syntax: palette.syntax}}
	all := brush{lines}
	for _, region := range regionsOf(&Passage{Text: lines[0].Text, LeadIsCut: true}, palette.syntax) {
		all.fill(region.Start, region.End, inkOfRegion(region))
	}
	palette.paintWords(&lines[0])
	return lines[0]
}

func split(passage *Passage, syntax symbol.Syntax) (lines []Line) {
	start := 0
	for whole := range bytes.Lines(passage.Text) {
		text := bytes.TrimSuffix(bytes.TrimSuffix(whole, []byte("\n")), []byte("\r"))
		from := 0
		if len(lines) == passage.FocusLine && passage.FocusByte > MaxLine/2 {
			from = runeStart(text, max(0, min(passage.FocusByte-MaxLine/8, len(text)-MaxLine)))
		}
		to := runeStart(text, min(from+MaxLine, len(text)))
		lines = append(lines, Line{
			Text: text[from:to], Before: from, After: len(text) - to,
			inks: make([]ink, to-from), syntax: syntax, start: start + from,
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

// regionsOf returns the comments and strings of a passage. One that starts in its lead has a negative Start.
func regionsOf(passage *Passage, syntax symbol.Syntax) []symbol.Region {
	text := slices.Concat(passage.Lead, passage.Text)
	regions := lang.Regions(nil, syntax, 0, text)
	if passage.LeadIsCut && hasPreprocessor(syntax) {
		if end := strayCommentEnd(text); end > 0 {
			regions = lang.Regions([]symbol.Region{{Start: -end - 1}}, syntax, 0, text[end:])
			for i := range regions {
				regions[i].Start, regions[i].End = regions[i].Start+end, regions[i].End+end
			}
		}
	}
	kept := regions[:0]
	for _, region := range regions {
		region.Start, region.End = region.Start-len(passage.Lead), region.End-len(passage.Lead)
		if region.End > 0 {
			kept = append(kept, region)
		}
	}
	return kept
}

// strayCommentEnd finds the end of a block comment that began before the text, or returns 0.
func strayCommentEnd(text []byte) int {
	end := bytes.Index(text, []byte("*/"))
	if end < 0 || bytes.Contains(text[:end+2], []byte("/*")) || bytes.HasPrefix(text[end:], []byte("*/*")) {
		return 0
	}
	// A line comment or a string may speak of "*/".
	line := text[bytes.LastIndexByte(text[:end], '\n')+1 : end]
	if bytes.Contains(line, []byte("//")) || bytes.Count(line, []byte(`"`))%2 == 1 {
		return 0
	}
	return end + len("*/")
}

func inkOfRegion(region symbol.Region) ink {
	if region.IsString {
		return literal
	}
	return comment
}

// A brush fills spans of a passage, in rising order.
type brush struct{ lines []Line }

func (b *brush) fill(start, end int, colour ink) {
	for len(b.lines) > 0 && b.lines[0].start+len(b.lines[0].Text) <= start {
		b.lines = b.lines[1:]
	}
	for i := 0; i < len(b.lines) && b.lines[i].start < end; i++ {
		line := &b.lines[i]
		line.fill(start-line.start, end-line.start, colour)
	}
}

func (l *Line) fill(start, end int, colour ink) {
	for i := max(start, 0); i < min(end, len(l.inks)); i++ {
		l.inks[i] = colour
	}
}

func inkOfToken(token chroma.TokenType) ink {
	switch {
	case token == chroma.KeywordType:
		return typeName
	case token == chroma.CommentPreproc, token == chroma.NameDecorator, token == chroma.GenericHeading, token == chroma.GenericSubheading:
		return directive
	case token == chroma.NameTag, token.InCategory(chroma.Keyword), token == chroma.OperatorWord:
		return keyword
	case token.InCategory(chroma.Comment):
		return comment
	case token.InSubCategory(chroma.LiteralNumber), token == chroma.NameBuiltinPseudo, token == chroma.GenericInserted:
		return number
	case token.InSubCategory(chroma.LiteralString):
		return literal
	case token == chroma.NameFunction, token == chroma.NameClass, token == chroma.NameBuiltin, token == chroma.NameVariableGlobal:
		return function
	case token == chroma.NameVariable, token == chroma.NameVariableAnonymous, token == chroma.NameLabel, token == chroma.GenericDeleted:
		return variable
	}
	return plain
}
