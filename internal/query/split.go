package query

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A form says how a term or a filter's value is delimited.
type form uint8

const (
	bare form = iota
	quoted
	slashed
)

// A word is the text between two spaces, with any parentheses at its ends.
type word struct {
	start, end int
	// opens and closes count the parentheses at its ends that group.
	opens, closes int
}

// isSpace includes the invisible characters of a pasted query: no-break and zero-width spaces, and a byte-order mark.
func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }

// endsWord reports whether a word ends where the rest of a query starts.
func endsWord(rest string) bool {
	r, _ := utf8.DecodeRuneInString(rest)
	return rest == "" || isSpace(r)
}

func isKeyword(text string) bool { return text == "AND" || text == "OR" || text == "NOT" }

// readWords returns the words of a query, with their parentheses decided.
func readWords(text string) []word {
	words := splitWords(text, true)
	pairParentheses(text, words)
	for i := 1; i < len(words); i++ {
		// NOT(a OR b) is a keyword and a group, but NOT(a) is a call.
		if words[i].start == words[i-1].end && words[i].opens == 0 {
			words = splitWords(text, false)
			pairParentheses(text, words)
			break
		}
	}
	return words
}

// splitWords cuts a query at the spaces outside quotes and expressions. If afterNot is set, it also cuts "NOT(" in two.
func splitWords(text string, afterNot bool) []word {
	words := make([]word, 0, 4)
	for at := 0; at < len(text); {
		if r, size := utf8.DecodeRuneInString(text[at:]); isSpace(r) {
			at += size
			continue
		}
		_, _, value := cutKey(strings.TrimLeft(text[at:], "("))
		end := len(text) - len(value)
		if afterNot && strings.HasPrefix(value, "NOT(") && strings.Trim(text[at:end], "(") == "" {
			words = append(words, word{start: at, end: end + len("NOT")})
			at = end + len("NOT")
			continue
		}
		if _, length := delimited(value); endsWord(strings.TrimLeft(value[length:], ")")) {
			end += length
		}
		for !endsWord(text[end:]) {
			end++
		}
		words = append(words, word{start: at, end: end})
		at = end
	}
	return words
}

// delimited returns the form and length of the quoted text or the expression that text starts with, if any.
func delimited(text string) (form, int) {
	if len(text) < 2 {
		return bare, 0
	}
	kind := quoted
	if text[0] == '/' && text[1] != '/' && text[1] != '*' {
		kind = slashed
	} else if text[0] != '"' {
		return bare, 0
	}
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			return kind, i + 1
		}
	}
	return bare, 0
}

var unescaper = strings.NewReplacer(`\"`, `"`, `\\`, `\`)

// undelimit takes off the quotes or slashes that enclose all of text.
func undelimit(text string) (form, string) {
	kind, length := delimited(text)
	if kind == bare || length != len(text) {
		return bare, text
	}
	body := text[1 : length-1]
	if kind == quoted && strings.Contains(body, `\`) {
		body = unescaper.Replace(body)
	}
	return kind, body
}
