package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/router/internal/pinned"
)

const (
	defaultSuggestions = 10
	maxSuggestions     = 100
)

// Suggest returns the first defined names, in the order of their lower case, that start with a prefix in any case.
// After a qualifier they are the members of that scope.
func (e *Engine) Suggest(ctx context.Context, request *api.SuggestRequest) (*api.Suggestions, error) {
	limit := cmp.Or(request.Limit, defaultSuggestions)
	if limit < 0 || limit > maxSuggestions {
		return nil, api.Errorf(api.OverLimit, "limit is %d, and must be from 1 to %d", limit, maxSuggestions)
	}
	scope, prefix := symbol.Split(request.Prefix)
	if prefix == "" {
		return nil, api.Errorf(api.BadRequest, "give the prefix of a name")
	}
	r, err := pinned.Begin(ctx, e.cluster, request.At, request.Partial)
	if err != nil {
		return nil, err
	}
	_, question, err := r.ParseFilter(request.Filter)
	if err != nil {
		return nil, err
	}
	asked := &wire.NamesRequest{Question: question, Prefix: prefix, Limit: limit, Scope: scope}
	if scope != "" {
		if err := r.NeedProtocol(wire.ProtocolForks); err != nil {
			return nil, err
		}
	}
	replies, err := r.Ask(ctx, wire.Request{Names: asked})
	if err != nil {
		return nil, err
	}
	var names []symbol.Posting
	for _, reply := range replies {
		names = append(names, reply.Names.Names...)
	}
	slices.SortFunc(names, func(a, b symbol.Posting) int {
		return cmp.Or(
			segment.CompareNames(a.Name, b.Name), strings.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind),
		)
	})
	names = slices.CompactFunc(names, func(a, b symbol.Posting) bool { return a.Name == b.Name && a.Kind == b.Kind })

	answer := &api.Suggestions{Names: []api.Suggestion{}, Coverage: r.Coverage()}
	for i, name := range names {
		switch {
		case i > 0 && name.Name == names[i-1].Name:
			last := &answer.Names[len(answer.Names)-1]
			last.OtherKinds = append(last.OtherKinds, name.Kind.String())
		case len(answer.Names) == limit:
			return answer, nil
		default:
			answer.Names = append(answer.Names, api.Suggestion{Name: name.Name, Kind: name.Kind.String()})
		}
	}
	return answer, nil
}
