package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/lsp/retry"
)

func (r *request) references(ctx context.Context, params *protocol.ReferenceParams) ([]protocol.Location, error) {
	s, err := r.subjectAt(ctx, params.TextDocumentPositionParams)
	if err != nil || len(s.targets) == 0 {
		return nil, err
	}
	s.targets = s.targets[:1]
	hits, err := r.indexedReferences(ctx, s, params.Context.IncludeDeclaration)
	if err != nil {
		return nil, err
	}
	files, err := r.openAll(ctx, hits)
	if err != nil {
		return nil, err
	}
	declared, err := r.declarations(ctx, s, false)
	if err != nil {
		return nil, err
	}
	edits, err := r.recheck(ctx, s, best(declared), files)
	if err != nil {
		return nil, err
	}

	var found []occurrence
	for _, h := range hits {
		o := occurrence{file: files[h.path]}
		var isKept bool
		if o.span, isKept = o.file.locate(h); isKept && !edits.removed[o.position()] {
			found = append(found, o)
		}
	}
	for _, o := range edits.added {
		if !o.isDeclaration || params.Context.IncludeDeclaration {
			found = append(found, o)
		}
	}
	found = inOrder(found)
	locations := make([]protocol.Location, len(found))
	for i := 0; i < len(found) && err == nil; i++ {
		locations[i], err = r.location(found[i].file, found[i].span)
	}
	return locations, err
}

// inOrder sorts occurrences within their files, keeps the order of the files, and drops repeats.
func inOrder(found []occurrence) []occurrence {
	ranks := map[string]int{}
	for i, o := range slices.Backward(found) {
		ranks[o.file.local] = i
	}
	slices.SortStableFunc(found, func(a, b occurrence) int {
		if a.file.local != b.file.local {
			return ranks[a.file.local] - ranks[b.file.local]
		}
		return a.span.Start - b.span.Start
	})
	// The index has a destructor from its tilde, and the front end from its word.
	return slices.CompactFunc(found, func(a, b occurrence) bool {
		return a.file.local == b.file.local && a.span.End == b.span.End
	})
}

var errLimitReached = errors.New("the limit is reached")

// indexedReferences returns the index's references, nearest first, up to the limit.
func (r *request) indexedReferences(ctx context.Context, s *subject, withDeclarations bool) (hits []hit, _ error) {
	query, isIndexed := s.indexed()
	if !isIndexed {
		return nil, nil
	}
	request := &api.ReferencesRequest{At: r.at, Subject: query}
	if !withDeclarations {
		request.Roles = []string{symbol.Reference.String(), symbol.Derived.String()}
	}
	collect := func(entry []byte) error {
		var f api.File
		if err := json.Unmarshal(entry, &f); err != nil {
			return err
		}
		if hits = appendHits(hits, &f); len(hits) > r.config.Limit {
			return errLimitReached
		}
		return nil
	}
	_, err := retry.Call(ctx, func(ctx context.Context, request *api.ReferencesRequest) (*api.StreamEnd, error) {
		hits = nil
		return r.client.Stream(ctx, "references", request, collect)
	}, request)
	if errors.Is(err, errLimitReached) {
		r.reportLimit(ctx, r.config.Limit, "references", "refs")
		return hits[:r.config.Limit], nil
	}
	return hits, err
}

func appendHits(hits []hit, f *api.File) []hit {
	for _, line := range f.Lines {
		for _, match := range line.Ranges {
			skip := utf8.RuneCountInString(line.Text[:min(match[0], len(line.Text))])
			hits = append(hits, hit{path: f.Raw(), line: line.Line, column: line.Offset + 1, skip: skip, text: line.Text})
		}
	}
	return hits
}
