package lsp

import (
	"context"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/lsp/document"
)

const (
	concurrentFiles = 8
	// minComparedFiles is how many files of an answer are fetched and diffed in any case. An answer may have thousands,
	// so a later one is taken as unchanged if its results are all in their places.
	minComparedFiles = 32
)

// A hit is a place in the index, with what is known to be there: the text of its line, or else a name.
type hit struct {
	path         string
	line, column int
	// skip counts the characters from the column to the place. A reference's bytes cannot be counted in its text,
	// which has U+FFFD for each that is not UTF-8.
	skip       int
	text, name string
}

func hitOf(s *api.Symbol) hit {
	return hit{path: s.Raw(), line: s.Line, column: s.Column, text: s.Text}
}

// openAll returns the files of some hits by path, each compared with the index.
func (r *request) openAll(ctx context.Context, hits []hit) (map[string]*file, error) {
	var paths []string
	byPath := map[string][]hit{}
	for _, h := range hits {
		// A path from the network must not lead out of the checkout.
		if byPath[h.path] == nil && filepath.IsLocal(h.path) {
			paths = append(paths, h.path)
		}
		byPath[h.path] = append(byPath[h.path], h)
	}
	files := make([]*file, len(paths))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrentFiles)
	for i, path := range paths {
		group.Go(func() (err error) {
			if files[i], err = r.open(ctx, path); files[i] == nil || err != nil {
				return err
			}
			f := files[i]
			if i >= minComparedFiles && f.editorPath == "" && f.indexed == nil && areInPlace(byPath[path], f.text) {
				return f.compareWith(ctx, f.text)
			}
			return r.compare(ctx, f)
		})
	}
	err := group.Wait()
	opened := make(map[string]*file, len(paths))
	for i, path := range paths {
		opened[path] = files[i]
	}
	return opened, err
}

// areInPlace reports whether a text has some hits where the index has them, and no other line like theirs.
func areInPlace(hits []hit, text *document.Text) bool {
	lineTexts := map[string]bool{}
	isHit := map[int]bool{}
	for _, h := range hits {
		if h.text == "" {
			if h.name == "" || !strings.HasPrefix(text.Content[text.OffsetOfPlace(h.line, h.column):], h.name) {
				return false
			}
			continue
		}
		if text.Line(h.line-1) != h.text {
			return false
		}
		lineTexts[h.text] = true
		isHit[h.line-1] = true
	}
	for line := range text.Lines() {
		if !isHit[line] && lineTexts[text.Line(line)] {
			return false
		}
	}
	return true
}

// locate returns the span of the name that the index has at a hit, or false if an edit has taken it away.
// The file may be nil.
func (f *file) locate(h hit) (document.Span, bool) {
	if f == nil {
		return document.Span{}, false
	}
	indexed := f.indexed.Skip(f.indexed.OffsetOfPlace(h.line, h.column), h.skip)
	offset, isKept := f.toLocal.Offset(indexed)
	if !isKept || !f.toLocal.IsIdentity() && f.isComment(offset) {
		return document.Span{}, false
	}
	return f.text.NameAt(offset), true
}
