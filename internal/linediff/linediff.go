// Package linediff finds the lines that two texts do not share, and prints them as a patch.
//
// The answer is a shortest one unless the texts differ in thousands of lines that both of them hold. Then it is
// still correct, and takes time in proportion to the texts' length. It depends on the two texts alone.
package linediff

import (
	"bytes"
	"context"
)

// An Edit replaces the old lines [OldStart, OldEnd) with the new lines [NewStart, NewEnd), counted from 0.
type Edit struct{ OldStart, OldEnd, NewStart, NewEnd int }

// Edits returns the changes from one text to another, in order. A line's end is part of the line.
func Edits(before, after []byte) []Edit {
	return compare(nil, split(before), split(after))
}

// EditsContext is Edits for texts that may be long. It stops when the context ends.
func EditsContext(ctx context.Context, before, after []byte) ([]Edit, error) {
	edits := compare(ctx.Done(), split(before), split(after))
	return edits, ctx.Err()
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

// compare gives up when done is closed, and its edits are then not the fewest.
func compare(done <-chan struct{}, before, after *side) []Edit {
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
	markChanges(done, before, after, first, oldEnd, newEnd)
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

// markChanges marks what differs from the line first up to an end on each side.
func markChanges(done <-chan struct{}, before, after *side, first, oldEnd, newEnd int) {
	changed := [2][]bool{before.changed[first:oldEnd], after.changed[first:newEnd]}
	if first == oldEnd || first == newEnd || isClosed(done) {
		for _, marks := range changed {
			for i := range marks {
				marks[i] = true
			}
		}
		return
	}
	var n interner
	n.intern(before.lines(first, oldEnd), after.lines(first, newEnd))
	for side, lines := range [2][]int32{n.before, n.after} {
		for i, line := range lines {
			changed[side][i] = !n.inBoth[line]
		}
	}
	a, b := n.shared(n.before), n.shared(n.after)
	s := searcher{done: done, changed: &[2][]bool{make([]bool, len(a)), make([]bool, len(b))}}
	s.search(a, b, len(n.inBoth))
	for side, marks := range s.changed {
		for i, unshared := range changed[side] {
			if !unshared {
				changed[side][i] = marks[0]
				marks = marks[1:]
			}
		}
	}
}

func isClosed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}
