package cxx

import (
	"context"
	"strings"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/synopsis"
	"github.com/tine-search/tine/internal/lang/cxx/token"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// The lines around a symbol's name that are read for its signature, and above it for its comment.
const (
	maxSignatureLines = 24
	maxCommentLines   = 80
)

// ExcerptLines returns the range of lines that Signature needs, and with a comment also Comment.
func ExcerptLines(s *symbol.Symbol, withComment bool) (first, last int) {
	first = max(min(s.FirstLine, s.Line), s.Line-maxSignatureLines, 1)
	if withComment {
		first = max(first-maxCommentLines, 1)
	}
	return first, min(max(s.LastLine, s.Line), s.Line+maxSignatureLines)
}

// An Excerpt is some lines of a file.
type Excerpt struct {
	file *token.File
	// skipped is the number of lines before them.
	skipped int
}

// NewExcerpt takes the text of the lines from a first one on.
func NewExcerpt(text string, first int) Excerpt { return Excerpt{&token.File{Text: text}, first - 1} }

// Signature returns the declaration of a symbol of an outline.
func (e Excerpt) Signature(s *symbol.Symbol) string {
	first, last := ExcerptLines(s, false)
	start, _ := e.file.Line(first - e.skipped)
	_, end := e.file.Line(last - e.skipped)
	name, lineEnd := e.file.Line(s.Line - e.skipped)
	if name += int32(s.Column - 1); name >= lineEnd {
		return ""
	}
	switch s.Kind {
	case symbol.Macro:
		return synopsis.MacroSignature(e.file, name)
	case symbol.Enumerator:
		signature, _, _ := strings.Cut(synopsis.Signature(e.file, name, name, lineEnd), ",")
		return strings.TrimRight(signature, " }")
	}
	return synopsis.Signature(e.file, start, name, end)
}

// Comment returns a symbol's doc comment.
func (e Excerpt) Comment(s *symbol.Symbol) string {
	first, _ := ExcerptLines(s, false)
	return synopsis.Comment(e.file, first-e.skipped, s.Line-e.skipped)
}

// Whole returns all of a file as an excerpt.
func (r *Resolver) Whole(ctx context.Context, f *solve.File) (Excerpt, error) {
	loaded, err := r.load(ctx, []wire.FileID{f.FileID})
	if err != nil || loaded[0] == nil {
		return NewExcerpt("", 1), err
	}
	return Excerpt{file: loaded[0].File.File}, nil
}
