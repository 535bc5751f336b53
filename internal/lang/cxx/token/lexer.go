package token

import (
	"strings"

	"github.com/tine-search/tine/internal/lang/multibyte"
)

// A Lexer reads the tokens of a range of a file. It knows nothing of directives.
type Lexer struct {
	file *File
	// text ends where the range does.
	text   string
	offset int
}

// NewLexer starts at an offset that is outside any comment or literal.
func NewLexer(file *File, start, end int32) Lexer {
	return Lexer{file: file, text: file.Text[:end], offset: int(min(start, end))}
}

// All returns the tokens of a range.
func All(file *File, start, end int32) (tokens []Token) {
	lexer := NewLexer(file, start, end)
	for t := lexer.Next(); t.Kind != EOF; t = lexer.Next() {
		tokens = append(tokens, t)
	}
	return tokens
}

var wordBytes = func() (table [256]bool) {
	for b := range table {
		table[b] = b >= 0x80 || b == '_' || b == '$' || isDigit(byte(b)) || b|0x20 >= 'a' && b|0x20 <= 'z'
	}
	return table
}()

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

// Next returns the next token, or one of kind EOF.
func (l *Lexer) Next() Token {
	start := skipSpace(l.text, l.offset)
	t := Token{Pos: Pos{l.file, int32(start)}}
	if start > l.offset {
		t.Flags = Spaced
	}
	l.offset = start
	if start < len(l.text) {
		t.Kind, l.offset = scan(l.text, start)
		t.Text = l.text[start:l.offset]
	}
	return t
}

func skipSpace(text string, i int) int {
	for i < len(text) {
		switch b := text[i]; {
		case b <= ' ' || b == '\\':
			i++
		case b == '/':
			end := SkipComment(text, i)
			if end == i {
				return i
			}
			i = end
		default:
			return i
		}
	}
	return i
}

// SkipComment returns the end of the comment that starts at i, or i. A line comment ends before its line feed.
func SkipComment(text string, i int) int {
	switch {
	case strings.HasPrefix(text[i:], "/*"):
		if length := strings.Index(text[i+2:], "*/"); length >= 0 {
			return i + length + 4
		}
		return len(text)
	case !strings.HasPrefix(text[i:], "//"):
		return i
	}
	for {
		length := strings.IndexByte(text[i:], '\n')
		if length < 0 {
			return len(text)
		}
		i += length
		if !IsSpliced(text, i) {
			return i
		}
		i++
	}
}

// IsSpliced says whether the line feed at i follows a backslash, and so does not end the line.
func IsSpliced(text string, i int) bool {
	line := strings.TrimSuffix(text[:i], "\r")
	return multibyte.IsBackslash(line, len(line)-1)
}

// SkipLiteral returns the end of the literal whose opening quote is at i. One that is not closed ends with its line.
func SkipLiteral(text string, i int) int {
	quote := text[i]
	if quote == '"' && i > 0 && text[i-1] == 'R' && isLiteralPrefix(text[WordStart(text, i):i]) {
		if end := skipRawString(text, i); end > i {
			return end
		}
	}
	for i++; i < len(text); i++ {
		switch text[i] {
		case quote:
			return i + 1
		case '\\':
			if multibyte.IsBackslash(text, i) {
				i++
			}
		case '\n':
			if !IsSpliced(text, i) {
				return i
			}
		}
	}
	return len(text)
}

// WordStart returns the start of the run of identifier bytes that ends at i.
func WordStart(text string, i int) int {
	for i > 0 && wordBytes[text[i-1]] {
		i--
	}
	return i
}

// WordEnd returns the end of the run of identifier bytes that starts at i.
func WordEnd(text string, i int) int {
	for i < len(text) && wordBytes[text[i]] {
		i++
	}
	return i
}

func skipRawString(text string, quote int) int {
	const maxDelimiter = 16
	length := strings.IndexByte(text[quote:min(quote+maxDelimiter+2, len(text))], '(')
	if length < 0 {
		return quote
	}
	closing := ")" + text[quote+1:quote+length] + `"`
	body := quote + length + 1
	if size := strings.Index(text[body:], closing); size >= 0 {
		return body + size + len(closing)
	}
	return len(text)
}

func isLiteralPrefix(word string) bool {
	switch word {
	case "L", "u", "U", "u8", "R", "LR", "uR", "UR", "u8R":
		return true
	}
	return false
}

func scan(text string, start int) (Kind, int) {
	b := text[start]
	switch {
	case isDigit(b) || b == '.' && start+1 < len(text) && isDigit(text[start+1]):
		return Number, SkipNumber(text, start)
	case wordBytes[b]:
		end := WordEnd(text, start)
		if end < len(text) && (text[end] == '"' || text[end] == '\'') && isLiteralPrefix(text[start:end]) {
			return scan(text, end)
		}
		return Identifier, end
	case b == '"':
		return String, SkipLiteral(text, start)
	case b == '\'':
		return Char, SkipLiteral(text, start)
	}
	return Punctuator, start + punctuatorLength(text[start:])
}

// SkipNumber returns the end of the preprocessing number that goes on at i.
func SkipNumber(text string, i int) int {
	for i++; i < len(text); i++ {
		b := text[i]
		before := text[i-1] | 0x20
		isSign := (b == '+' || b == '-') && (before == 'e' || before == 'p')
		isSeparator := b == '\'' && i+1 < len(text) && wordBytes[text[i+1]]
		if !wordBytes[b] && b != '.' && !isSign && !isSeparator {
			break
		}
	}
	return i
}

func punctuatorLength(text string) int {
	switch text[0] {
	case '(', ')', ',', ';', '{', '}', '[', ']':
		return 1
	}
	switch text[:min(3, len(text))] {
	case "...", "<<=", "->*", "<=>":
		return 3
	}
	switch text[:min(2, len(text))] {
	case "::", "->", "++", "--", "<<", "<=", ">=", "==", "!=", "&&", "||", "##", ".*",
		"+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=":
		return 2
	}
	return 1
}
