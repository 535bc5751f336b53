package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/lsp/document"
	"github.com/tine-search/tine/internal/lsp/retry"
)

// maxCalls bounds the callers or callees of one function, which Tine must find within its time for a page.
const maxCalls = 1000

// A call is a caller or a callee, with the places where the calls are written.
type call struct {
	function declaration
	sites    []occurrence
}

type calls []call

// add puts a site with the other sites of its function.
func (c *calls) add(function declaration, site occurrence) {
	i := slices.IndexFunc(*c, func(other call) bool { return other.function.isAt(&function) })
	if i < 0 {
		i = len(*c)
		*c = append(*c, call{function: function})
	}
	(*c)[i].sites = append((*c)[i].sites, site)
}

// remove drops some sites, and the functions that have no others.
func (c *calls) remove(isRemoved func(occurrence) bool) {
	for i := range *c {
		(*c)[i].sites = slices.DeleteFunc((*c)[i].sites, isRemoved)
	}
	*c = slices.DeleteFunc(*c, func(left call) bool { return len(left.sites) == 0 })
}

func (r *request) prepareCalls(ctx context.Context, params *protocol.CallHierarchyPrepareParams) ([]item, error) {
	roots, err := r.prepare(ctx, params.TextDocumentPositionParams, isFunction)
	items := make([]item, len(roots))
	for i := 0; i < len(roots) && err == nil; i++ {
		items[i], err = r.itemOf(&roots[i])
	}
	return items, err
}

func (r *request) incomingCalls(
	ctx context.Context, params *protocol.CallHierarchyIncomingCallsParams,
) ([]protocol.CallHierarchyIncomingCall, error) {
	s, err := r.subjectOfItem(ctx, &params.Item)
	if err != nil || len(s.targets) == 0 {
		return nil, err
	}
	found, err := r.indexedCalls(ctx, s, api.In)
	if err != nil {
		return nil, err
	}
	declared, err := r.declarations(ctx, s, false)
	if err != nil {
		return nil, err
	}
	edits, err := r.recheck(ctx, s, best(declared), found.files)
	if err != nil {
		return nil, err
	}
	// The front end knows best which function a call is in now. It does not follow calls through a base.
	isReplaced := map[position]bool{}
	for _, o := range edits.added {
		isReplaced[o.position()] = o.caller != nil
	}
	found.remove(func(o occurrence) bool {
		return isReplaced[o.position()] || edits.removed[o.position()] && !found.throughBase[o.position()]
	})
	for _, o := range edits.added {
		if o.caller != nil {
			found.add(*o.caller, o)
		}
	}
	answer := make([]protocol.CallHierarchyIncomingCall, len(found.calls))
	for i := 0; i < len(answer) && err == nil; i++ {
		c := &found.calls[i]
		answer[i].FromRanges = r.rangesIn(c.function.file, c.sites)
		answer[i].From, err = r.itemOf(&c.function)
	}
	return answer, err
}

func (r *request) outgoingCalls(
	ctx context.Context, params *protocol.CallHierarchyOutgoingCallsParams,
) ([]protocol.CallHierarchyOutgoingCall, error) {
	s, err := r.subjectOfItem(ctx, &params.Item)
	if err != nil || len(s.targets) == 0 {
		return nil, err
	}
	found, err := r.indexedCalls(ctx, s, api.Out)
	if err == nil {
		err = r.recheckCallees(ctx, s, &found.calls)
	}
	answer := make([]protocol.CallHierarchyOutgoingCall, len(found.calls))
	for i := 0; i < len(answer) && err == nil; i++ {
		answer[i].FromRanges = r.rangesIn(s.file, found.calls[i].sites)
		answer[i].To, err = r.itemOf(&found.calls[i].function)
	}
	return answer, err
}

// rangesIn converts the sites that are in one file. The protocol has no place for the others.
func (r *request) rangesIn(f *file, sites []occurrence) []protocol.Range {
	ranges := []protocol.Range{}
	for _, site := range inOrder(sites) {
		if site.file.local == f.local {
			ranges = append(ranges, site.file.text.Range(site.span, r.editor.encoding))
		}
	}
	return ranges
}

// indexedCalls are the index's calls that the user's files still have.
type indexedCalls struct {
	calls
	// files has those of the sites.
	files map[string]*file
	// throughBase marks the sites that name a method which the subject overrides.
	throughBase map[position]bool
}

func (r *request) indexedCalls(ctx context.Context, s *subject, direction string) (found indexedCalls, _ error) {
	query, isIndexed := s.indexed()
	if !isIndexed {
		return found, nil
	}
	limit := min(r.config.Limit, maxCalls)
	page, err := retry.Call(ctx, r.client.Calls,
		&api.CallsRequest{At: r.at, Subject: query, Direction: direction, Limit: limit})
	if err != nil {
		return found, err
	}
	if command := map[string]string{api.In: "callers", api.Out: "callees"}[direction]; page.Next != "" {
		r.reportLimit(ctx, limit, command, command)
	}
	var hits []hit
	for _, c := range page.Symbols {
		hits = append(hits, hitOf(&c.Symbol))
		name := s.name()
		if direction == api.Out {
			_, name = symbol.Split(c.Name)
		}
		for _, site := range c.Sites {
			hits = append(hits, hit{path: site.Raw(), line: site.Line, column: site.Column, name: name})
		}
	}
	if found.files, err = r.openAll(ctx, hits); err != nil {
		return found, err
	}
	found.throughBase = map[position]bool{}
	for _, c := range page.Symbols {
		function, isThere := found.files[c.Raw()].locateSymbol(c.Symbol)
		for _, site := range c.Sites {
			o := occurrence{file: found.files[site.Raw()]}
			var isKept bool
			if o.span, isKept = o.file.locate(hit{line: site.Line, column: site.Column}); isKept && isThere {
				found.add(function, o)
				found.throughBase[o.position()] = c.Via != ""
			}
		}
	}
	return found, nil
}

// recheckCallees resolves the calls of a function whose body has been edited.
func (r *request) recheckCallees(ctx context.Context, s *subject, found *calls) error {
	f := s.file
	if f.toIndex.IsIdentity() || f.syntax() != symbol.CFamily {
		return nil
	}
	i := slices.IndexFunc(f.symbols(), func(own symbol.Symbol) bool {
		return f.text.NameAt(f.text.OffsetOfPlace(own.Line, own.Column)).End == s.span.End
	})
	if i < 0 || !f.toIndex.Changes(f.symbols()[i].FirstLine-1, f.symbols()[i].LastLine-1) {
		return nil
	}
	body := document.Span{Start: s.span.End, End: f.declarationOf(&f.symbols()[i]).extent.End}
	uses, err := r.headers.resolve(ctx, f, []document.Span{body})
	if err != nil {
		return err
	}
	for _, use := range uses {
		site := occurrence{file: f, span: f.text.NameAt(int(use.Offset))}
		if use.Access != sema.Call || use.Confidence != sema.Resolved || len(use.Entities) == 0 {
			continue
		}
		seen := r.headers.definition(use.Entities[0])
		if seen == nil || !isFunction(seen.Kind) {
			continue
		}
		callee, err := r.calleeOf(ctx, use.Entities[0], *seen)
		if err != nil {
			return err
		}
		found.remove(func(o occurrence) bool { return o.position() == site.position() })
		found.add(callee, site)
	}
	return nil
}

// calleeOf returns an entity's definition, which is often not in the translation unit, or else a declaration.
func (r *request) calleeOf(ctx context.Context, entity *sema.Entity, seen declaration) (declaration, error) {
	if seen.isDefinition() {
		return seen, nil
	}
	m, err := r.targetOfEntity(ctx, entity)
	if err != nil {
		return seen, err
	}
	all, err := r.declarations(ctx, &subject{file: seen.file, targets: []target{m}}, false)
	if len(all) == 0 {
		return seen, err
	}
	return prefer(best(all), true)[0], err
}
