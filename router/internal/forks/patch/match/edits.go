package match

import (
	"slices"

	"github.com/tine-search/tine/router/internal/forks/patch/patchfile"
)

// An editRun is one run of changed lines of a hunk, with the context next to it. Its sides are the keys of their lines.
type editRun struct{ before, after []uint32 }

const (
	// editContext is how many lines on each side place an edit.
	editContext = 2
	// minEditWeight keeps out an edit whose old side is only braces and the like, which are everywhere.
	minEditWeight = lineWeight / 2
)

// splitEdits returns the edits that change code, and not only comments or layout.
func (h *hunk) splitEdits() (edits []editRun) {
	isContext := func(i int) bool { return i >= 0 && i < len(h.Lines) && h.Lines[i].Op == patchfile.Context }
	for start := h.leading; start < len(h.Lines)-h.trailing; {
		end := start
		for end < len(h.Lines) && !isContext(end) {
			end++
		}
		from, to := start, end
		for start-from < editContext && isContext(from-1) {
			from--
		}
		for to-end < editContext && isContext(to) {
			to++
		}
		if e, changesCode := h.newEdit(h.Lines[from:to]); changesCode && from < start && end < to {
			edits = append(edits, e)
		}
		for start = end; isContext(start); {
			start++
		}
	}
	return edits
}

func (h *hunk) newEdit(lines []patchfile.Line) (e editRun, changesCode bool) {
	var oldCode, newCode []token
	for _, line := range lines {
		code := line.Text[:commentStart(line.Text)]
		if line.Op != patchfile.Added {
			e.before = append(e.before, keyOf(line.Text))
			oldCode = h.appendLine(oldCode, code, 0, false)
		}
		if line.Op != patchfile.Removed {
			e.after = append(e.after, keyOf(line.Text))
			newCode = h.appendLine(newCode, code, 0, false)
		}
	}
	weight := 0
	for _, t := range oldCode {
		weight += int(t.weight)
	}
	return e, weight >= minEditWeight && !slices.Equal(oldCode, newCode)
}

// hasSomeEdits reports whether some lines have a part of the hunk's edits, and the old code of all the others.
// Changes that are near each other share a hunk, where a large one that is there would hide a small one that is not.
// If any edit is there in neither form, the fork has reworked the code, and may have dropped the others on purpose.
func (s *search) hasSomeEdits(window span) bool {
	edits := s.hunk.edits()
	if len(edits) < 2 {
		return false
	}
	keys := make([]uint32, 0, window.end-window.start)
	places := map[uint32][]int{}
	for i := window.start; i < window.end; i++ {
		key := keyOf(s.text.line(i))
		places[key] = append(places[key], len(keys))
		keys = append(keys, key)
	}
	has := func(side []uint32) bool {
		return slices.ContainsFunc(places[side[0]], func(i int) bool {
			return slices.Equal(keys[i:min(i+len(side), len(keys))], side)
		})
	}
	applied := 0
	for _, e := range edits {
		if has(e.after) {
			applied++
		} else if !has(e.before) {
			return false
		}
	}
	return applied > 0 && applied < len(edits)
}
