package tablegen

import (
	"bytes"
	"strconv"
)

type tokenKind uint8

const (
	endOfText tokenKind = iota
	identifier
	number
	quoted
	codeBlock
	// operator is a name after "!", which the token's span includes.
	operator
	// dagName is a name after "$".
	dagName
	punctuation
)

type token struct {
	Span
	kind tokenKind
	// mark is the character of a punctuation token, and otherwise zero.
	mark byte
	// startsLine is set when only blanks and comments stand before the token on its line.
	startsLine bool
}

// A lexer splits text[at:] into tokens. It skips preprocessor lines, so both arms of an #ifdef are read.
type lexer struct {
	text []byte
	at   int
	token
	// lastEnd is where the token before the current one ended.
	lastEnd int
}

func newLexer(text []byte, span Span) lexer {
	l := lexer{text: text[:span.End], at: span.Start}
	l.End = span.Start
	l.next()
	return l
}

var wordBytes = func() (is [256]bool) {
	for c := range is {
		is[c] = c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
	}
	return is
}()

func (l *lexer) peekByte(ahead int) byte {
	if l.at+ahead < len(l.text) {
		return l.text[l.at+ahead]
	}
	return 0
}

func (l *lexer) wordEnd(at int) int {
	for at < len(l.text) && wordBytes[l.text[at]] {
		at++
	}
	return at
}

func (l *lexer) next() {
	l.lastEnd = l.End
	l.startsLine = l.skipBlanks()
	l.Start = l.at
	l.mark = 0
	switch c := l.peekByte(0); {
	case l.at == len(l.text):
		l.kind = endOfText
	case wordBytes[c]:
		l.kind = identifier
		l.at = l.wordEnd(l.at)
		// A name may start with digits, as 8ri does.
		if c <= '9' && isNumber(l.text[l.Start:l.at]) {
			l.kind = number
		}
	case c == '"':
		l.kind = quoted
		l.at = StringEnd(l.text, l.at+1)
	case c == '[' && l.peekByte(1) == '{':
		l.kind = codeBlock
		l.at, _ = CodeEnd(l.text, l.at+2)
	case c == '!':
		l.kind = operator
		l.at = l.wordEnd(l.at + 1)
	case c == '$':
		l.kind = dagName
		l.at = l.wordEnd(l.at + 1)
	default:
		l.kind = punctuation
		l.mark = c
		l.at++
	}
	l.End = l.at
}

func (l *lexer) skipBlanks() (startsLine bool) {
	startsLine = l.at == 0
	for l.at < len(l.text) {
		switch c := l.text[l.at]; {
		case c == '\n':
			startsLine = true
			l.at++
		case c <= ' ':
			l.at++
		case c == '/' && l.peekByte(1) == '/', c == '#' && startsLine && l.atDirective():
			length := bytes.IndexByte(l.text[l.at:], '\n')
			if length < 0 {
				length = len(l.text) - l.at
			}
			l.at += length
		case c == '/' && l.peekByte(1) == '*':
			l.at, _ = CommentEnd(l.text, l.at+2, 1)
		default:
			return startsLine
		}
	}
	return startsLine
}

func (l *lexer) atDirective() bool {
	switch string(l.text[l.at+1 : l.wordEnd(l.at+1)]) {
	case "define", "ifdef", "ifndef", "else", "endif":
		return true
	}
	return false
}

func (l *lexer) spelling() []byte { return l.text[l.Start:l.End] }

func (l *lexer) isWord(word string) bool { return l.kind == identifier && string(l.spelling()) == word }

// accept skips a punctuation mark, if it is next.
func (l *lexer) accept(mark byte) bool {
	if l.mark != mark {
		return false
	}
	l.next()
	return true
}

func (l *lexer) acceptWord(word string) bool {
	if !l.isWord(word) {
		return false
	}
	l.next()
	return true
}

func isNumber(word []byte) bool {
	digits := "0123456789"
	if rest, ok := bytes.CutPrefix(word, []byte("0x")); ok && len(rest) > 0 {
		word = rest
		digits = "0123456789abcdefABCDEF"
	} else if rest, ok := bytes.CutPrefix(word, []byte("0b")); ok && len(rest) > 0 {
		word = rest
		digits = "01"
	}
	return len(bytes.TrimLeft(word, digits)) == 0
}

func parseNumber(word string) (int64, bool) {
	base := 10
	if len(word) > 1 && word[1] > '9' {
		base = 0
	}
	n, err := strconv.ParseUint(word, base, 64)
	return int64(n), err == nil
}

// StringEnd returns the end of the string whose content starts at an offset. An unclosed string ends with its line.
func StringEnd(text []byte, at int) int {
	for ; at < len(text) && text[at] != '\n'; at++ {
		if text[at] == '"' {
			return at + 1
		}
		if text[at] == '\\' && at+1 < len(text) && text[at+1] != '\n' {
			at++
		}
	}
	return at
}

// CodeEnd returns the end of the [{ code block }] that an offset is in.
func CodeEnd(text []byte, at int) (end int, closed bool) {
	length := bytes.Index(text[at:], []byte("}]"))
	if length < 0 {
		return len(text), false
	}
	return at + length + 2, true
}

// CommentEnd returns the end of the nested comments that an offset is in, and how many the text leaves open.
func CommentEnd(text []byte, at, depth int) (end, open int) {
	for ; at+1 < len(text); at++ {
		switch string(text[at : at+2]) {
		case "/*":
			depth++
			at++
		case "*/":
			at++
			depth--
			if depth == 0 {
				return at + 1, 0
			}
		}
	}
	return len(text), depth
}
