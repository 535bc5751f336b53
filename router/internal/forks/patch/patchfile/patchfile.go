// Package patchfile reads patches as people save them: a unified diff, a mail, an mbox, or several in a row.
//
// mail.go takes off what a mailer adds, tidy.go brings the diff into the form that git writes,
// and go-gitdiff parses it.
package patchfile

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/tine-search/tine/internal/textfile"
)

// A Patch is one diff.
type Patch struct {
	// Subject is that of its mail, if it came in one.
	Subject string
	Changes []*Change
}

// A Change is what a patch does to one file.
type Change struct {
	// OldPath is empty for a new file, and NewPath for a deleted one. Leading components that are no part of the repo
	// are dropped as far as the patch itself shows them.
	OldPath, NewPath string
	// Copy says that OldPath stays, though NewPath is another.
	Copy bool
	// Git says that the paths are from a git header, so that they are all relative to the same directory.
	Git   bool
	Hunks []Hunk
	// Opaque names a change that is not to a text: "binary", "symlink", "submodule" or "mode". Then there are no hunks.
	Opaque string
	// OldSum and NewSum identify a binary file's contents, if the patch has them whole.
	OldSum, NewSum *Sum
}

// Path returns the file's path after the change or, if it is deleted, before.
func (c *Change) Path() string {
	if c.NewPath == "" {
		return c.OldPath
	}
	return c.NewPath
}

// Renames reports whether the file exists on both sides, at two paths.
func (c *Change) Renames() bool { return c.OldPath != "" && c.NewPath != "" && c.OldPath != c.NewPath }

// A Hunk is some changed lines with their context.
type Hunk struct {
	// OldLine and NewLine are where its header says that it starts, from 1.
	OldLine, NewLine int
	// Heading is the rest of its header, which is usually the start of the enclosing function.
	Heading string
	Lines   []Line
}

// A Line is a line of a hunk, with its line end if it has one.
type Line struct {
	Op   Op
	Text string
}

// An Op says which side of a hunk has a line.
type Op = gitdiff.LineOp

// The values of an Op.
const (
	Context = gitdiff.OpContext
	Removed = gitdiff.OpDelete
	Added   = gitdiff.OpAdd
)

// Count returns how many of the hunk's lines have an op.
func (h *Hunk) Count(op Op) (count int) {
	for _, line := range h.Lines {
		if line.Op == op {
			count++
		}
	}
	return count
}

// Parse returns the patches in a file, of which there is at least one. An error says what is wrong with the file.
func Parse(text string) ([]Patch, error) {
	text = string(textfile.Decode([]byte(text)))
	if strings.Contains(text, "\r@@ -") && !strings.Contains(text, "\n@@ -") {
		return nil, errors.New("the patch's lines end in CR alone; convert them to LF")
	}
	if strings.HasPrefix(text, `{\rtf`) {
		return nil, errors.New("the patch was saved as rich text (RTF); save it as plain text")
	}
	var patches []Patch
	messages := splitMbox(text)
	for i, m := range messages {
		patch, err := parseMessage(m)
		if err != nil && len(messages) > 1 {
			return nil, fmt.Errorf("mail %d: %w", i+1, err)
		}
		if err != nil {
			return nil, err
		}
		// A cover letter has no diff.
		if len(patch.Changes) > 0 {
			patches = append(patches, patch)
		}
	}
	if len(patches) == 0 {
		return nil, errors.New(whyNoPatch(text))
	}
	return patches, nil
}

func parseMessage(m section) (patch Patch, _ error) {
	subject, bodies, err := readMail(m)
	if err != nil {
		return patch, err
	}
	patch.Subject = subject
	for _, body := range bodies {
		text, err := tidy(body)
		if err != nil {
			return patch, err
		}
		files, _, err := gitdiff.Parse(strings.NewReader(text))
		if err != nil {
			return patch, fmt.Errorf("the diff is damaged: %s", strings.TrimPrefix(err.Error(), "gitdiff: "))
		}
		for _, file := range files {
			change, err := newChange(file)
			if err != nil {
				return patch, err
			}
			patch.Changes = append(patch.Changes, change)
		}
	}
	return patch, nil
}

// The types of file in a git mode.
const (
	typeMask      = 0o170000
	typeSymlink   = 0o120000
	typeSubmodule = 0o160000
)

func newChange(file *gitdiff.File) (_ *Change, err error) {
	c := &Change{
		OldPath: cleanPath(file.OldName), NewPath: cleanPath(file.NewName), Copy: file.IsCopy,
		Git: file.NewOIDPrefix != "" || file.IsRename || file.IsCopy,
	}
	if c.Path() == "" {
		return nil, errors.New("the diff is damaged: a file has no name")
	}
	if c.OldPath != "" && c.NewPath != "" && !file.IsRename && !file.IsCopy {
		c.NewPath = sharedPath(c.OldPath, c.NewPath)
		c.OldPath = c.NewPath
	}
	switch kind := max(file.OldMode, file.NewMode) & typeMask; {
	case kind == typeSymlink:
		c.Opaque = "symlink"
	case kind == typeSubmodule:
		c.Opaque = "submodule"
	case file.IsBinary:
		c.Opaque = "binary"
		if c.OldSum, err = sumOf(file.ReverseBinaryFragment); err != nil {
			return nil, err
		}
		c.NewSum, err = sumOf(file.BinaryFragment)
	case len(file.TextFragments) > 0 || c.OldPath != c.NewPath:
		c.Hunks = hunksOf(file.TextFragments)
	case file.NewMode != 0 && file.NewOIDPrefix == "":
		c.Opaque = "mode"
	default:
		err = fmt.Errorf("the diff of %q has a header but no hunk; it may have been cut short", c.Path())
	}
	return c, err
}

func hunksOf(fragments []*gitdiff.TextFragment) []Hunk {
	hunks := make([]Hunk, len(fragments))
	for i, f := range fragments {
		hunks[i] = Hunk{OldLine: int(f.OldPosition), NewLine: int(f.NewPosition), Heading: f.Comment}
		hunks[i].Lines = make([]Line, len(f.Lines))
		for j, line := range f.Lines {
			hunks[i].Lines[j] = Line{Op: line.Op, Text: strings.TrimPrefix(line.Line, byteOrderMark)}
		}
	}
	return hunks
}

func cleanPath(name string) string { return path.Clean("/" + name)[1:] }

// Reverse turns the patch into the one that undoes it.
func (p *Patch) Reverse() {
	slices.Reverse(p.Changes)
	for _, c := range p.Changes {
		c.OldPath, c.NewPath = c.NewPath, c.OldPath
		c.OldSum, c.NewSum = c.NewSum, c.OldSum
		for i := range c.Hunks {
			h := &c.Hunks[i]
			h.OldLine, h.NewLine = h.NewLine, h.OldLine
			for j := range h.Lines {
				switch line := &h.Lines[j]; line.Op {
				case Added:
					line.Op = Removed
				case Removed:
					line.Op = Added
				}
			}
		}
	}
}

// whyNoPatch explains why no diff was found in a text.
func whyNoPatch(text string) string {
	switch {
	case strings.TrimSpace(text) == "":
		return "the patch is empty"
	case strings.HasPrefix(text, "\x1f\x8b") || strings.HasPrefix(text, "\xfd7zXZ"):
		return "this is a compressed file; give the patch that is in it"
	case strings.Contains(text, "\x1b["):
		return "no diff was found, but terminal colour codes were; save the patch with --no-color"
	case strings.HasPrefix(text, "\xd0\xcf\x11\xe0"):
		return "this is an Outlook message or a Word file; save the mail as .eml, or save its attachment"
	case strings.Contains(text, "Content-Type: text/html"):
		return "this mail has no diff in plain text, and its HTML is not read; send the patch as an attachment"
	case strings.Contains(text, "\x00"):
		return "this is not a patch: it has NUL bytes, so it is binary, or UTF-16 without a byte order mark"
	case strings.Contains(text, "@@ -"):
		return "no hunk starts at the beginning of a line; the patch may be indented, quoted, or inside HTML or JSON"
	}
	return "this is not a patch: it has no unified diff, such as git diff or diff -u writes"
}
