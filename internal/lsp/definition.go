package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/lsp/document"
)

func (r *request) definition(ctx context.Context, params *protocol.DefinitionParams) ([]protocol.Location, error) {
	return r.jump(ctx, params.TextDocumentPositionParams, true)
}

func (r *request) declaration(ctx context.Context, params *protocol.DeclarationParams) ([]protocol.Location, error) {
	return r.jump(ctx, params.TextDocumentPositionParams, false)
}

// jump returns a name's definitions or its declarations. From one of them it goes to the others, as clangd does.
func (r *request) jump(
	ctx context.Context, at protocol.TextDocumentPositionParams, toDefinition bool,
) ([]protocol.Location, error) {
	f, offset, err := r.beginAt(ctx, at)
	if err != nil || f == nil {
		return nil, err
	}
	if included, isInclude, err := r.includedAt(ctx, f, offset); isInclude {
		if err != nil || included == nil {
			return nil, err
		}
		location, err := r.location(included, document.Span{})
		return []protocol.Location{location}, err
	}
	s, err := r.subjectIn(ctx, f, offset)
	if err != nil {
		return nil, err
	}
	all, err := r.declarations(ctx, s, false)
	if err != nil {
		return nil, err
	}
	if all, err = r.withAddedDefinitions(ctx, s, best(all)); err != nil {
		return nil, err
	}
	chosen := prefer(all, toDefinition)
	if len(chosen) == 1 && isFunction(chosen[0].Kind) && chosen[0].isAt(&declaration{file: f, name: s.span}) {
		chosen = prefer(all, !toDefinition)
	}
	return r.locations(chosen)
}

// best drops the guesses that follow a certain answer.
func best(all []declaration) []declaration {
	if len(all) == 0 || all[0].Confidence != api.Resolved {
		return all
	}
	return slices.DeleteFunc(all, func(d declaration) bool { return d.Confidence != api.Resolved })
}

// prefer keeps the definitions or the declarations. Of a symbol that has none of those, it keeps the others.
func prefer(all []declaration, definitions bool) []declaration {
	hasWanted := map[string]bool{}
	for i := range all {
		hasWanted[all[i].Name] = hasWanted[all[i].Name] || all[i].isDefinition() == definitions
	}
	return slices.DeleteFunc(slices.Clone(all), func(d declaration) bool {
		return d.isDefinition() != definitions && hasWanted[d.Name]
	})
}

// withAddedDefinitions looks in the edited buffers for the body of a function that has none in the checkout.
func (r *request) withAddedDefinitions(ctx context.Context, s *subject, all []declaration) ([]declaration, error) {
	isDefined := slices.ContainsFunc(all, func(d declaration) bool { return d.isDefinition() && !d.isDeleted })
	if isDefined || len(all) == 0 || !isFunction(all[0].Kind) {
		return all, nil
	}
	checked, err := r.recheck(ctx, s, all, nil)
	for _, o := range checked.added {
		if o.defines != nil {
			all = append(slices.DeleteFunc(all, func(d declaration) bool { return d.isDeleted }), *o.defines)
		}
	}
	return all, err
}

func (r *request) locations(declarations []declaration) (locations []protocol.Location, err error) {
	locations = make([]protocol.Location, len(declarations))
	for i := 0; i < len(declarations) && err == nil; i++ {
		locations[i], err = r.location(declarations[i].file, declarations[i].name)
	}
	return locations, err
}
