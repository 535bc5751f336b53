package gram

import "iter"

// An identifier's key is a hash. Two names that share one only cause false candidates,
// and short keys make a small dictionary.
const identifierBits = 28

// wordBytes is 1 for the bytes of an identifier.
var wordBytes = func() (table [256]uint8) {
	for c := range table {
		if c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' {
			table[c] = 1
		}
	}
	return table
}()

// IsWordByte reports whether c is an ASCII letter, a digit or an underscore.
func IsWordByte(c byte) bool { return wordBytes[c] != 0 }

// Runs yields the start and end of each run of ASCII letters, digits and underscores.
func Runs[T string | []byte](text T) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for i := 0; i < len(text); i++ {
			if wordBytes[text[i]] == 0 {
				continue
			}
			start := i
			for i++; i < len(text) && wordBytes[text[i]] != 0; {
				i++
			}
			if !yield(start, i) {
				return
			}
		}
	}
}

// Words yields the Runs that do not start with a digit.
func Words[T string | []byte](text T) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start, end := range Runs(text) {
			if text[start] > '9' && !yield(start, end) {
				return
			}
		}
	}
}

// Identifier returns the key of a word. Case matters.
func Identifier[T string | []byte](word T) uint32 {
	var hash uint64
	for i := range len(word) {
		hash = (hash<<7 | hash>>57) ^ uint64(word[i])
		if i&7 == 7 {
			hash *= golden
		}
	}
	hash *= golden
	return uint32((hash ^ hash>>32) * golden >> (64 - identifierBits))
}

// golden is 2^64 divided by the golden ratio, the multiplier of Fibonacci hashing.
const golden = 0x9e3779b97f4a7c15
