package lsp

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/tine-search/tine/internal/lang/symbol"
)

// An item is a node of a call or type hierarchy. The protocol's two types have the same fields.
type item = protocol.CallHierarchyItem

var symbolKinds = map[string]protocol.SymbolKind{
	symbol.Class.String():      protocol.SymbolKindClass,
	symbol.Function.String():   protocol.SymbolKindFunction,
	symbol.Method.String():     protocol.SymbolKindMethod,
	symbol.Field.String():      protocol.SymbolKindField,
	symbol.Enum.String():       protocol.SymbolKindEnum,
	symbol.Enumerator.String(): protocol.SymbolKindEnumMember,
	symbol.Typedef.String():    protocol.SymbolKindClass,
	symbol.Macro.String():      protocol.SymbolKindConstant,
	symbol.Namespace.String():  protocol.SymbolKindNamespace,
	symbol.Record.String():     protocol.SymbolKindObject,
	symbol.Multiclass.String(): protocol.SymbolKindClass,
}

func symbolKind(kind string) protocol.SymbolKind {
	if known, isKnown := symbolKinds[kind]; isKnown {
		return known
	}
	return protocol.SymbolKindVariable
}

func isFunction(kind string) bool {
	return kind == symbol.Function.String() || kind == symbol.Method.String()
}

func (r *request) itemOf(d *declaration) (item, error) {
	location, err := r.location(d.file, d.name)
	return item{
		Name: d.Name, Kind: symbolKind(d.Kind), Detail: new(d.signature()), URI: location.URI,
		Range: d.file.text.Range(d.extent, r.editor.encoding), SelectionRange: location.Range,
	}, err
}

// prepare returns the roots of a hierarchy: the definitions of the name at a position that are of the right kind.
func (r *request) prepare(
	ctx context.Context, at protocol.TextDocumentPositionParams, isWanted func(kind string) bool,
) ([]declaration, error) {
	s, err := r.subjectAt(ctx, at)
	if err != nil {
		return nil, err
	}
	all, err := r.declarations(ctx, s, false)
	return slices.DeleteFunc(prefer(best(all), true), func(d declaration) bool { return !isWanted(d.Kind) }), err
}

// subjectOfItem begins a request about an item. The user may have edited its file since it was sent.
func (r *request) subjectOfItem(ctx context.Context, node *item) (*subject, error) {
	f, offset, err := r.beginAt(ctx, protocol.TextDocumentPositionParams{
		TextDocument: protocol.TextDocumentIdentifier{URI: node.URI}, Position: node.SelectionRange.Start,
	})
	if err != nil || f == nil {
		return &subject{}, err
	}
	name := f.text.NameAt(offset)
	word := f.text.Slice(name)
	_, own := symbol.Split(node.Name)
	isWritten := word == own || word != "" && strings.HasPrefix(own, word) && !f.text.Has(own)
	if isWritten && f.text.Range(name, r.editor.encoding) == node.SelectionRange {
		return r.subjectIn(ctx, f, offset)
	}
	minDistance := len(f.text.Content) + 1
	nearest := offset
	for _, s := range f.symbols() {
		start := f.text.OffsetOfPlace(s.Line, s.Column)
		distance := max(start-offset, offset-start)
		if symbol.EndsWith(node.Name, symbol.Join(s.Scope, s.Name)) && distance < minDistance {
			nearest, minDistance = start, distance
		}
	}
	if minDistance > len(f.text.Content) && !f.toIndex.IsIdentity() {
		return nil, protocol.ErrContentModified
	}
	return r.subjectIn(ctx, f, nearest)
}
