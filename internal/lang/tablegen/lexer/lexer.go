// Package lexer splits TableGen text into tokens. It accepts any bytes.
package lexer

import (
	"bytes"
	"strconv"
	"strings"
)

// A Span is half-open byte offsets into a file's text.
type Span struct{ Start, End int }

// IsEmpty reports whether the span has no text.
func (s Span) IsEmpty() bool { return s.End <= s.Start }

// Contains reports whether the byte at an offset is in the span.
func (s Span) Contains(offset int) bool { return s.Start <= offset && offset < s.End }

// A Kind tells tokens apart.
type Kind uint8

// The kinds of token.
const (
	EndOfText Kind = iota
	Identifier
	// Number has no sign: that is punctuation.
	Number
	Quoted
	CodeBlock
	// Operator is a name after "!", which the token's span includes.
	Operator
	// DagName is a name after "$", which the token's span includes.
	DagName
	Punctuation
)

// A Token is a piece of the text.
type Token struct {
	Span
	Kind Kind
	// Mark is the character of a punctuation token, and otherwise zero.
	Mark byte
}

// A Directive is a line for the preprocessor.
type Directive struct {
	Span
	// Keyword is define, ifdef, ifndef, else or endif.
	Keyword string
	Macro   string
}

// A Lexer is at one token of a text. It sets directives aside, so both arms of an #ifdef are read.
type Lexer struct {
	Token
	// LastEnd is where the token before the current one ended.
	LastEnd int
	// Directives are those before the current token.
	Directives []Directive

	text []byte
	at   int
}

// New returns a lexer at the first token of a span.
func New(text []byte, span Span) Lexer {
	l := Lexer{text: text[:span.End], at: span.Start}
	l.End = span.Start
	l.Next()
	return l
}

var wordBytes = func() (is [256]bool) {
	for c := range is {
		is[c] = c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
	}
	return is
}()

// PeekByte returns a byte after the current token, or zero at the end of the text.
func (l *Lexer) PeekByte(ahead int) byte {
	if l.at+ahead < len(l.text) {
		return l.text[l.at+ahead]
	}
	return 0
}

func (l *Lexer) wordEnd(at int) int {
	for at < len(l.text) && wordBytes[l.text[at]] {
		at++
	}
	return at
}

// Next moves to the next token.
func (l *Lexer) Next() {
	l.LastEnd = l.End
	l.skipBlanks()
	l.Start = l.at
	l.Mark = 0
	switch c := l.PeekByte(0); {
	case l.at == len(l.text):
		l.Kind = EndOfText
	case wordBytes[c]:
		l.Kind = Identifier
		l.at = l.wordEnd(l.at)
		// A name may start with digits, as 8ri does.
		if c <= '9' && isNumber(l.text[l.Start:l.at]) {
			l.Kind = Number
		}
	case c == '"':
		l.Kind = Quoted
		l.at = stringEnd(l.text, l.at+1)
	case c == '[' && l.PeekByte(1) == '{':
		l.Kind = CodeBlock
		l.at = codeEnd(l.text, l.at+2)
	case c == '!':
		l.Kind = Operator
		l.at = l.wordEnd(l.at + 1)
	case c == '$':
		l.Kind = DagName
		l.at = l.wordEnd(l.at + 1)
	default:
		l.Kind = Punctuation
		l.Mark = c
		l.at++
	}
	l.End = l.at
}

func (l *Lexer) skipBlanks() {
	startsLine := l.at == 0
	for l.at < len(l.text) {
		switch c := l.text[l.at]; {
		case c == '\n':
			startsLine = true
			l.at++
		case c <= ' ':
			l.at++
		case c == '/' && l.PeekByte(1) == '/':
			l.at = l.lineEnd()
		case c == '/' && l.PeekByte(1) == '*':
			l.at = commentEnd(l.text, l.at+2)
		case c != '#' || !startsLine || !l.skipDirective():
			return
		}
	}
}

func (l *Lexer) lineEnd() int {
	length := bytes.IndexByte(l.text[l.at:], '\n')
	if length < 0 {
		return len(l.text)
	}
	return l.at + length
}

func (l *Lexer) skipDirective() bool {
	keywordEnd := l.wordEnd(l.at + 1)
	keyword := string(l.text[l.at+1 : keywordEnd])
	switch keyword {
	case "define", "ifdef", "ifndef", "else", "endif":
	default:
		return false
	}
	line := Span{l.at, l.lineEnd()}
	macroStart := line.End - len(bytes.TrimLeft(l.text[keywordEnd:line.End], " \t"))
	macro := string(l.text[macroStart:l.wordEnd(macroStart)])
	l.Directives = append(l.Directives, Directive{Span: line, Keyword: keyword, Macro: macro})
	l.at = line.End
	return true
}

// Spelling returns the text of the current token.
func (l *Lexer) Spelling() []byte { return l.text[l.Start:l.End] }

// AtWord reports whether the current token is a word.
func (l *Lexer) AtWord(word string) bool { return l.Kind == Identifier && string(l.Spelling()) == word }

// Accept skips a punctuation mark, if it is next.
func (l *Lexer) Accept(mark byte) bool {
	if l.Mark != mark {
		return false
	}
	l.Next()
	return true
}

// AcceptWord skips a word, if it is next.
func (l *Lexer) AcceptWord(word string) bool {
	if !l.AtWord(word) {
		return false
	}
	l.Next()
	return true
}

// IsWord reports whether a text is one identifier or number.
func IsWord(text string) bool {
	for i := range len(text) {
		if !wordBytes[text[i]] {
			return false
		}
	}
	return text != ""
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

// ParseNumber returns the value of a Number. It fails if that takes more than 64 bits.
func ParseNumber(spelling string) (int64, bool) {
	base := 10
	if len(spelling) > 1 && spelling[1] > '9' {
		base = 0
	}
	n, err := strconv.ParseUint(spelling, base, 64)
	return int64(n), err == nil
}

var unescaper = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, `\t`, "\t", `\n`, "\n")

// Unquote returns the text that a Quoted or a CodeBlock stands for. It fails if the token is not closed.
func Unquote(spelling string) (string, bool) {
	if code, isCode := strings.CutPrefix(spelling, "[{"); isCode {
		return strings.CutSuffix(code, "}]")
	}
	text, isClosed := strings.CutSuffix(spelling[1:], `"`)
	if strings.Contains(text, `\`) {
		text = unescaper.Replace(text)
	}
	return text, isClosed
}

// stringEnd returns the end of the string whose content starts at an offset. An unclosed string ends with its line.
func stringEnd(text []byte, at int) int {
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

func codeEnd(text []byte, at int) int {
	length := bytes.Index(text[at:], []byte("}]"))
	if length < 0 {
		return len(text)
	}
	return at + length + 2
}

// commentEnd returns the end of the comment whose content starts at an offset. Comments nest.
func commentEnd(text []byte, at int) int {
	for depth := 1; at+1 < len(text); at++ {
		switch string(text[at : at+2]) {
		case "/*":
			depth++
			at++
		case "*/":
			at++
			depth--
			if depth == 0 {
				return at + 1
			}
		}
	}
	return len(text)
}
