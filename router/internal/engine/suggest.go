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
func (e *Engine) Suggest(ctx context.Context, request *api.SuggestRequest) (*api.Suggestions, error) {
	limit := cmp.Or(request.Limit, defaultSuggestions)
	if limit < 0 || limit > maxSuggestions {
		return nil, api.Errorf(api.OverLimit, "limit is %d, and must be from 1 to %d", limit, maxSuggestions)
	}
	if request.Prefix == "" {
		return nil, api.Errorf(api.BadRequest, "give the prefix of a name")
	}
	r, err := pinned.Begin(ctx, e.cluster, request.At, false)
	if err != nil {
		return nil, err
	}
	_, question, err := r.ParseFilter(request.Filter)
	if err != nil {
		return nil, err
	}
	asked := &wire.NamesRequest{Question: question, Prefix: request.Prefix, Limit: limit}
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
	names = slices.CompactFunc(names, func(a, b symbol.Posting) bool { return a.Name == b.Name })

	answer := &api.Suggestions{Names: []api.Suggestion{}, Coverage: r.Coverage()}
	for _, name := range names[:min(limit, len(names))] {
		answer.Names = append(answer.Names, api.Suggestion{Name: name.Name, Kind: name.Kind.String()})
	}
	return answer, nil
}
