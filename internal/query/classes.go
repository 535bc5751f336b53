package query

import (
	"fmt"
	"strings"
	"unicode"
)

// Package syntax cannot be interrupted, and two kinds of class take it long to parse. These limits on a whole query
// are checked first, and keep each kind to a few hundredths of a second.
const (
	// maxFoldedRunes bounds the ranges that ignore case, whose characters are folded one by one.
	maxFoldedRunes = 2_000_000
	// maxUnicodeClasses bounds the classes such as \pL, whose hundreds of ranges are copied and sorted.
	maxUnicodeClasses = 256
)

// classCost counts the slow classes of a query's expressions.
type classCost struct{ foldedRunes, unicodeClasses int }

// add counts an expression, which need not be valid, and fails past a limit.
func (c *classCost) add(expression string, foldCase bool) error {
	lastCased := rune(unicode.CaseRanges[len(unicode.CaseRanges)-1].Hi)
	var low, dash regexpToken
	for tok := range regexpTokens(expression) {
		switch {
		case strings.HasPrefix(tok.source, "(?"):
			foldCase = foldCase || strings.Contains(tok.source, "i")
		case strings.HasPrefix(tok.source, `\p`) || strings.HasPrefix(tok.source, `\P`):
			c.unicodeClasses++
		case foldCase && tok.enclosed && dash.source == "-":
			c.foldedRunes += max(int(min(tok.literal, lastCased)-low.literal), 0)
		}
		low = dash
		dash = tok
	}
	if c.foldedRunes > maxFoldedRunes {
		return fmt.Errorf("the regular expression is too large: its ranges that ignore case pass the limit of %d "+
			`characters; match case, or write a wide range as a negated class such as [^\x00-\x7f]`, maxFoldedRunes)
	}
	if c.unicodeClasses > maxUnicodeClasses {
		return fmt.Errorf(`the regular expression is too large: it passes the limit of %d classes such as \pL`,
			maxUnicodeClasses)
	}
	return nil
}
