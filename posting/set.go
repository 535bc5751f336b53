package posting

import (
	"iter"
	"math/bits"
)

// A Set is a bitset, the form in which lists are combined. The nil Set is empty.
type Set []uint64

// NewSet returns an empty set with room for the integers below size.
func NewSet(size int) Set { return make(Set, words(size)) }

func words(size int) int { return (size + 63) / 64 }

// Add inserts i, which the set must have room for.
func (s Set) Add(i int) { s[i>>6] |= 1 << (i & 63) }

// Remove deletes i, which the set must have room for.
func (s Set) Remove(i int) { s[i>>6] &^= 1 << (i & 63) }

// Has reports whether i is in the set.
func (s Set) Has(i int) bool { return i>>6 < len(s) && s[i>>6]&(1<<(i&63)) != 0 }

// Fill inserts all the integers below size.
func (s Set) Fill(size int) {
	for i := range size / 64 {
		s[i] = ^uint64(0)
	}
	if size%64 != 0 {
		s[size/64] |= 1<<(size%64) - 1
	}
}

// Intersect keeps only the integers that are also in other, and returns their count. Both must have the same size.
func (s Set) Intersect(other Set) (count int) {
	for i, word := range other[:len(s)] {
		word &= s[i]
		s[i] = word
		count += bits.OnesCount64(word)
	}
	return count
}

// Unite inserts every integer of other, which must not be larger in size.
func (s Set) Unite(other Set) {
	for i, word := range other {
		s[i] |= word
	}
}

// UniteAt inserts offset plus each integer of other. The set must have room for them.
func (s Set) UniteAt(other Set, offset int) {
	s = s[offset>>6:]
	shift := offset & 63
	for i, word := range other {
		if word == 0 {
			continue
		}
		s[i] |= word << shift
		if carried := word >> (64 - shift); carried != 0 {
			s[i+1] |= carried
		}
	}
}

// Count returns the number of integers in the set.
func (s Set) Count() (count int) {
	for _, word := range s {
		count += bits.OnesCount64(word)
	}
	return count
}

// All yields the set in ascending order. The integer just yielded may be removed.
func (s Set) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(i<<6 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// NextIn returns the first integer at or after i that is also in mask, or -1. Both must have the same size.
func (s Set) NextIn(mask Set, i int) int {
	below := uint64(1)<<(i&63) - 1
	for at := i >> 6; at < len(s); at++ {
		if word := s[at] & mask[at] &^ below; word != 0 {
			return at<<6 + bits.TrailingZeros64(word)
		}
		below = 0
	}
	return -1
}
