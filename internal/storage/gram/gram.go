// Package gram defines the keys that a chunk is indexed under: its trigrams and, in format 1, its identifiers.
//
// The indexer and the planner must agree on them, and a change here is a change of the stored format.
package gram

import "bytes"

var (
	kelvinSign = []byte("\u212a")
	longS      = []byte("\u017f")
)

// Fold appends text as it is indexed: ASCII lowered, U+212A as k and U+017F as s.
// Those two are the only other letters that fold to ASCII.
func Fold(dst, text []byte) []byte {
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case 'A' <= c && c <= 'Z':
			c += 'a' - 'A'
		case c == kelvinSign[0] && bytes.HasPrefix(text[i:], kelvinSign):
			c = 'k'
			i += len(kelvinSign) - 1
		case c == longS[0] && bytes.HasPrefix(text[i:], longS):
			c = 's'
			i += len(longS) - 1
		}
		dst = append(dst, c)
	}
	return dst
}

// HasASCIIFolds reports whether text has U+212A or U+017F.
func HasASCIIFolds(text []byte) bool {
	return bytes.Contains(text, kelvinSign) || bytes.Contains(text, longS)
}

// Trigram packs three folded bytes into a key.
//
// A line is indexed with its closing LF, which the last line is given if it lacks one. So LF is only ever
// a trigram's third byte, and every pair of bytes in a line starts a trigram.
func Trigram(a, b, c byte) uint32 { return uint32(a)<<16 | uint32(b)<<8 | uint32(c) }
