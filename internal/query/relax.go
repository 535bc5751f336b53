package query

import (
	"slices"
	"strings"
)

// IgnoringCase returns a query that also matches in other cases, or the same text if it already does.
func IgnoringCase(text string) string {
	tokens := tokenize(text)
	if slices.ContainsFunc(tokens, func(t token) bool { return t.key == "case" }) {
		return eachWord(text, func(w wordAt) string { return replaceWord(w, "case:yes", "case:no") })
	}
	if slices.ContainsFunc(tokens, func(t token) bool {
		term := Text{Pattern: t.value, IsRegexp: t.form == slashed}
		return t.kind == termToken && t.key == "" && term.hasCapital()
	}) {
		return text + " case:no"
	}
	return text
}

func replaceWord(w wordAt, old, replacement string) string {
	if w.text == old {
		return replacement
	}
	return w.text
}

// inPartsOfWords drops word:yes.
func inPartsOfWords(text string) string {
	return eachWord(text, func(w wordAt) string { return replaceWord(w, "word:yes", "") })
}

// ignoringCaseOfText is IgnoringCase for a query without an expression, which may be too slow to run twice.
func ignoringCaseOfText(text string) string {
	if slices.ContainsFunc(tokenize(text), func(t token) bool { return t.kind == termToken && t.form == slashed }) {
		return text
	}
	return IgnoringCase(text)
}

// SymbolsAsText turns each def: and ref: term into a search for its name.
func SymbolsAsText(text string) string {
	return eachWord(text, func(w wordAt) string {
		if key, _, value := cutKey(w.text); key == "def" || key == "sym" || key == "ref" {
			return value
		}
		return w.text
	})
}

// An Omission is a query without one of its words.
type Omission struct {
	Word, Rest string
	IsTerm     bool
}

// Omissions returns a query without each of its filters and settings, and then without each term if it has several.
// A query with groups or keywords has none, since its words depend on each other.
func Omissions(text string) []Omission {
	words := readWords(text)
	tokens := tokenize(text)
	isStructure := func(t token) bool { return t.kind != endToken && t.kind < termToken }
	if len(words) < 2 || len(tokens) != len(words)+1 || slices.ContainsFunc(tokens, isStructure) {
		return nil
	}
	var filters, terms []Omission
	for i, w := range words {
		rest := strings.TrimSpace(strings.TrimSpace(text[:w.start]) + text[w.end:])
		omission := Omission{Word: text[w.start:w.end], Rest: rest, IsTerm: tokens[i].kind == termToken}
		if omission.IsTerm {
			terms = append(terms, omission)
		} else {
			filters = append(filters, omission)
		}
	}
	if len(terms) < 2 {
		return filters
	}
	return append(filters, terms...)
}

// AsText returns the query that searches for what a rejected one says. That is the inside of any bad regular
// expression, or else the whole text.
func AsText(text string) string {
	fixed := eachWord(text, func(w wordAt) string {
		if kind, body := undelimit(w.text); kind == slashed && new(parser).checkRegexp(body, true) != nil {
			return Quote(body)
		}
		return w.text
	})
	if fixed == text {
		fixed = Quote(text)
	}
	// Quote is wary of parentheses, which are text in a query of one word.
	_, body := undelimit(fixed)
	if tokens := tokenize(body); tokens[0] == (token{kind: termToken, value: body}) {
		return body
	}
	return fixed
}
