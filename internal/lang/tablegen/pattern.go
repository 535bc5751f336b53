// Package tablegen has what finding TableGen's names in an index takes: patterns of pasted names, their keys, and
// which files are likely to see each other.
//
// The language itself is in the packages below, in the order of a pipeline: lexer, syntax, preprocess, and eval with
// its value and operator. Package tdscan makes a file's outline from them.
package tablegen

import "strings"

// Hole stands in a name for text that could not be worked out. A name that may have holes is a pattern.
const Hole = "*"

// MaxNameBytes is far more than any record's name has. Longer names are not indexed.
const MaxNameBytes = 256

// JoinPatterns concatenates two patterns, and merges the holes where they meet.
func JoinPatterns(a, b string) string {
	if strings.HasSuffix(a, Hole) {
		b = strings.TrimPrefix(b, Hole)
	}
	return a + b
}

// Matches reports whether filling a pattern's holes can give a name.
func Matches(pattern, name string) bool {
	prefix, rest, hasHole := strings.Cut(pattern, Hole)
	if !hasHole {
		return pattern == name
	}
	name, ok := strings.CutPrefix(name, prefix)
	for ok {
		var part string
		part, rest, hasHole = strings.Cut(rest, Hole)
		if !hasHole {
			return strings.HasSuffix(name, part)
		}
		_, name, ok = strings.Cut(name, part)
	}
	return false
}
