package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/router/internal/pinned"
)

const (
	defaultSuggestions = 10
	maxSuggestions     = 100
	// A scope without a member of its own has up to maxResolvedNames resolved in it, for resolveTimeout in all.
	// A prefix under minResolvedPrefix bytes has too many names for the first ones to be of use.
	maxResolvedNames  = 40
	resolveTimeout    = 2 * time.Second
	minResolvedPrefix = 3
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
	names, err := askNames(ctx, r, asked)
	if err != nil {
		return nil, err
	}
	answer := &api.Suggestions{Names: []api.Suggestion{}, Coverage: r.Coverage()}
	if len(names) == 0 && scope != "" && len(prefix) >= minResolvedPrefix && answer.Complete {
		if names, err = e.resolveMembers(ctx, r, request.Filter, *asked); err != nil {
			return nil, err
		}
	}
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

// askNames returns each name once for each of its kinds, in order.
func askNames(ctx context.Context, r *pinned.Request, asked *wire.NamesRequest) (names []symbol.Posting, _ error) {
	replies, err := r.Ask(ctx, wire.Request{Names: asked})
	if err != nil {
		return nil, err
	}
	for _, reply := range replies {
		names = append(names, reply.Names.Names...)
	}
	slices.SortFunc(names, func(a, b symbol.Posting) int {
		return cmp.Or(
			segment.CompareNames(a.Name, b.Name), strings.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind),
		)
	})
	isSame := func(a, b symbol.Posting) bool { return a.Name == b.Name && a.Kind == b.Kind }
	return slices.CompactFunc(names, isSame), nil
}

// resolveMembers finds the members that no outline puts in a scope: those that it inherits, or that an included file
// or a macro declares. It resolves the first names with the prefix, in its own case, as members.
func (e *Engine) resolveMembers(
	ctx context.Context, r *pinned.Request, filter string, asked wire.NamesRequest,
) (members []symbol.Posting, _ error) {
	scope, limit := asked.Scope, asked.Limit
	asked.Scope, asked.Limit = "", maxSuggestions
	candidates, err := askNames(ctx, r, &asked)
	if err != nil {
		return nil, err
	}
	candidates = slices.DeleteFunc(candidates, func(c symbol.Posting) bool {
		return !strings.HasPrefix(c.Name, asked.Prefix)
	})
	candidates = slices.CompactFunc(candidates, func(a, b symbol.Posting) bool { return a.Name == b.Name })
	s, err := e.newSubject(r, "", filter)
	if err != nil {
		return nil, err
	}
	brief, cancel := context.WithTimeout(ctx, resolveTimeout)
	defer cancel()
	for _, candidate := range candidates[:min(len(candidates), maxResolvedNames)] {
		if kind, isDefined := s.kindOf(brief, symbol.Join(scope, candidate.Name)); isDefined {
			members = append(members, symbol.Posting{Name: candidate.Name, Kind: kind})
		}
		if len(members) == limit || brief.Err() != nil {
			break
		}
	}
	return members, ctx.Err()
}

// kindOf returns the kind of a name's best definition. A name that is too costly to resolve has none.
func (s *subject) kindOf(ctx context.Context, name string) (_ symbol.Kind, isDefined bool) {
	target, err := s.index.Named(ctx, name, s.Selected, true)
	if err != nil || s.index.AddSourceRecords(ctx, target) != nil {
		return 0, false
	}
	for _, m := range target.Matches {
		if _, passes := s.filterMatch(m, s.filter.Filters); passes {
			return m.Kind, true
		}
	}
	return 0, false
}
