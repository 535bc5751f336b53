package lsp

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/lsp/document"
)

// documentSymbols scans the local text, so it is right after any edit and needs no Tine.
func (r *request) documentSymbols(
	_ context.Context, params *protocol.DocumentSymbolParams,
) (protocol.DocumentSymbolResult, error) {
	editorPath := pathOf(params.TextDocument.URI)
	if editorPath == "" {
		return nil, nil
	}
	f, err := r.readDocument(editorPath)
	if err != nil {
		return nil, err
	}
	symbols := slices.DeleteFunc(f.symbols(), func(s symbol.Symbol) bool {
		return s.Flags&symbol.Bound != 0 || strings.TrimSpace(s.Name) == ""
	})
	if r.editor.nestsSymbols {
		nested, _ := r.nest(f, symbols, "", document.Span{End: len(f.text.Content)})
		return protocol.DocumentSymbolSlice(nested), nil
	}
	flat := make(protocol.SymbolInformationSlice, len(symbols))
	for i := range symbols {
		d := f.declarationOf(&symbols[i])
		location := protocol.Location{URI: params.TextDocument.URI, Range: f.text.Range(d.extent, r.editor.encoding)}
		flat[i] = symbolInformation(d.Name, d.Kind, location)
	}
	return flat, nil
}

// nest converts the leading symbols that lie within a span, which is that of a scope, and returns the others.
func (r *request) nest(
	f *file, symbols []symbol.Symbol, scope string, within document.Span,
) (nested []protocol.DocumentSymbol, rest []symbol.Symbol) {
	nested = []protocol.DocumentSymbol{}
	for len(symbols) > 0 {
		s := &symbols[0]
		d := f.declarationOf(s)
		// Extents are whole lines, so the next symbol on a class's last line need not be its member.
		if d.name.Start >= within.End || s.Scope != scope && !strings.HasPrefix(s.Scope, scope+"::") && scope != "" {
			break
		}
		d.extent = document.Span{Start: max(d.extent.Start, within.Start), End: min(d.extent.End, within.End)}
		converted := protocol.DocumentSymbol{
			Name: strings.TrimPrefix(d.Name, scope+"::"), Kind: symbolKind(d.Kind),
			Range: f.text.Range(d.extent, r.editor.encoding), SelectionRange: f.text.Range(d.name, r.editor.encoding),
		}
		symbols = symbols[1:]
		inner := d.Name
		if s.Kind == symbol.Enum && s.Flags&symbol.Scoped == 0 {
			inner = s.Scope
		}
		if s.Role == symbol.Definition {
			converted.Children, symbols = r.nest(f, symbols, inner, d.extent)
		}
		nested = append(nested, converted)
	}
	return nested, symbols
}

func symbolInformation(qualified, kind string, location protocol.Location) protocol.SymbolInformation {
	scope, name := symbol.Split(qualified)
	information := protocol.SymbolInformation{Location: location}
	information.Name = name
	information.Kind = symbolKind(kind)
	if scope != "" {
		information.ContainerName = &scope
	}
	return information
}
