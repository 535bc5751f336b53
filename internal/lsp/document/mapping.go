package document

import (
	"context"
	"slices"
	"sort"
	"strings"

	"github.com/tine-search/tine/internal/linediff"
)

// A Mapping takes offsets from one version of a text to another. It is not safe for concurrent use.
//
// Lines are compared without their ends. A line that has moved is followed if no other changed line is like it, and
// within the other changed lines the tokens are compared, so that a name survives indentation and reformatting.
type Mapping struct {
	from, to *Text
	edits    []linediff.Edit
	// movedTo has the lines that have moved, and movedFrom is its inverse. They are made when first needed.
	movedTo, movedFrom map[int]int
	// tokens has the starts of the tokens that each edit keeps.
	tokens map[linediff.Edit]map[int]int
}

// Compare returns the mapping from one text to another.
func Compare(ctx context.Context, from, to *Text) (m *Mapping, err error) {
	m = &Mapping{from: from, to: to}
	if from.Content != to.Content {
		m.edits, err = linediff.EditsContext(ctx, withLF(from), withLF(to))
	}
	return m, err
}

func withLF(t *Text) []byte {
	lines := make([]byte, 0, len(t.Content)+1)
	for line := range t.Lines() {
		// An editor may add or drop the final line end.
		if text := t.Line(line); text != "" || line < t.Lines()-1 {
			lines = append(append(lines, text...), '\n')
		}
	}
	return lines
}

// Reverse returns the mapping in the other direction.
func (m *Mapping) Reverse() *Mapping {
	reverse := &Mapping{from: m.to, to: m.from}
	for _, e := range m.edits {
		reverse.edits = append(reverse.edits,
			linediff.Edit{OldStart: e.NewStart, OldEnd: e.NewEnd, NewStart: e.OldStart, NewEnd: e.OldEnd})
	}
	return reverse
}

// IsIdentity reports whether the texts have the same lines.
func (m *Mapping) IsIdentity() bool { return len(m.edits) == 0 }

// editAt returns the edit that changes a line. If there is none, it returns the line's number in the other text.
func (m *Mapping) editAt(line int) (edit *linediff.Edit, unchanged int) {
	i := sort.Search(len(m.edits), func(i int) bool { return m.edits[i].OldStart > line }) - 1
	switch {
	case i < 0:
		return nil, line
	case line < m.edits[i].OldEnd:
		return &m.edits[i], 0
	}
	return nil, line - m.edits[i].OldEnd + m.edits[i].NewEnd
}

// Offset maps an offset, and reports false if the other text lacks what is there.
func (m *Mapping) Offset(offset int) (int, bool) {
	line := m.from.LineOf(offset)
	edit, target := m.editAt(line)
	if edit == nil {
		return min(m.to.LineSpan(target).Start+offset-m.from.LineSpan(line).Start, len(m.to.Content)), true
	}
	if target, hasMoved := m.movedLines()[line]; hasMoved {
		within := offset - contentStart(m.from, line)
		return min(contentStart(m.to, target)+max(within, 0), len(m.to.Content)), true
	}
	kept := m.keptTokens(*edit)
	if mapped, isKept := kept[offset]; isKept {
		return mapped, true
	}
	start := m.from.WordAt(offset).Start
	mapped, isKept := kept[start]
	return mapped + offset - start, isKept
}

// Line maps a line. A changed one goes to the nearest line of its replacement.
func (m *Mapping) Line(line int) int {
	edit, target := m.editAt(line)
	if edit == nil {
		return target
	}
	if target, hasMoved := m.movedLines()[line]; hasMoved {
		return target
	}
	return max(min(edit.NewStart+line-edit.OldStart, edit.NewEnd-1), edit.NewStart)
}

// Changes reports whether an edit is among the lines from first to last.
func (m *Mapping) Changes(first, last int) bool {
	i := sort.Search(len(m.edits), func(i int) bool { return m.edits[i].OldEnd > first })
	return i < len(m.edits) && m.edits[i].OldStart <= last
}

// ChangesWord reports whether a word is on a changed line of either text.
func (m *Mapping) ChangesWord(word string) bool {
	return slices.ContainsFunc(m.edits, func(e linediff.Edit) bool {
		changed := m.from.Slice(linesOf(m.from, e.OldStart, e.OldEnd)) + "\n" +
			m.to.Slice(linesOf(m.to, e.NewStart, e.NewEnd))
		return New(changed).Has(word)
	})
}

func linesOf(t *Text, start, end int) Span {
	return Span{t.LineSpan(start).Start, t.LineSpan(end).Start}
}

// contentStart returns the offset after a line's indentation.
func contentStart(t *Text, line int) int {
	return t.LineSpan(line).End - len(strings.TrimLeft(t.Line(line), " \t"))
}

func (m *Mapping) movedLines() map[int]int {
	if m.movedTo != nil {
		return m.movedTo
	}
	from, to := map[string][]int{}, map[string][]int{}
	add := func(lines map[string][]int, t *Text, start, end int) {
		for line := start; line < end; line++ {
			text := strings.Trim(t.Line(line), " \t")
			lines[text] = append(lines[text], line)
		}
	}
	for _, e := range m.edits {
		add(from, m.from, e.OldStart, e.OldEnd)
		add(to, m.to, e.NewStart, e.NewEnd)
	}
	m.movedTo, m.movedFrom = map[int]int{}, map[int]int{}
	for text, lines := range from {
		if len(lines) == 1 && len(to[text]) == 1 {
			m.movedTo[lines[0]] = to[text][0]
			m.movedFrom[to[text][0]] = lines[0]
		}
	}
	return m.movedTo
}

func (m *Mapping) keptTokens(edit linediff.Edit) map[int]int {
	if m.tokens == nil {
		m.tokens = map[linediff.Edit]map[int]int{}
	}
	if m.tokens[edit] == nil {
		from := tokenize(m.from, edit.OldStart, edit.OldEnd, m.movedLines())
		to := tokenize(m.to, edit.NewStart, edit.NewEnd, m.movedFrom)
		m.tokens[edit] = pairTokens(from, to)
	}
	return m.tokens[edit]
}
