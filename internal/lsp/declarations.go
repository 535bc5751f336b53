package lsp

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/lsp/document"
	"github.com/tine-search/tine/internal/lsp/retry"
)

// maxDeclarations bounds those of one name. A namespace has thousands, and so may a guess.
const maxDeclarations = 100

// A declaration is a symbol, with its place in the file that the user will see.
type declaration struct {
	// Symbol has the index's lines and columns, unless isLocal says that it was read from the local text.
	api.Symbol
	isLocal bool
	// isDeleted says that the checkout no longer has it, so the file is a copy.
	isDeleted    bool
	file         *file
	name, extent document.Span
}

func (d *declaration) isDefinition() bool { return d.Role == symbol.Definition.String() }

func (d *declaration) isAt(other *declaration) bool {
	return d.file.local == other.file.local && d.name.Start == other.name.Start
}

// setExtent spans the lines from first to last, and the name in any case, as the protocol demands.
func (d *declaration) setExtent(first, last int) {
	d.extent.Start = min(d.file.text.LineSpan(first).Start, d.name.Start)
	d.extent.End = max(d.file.text.LineSpan(last).End, d.name.End)
}

// declarations returns those of what a subject means, best first.
func (r *request) declarations(ctx context.Context, s *subject, withDoc bool) (all []declaration, _ error) {
	for _, m := range s.targets {
		listed, err := r.indexedDeclarations(ctx, &m, s.file, withDoc)
		if err != nil {
			return nil, err
		}
		// A definition that was moved to another file is not gone.
		if slices.ContainsFunc(m.added, func(d declaration) bool { return d.isDefinition() }) {
			listed = slices.DeleteFunc(listed, func(d declaration) bool { return d.isDeleted })
		}
		for _, d := range append(listed, m.added...) {
			if s.guess != "" {
				d.Confidence, d.Reason = api.ByName, s.guess
			}
			if !slices.ContainsFunc(all, func(other declaration) bool { return d.isAt(&other) }) {
				all = append(all, d)
			}
		}
	}
	return all, nil
}

func (r *request) indexedDeclarations(
	ctx context.Context, m *target, from *file, withDoc bool,
) ([]declaration, error) {
	if !m.isIndexed() {
		return nil, nil
	}
	found, err := retry.Call(ctx, r.client.Definition, &api.DefinitionRequest{
		At: r.at, Subject: m.query, Doc: withDoc, ListPaging: api.ListPaging{Limit: maxDeclarations},
	})
	if err != nil {
		return nil, err
	}
	return r.locateSymbols(ctx, slices.DeleteFunc(found.Symbols, func(s api.Symbol) bool {
		return (m.query.Symbol != "" || s.Confidence != api.Resolved) && !from.mayUse(&s)
	}))
}

// mayUse rules out two kinds of name conflict: a symbol in another language, and for code outside tests a test's
// mock, such as of std::vector.
func (f *file) mayUse(s *api.Symbol) bool {
	isServed := func(syntax symbol.Syntax) bool { return syntax == symbol.CFamily || syntax == symbol.TableGen }
	if isServed(f.syntax()) && !isServed(detect.SyntaxOf(s.Language)) {
		return false
	}
	return !detect.Detect(s.Raw(), nil).Test || detect.Detect(f.path, nil).Test
}

// locateSymbols keeps the order of some symbols. One that the checkout no longer has is shown in a copy.
func (r *request) locateSymbols(ctx context.Context, symbols []api.Symbol) (located []declaration, _ error) {
	hits := make([]hit, len(symbols))
	for i := range symbols {
		hits[i] = hitOf(&symbols[i])
	}
	files, err := r.openAll(ctx, hits)
	if err != nil {
		return nil, err
	}
	for _, s := range symbols {
		d, isThere := files[s.Raw()].locateSymbol(s)
		if !isThere {
			copied, err := r.openCopy(ctx, s.Raw())
			if err != nil {
				return nil, err
			}
			d, isThere = copied.locateSymbol(s)
			d.isDeleted = true
		}
		if isThere {
			located = append(located, d)
		}
	}
	return located, nil
}

// locateSymbol maps a symbol through the diff or, if that loses it, finds it among the changed lines by its name.
// The file may be nil.
func (f *file) locateSymbol(s api.Symbol) (d declaration, isThere bool) {
	if f == nil {
		return d, false
	}
	d = declaration{Symbol: s, file: f}
	if d.name, isThere = f.locate(hitOf(&s)); isThere {
		d.setExtent(f.toLocal.Line(cmp.Or(s.FirstLine, s.Line)-1), f.toLocal.Line(cmp.Or(s.LastLine, s.Line)-1))
		return d, true
	}
	for _, own := range f.symbols() {
		if own.Role.String() != s.Role || !symbol.EndsWith(s.Name, symbol.Join(own.Scope, own.Name)) {
			continue
		}
		rewritten := f.declarationOf(&own)
		if _, isOld := f.toIndex.Offset(rewritten.name.Start); !isOld {
			d.name, d.extent = rewritten.name, rewritten.extent
			return d, true
		}
	}
	return d, false
}

// declarationOf converts a symbol of the local text's outline.
func (f *file) declarationOf(s *symbol.Symbol) declaration {
	d := f.localDeclaration(symbol.Join(s.Scope, s.Name), s.Kind, s.Role, f.text.OffsetOfPlace(s.Line, s.Column))
	d.extent = d.name
	// The span of a bound name is where it can be used.
	if s.Flags&symbol.Bound == 0 {
		d.setExtent(cmp.Or(s.FirstLine, s.Line)-1, cmp.Or(s.LastLine, s.Line)-1)
	}
	return d
}

// declarationAt converts a site that the front end has found in the local text.
func (f *file) declarationAt(entity *sema.Entity, site *sema.Site) declaration {
	role := symbol.Declaration
	if site.IsDefinition {
		role = symbol.Definition
	}
	d := f.localDeclaration(entity.Name, entity.Kind, role, int(site.Offset))
	d.extent = document.Span{
		Start: min(int(site.Start), d.name.Start), End: min(max(int(site.End), d.name.End), len(f.text.Content)),
	}
	return d
}

func (f *file) localDeclaration(name string, kind symbol.Kind, role symbol.Role, offset int) declaration {
	return declaration{
		Symbol: api.Symbol{
			Name: name, Kind: kind.String(), Role: role.String(), Confidence: api.Resolved, Language: f.language(),
		},
		isLocal: true, file: f, name: f.text.NameAt(offset),
	}
}

// signature returns the declaration on one line, from the local text if the user has changed it.
func (d *declaration) signature() string {
	own := d.head()
	// For TableGen the index has only the first line.
	if d.isLocal || d.Signature == "" && d.file.syntax() == symbol.TableGen {
		return own
	}
	first := d.file.text.LineOf(d.extent.Start)
	if d.file.toIndex.Changes(first, d.file.text.LineOf(headEnd(d.file.text, d.extent, d.name.End))) {
		return own
	}
	return cmp.Or(d.Signature, strings.TrimSpace(d.Text), own)
}

// head returns a declaration up to its body, on one line and so without comments.
func (d *declaration) head() string {
	code := []byte(d.file.text.Content[d.extent.Start:headEnd(d.file.text, d.extent, d.name.End)])
	if bytes.Contains(code, []byte("//")) {
		for i := range code {
			if d.file.isComment(d.extent.Start + i) {
				code[i] = ' '
			}
		}
	}
	return strings.Join(strings.Fields(string(code)), " ")
}

func headEnd(text *document.Text, extent document.Span, nameEnd int) int {
	const maxBytesAfterName = 1000
	end := min(max(extent.End, text.LineSpan(text.LineOf(nameEnd)).End), nameEnd+maxBytesAfterName)
	if body := strings.IndexAny(text.Content[nameEnd:end], "{;"); body >= 0 {
		return nameEnd + body
	}
	return end
}
