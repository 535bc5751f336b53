package tablegen

import (
	"strconv"
	"strings"
)

// Hole stands in a name for text that could not be worked out.
const Hole = "*"

// maxString is far longer than any record's name. It keeps strings that double from taking all memory.
const maxString = 256

type valueKind uint8

const (
	unknown valueKind = iota
	integer
	// text may have holes.
	text
	list
	reference
)

type value struct {
	kind     valueKind
	integer  int64
	text     string
	elements []value
	record   *record
}

func integerValue(n int64) value { return value{kind: integer, integer: n} }

func listValue(elements []value) value { return value{kind: list, elements: elements} }

func truthValue(truth bool) value {
	if truth {
		return integerValue(1)
	}
	return integerValue(0)
}

func stringValue(s string) value {
	if len(s) > maxString {
		return value{}
	}
	return value{kind: text, text: s}
}

// pattern returns the text that pasting the value gives.
func (v value) pattern() string {
	switch v.kind {
	case integer:
		return strconv.FormatInt(v.integer, 10)
	case text:
		return v.text
	case reference:
		return v.record.name
	default:
		return Hole
	}
}

// exact returns the value's text, and whether all of it is known.
func (v value) exact() (string, bool) {
	pattern := v.pattern()
	return pattern, !strings.Contains(pattern, Hole)
}

func joinPatterns(a, b string) string {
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
