package linediff

import (
	"bytes"
	"hash/maphash"
	"math/bits"
	"slices"
)

var seed = maphash.MakeSeed()

// An interner numbers the lines of two texts. A line's number is the index of its first occurrence in the old text,
// and all lines that the old text lacks share one more number.
type interner struct {
	// before and after are the numbers of the lines, and inBoth says for each number whether both texts have it.
	before, after []int32
	inBoth        []bool

	// starts has the offset of each old line, then the text's length.
	starts []int32
	// slots is a table with open addressing, since a map would copy every line. A slot is zero, or holds a number
	// plus one under numberMask, and some of the line's hash in the other bits.
	slots      []uint32
	numberMask uint32
}

// zeroed returns size zeros, in the memory of old if they fit.
func zeroed[T any](old []T, size int) []T {
	if size > cap(old) {
		return make([]T, size, size+size/4)
	}
	clear(old[:size])
	return old[:size]
}

func (n *interner) intern(before, after []byte) {
	n.internOld(before)
	n.internNew(before, after)
}

func (n *interner) internOld(text []byte) {
	lines := countLines(text)
	n.slots = zeroed(n.slots, 2<<bits.Len(uint(lines)))
	n.numberMask = 1<<bits.Len(uint(lines)) - 1
	n.before = slices.Grow(n.before[:0], lines)[:lines]
	n.starts = slices.Grow(n.starts[:0], lines+1)[:lines+1]
	n.starts[0] = 0
	start := 0
	for i := range n.before {
		line := firstLine(text[start:])
		start += len(line)
		n.starts[i+1] = int32(start)
		slot, tag := n.find(text, line)
		if *slot == 0 {
			*slot = tag | uint32(i+1)
		}
		n.before[i] = int32(*slot&n.numberMask) - 1
	}
}

// internNew first compares a line with the old line after the last one found. That is mostly right, and saves a hash.
func (n *interner) internNew(oldText, text []byte) {
	absent := len(n.before)
	n.inBoth = zeroed(n.inBoth, absent+1)
	n.after = n.after[:0]
	for expected := 0; len(text) > 0; expected++ {
		var line []byte
		if expected < absent {
			line = oldText[n.starts[expected]:n.starts[expected+1]]
		}
		number := absent
		if len(line) > 0 && bytes.HasPrefix(text, line) && line[len(line)-1] == '\n' {
			number = int(n.before[expected])
		} else {
			line = firstLine(text)
			if slot, _ := n.find(oldText, line); *slot != 0 {
				number = int(*slot&n.numberMask) - 1
				expected = number
			}
		}
		n.after = append(n.after, int32(number))
		n.inBoth[number] = true
		text = text[len(line):]
	}
	n.inBoth[absent] = false
}

// find returns the slot that has a line, or the empty one where it belongs, and the bits of its hash that go there.
func (n *interner) find(oldText, line []byte) (slot *uint32, tag uint32) {
	hash := maphash.Bytes(seed, line)
	tag = uint32(hash>>32) &^ n.numberMask
	mask := uint64(len(n.slots) - 1)
	for ; ; hash++ {
		slot = &n.slots[hash&mask]
		if *slot == 0 {
			return slot, tag
		}
		if next := *slot ^ tag; next <= n.numberMask && bytes.Equal(oldText[n.starts[next-1]:n.starts[next]], line) {
			return slot, tag
		}
	}
}

// shared keeps, in place, the lines that both texts have. The others are changed for certain,
// and leaving them out makes the search much shorter.
func (n *interner) shared(lines []int32) []int32 {
	kept := 0
	for _, line := range lines {
		lines[kept] = line
		if n.inBoth[line] {
			kept++
		}
	}
	return lines[:kept]
}

func firstLine(text []byte) []byte {
	if end := bytes.IndexByte(text, '\n'); end >= 0 {
		return text[:end+1]
	}
	return text
}

func countLines(text []byte) int {
	count := bytes.Count(text, []byte{'\n'})
	if len(text) > 0 && text[len(text)-1] != '\n' {
		count++
	}
	return count
}
