package linediff

import (
	"bytes"
	"math"
)

// maxConflictGap is the most lines between two conflicts that git shows as one.
const maxConflictGap = 3

// Merge does a three-way merge by the rules of git merge-file: changes conflict if they overlap or touch, unless
// they give the same text. In a conflict the old lines are ours and the new lines theirs, and merged has theirs.
func Merge(base, ours, theirs []byte) (merged []byte, conflicts []Edit) {
	our := newBranch(base, ours)
	their := newBranch(base, theirs)
	merged = make([]byte, 0, len(theirs))
	copied := 0
	afterConflict := false
	for len(our.edits)+len(their.edits) > 0 {
		start := min(our.next(), their.next())
		region := Edit{OldStart: start + our.shift, NewStart: start + their.shift}
		ourEdits := len(our.edits)
		theirEdits := len(their.edits)
		end := start
		for min(our.next(), their.next()) <= end {
			end = their.takeThrough(our.takeThrough(end))
		}
		region.OldEnd = end + our.shift
		region.NewEnd = end + their.shift

		ourText := our.lines(region.OldStart, region.OldEnd)
		switch {
		case len(their.edits) == theirEdits:
			merged = append(merged, their.lines(copied, region.NewStart)...)
			merged = append(merged, ourText...)
			copied = region.NewEnd
			afterConflict = false
		case len(our.edits) == ourEdits:
			afterConflict = false
		default:
			// Only the lines that the two sides do not share are in conflict.
			for _, edit := range Edits(ourText, their.lines(region.NewStart, region.NewEnd)) {
				conflicts = addConflict(conflicts, edit.within(region), afterConflict)
				afterConflict = true
			}
		}
	}
	return append(merged, their.lines(copied, their.count())...), conflicts
}

func addConflict(conflicts []Edit, conflict Edit, mayJoin bool) []Edit {
	last := len(conflicts) - 1
	if !mayJoin || conflict.OldStart-conflicts[last].OldEnd > maxConflictGap {
		return append(conflicts, conflict)
	}
	conflicts[last].OldEnd = conflict.OldEnd
	conflicts[last].NewEnd = conflict.NewEnd
	return conflicts
}

// within counts an edit of a region's lines from the start of the texts.
func (e Edit) within(region Edit) Edit {
	return Edit{
		OldStart: region.OldStart + e.OldStart, OldEnd: region.OldStart + e.OldEnd,
		NewStart: region.NewStart + e.NewStart, NewEnd: region.NewStart + e.NewEnd,
	}
}

// A branch is one side of a merge, with its edits of the base that are still to be merged.
type branch struct {
	*side
	edits []Edit
	// shift is how many lines the merged edits have added.
	shift int
}

func newBranch(base, text []byte) *branch {
	s := split(text)
	return &branch{side: s, edits: compare(nil, split(base), s)}
}

// next returns the line of the base at which the next edit starts.
func (b *branch) next() int {
	if len(b.edits) == 0 {
		return math.MaxInt
	}
	return b.edits[0].OldStart
}

// takeThrough takes the edits that start at or before a line of the base, and returns the line that they reach.
func (b *branch) takeThrough(end int) int {
	for ; b.next() <= end; b.edits = b.edits[1:] {
		end = max(end, b.edits[0].OldEnd)
		b.shift = b.edits[0].NewEnd - b.edits[0].OldEnd
	}
	return end
}

func (s *side) lines(from, to int) []byte { return s.text[s.starts[from]:s.starts[to]] }

// Similarity returns the share of the longer text's bytes that are in lines of both, in any order.
// Git finds renamed files by much the same measure.
func Similarity(a, b []byte) float64 {
	unmatched := map[string]int{}
	for line := range bytes.Lines(a) {
		unmatched[string(line)]++
	}
	common := 0
	for line := range bytes.Lines(b) {
		if unmatched[string(line)] > 0 {
			unmatched[string(line)]--
			common += len(line)
		}
	}
	return float64(common) / float64(max(len(a), len(b), 1))
}
