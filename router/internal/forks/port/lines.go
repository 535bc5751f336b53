package port

import (
	"bytes"
	"sort"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/cxx/token"
	"github.com/tine-search/tine/internal/linediff"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// An ownFile is a file of the repo that has your code.
type ownFile struct {
	*solve.File
	// after is the file once the rest has moved: the same, or onto's version with your lines merged in.
	after wire.FileID
	// isWhole says that all of it is yours. Otherwise the spans are, in order.
	isWhole bool
	spans   []span
	// shifts are the edits that make onto's file from the merged one.
	shifts []linediff.Edit
}

// A span is some bytes of yours, with where they start before and afterwards.
type span struct{ before, after, length int32 }

// names returns the offsets of the names in your code, before and afterwards.
func (f *ownFile) names(source *sema.Source) (old, current []int32) {
	if f.isWhole {
		old = source.Names(0, int32(len(source.Text)))
		return old, old
	}
	for _, s := range f.spans {
		for _, offset := range source.Names(s.before, s.before+s.length) {
			old = append(old, offset)
			current = append(current, offset-s.before+s.after)
		}
	}
	return old, current
}

// forward returns where a byte of yours is afterwards. It returns false for any other.
func (f *ownFile) forward(offset int32) (int32, bool) {
	return f.translate(offset, func(s span) (from, to int32) { return s.before, s.after })
}

// backward is the inverse of forward.
func (f *ownFile) backward(offset int32) (int32, bool) {
	return f.translate(offset, func(s span) (from, to int32) { return s.after, s.before })
}

// hasAfterwards says whether a byte of the later file is yours. The file may be nil.
func (f *ownFile) hasAfterwards(offset int32) bool {
	if f == nil {
		return false
	}
	_, isOwn := f.backward(offset)
	return isOwn
}

func (f *ownFile) translate(offset int32, starts func(span) (from, to int32)) (int32, bool) {
	if f.isWhole {
		return offset, true
	}
	i := sort.Search(len(f.spans), func(i int) bool {
		from, _ := starts(f.spans[i])
		return offset < from+f.spans[i].length
	})
	if i == len(f.spans) {
		return 0, false
	}
	from, to := starts(f.spans[i])
	return offset - from + to, offset >= from
}

// ontoLine returns the line of onto's file that a line of the merged one is, or is nearest to.
func (f *ownFile) ontoLine(line int) int {
	i := sort.Search(len(f.shifts), func(i int) bool { return f.shifts[i].OldStart >= line })
	if i == 0 {
		return line
	}
	edit := f.shifts[i-1]
	return max(line-edit.OldEnd+edit.NewEnd, edit.NewStart+1)
}

// A text is cut into lines, which count from 0.
type text struct {
	bytes []byte
	// starts has the offset of each line, and then the length.
	starts []int32
}

func newText(content []byte) text {
	t := text{bytes: content, starts: []int32{0}}
	for line := range bytes.Lines(content) {
		t.starts = append(t.starts, t.starts[len(t.starts)-1]+int32(len(line)))
	}
	return t
}

func (t text) lines(from, to int) []byte { return t.bytes[t.starts[from]:t.starts[to]] }

// takeAlong sets the file's spans to the lines that it adds to base, and returns onto with its edits merged in.
// It returns nil if the file itself serves afterwards: where onto changes nothing, or merging unbalances the braces.
func (f *ownFile) takeAlong(own, base, onto []byte) []byte {
	m := merger{
		own: newText(own), onto: newText(onto), ours: linediff.Edits(base, own), theirs: linediff.Edits(base, onto),
	}
	isChanged := len(m.theirs) > 0
	m.run()
	f.isWhole = false
	f.spans = m.spans
	if isChanged && len(m.merged) > 0 && braceDepth(m.merged)-braceDepth(onto) == braceDepth(own)-braceDepth(base) {
		f.shifts = linediff.Edits(m.merged, onto)
		return m.merged
	}
	for i := range f.spans {
		f.spans[i].after = f.spans[i].before
	}
	return nil
}

// A merger merges three ways. Where the two sides' edits overlap, it takes yours, so none of your lines is lost.
type merger struct {
	own, onto text
	// ours and theirs are the edits of the base that are left. The shifts are how many lines the earlier ones added.
	ours, theirs         []linediff.Edit
	ourShift, theirShift int

	merged []byte
	spans  []span
}

func (m *merger) run() {
	copied := 0
	for len(m.ours) > 0 {
		for len(m.theirs) > 0 && m.theirs[0].OldEnd <= m.ours[0].OldStart && !isSameInsertion(m.theirs[0], m.ours[0]) {
			m.takeTheirs()
		}
		start := m.ours[0].OldStart
		if len(m.theirs) > 0 {
			start = min(start, m.theirs[0].OldStart)
		}
		m.append(m.onto.lines(copied, start+m.theirShift))
		copied = m.takeOverlapping(start) + m.theirShift
	}
	m.append(m.onto.lines(copied, len(m.onto.starts)-1))
}

// isSameInsertion is true where both sides add as many lines at one place, as when onto has your change already.
func isSameInsertion(a, b linediff.Edit) bool {
	return a.OldStart == b.OldStart && a.OldEnd == b.OldEnd && a.NewEnd-a.NewStart == b.NewEnd-b.NewStart
}

func (m *merger) takeTheirs() {
	m.theirShift = m.theirs[0].NewEnd - m.theirs[0].OldEnd
	m.theirs = m.theirs[1:]
}

// takeOverlapping appends your version of the base's lines from start to the end of the edits that overlap there.
func (m *merger) takeOverlapping(start int) (end int) {
	first := start + m.ourShift
	if len(m.theirs) > 0 && isSameInsertion(m.theirs[0], m.ours[0]) {
		m.takeTheirs()
	}
	taken := 0
	for {
		switch {
		case taken == 0 || taken < len(m.ours) && m.ours[taken].OldStart < end:
			end = max(end, m.ours[taken].OldEnd)
			m.ourShift = m.ours[taken].NewEnd - m.ours[taken].OldEnd
			taken++
		case len(m.theirs) > 0 && m.theirs[0].OldStart < end:
			end = max(end, m.theirs[0].OldEnd)
			m.takeTheirs()
		default:
			m.appendOwn(first, end+m.ourShift, m.ours[:taken])
			m.ours = m.ours[taken:]
			return end
		}
	}
}

func (m *merger) appendOwn(from, to int, edits []linediff.Edit) {
	lines := m.own.lines(from, to)
	m.append(lines)
	shift := int32(len(m.merged)-len(lines)) - m.own.starts[from]
	for _, edit := range edits {
		if start := m.own.starts[edit.NewStart]; edit.NewEnd > edit.NewStart {
			m.spans = append(m.spans, span{start, start + shift, m.own.starts[edit.NewEnd] - start})
		}
	}
}

func (m *merger) append(lines []byte) {
	if len(m.merged) > 0 && len(lines) > 0 && m.merged[len(m.merged)-1] != '\n' {
		m.merged = append(m.merged, '\n')
	}
	m.merged = append(m.merged, lines...)
}

// braceDepth counts the braces that a text leaves open, in all arms of its conditionals.
func braceDepth(content []byte) (depth int) {
	lexer := token.NewLexer(&token.File{Text: string(content)}, 0, int32(len(content)))
	for t := lexer.Next(); t.Kind != token.EOF; t = lexer.Next() {
		switch t.Text {
		case "{":
			depth++
		case "}":
			depth--
		}
	}
	return depth
}
