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

// suitsProbes reports whether the literal is likely to be where a prefilter's probes match. A run of classes is not.
func (lit literal) suitsProbes() bool {
	const bothCases = 2
	characters := 0
	for i := range lit {
		if lit[i].size() <= bothCases {
			characters++
		}
	}
	return characters >= numProbes || len(lit) <= numProbes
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
