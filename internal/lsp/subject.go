package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/lsp/document"
)

// A subject is the name under the cursor.
type subject struct {
	file *file
	span document.Span
	// targets has none if there is no name, and several for some guesses, the likeliest first.
	targets []target
	// guess is the reason, if the targets are not certain. Tine may have its own doubts as well.
	guess string
}

// A target is a symbol that a name may refer to.
type target struct {
	// query asks Tine about it. It is empty for a symbol that the index lacks.
	query api.Subject
	// added are its declarations that the index lacks.
	added []declaration
	// isLocal says that only the subject's own file can name it.
	isLocal bool
}

func (m *target) isIndexed() bool { return m.query != api.Subject{} }

func (s *subject) name() string { return s.file.text.Slice(s.span) }

// indexed returns the query for the likeliest target, or false if the index has none.
func (s *subject) indexed() (api.Subject, bool) {
	if len(s.targets) == 0 {
		return api.Subject{}, false
	}
	return s.targets[0].query, s.targets[0].isIndexed()
}

// beginAt begins a request about a position, and returns its file and offset. The file is nil if the document is none.
func (r *request) beginAt(ctx context.Context, at protocol.TextDocumentPositionParams) (*file, int, error) {
	editorPath := pathOf(at.TextDocument.URI)
	if editorPath == "" {
		return nil, 0, nil
	}
	if err := r.begin(ctx, editorPath); err != nil {
		return nil, 0, err
	}
	f, err := r.readDocument(editorPath)
	if err != nil {
		return nil, 0, err
	}
	return f, f.text.Offset(at.Position, r.editor.encoding), r.compare(ctx, f)
}

// subjectAt begins a request about a position.
func (r *request) subjectAt(ctx context.Context, at protocol.TextDocumentPositionParams) (*subject, error) {
	f, offset, err := r.beginAt(ctx, at)
	if err != nil || f == nil {
		return &subject{}, err
	}
	return r.subjectIn(ctx, f, offset)
}

// subjectIn finds what the name at an offset means. Far from any edit, that is what it means in the index.
func (r *request) subjectIn(ctx context.Context, f *file, offset int) (s *subject, err error) {
	s = &subject{file: f, span: f.text.WordAt(offset)}
	if s.span.Start < s.span.End {
		offset = min(max(offset, s.span.Start), s.span.End-1)
	}
	if place, isOld := r.placeOf(f, offset); isOld {
		s.targets = []target{{query: place}}
	}
	switch {
	case s.name() == "" || !f.mayDiffer(s.span):
		return s, nil
	case f.isComment(offset):
		s.targets = nil
		return s, nil
	case f.syntax() == symbol.CFamily:
		return s, r.resolveCxx(ctx, s)
	}
	return s, r.resolveByOutline(ctx, s)
}

// placeOf returns the index's place for an offset, or false if what is there is new.
func (r *request) placeOf(f *file, offset int) (api.Subject, bool) {
	indexed, isOld := f.toIndex.Offset(offset)
	if !isOld || indexed >= len(f.indexed.Content) {
		return api.Subject{}, false
	}
	line, column := f.indexed.Place(indexed)
	return api.Subject{Repo: r.checkout.Repo, Path: f.path, Line: line, Column: column}, true
}

// mayDiffer reports whether an edit may have changed what a name means: one on its line, in its function, or to the
// same name elsewhere, such as a new overload.
func (f *file) mayDiffer(name document.Span) bool {
	if f.toIndex.IsIdentity() {
		return false
	}
	line := f.text.LineOf(name.Start)
	if f.toIndex.Changes(line, line) || f.toIndex.ChangesWord(f.text.Slice(name)) {
		return true
	}
	function := f.functionAt(name.Start)
	return function != nil && f.toIndex.Changes(function.FirstLine-1, function.LastLine-1)
}

// mayDifferInHead is mayDiffer for the name of a class, whose bases may be on the lines after it.
func (f *file) mayDifferInHead(name document.Span) bool {
	end := headEnd(f.text, document.Span{End: len(f.text.Content)}, name.End)
	return f.mayDiffer(name) || f.toIndex.Changes(f.text.LineOf(name.Start), f.text.LineOf(end))
}
