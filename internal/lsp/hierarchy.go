package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/lsp/retry"
)

type typeItem = protocol.TypeHierarchyItem

// implementations returns the overrides of a method, or all that derives from a class.
func (r *request) implementations(
	ctx context.Context, params *protocol.ImplementationParams,
) ([]protocol.Location, error) {
	s, err := r.subjectAt(ctx, params.TextDocumentPositionParams)
	if err != nil {
		return nil, err
	}
	const allLevels = 0
	found, err := r.descendants(ctx, s, allLevels)
	if err != nil {
		return nil, err
	}
	return r.locations(found)
}

func (r *request) prepareTypes(ctx context.Context, params *protocol.TypeHierarchyPrepareParams) ([]typeItem, error) {
	roots, err := r.prepare(ctx, params.TextDocumentPositionParams, func(kind string) bool {
		return kind == symbol.Class.String() || kind == symbol.Multiclass.String() || kind == symbol.Record.String()
	})
	if err != nil {
		return nil, err
	}
	return r.typeItems(roots)
}

func (r *request) supertypes(ctx context.Context, params *protocol.TypeHierarchySupertypesParams) ([]typeItem, error) {
	s, err := r.subjectOfItem(ctx, (*item)(&params.Item))
	if err != nil || s.file == nil {
		return nil, err
	}
	var found []declaration
	if s.file.mayDifferInHead(s.span) {
		found, err = r.localBases(ctx, s)
	} else {
		found, err = r.indexedHierarchy(ctx, s, 1, func(h *api.Hierarchy) []api.Symbol { return h.Bases })
	}
	if err != nil {
		return nil, err
	}
	return r.typeItems(found)
}

func (r *request) subtypes(ctx context.Context, params *protocol.TypeHierarchySubtypesParams) ([]typeItem, error) {
	s, err := r.subjectOfItem(ctx, (*item)(&params.Item))
	if err != nil {
		return nil, err
	}
	found, err := r.descendants(ctx, s, 1)
	if err != nil {
		return nil, err
	}
	return r.typeItems(found)
}

// descendants returns what overrides a method or derives from a class, as the edits have left it.
func (r *request) descendants(ctx context.Context, s *subject, depth int) ([]declaration, error) {
	if len(s.targets) == 0 {
		return nil, nil
	}
	found, err := r.indexedHierarchy(ctx, s, depth, func(h *api.Hierarchy) []api.Symbol {
		return slices.Concat(h.Derived, h.OverriddenBy)
	})
	if err != nil {
		return nil, err
	}
	found = withoutRemovedBases(found)
	declared, err := r.declarations(ctx, s, false)
	if err != nil {
		return nil, err
	}
	edits, err := r.recheck(ctx, s, best(declared), nil)
	for _, o := range edits.added {
		if o.derived != nil {
			found = append(found, *o.derived)
		}
	}
	found = append(found, edits.overrides...)
	// A class is reached once through each of its bases.
	isListed := map[position]bool{}
	return slices.DeleteFunc(found, func(d declaration) bool {
		at := position{d.file.local, d.name.Start}
		isRepeat := isListed[at]
		isListed[at] = true
		return isRepeat
	}), err
}

func (r *request) indexedHierarchy(
	ctx context.Context, s *subject, depth int, pick func(*api.Hierarchy) []api.Symbol,
) ([]declaration, error) {
	query, isIndexed := s.indexed()
	if !isIndexed {
		return nil, nil
	}
	hierarchy, err := retry.Call(ctx, r.client.Hierarchy,
		&api.HierarchyRequest{At: r.at, Subject: query, Depth: depth, Limit: r.config.Limit})
	if err != nil {
		return nil, err
	}
	symbols := pick(hierarchy)
	if hierarchy.Truncated {
		r.reportLimit(ctx, len(symbols), "of the hierarchy", "hierarchy")
	}
	found, err := r.locateSymbols(ctx, symbols)
	return slices.DeleteFunc(found, func(d declaration) bool { return d.isDeleted }), err
}

func (r *request) typeItems(declarations []declaration) ([]typeItem, error) {
	items := make([]typeItem, len(declarations))
	for i := range declarations {
		converted, err := r.itemOf(&declarations[i])
		if err != nil {
			return nil, err
		}
		items[i] = typeItem(converted)
	}
	return items, nil
}
