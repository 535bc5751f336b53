package engine

import (
	"context"
	"fmt"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/router/internal/paging"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// beginSymbols is beginSubject for an answer that has symbols and no lines.
func (e *Engine) beginSymbols(
	ctx context.Context, at api.At, partial bool, asked api.Subject, filter string,
) (*subject, error) {
	s, err := e.beginSubject(ctx, at, partial, asked, filter, false)
	if err != nil {
		return nil, err
	}
	return s, s.refuseNotIn()
}

func (s *subject) refuseNotIn() error {
	if len(s.filter.NotIn) > 0 {
		return api.Errorf(api.BadQuery, "notin: picks lines, not symbols; search for def:NAME with it instead")
	}
	return nil
}

// Definition returns where a subject is defined and declared, best first.
func (e *Engine) Definition(ctx context.Context, request *api.DefinitionRequest) (*api.Symbols, error) {
	hash := paging.HashQuery("definition", fmt.Sprintf("%#v", request.Subject), request.Filter)
	page, err := paging.NewList(hash, request.At, request.ListPaging, api.MaxPageSymbols)
	if err != nil {
		return nil, err
	}
	s, err := e.beginSymbols(ctx, page.At, request.Partial, request.Subject, request.Filter)
	if err != nil {
		return nil, err
	}
	for _, target := range s.targets {
		if err := s.index.AddSourceRecords(ctx, target); err != nil {
			return nil, err
		}
	}
	list := s.listMatches(s.filter.Filters)
	list.withComments = request.Doc
	next := api.Continuation{Next: list.keep(page, s.Coverage())}
	symbols, err := s.finish(ctx, list)
	if err != nil {
		return nil, err
	}
	return &api.Symbols{Symbols: symbols, Continuation: next, Coverage: s.Coverage()}, nil
}

// Hierarchy returns the classes and methods above and below a subject.
func (e *Engine) Hierarchy(ctx context.Context, request *api.HierarchyRequest) (*api.Hierarchy, error) {
	if request.Depth < 0 {
		return nil, api.Errorf(api.BadRequest, "depth is %d, and cannot be negative", request.Depth)
	}
	if request.Limit < 0 {
		return nil, api.Errorf(api.BadRequest, "limit is %d, and cannot be negative", request.Limit)
	}
	s, err := e.beginSymbols(ctx, request.At, request.Partial, request.Subject, request.Filter)
	if err != nil {
		return nil, err
	}
	bounds := &solve.Bounds{Depth: request.Depth, Symbols: request.Limit, Files: e.MaxHierarchyFiles}
	if request.Limit > 0 {
		bounds.Files = min(bounds.Files, request.Limit)
	}
	var bases, derived, overrides, overriddenBy symbolList
	for _, target := range s.targets {
		if err := s.index.AddSourceRecords(ctx, target); err != nil {
			return nil, err
		}
		family, err := s.index.Hierarchy(ctx, target, bounds)
		if err != nil {
			return nil, err
		}
		s.addRelatives(&bases, family.Bases)
		s.addRelatives(&derived, family.Derived)
		s.addRelatives(&overrides, family.Overrides)
		s.addRelatives(&overriddenBy, family.OverriddenBy)
	}
	answer := &api.Hierarchy{}
	for into, list := range map[*[]api.Symbol]*symbolList{
		&answer.Symbols: s.listMatches(nil), &answer.Bases: &bases, &answer.Derived: &derived,
		&answer.Overrides: &overrides, &answer.OverriddenBy: &overriddenBy,
	} {
		if *into, err = s.finish(ctx, list.only(solve.Cut(bounds, list.all()))); err != nil {
			return nil, err
		}
	}
	answer.Truncated = bounds.IsCut
	answer.Coverage = s.Coverage()
	return answer, nil
}

func (s *subject) addRelatives(list *symbolList, relatives []solve.Relative) {
	for _, relative := range relatives {
		if m, passes := s.filterMatch(relative.Match, s.filter.Filters); passes {
			list.add(&m, relative.Depth, relative.Parent)
		}
	}
}
