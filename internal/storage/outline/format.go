// Package outline writes the symbols of one file in a compact form, and answers questions from that form in place.
package outline

import "github.com/tine-search/tine/internal/lang/symbol"

// The stored form of an outline. Numbers are unsigned varints unless they say u32, which is little-endian.
//
//	number of symbols, number of states, bytes of context
//	states   (u32 chunk, u32 state) for each chunk whose state is not zero
//	context  the number of usings, each (scope, namespace, first line, last line); then the includes, each a name
//	hashes   a byte of the hash of each symbol's name, so that a lookup decodes few blocks
//	index    (u32 first line, u32 offset into records) for each block of blockSize symbols
//	records  for each symbol: a mask, its line less the last symbol's, its name, and the fields that the mask lists
//
// A field that the mask omits repeats that of the block's previous record. An omitted span or list is empty.
// A name is (bytes shared with the last name, length of the rest, the rest).
// A text is (length*2, bytes), or (offset*2+1) of an earlier text in records.
//
// Nothing is compressed in blocks, so a reader works in place on the mapped bytes.
const (
	hasKind      = 1 << iota // kind, role, flags
	hasScope                 // text, lengths of the namespace and the qualifier
	hasType                  // text
	hasSpan                  // lines before the name's, lines after it
	hasSignature             // required, accepted, two bytes of hash
	hasParent                // how many symbols back the enclosing definition is, or zero
	hasColumn                // column
	hasLists                 // text of the bases, text of the parameters
)

const (
	// blockSize bounds the records decoded to reach one of them.
	blockSize = 16
	// pairSize is the size of an entry in the states and in the index.
	pairSize = 8
	// listSeparator cannot occur in a name or a type, since the scanners join tokens with spaces.
	listSeparator = "\n"
)

// encloses reports whether such a symbol counts as the enclosing definition of its lines.
func encloses(kind symbol.Kind, role symbol.Role, flags symbol.Flags, spansLines bool) bool {
	if role != symbol.Definition || flags&(symbol.Hint|symbol.Bound) != 0 {
		return false
	}
	switch kind {
	case symbol.Class, symbol.Function, symbol.Method, symbol.Enum, symbol.Namespace, symbol.Record, symbol.Multiclass:
		return true
	case symbol.Enumerator:
		return false
	default:
		return spansLines
	}
}
