package match

// A literal is a string of fixed length with a set of bytes at each position, such as both cases of a letter.
type literal []byteSet

// matchesAt reports whether text contains the literal at an offset.
func (lit literal) matchesAt(text []byte, at int) bool {
	if at+len(lit) > len(text) {
		return false
	}
	for i, b := range text[at : at+len(lit)] {
		if !lit[i].has(b) {
			return false
		}
	}
	return true
}

type requirementKind uint8

const (
	requireLiteral requirementKind = iota
	requireAll
	requireAny
)

// A requirement is a condition that every match meets: it contains a literal, or meets all or any of its parts.
type requirement struct {
	kind    requirementKind
	literal literal
	parts   []requirement
}

func anyLiteral(literals []literal) requirement {
	if len(literals) == 1 {
		return requirement{literal: literals[0]}
	}
	parts := make([]requirement, len(literals))
	for i, lit := range literals {
		parts[i] = requirement{literal: lit}
	}
	return requirement{kind: requireAny, parts: parts}
}
