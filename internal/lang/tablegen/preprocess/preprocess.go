// Package preprocess follows a TableGen program's includes and #ifdefs. No macro is defined at the start.
package preprocess

import (
	"fmt"
	"slices"

	"github.com/tine-search/tine/internal/lang/tablegen/lexer"
	"github.com/tine-search/tine/internal/lang/tablegen/syntax"
)

const (
	maxDepth = 100
	// maxBytes bounds the text of a program, with a file counted each time that it is read. LLVM's largest has 8 MB.
	maxBytes = 128 << 20
	// includeBytes is what an include or a directive counts as.
	includeBytes = 1 << 10
)

// An Opener returns the file that an include names, and its path. The file is nil if there is none.
type Opener func(from, name string) (path string, file *syntax.File)

// Read preprocesses a root file. Its error is a *syntax.LimitError.
func Read(path string, file *syntax.File, open Opener) (*syntax.Source, error) {
	r := reader{open: open, macros: map[string]bool{}}
	root := r.read(path, file)
	return root, r.err
}

type reader struct {
	open   Opener
	macros map[string]bool
	depth  int
	bytes  int
	err    error
}

// empty stands for a file of which all is disabled, as by an include guard.
var empty = syntax.Parse(nil)

func (r *reader) read(path string, file *syntax.File) *syntax.Source {
	source := &syntax.Source{File: file, Path: path, Included: map[int]*syntax.Source{}}
	var c conditions
	directives := file.Directives
	for _, include := range file.Includes {
		for ; len(directives) > 0 && directives[0].Start < include.Whole.Start; directives = directives[1:] {
			c.apply(directives[0], r.macros)
		}
		if c.isEnabled() && r.err == nil {
			r.include(source, include)
		}
	}
	for _, directive := range directives {
		c.apply(directive, r.macros)
	}
	r.bytes += includeBytes * (1 + len(file.Includes) + len(file.Directives))
	disabled := c.finish(len(file.Text))
	if len(disabled) == 1 && covers(disabled[0], file.Statements) {
		return &syntax.Source{File: empty, Path: path}
	}
	r.bytes += len(file.Text)
	if len(disabled) > 0 {
		source.File = syntax.Parse(blank(file.Text, disabled))
	}
	return source
}

func (r *reader) include(from *syntax.Source, include *syntax.Statement) {
	at := syntax.Pos{Source: from, Offset: include.Whole.Start}
	switch {
	case r.depth == maxDepth:
		r.err = &syntax.LimitError{Pos: at, Reason: fmt.Sprintf("includes nest more than %d deep", maxDepth)}
	case r.bytes > maxBytes:
		r.err = &syntax.LimitError{Pos: at, Reason: fmt.Sprintf("the included files pass %d MiB", maxBytes>>20)}
	default:
		if path, file := r.open(from.Path, from.IncludedPath(include)); file != nil {
			r.depth++
			from.Included[at.Offset] = r.read(path, file)
			r.depth--
		}
	}
}

func covers(span syntax.Span, statements []*syntax.Statement) bool {
	return len(statements) == 0 ||
		span.Start <= statements[0].Whole.Start && statements[len(statements)-1].Whole.End <= span.End
}

// blank replaces some spans with spaces, so that all else keeps its offset and line.
func blank(text []byte, spans []syntax.Span) []byte {
	text = slices.Clone(text)
	for _, span := range spans {
		for i := span.Start; i < span.End; i++ {
			if text[i] != '\n' {
				text[i] = ' '
			}
		}
	}
	return text
}

// conditions follows the directives of one file.
type conditions struct {
	depth int
	// disabledAt is the depth of the #ifdef that disables the text, or zero.
	disabledAt int
	disabled   []syntax.Span
}

func (c *conditions) isEnabled() bool { return c.disabledAt == 0 }

func (c *conditions) apply(d lexer.Directive, macros map[string]bool) {
	switch d.Keyword {
	case "define":
		if c.isEnabled() {
			macros[d.Macro] = true
		}
	case "ifdef", "ifndef":
		c.depth++
		if c.isEnabled() && macros[d.Macro] != (d.Keyword == "ifdef") {
			c.disable(d.End)
		}
	case "else":
		if c.depth > 0 && c.isEnabled() {
			c.disable(d.End)
		} else {
			c.endArm(d.Start)
		}
	case "endif":
		c.endArm(d.Start)
		c.depth = max(c.depth-1, 0)
	}
}

func (c *conditions) disable(from int) {
	c.disabledAt = c.depth
	c.disabled = append(c.disabled, syntax.Span{Start: from})
}

func (c *conditions) endArm(at int) {
	if !c.isEnabled() && c.disabledAt == c.depth {
		c.disabledAt = 0
		c.disabled[len(c.disabled)-1].End = at
	}
}

// finish returns the disabled spans. An arm that is not closed ends with the file.
func (c *conditions) finish(end int) []syntax.Span {
	c.depth = c.disabledAt
	c.endArm(end)
	return c.disabled
}
