package linediff

import (
	"bytes"
	"hash/maphash"
	"math/bits"
)

// An interner gives equal lines equal numbers, in the order of their first appearance.
// It is a table with open addressing, since a map would copy every line of a 25 MB file.
type interner struct {
	seed  maphash.Seed
	slots []slot
	lines [][]byte
}

// A slot holds a line's number plus one, or zero, and some bits of its hash.
type slot struct {
	hash   uint32
	number int32
}

func newInterner(lines int) *interner {
	return &interner{seed: maphash.MakeSeed(), slots: make([]slot, 1<<bits.Len(uint(min(lines, 1<<12))))}
}

func (n *interner) of(s *side, from, to int) []int32 {
	numbers := make([]int32, to-from)
	for i := range numbers {
		numbers[i] = n.number(s.line(from + i))
	}
	return numbers
}

func (n *interner) number(line []byte) int32 {
	if 2*len(n.lines) >= len(n.slots) {
		n.grow()
	}
	hash := uint32(maphash.Bytes(n.seed, line))
	mask := uint32(len(n.slots) - 1)
	for i := hash & mask; ; i = (i + 1) & mask {
		s := &n.slots[i]
		if s.number == 0 {
			n.lines = append(n.lines, line)
			*s = slot{hash: hash, number: int32(len(n.lines))}
			return s.number - 1
		}
		if s.hash == hash && bytes.Equal(n.lines[s.number-1], line) {
			return s.number - 1
		}
	}
}

func (n *interner) grow() {
	slots := make([]slot, 4*len(n.slots))
	mask := uint32(len(slots) - 1)
	for _, s := range n.slots {
		if s.number != 0 {
			i := s.hash & mask
			for slots[i].number != 0 {
				i = (i + 1) & mask
			}
			slots[i] = s
		}
	}
	n.slots = slots
}
