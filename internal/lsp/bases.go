package lsp

import (
	"context"
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/lsp/document"
)

// localBases reads the bases of a class from the local text.
func (r *request) localBases(ctx context.Context, s *subject) (bases []declaration, _ error) {
	if s.file.syntax() == symbol.TableGen {
		return r.localTableGenBases(ctx, s)
	}
	uses, err := r.headers.resolve(ctx, s.file, []document.Span{s.span})
	for _, use := range uses {
		for _, base := range use.Bases {
			if d := r.headers.definition(base.Entity); d != nil {
				bases = append(bases, *d)
			}
		}
	}
	return bases, err
}

func (r *request) localTableGenBases(ctx context.Context, s *subject) (bases []declaration, _ error) {
	f := s.file
	own := f.declaredInFile(s.span)
	if own == nil {
		return nil, nil
	}
	for _, name := range own.Bases {
		offset, isWritten := f.baseOffset(own, name)
		if !isWritten {
			continue
		}
		base, err := r.subjectIn(ctx, f, offset)
		if err != nil {
			return nil, err
		}
		declared, err := r.declarations(ctx, base, false)
		if err != nil {
			return nil, err
		}
		bases = append(bases, prefer(best(declared), true)...)
	}
	return bases, nil
}

// baseOffset finds a base's name in the list of a TableGen class or record.
func (f *file) baseOffset(derived *symbol.Symbol, base string) (offset int, isWritten bool) {
	start := f.text.OffsetOfPlace(derived.Line, derived.Column)
	for offset := range f.text.Occurrences(base) {
		if offset > start && !f.isComment(offset) {
			return offset, f.text.LineOf(offset) < max(derived.LastLine, derived.Line)
		}
	}
	return 0, false
}

// derivedAt returns the TableGen class or record that lists a name among its bases, or nil.
func (f *file) derivedAt(name document.Span) *declaration {
	base := f.text.Slice(name)
	line := f.text.LineOf(name.Start) + 1
	for i, own := range f.symbols() {
		if line < own.Line || line > max(own.LastLine, own.Line) || !slices.Contains(own.Bases, base) {
			continue
		}
		if offset, _ := f.baseOffset(&own, base); offset == name.Start {
			return new(f.declarationOf(&f.symbols()[i]))
		}
	}
	return nil
}

// overrides reports whether a method overrides, at any depth, the one that has some declarations.
func (h *headers) overrides(method *sema.Entity, declared []declaration) bool {
	return slices.ContainsFunc(method.Overridden, func(above *sema.Entity) bool {
		return h.isDeclaredBy(above, declared) || h.overrides(above, declared)
	})
}

// withoutRemovedBases drops the descendants that an edit has cut off from the root of their hierarchy.
func withoutRemovedBases(descendants []declaration) (kept []declaration) {
	slices.SortStableFunc(descendants, func(a, b declaration) int { return a.Depth - b.Depth })
	isCut := map[string]bool{}
	isKept := map[string]bool{}
	for _, d := range descendants {
		if d.hasLostBase() || isCut[d.Parent] && !isKept[d.Parent] {
			isCut[d.Name] = true
			continue
		}
		isKept[d.Name] = true
		kept = append(kept, d)
	}
	return kept
}

// hasLostBase reports whether the head of a class names its parent in the index, and not in the local text.
func (d *declaration) hasLostBase() bool {
	f := d.file
	if isFunction(d.Kind) || f.toIndex.IsIdentity() {
		return false
	}
	_, parent := symbol.Split(d.Parent)
	namesParent := func(text *document.Text, name document.Span) bool {
		end := headEnd(text, document.Span{End: len(text.Content)}, name.End)
		return document.New(text.Content[name.End:end]).Has(parent)
	}
	return namesParent(f.indexed, f.indexed.NameAt(f.indexed.OffsetOfPlace(d.Line, d.Column))) &&
		!namesParent(f.text, d.name)
}
