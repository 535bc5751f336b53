// Package linediff finds the lines that two texts do not share, and prints them as a patch.
//
// The answer is a shortest one unless the texts differ in thousands of lines that both of them hold. Then it is
// still correct, and takes time in proportion to the texts' length. It depends on the two texts alone.
package linediff

import (
	"bytes"
)

// An Edit replaces the old lines [OldStart, OldEnd) with the new lines [NewStart, NewEnd), counted from 0.
type Edit struct{ OldStart, OldEnd, NewStart, NewEnd int }

// Edits returns the changes from one text to another, in order. A line's end is part of the line.
func Edits(before, after []byte) []Edit {
	return compare(split(before), split(after))
}

// A side is one of the two texts.
type side struct {
	text []byte
	// starts has the offset of each line, then the text's length.
	starts []int32
	// changed has one more element than there are lines, which stays false.
	changed []bool
}

func split(text []byte) *side {
	s := &side{text: text, starts: make([]int32, 1, bytes.Count(text, []byte{'\n'})+2)}
	end := 0
	for line := range bytes.Lines(text) {
		end += len(line)
		s.starts = append(s.starts, int32(end))
	}
	s.changed = make([]bool, len(s.starts))
	return s
}

func (s *side) count() int { return len(s.starts) - 1 }

func (s *side) line(i int) []byte { return s.text[s.starts[i]:s.starts[i+1]] }

func compare(before, after *side) []Edit {
	first := 0
	oldEnd := before.count()
	newEnd := after.count()
	for first < oldEnd && first < newEnd && bytes.Equal(before.line(first), after.line(first)) {
		first++
	}
	for first < oldEnd && first < newEnd && bytes.Equal(before.line(oldEnd-1), after.line(newEnd-1)) {
		oldEnd--
		newEnd--
	}
	numbers := newInterner(oldEnd + newEnd - 2*first)
	a, b := numbers.of(before, first, oldEnd), numbers.of(after, first, newEnd)
	// A line that one side alone has is changed for certain, and leaving it out makes the search much shorter.
	inOld := occurring(a, len(numbers.lines))
	inNew := occurring(b, len(numbers.lines))
	search(shared(a, inNew, before.changed[first:]), shared(b, inOld, after.changed[first:]), len(numbers.lines))
	slide(before, after)
	slide(after, before)

	var edits []Edit
	for i, j := 0, 0; i < before.count() || j < after.count(); i, j = i+1, j+1 {
		edit := Edit{OldStart: i, OldEnd: before.runEnd(i), NewStart: j, NewEnd: after.runEnd(j)}
		if edit.OldEnd > i || edit.NewEnd > j {
			edits = append(edits, edit)
		}
		i, j = edit.OldEnd, edit.NewEnd
	}
	return edits
}

func occurring(lines []int32, distinct int) []bool {
	occurs := make([]bool, distinct)
	for _, line := range lines {
		occurs[line] = true
	}
	return occurs
}

// shared keeps, in place, the lines that the other side has too, and marks the rest as changed.
func shared(lines []int32, inOther, changed []bool) sequence {
	s := sequence{lines: lines[:0], positions: make([]int32, 0, len(lines)), changed: changed}
	for i, line := range lines {
		if inOther[line] {
			s.lines = append(s.lines, line)
			s.positions = append(s.positions, int32(i))
		} else {
			changed[i] = true
		}
	}
	return s
}
