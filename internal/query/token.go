package query

import "strings"

type tokenKind uint8

const (
	endToken tokenKind = iota
	openToken
	closeToken
	andToken
	orToken
	notToken
	// termToken matches content: plain text, or an operator such as def:.
	termToken
	// filterToken is an operator that selects files, such as path:.
	filterToken
	// settingToken is an operator that changes how terms match, such as case:.
	settingToken
)

type token struct {
	kind   tokenKind
	offset int
	// key is that of an operator, or empty.
	key string
	// negated says that the token has a minus. The parser flips it for each NOT before the token.
	negated bool
	form    form
	value   string
}

// tokenize returns the tokens of a query, the last of them an endToken.
func tokenize(text string) []token {
	words := readWords(text)
	tokens := make([]token, 0, len(words)+1)
	for _, w := range words {
		for i := range w.opens {
			tokens = append(tokens, token{kind: openToken, offset: w.start + i})
		}
		start := w.start + w.opens
		end := w.end - w.closes
		if start < end {
			tokens = appendWord(tokens, text[start:end], start)
		}
		for i := range w.closes {
			tokens = append(tokens, token{kind: closeToken, offset: end + i})
		}
	}
	return append(tokens, token{kind: endToken, offset: len(text)})
}

func appendWord(tokens []token, text string, offset int) []token {
	t := token{kind: termToken, offset: offset}
	t.key, t.negated, t.value = cutKey(text)
	t.form, t.value = undelimit(t.value)
	switch {
	case text == "AND":
		t.kind = andToken
	case text == "OR":
		t.kind = orToken
	case text == "NOT":
		t.kind = notToken
	case t.key != "":
		op, _ := lookupOperator(t.key)
		t.kind = op.kind
	case t.form == bare:
		// In `("a b")` the parentheses turned out to be text, so the quotes are too, and the space separates two terms.
		for field := range strings.FieldsFuncSeq(text, isSpace) {
			t.value = field
			tokens = append(tokens, t)
		}
		return tokens
	}
	return append(tokens, t)
}
