// Package pasted reads text that may be something other than a query: the places in a diagnostic or a stack trace, a
// compiler's message, or a name that is spelled differently in the source. Only a look-up can tell whether it is.
package pasted

import (
	"regexp"
	"slices"
	"strings"
)

var (
	severity = regexp.MustCompile(`(?:^|\s)(?:error|warning|note|remark): \S`)
	// operator is a word of the query language, which prose does not have.
	operator = regexp.MustCompile(`^(?:[-(]*[a-z]+:[^\s:]|/.*/$|OR$|NOT$|AND$)`)
	spelling = regexp.MustCompile(`^(?:` +
		`--?[a-zA-Z][\w+-]*(?:=\S*)?` + // -fno-plt
		`|@?[a-z]\w*(?:\.\w+)+` + // llvm.memcpy.p0.p0.i64, arith.addi
		`|[a-z][a-z0-9]*(?:-[a-z0-9]+)+` + // loop-unroll
		`|@?_?_Z\w+(?:\.\w+)*` + // _ZNK4llvm5Value7getNameEv
		`|__builtin_\w+` +
		`|(?:\w+::)*(?:diag::\w+|\w+::\w+Op)` +
		`)$`)
)

// IsMessage reports whether text has a severity, as a line from a compiler has.
func IsMessage(text string) bool { return severity.MatchString(text) }

// MayBeMessage reports whether text is a message, or prose of at least minWords words.
func MayBeMessage(text string, minWords int) bool {
	if IsMessage(text) {
		return true
	}
	words := strings.Fields(text)
	return len(words) >= minWords && !slices.ContainsFunc(words, IsOperator)
}

// IsOperator reports whether a word belongs to the query language, as path:lib and OR do.
func IsOperator(word string) bool { return operator.MatchString(word) }

// MayBeSpelling reports whether text looks like an option, an intrinsic, an operation, a pass or a mangled name.
func MayBeSpelling(text string) bool { return spelling.MatchString(text) }
