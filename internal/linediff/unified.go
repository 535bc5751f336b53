package linediff

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// DefaultContext is how many lines git and diff put around a change.
const DefaultContext = 3

// A File is one side of a patch.
type File struct {
	Path string
	Text []byte
	// Skipped counts the file's lines before Text, for a patch of part of a file.
	Skipped int
	// Heading, if set, names what encloses the lines [start, end) of Text, counted from 0. It goes in a hunk's header.
	Heading func(start, end int) string
}

// Unified returns a patch for patch -p1 and git apply, or nothing for equal texts.
// A nil side is a file that does not exist.
func Unified(before, after *File, contextLines int) []byte {
	patch := Patch{Room: math.MaxInt}
	patch.write(nil, before, after, contextLines)
	return patch.Text
}

// A Patch keeps a window of a unified diff, and counts all of it.
type Patch struct {
	// Text has up to Room bytes of the diff, from Offset on.
	Offset, Room int
	Text         []byte
	// Size is the length of the whole diff, and Added and Removed count its lines.
	Size, Added, Removed int
}

// Fill computes the diff that Unified returns. It stops when the context ends.
func (p *Patch) Fill(ctx context.Context, before, after *File, contextLines int) error {
	p.write(ctx.Done(), before, after, contextLines)
	return ctx.Err()
}

func (p *Patch) add(text []byte) {
	from := min(max(p.Offset-p.Size, 0), len(text))
	p.Size += len(text)
	text = text[from:]
	p.Text = append(p.Text, text[:min(len(text), p.Room-len(p.Text))]...)
}

func (p *Patch) printf(format string, args ...any) { p.add(fmt.Appendf(nil, format, args...)) }

func (p *Patch) write(done <-chan struct{}, before, after *File, contextLines int) {
	oldName := "/dev/null"
	newName := "/dev/null"
	var mode, emptyIndex string
	switch {
	case before == nil:
		before = &File{Path: after.Path}
		newName = quote("b/" + after.Path)
		mode = "new file mode 100644\n"
		emptyIndex = "index 0000000..e69de29\n"
	case after == nil:
		after = &File{Path: before.Path}
		oldName = quote("a/" + before.Path)
		mode = "deleted file mode 100644\n"
		emptyIndex = "index e69de29..0000000\n"
	case bytes.Equal(before.Text, after.Text):
		return
	default:
		oldName = quote("a/" + before.Path)
		newName = quote("b/" + after.Path)
	}
	p.printf("diff --git %s %s\n%s", quote("a/"+before.Path), quote("b/"+after.Path), mode)
	a, b := split(before.Text), split(after.Text)
	edits := compare(done, a, b)
	if len(edits) == 0 {
		// An empty file has no hunk, and patch knows it by git's name for no bytes.
		p.add([]byte(emptyIndex))
		return
	}
	p.printf("--- %s\n+++ %s\n", oldName, newName)
	p.Text = slices.Grow(p.Text, min(changedBytes(a, b, edits)*9/8, p.Room-len(p.Text)))
	for len(edits) > 0 && !isClosed(done) {
		n := 1
		for n < len(edits) && edits[n].OldStart-edits[n-1].OldEnd <= 2*contextLines {
			n++
		}
		first, last := edits[0], edits[n-1]
		lead := min(contextLines, first.OldStart)
		trail := min(contextLines, a.count()-last.OldEnd)
		p.printf("@@ -%s +%s @@%s\n",
			span(before.Skipped+first.OldStart-lead, before.Skipped+last.OldEnd+trail),
			span(after.Skipped+first.NewStart-lead, after.Skipped+last.NewEnd+trail),
			heading(before, after, edits[:n]))
		at := first.OldStart - lead
		for _, edit := range edits[:n] {
			a.print(p, ' ', at, edit.OldStart)
			a.print(p, '-', edit.OldStart, edit.OldEnd)
			b.print(p, '+', edit.NewStart, edit.NewEnd)
			at = edit.OldEnd
			p.Removed += edit.OldEnd - edit.OldStart
			p.Added += edit.NewEnd - edit.NewStart
		}
		a.print(p, ' ', at, at+trail)
		edits = edits[n:]
	}
}

// changedBytes is the size of the lines that some edits remove and add, with their marks.
func changedBytes(a, b *side, edits []Edit) (size int) {
	for _, e := range edits {
		size += len(a.lines(e.OldStart, e.OldEnd)) + e.OldEnd - e.OldStart
		size += len(b.lines(e.NewStart, e.NewEnd)) + e.NewEnd - e.NewStart
	}
	return size
}

// heading returns the end of a hunk's header: the heading of its first edit that has one.
func heading(before, after *File, edits []Edit) string {
	for _, edit := range edits {
		name := ""
		if before.Heading != nil && edit.OldEnd > edit.OldStart {
			name = before.Heading(edit.OldStart, edit.OldEnd)
		}
		if name == "" && after.Heading != nil && edit.NewEnd > edit.NewStart {
			name = after.Heading(edit.NewStart, edit.NewEnd)
		}
		if words := strings.Fields(name); len(words) > 0 {
			return " " + strings.Join(words, " ")
		}
	}
	return ""
}

func span(start, end int) string {
	switch end - start {
	case 0:
		return fmt.Sprintf("%d,0", start)
	case 1:
		return fmt.Sprint(end)
	}
	return fmt.Sprintf("%d,%d", start+1, end-start)
}

func (s *side) print(patch *Patch, mark byte, from, to int) {
	for i := from; i < to; i++ {
		line := s.line(i)
		patch.add([]byte{mark})
		patch.add(line)
		if line[len(line)-1] != '\n' {
			patch.add([]byte("\n\\ No newline at end of file\n"))
		}
	}
}

// quote writes a name as a C string if a patch's header could not hold it otherwise.
func quote(name string) string {
	special := func(r rune) bool { return r == '"' || r == '\\' || r == utf8.RuneError || !unicode.IsPrint(r) }
	if !strings.ContainsFunc(name, special) && !strings.Contains(name, " ") {
		return name
	}
	quoted := []byte{'"'}
	for _, c := range []byte(name) {
		switch {
		case c == '"' || c == '\\':
			quoted = append(quoted, '\\', c)
		case c < ' ' || c > '~':
			quoted = fmt.Appendf(quoted, `\%03o`, c)
		default:
			quoted = append(quoted, c)
		}
	}
	return string(append(quoted, '"'))
}
