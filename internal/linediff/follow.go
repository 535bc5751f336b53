package linediff

import (
	"bytes"
	"context"
	"slices"
	"unicode"
)

const (
	// maxReplacement is the most lines on either side of an edit in which an edited line is looked for.
	// In a longer edit, as in a generated table, some line is similar by chance.
	maxReplacement = 40
	// minSharedWords is the share of its words that a line keeps when it is edited.
	minSharedWords = 0.6
	// minMovedWords keeps a brace or a keyword from being taken for a line that has moved.
	minMovedWords = 3
)

// A Place is where a line of an old text is in a new one.
type Place struct {
	// Line counts from 0. If the line is gone, it is the nearest that is left.
	Line             int
	IsEdited, IsGone bool
}

// Follow finds a line of one text, counted from 0, in another. The line may have been edited or moved.
func Follow(ctx context.Context, before, after []byte, line int) (Place, error) {
	old, now := split(before), split(after)
	last := max(now.count()-1, 0)
	if line >= old.count() {
		return Place{Line: last, IsGone: true}, nil
	}
	shift := 0
	for _, edit := range compare(ctx.Done(), old, now) {
		if line < edit.OldStart {
			break
		}
		if line < edit.OldEnd {
			nearest := min(max(min(line+shift, edit.NewEnd-1), edit.NewStart), last)
			found := findMoved(old, now, line)
			if found < 0 {
				found = findEdited(old.line(line), now, edit, nearest)
			}
			if found < 0 {
				return Place{Line: nearest, IsGone: true}, ctx.Err()
			}
			return Place{Line: found, IsEdited: !bytes.Equal(old.line(line), now.line(found))}, ctx.Err()
		}
		shift = edit.NewEnd - edit.OldEnd
	}
	return Place{Line: line + shift}, ctx.Err()
}

// findMoved returns the new number of a line that each text has once, whatever its indentation, or -1.
func findMoved(old, now *side, line int) int {
	text := bytes.TrimSpace(old.line(line))
	if len(wordsOf(text)) < minMovedWords || old.indexOfOnly(text) < 0 {
		return -1
	}
	return now.indexOfOnly(text)
}

func (s *side) indexOfOnly(trimmed []byte) int {
	found := -1
	for i := range s.count() {
		if bytes.Equal(bytes.TrimSpace(s.line(i)), trimmed) {
			if found >= 0 {
				return -1
			}
			found = i
		}
	}
	return found
}

// findEdited returns the line of an edit's replacement that is most like a text, or -1. Of equals it takes the nearest.
func findEdited(text []byte, now *side, edit Edit, nearest int) int {
	if edit.NewEnd-edit.NewStart == edit.OldEnd-edit.OldStart && likeness(text, now.line(nearest)) == 1 {
		return nearest // However long the edit is, as when line ends change.
	}
	if max(edit.OldEnd-edit.OldStart, edit.NewEnd-edit.NewStart) > maxReplacement {
		return -1
	}
	distance := func(line int) int { return max(line-nearest, nearest-line) }
	best := -1
	bestShare := minSharedWords
	for i := edit.NewStart; i < edit.NewEnd; i++ {
		share := likeness(text, now.line(i))
		if share > bestShare || share == bestShare && (best < 0 || distance(i) < distance(best)) {
			best = i
			bestShare = share
		}
	}
	return best
}

// likeness is the Dice coefficient of two lines' words, or 1 if they differ only in indentation and line ends.
func likeness(a, b []byte) float64 {
	if bytes.Equal(bytes.TrimSpace(a), bytes.TrimSpace(b)) {
		return 1
	}
	ours, theirs := wordsOf(a), wordsOf(b)
	total := len(ours) + len(theirs)
	shared := 0
	for _, word := range ours {
		if at := slices.IndexFunc(theirs, func(other []byte) bool { return bytes.Equal(word, other) }); at >= 0 {
			theirs[at] = nil
			shared++
		}
	}
	return float64(2*shared) / float64(max(total, 1))
}

// wordsOf returns the words at the start of a line, which are enough to recognise it.
func wordsOf(line []byte) [][]byte {
	const maxBytes = 1000
	return bytes.FieldsFunc(line[:min(len(line), maxBytes)], func(r rune) bool {
		return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}
