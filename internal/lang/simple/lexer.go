// Package simple scans the languages that need no parser.
//
// A Lexer finds comments and strings from a table of delimiters, and languages.go has one for each language.
// Python, CMake, LLVM IR and MLIR also have scanners that find symbols line by line.
package simple

import (
	"bytes"
	"hash/fnv"
	"strings"

	"github.com/tine-search/tine/internal/lang/multibyte"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// A delimiter describes one form of comment or string.
type delimiter struct {
	// If close is empty, the form ends at the end of its line.
	open, close string
	traits      delimiterTraits
	// fence is a byte that may be repeated between open and openEnd. It must then be repeated as many times between
	// close and closeEnd: [==[ ]==] in CMake and Lua, r#" "# in Rust.
	fence             byte
	openEnd, closeEnd string
	// applies, if set, says whether open really opens something at text[at:].
	applies func(text []byte, at int) bool
	// inside, if set, makes the content code, with comments and strings of its own that end with their line.
	inside *Lexer
}

type delimiterTraits uint8

const (
	isString delimiterTraits = 1 << iota
	// spansLines is unset wherever it can be, so that a stray quote hides no more than the rest of its line.
	spansLines
	nests
	hasEscapes
	// endsWithLine means that a backslash cannot continue the string on the next line.
	endsWithLine
	// hasVariables treats $name, ${name} and $(name) in a string as code. hasFields does so for {name}.
	hasVariables
	hasFields
	// isHereDocument marks <<WORD, whose string runs from the next line to a line of just that word.
	isHereDocument
)

// A Lexer finds the comments and strings of one syntax. Where several forms could open, the first wins.
//
// Its State is zero in code. Otherwise the low byte is one more than the number of the open form, and the rest is
// how deep it is nested, how long its fence is, or a hash of the word that ends it.
type Lexer struct {
	forms []delimiter
	opens [256]bool
}

const maxStateDetail = 1<<24 - 1

func newLexer(forms ...delimiter) *Lexer {
	l := &Lexer{forms: forms}
	for _, form := range forms {
		l.opens[form.open[0]] = true
	}
	return l
}

func stateIn(form, detail int) symbol.State {
	return symbol.State(form+1) | symbol.State(min(detail, maxStateDetail))<<8
}

// Regions appends the comments and strings of some whole lines, and returns the state after them.
func (l *Lexer) Regions(dst []symbol.Region, state symbol.State, text []byte) ([]symbol.Region, symbol.State) {
	at := 0
	if form := int(state&0xff) - 1; form >= 0 && form < len(l.forms) {
		dst, at, state = l.finish(dst, text, form, int(state>>8), 0, 0)
		if state != 0 {
			return dst, state
		}
	}
	for at < len(text) {
		if !l.opens[text[at]] {
			at++
			continue
		}
		form, detail, content := l.opening(text, at)
		if form < 0 {
			at = content
			continue
		}
		if l.forms[form].traits&isHereDocument != 0 {
			at = content
		}
		dst, at, state = l.finish(dst, text, form, detail, at, content)
		if state != 0 {
			return dst, state
		}
	}
	return dst, 0
}

// opening returns the form that opens at an offset and the start of its content, or else -1 and the next offset.
func (l *Lexer) opening(text []byte, at int) (number, detail, content int) {
	for number := range l.forms {
		form := &l.forms[number]
		if text[at] != form.open[0] || !hasAt(text, at, form.open) || form.applies != nil && !form.applies(text, at) {
			continue
		}
		content = at + len(form.open)
		switch {
		case form.traits&isHereDocument != 0:
			if word := hereWord(text[content:]); len(word) > 0 {
				return number, hashWord(word), min(endOfLine(text, content)+1, len(text))
			}
		case form.fence != 0:
			for content < len(text) && text[content] == form.fence {
				content++
				detail++
			}
			if hasAt(text, content, form.openEnd) {
				return number, detail, content + len(form.openEnd)
			}
			detail = 0
		default:
			return number, 0, content
		}
	}
	return -1, 0, at + 1
}

// finish appends the comment or string that began at start, reading from at.
// It returns where to continue, and a state that is not zero if the text ends first.
func (l *Lexer) finish(dst []symbol.Region, text []byte, number, detail, start, at int) (
	[]symbol.Region, int, symbol.State,
) {
	switch form := &l.forms[number]; {
	case form.traits&isHereDocument != 0:
		end, closed := hereDocumentEnd(text, at, detail)
		dst = appendRegion(dst, start, end, true)
		if closed {
			return dst, end, 0
		}
		return dst, end, stateIn(number, detail)
	case form.inside != nil:
		return l.finishCode(dst, text, number, at)
	case form.close == "":
		end := endOfLine(text, at)
		return appendRegion(dst, start, end, form.traits&isString != 0), end, 0
	default:
		return l.finishDelimited(dst, text, number, detail, start, at)
	}
}

// finishDelimited is finish for a form with a closing delimiter.
func (l *Lexer) finishDelimited(dst []symbol.Region, text []byte, number, detail, start, at int) (
	[]symbol.Region, int, symbol.State,
) {
	form := &l.forms[number]
	quoted := form.traits&isString != 0
	for at < len(text) {
		switch c := text[at]; {
		case c == '\n' && form.traits&spansLines == 0:
			return appendRegion(dst, start, at, quoted), at, 0
		case c == '\\' && form.traits&hasEscapes != 0 && multibyte.IsBackslash(text, at):
			at++
			if hasAt(text, at, "\r\n") {
				at++
			}
			if form.traits&endsWithLine == 0 || !hasAt(text, at, "\n") {
				at++
			}
		case c == form.close[0] && form.closesAt(text, at, detail):
			at += len(form.close)
			if form.fence != 0 {
				at += detail + len(form.closeEnd)
			} else if detail > 0 {
				detail--
				continue
			}
			return appendRegion(dst, start, at, quoted), at, 0
		case form.traits&nests != 0 && hasAt(text, at, form.open):
			at += len(form.open)
			detail++
		case c == '$' && form.traits&hasVariables != 0, c == '{' && form.traits&hasFields != 0:
			end := interpolationEnd(text, at)
			if end > at+1 {
				dst = appendRegion(dst, start, at, true)
				start = end
			}
			at = end
		default:
			at++
		}
	}
	return appendRegion(dst, start, len(text), quoted), len(text), stateIn(number, detail)
}

func (l *Lexer) finishCode(dst []symbol.Region, text []byte, number, at int) ([]symbol.Region, int, symbol.State) {
	form := &l.forms[number]
	first := len(dst)
	content, rest, closed := bytes.Cut(text[at:], []byte(form.close))
	dst, _ = form.inside.Regions(dst, 0, content)
	for i := first; i < len(dst); i++ {
		dst[i].Start += at
		dst[i].End += at
	}
	if !closed {
		return dst, len(text), stateIn(number, 0)
	}
	return dst, len(text) - len(rest), 0
}

func (form *delimiter) closesAt(text []byte, at, fences int) bool {
	if !hasAt(text, at, form.close) {
		return false
	}
	if form.fence == 0 {
		return true
	}
	for at += len(form.close); fences > 0; fences-- {
		if at == len(text) || text[at] != form.fence {
			return false
		}
		at++
	}
	return hasAt(text, at, form.closeEnd)
}

// interpolationEnd returns the end of the name that a $ or a brace interpolates into a string, with its members.
func interpolationEnd(text []byte, at int) int {
	start := at + 1
	if text[at] == '$' && (hasAt(text, start, "{") || hasAt(text, start, "(")) {
		start++
	}
	end := endOfWord(text, start)
	if end == start {
		return at + 1
	}
	for hasAt(text, end, ".") && text[start-1] == '{' {
		end = endOfWord(text, end+1)
	}
	return end
}

// hereWord returns the word after <<, if it looks like the end marker of a here-document and not a shift's operand.
func hereWord(text []byte) []byte {
	at := 0
	for at < min(len(text), 4) && strings.IndexByte(`-~ '"\`, text[at]) >= 0 {
		at++
	}
	word := text[at:endOfWord(text, at)]
	rest := bytes.TrimLeft(text[at+len(word):], " ")
	if len(word) == 0 || word[0] < 'A' || word[0] > '_' || hasAt(rest, 0, "))") {
		return nil
	}
	return word
}

func hereDocumentEnd(text []byte, at, hash int) (end int, closed bool) {
	for at < len(text) {
		end = endOfLine(text, at)
		if hashWord(bytes.TrimSpace(text[at:end])) == hash {
			return at, true
		}
		at = end + 1
	}
	return len(text), false
}

// hashWord returns a hash that fits in a State.
func hashWord(word []byte) int {
	hash := fnv.New32a()
	hash.Write(word)
	return int(hash.Sum32() & maxStateDetail)
}

func appendRegion(dst []symbol.Region, start, end int, quoted bool) []symbol.Region {
	if start >= end {
		return dst
	}
	return append(dst, symbol.Region{Start: start, End: end, IsString: quoted})
}

// codeOf returns a copy of a file with comments replaced by spaces and strings by quotes. Offsets and lines are kept.
func (l *Lexer) codeOf(text []byte) []byte {
	code := bytes.Clone(text)
	regions, _ := l.Regions(nil, 0, text)
	for _, region := range regions {
		filler := byte(' ')
		if region.IsString {
			filler = '"'
		}
		for i := region.Start; i < region.End; i++ {
			if code[i] != '\n' {
				code[i] = filler
			}
		}
	}
	return code
}

// InEmbeddedCode reports whether some text ends inside a block of another language's code, such as TableGen's [{ }].
func (l *Lexer) InEmbeddedCode(state symbol.State, text []byte) bool {
	_, state = l.Regions(nil, state, text)
	return state != 0 && l.forms[state&0xff-1].inside != nil
}
