package query

import (
	"iter"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A regexpToken is a character, an escape or a group's opening, as written in a regular expression.
// The parsed tree cannot tell [A-Z] from [[:upper:]], or \n from \s; the source can.
type regexpToken struct {
	source string
	// literal is the character that the token writes out, or zero.
	literal rune
	// enclosed says that the token is in a class, or between \Q and \E.
	enclosed bool
}

// regexpTokens splits an expression. Where it is not valid, the tokens are of no particular meaning.
func regexpTokens(expression string) iter.Seq[regexpToken] {
	return func(yield func(regexpToken) bool) {
		inQuote := false
		classStart := -1 // where the members of the open class begin
		for at := 0; at < len(expression); {
			rest := expression[at:]
			literal, length := utf8.DecodeRuneInString(rest)
			switch {
			case inQuote:
				if strings.HasPrefix(rest, `\E`) {
					inQuote = false
					literal = 0
					length = 2
				}
			case literal == '\\':
				inQuote = strings.HasPrefix(rest, `\Q`)
				literal, length = escape(rest)
			case classStart >= 0:
				if end := strings.Index(rest, ":]"); strings.HasPrefix(rest, "[:") && end > 1 {
					literal = 0
					length = end + 2
				} else if literal == ']' && at > classStart {
					classStart = -1
				}
			case strings.HasPrefix(rest, "[^"):
				classStart = at + 2
			case literal == '[':
				classStart = at + 1
			case strings.HasPrefix(rest, "(?"):
				literal = 0
				length = max(strings.IndexAny(rest, ":)>")+1, 1)
			}
			if !yield(regexpToken{source: rest[:length], literal: literal, enclosed: inQuote || classStart >= 0}) {
				return
			}
			at += length
		}
	}
}

// escape reads the escape that text starts with. It decodes those that can write a letter, CR or LF.
func escape(text string) (literal rune, length int) {
	number := func(digits string, base int) rune {
		value, _ := strconv.ParseInt(digits, base, 32) // Bad digits are for the parser to report.
		return rune(value)
	}
	if len(text) < 2 {
		return 0, 1
	}
	end := strings.IndexByte(text, '}')
	switch kind := text[1]; {
	case kind == 'n':
		return '\n', 2
	case kind == 'r':
		return '\r', 2
	case strings.HasPrefix(text, `\x{`) && end > 0:
		return number(text[3:end], 16), end + 1
	case kind == 'x' && len(text) >= 4:
		return number(text[2:4], 16), 4
	case (strings.HasPrefix(text, `\p{`) || strings.HasPrefix(text, `\P{`)) && end > 0:
		return 0, end + 1
	case kind == 'p' || kind == 'P':
		return 0, min(3, len(text))
	case '0' <= kind && kind <= '7':
		length = min(4, len(text)-len(strings.TrimLeft(text[1:], "01234567")))
		return number(text[1:length], 8), length
	}
	return 0, 2
}
