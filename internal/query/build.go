package query

// AllOf returns the expression that holds when all its parts do, in the form that prints as it parses.
// It returns nil for no parts.
func AllOf(parts ...Expr) Expr { return join[And](parts) }

// AnyOf is AllOf for the expression that holds when any part does.
func AnyOf(parts ...Expr) Expr { return join[Or](parts) }
