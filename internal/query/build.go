package query

import "strings"

// AllOf returns the expression that holds when all its parts do, in the form that prints as it parses.
// It returns nil for no parts.
func AllOf(parts ...Expr) Expr { return join[And](parts) }

// AnyOf is AllOf for the expression that holds when any part does.
func AnyOf(parts ...Expr) Expr { return join[Or](parts) }

// Regexp returns the term for a case-sensitive regular expression. It escapes slashes, which would end it in a query.
func Regexp(pattern string) *Text {
	return &Text{Pattern: strings.ReplaceAll(pattern, "/", `\/`), IsRegexp: true}
}
