package match

import (
	"slices"
	"strings"
	"sync"

	"github.com/tine-search/tine/router/internal/forks/patch/patchfile"
)

// A hunk is prepared once, for all the texts that it is matched against. It is safe for concurrent use.
type hunk struct {
	*patchfile.Hunk
	tokenizer
	before, after image
	// leading and trailing count the lines of context at its ends.
	leading, trailing int
	// onlyLineEnds says that the hunk changes nothing else, so that they must be compared too.
	onlyLineEnds bool
	// changesTokens is false for a hunk that changes only white space.
	changesTokens bool
	// function is the part of the heading that is likely to outlive changes to the line that it came from.
	function string
	// change is what the hunk does to the tokens.
	change func() difference
	edits  func() []editRun
}

// An image is one side of a hunk: the context, and the removed lines or the added ones.
type image struct {
	lines []string
	// start is the line at which the header puts it, from 0.
	start int
	// longest indexes the line that is searched for.
	longest int
	tokens  []token
	// weight is that of all its tokens, and contextWeight that of those on lines of context.
	weight, contextWeight int
}

// maxLinesByWords is the size of the largest hunk that is compared word by word.
const maxLinesByWords = 2000

func newHunk(source *patchfile.Hunk) *hunk {
	h := &hunk{Hunk: source, tokenizer: byWords, function: functionOf(source.Heading)}
	if len(source.Lines) > maxLinesByWords {
		h.tokenizer = byLines
	}
	h.before = h.newImage(patchfile.Added, source.OldLine)
	h.after = h.newImage(patchfile.Removed, source.NewLine)
	for source.Lines[h.leading].Op == patchfile.Context {
		h.leading++
	}
	for source.Lines[len(source.Lines)-1-h.trailing].Op == patchfile.Context {
		h.trailing++
	}
	h.onlyLineEnds = slices.EqualFunc(h.before.lines, h.after.lines, func(a, b string) bool {
		return withoutEnd(a) == withoutEnd(b)
	})
	h.changesTokens = !slices.EqualFunc(h.before.tokens, h.after.tokens, func(a, b token) bool { return a.key == b.key })
	h.change = sync.OnceValue(h.measureChange)
	h.edits = sync.OnceValue(h.splitEdits)
	return h
}

func (h *hunk) newImage(without patchfile.Op, headerLine int) (m image) {
	for _, line := range h.Lines {
		if line.Op == without {
			continue
		}
		m.tokens = h.appendLine(m.tokens, line.Text, len(m.lines), line.Op != patchfile.Context)
		m.lines = append(m.lines, line.Text)
		if len(line.Text) > len(m.lines[m.longest]) {
			m.longest = len(m.lines) - 1
		}
	}
	for _, t := range m.tokens {
		m.weight += int(t.weight)
		if !t.changed {
			m.contextWeight += int(t.weight)
		}
	}
	// The header of an empty side names the line before it.
	m.start = max(headerLine-min(len(m.lines), 1), 0)
	return m
}

func (m *image) content() string { return strings.Join(m.lines, "") }

func (h *hunk) hasContext() bool { return h.leading+h.trailing > 0 }

// isAt reports whether a text has an image's very lines, starting at one of its own.
func (h *hunk) isAt(m *image, t *text, start int) bool {
	if start < 0 || start+len(m.lines) > t.count() {
		return false
	}
	for i, line := range m.lines {
		if has := t.line(start + i); has != line && (h.onlyLineEnds || withoutEnd(has) != withoutEnd(line)) {
			return false
		}
	}
	return true
}

// fitsEnds reports whether a span is at the start or end of the text, if the hunk's lack of context there says so.
func (h *hunk) fitsEnds(t *text, s span) bool {
	atStart := h.leading == 0 && h.OldLine <= 1
	return !h.hasContext() || (!atStart || s.start == 0) && (h.trailing > 0 || s.end == t.count())
}

// functionOf returns the name before a heading's first parenthesis, or else all of it.
func functionOf(heading string) string {
	before, _, found := strings.Cut(heading, "(")
	words := strings.Fields(before)
	if !found || len(words) == 0 {
		// Tine's own headings are qualified names, of which a definition may spell out only the end.
		if i := strings.LastIndex(heading, "::"); i >= 0 && len(words) == 1 {
			return heading[i+len("::"):]
		}
		return heading
	}
	return strings.TrimLeft(words[len(words)-1], "*&") + "("
}

func (h *hunk) namesFunction() bool { return strings.HasSuffix(h.function, "(") }

// maxHeadingDistance bounds the lines that are searched for a heading.
const maxHeadingDistance = 3000

// isUnderHeading reports whether diff would give the hunk its heading if it started at a line:
// by default that is the last line before it that starts with a letter.
func (h *hunk) isUnderHeading(t *text, start int) bool {
	if h.function == "" {
		return false
	}
	for i := min(start, t.count()) - 1; i >= max(start-maxHeadingDistance, 0); i-- {
		if line := t.line(i); startsDefinition(line) {
			return strings.Contains(line, h.function)
		}
	}
	return false
}

func startsDefinition(line string) bool {
	return line != "" && ('a' <= line[0]|0x20 && line[0]|0x20 <= 'z' || line[0] == '_')
}
