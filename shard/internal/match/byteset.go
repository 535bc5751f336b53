package match

import (
	"iter"
	"math/bits"
)

// A byteSet is the bytes allowed at one position.
type byteSet [4]uint64

func (s *byteSet) add(b byte) { s[b>>6] |= 1 << (b & 63) }

func (s *byteSet) has(b byte) bool { return s[b>>6]&(1<<(b&63)) != 0 }

func (s *byteSet) addAll(other *byteSet) {
	for i, word := range other {
		s[i] |= word
	}
}

func (s *byteSet) size() (count int) {
	for _, word := range s {
		count += bits.OnesCount64(word)
	}
	return count
}

func (s *byteSet) all() iter.Seq[byte] {
	return func(yield func(byte) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(byte(i<<6 | bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// lowered returns the set with ASCII letters in lower case, as in the index.
func (s *byteSet) lowered() byteSet {
	const capitals = (1<<26 - 1) << ('A' - 64)
	return byteSet{s[0], s[1]&^capitals | (s[1]&capitals)<<('a'-'A'), s[2], s[3]}
}

// probability estimates how likely a byte of source code is to be in the set.
func (s *byteSet) probability() float64 {
	const rarest = 0.25 // All 128 bytes outside ASCII together had a frequency of 29.
	total := 0.0
	for b := range s.all() {
		if int(b) < len(asciiFrequency) {
			total += float64(asciiFrequency[b])
		} else {
			total += rarest
		}
	}
	return total / (1 << 16)
}

// asciiFrequency is how often each byte occurs in 65,536, at least 1, in a sample of 16 MB of LLVM 16's files.
var asciiFrequency = [128]uint16{
	1, 1, 1, 1, 1, 1, 1, 1, 1, 60, 1612, 1, 1, 1, 1, 1,
	1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
	11672, 58, 190, 151, 80, 602, 76, 67, 550, 538, 204, 87, 1316, 1247, 639, 657,
	1254, 888, 775, 510, 513, 198, 515, 119, 331, 132, 1065, 556, 339, 400, 342, 11,
	100, 358, 194, 786, 208, 833, 208, 139, 304, 281, 8, 287, 334, 224, 457, 229,
	265, 8, 310, 374, 569, 96, 213, 63, 362, 42, 23, 622, 29, 622, 11, 1020,
	12, 1848, 497, 1247, 1132, 2989, 842, 517, 420, 2042, 38, 185, 1499, 997, 1685, 1593,
	869, 62, 1811, 1734, 2349, 794, 794, 195, 1062, 281, 137, 250, 31, 249, 13, 1,
}
