package engine

import (
	"cmp"
	"strconv"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/router/internal/paging"
)

// A treePage is the part of a breadth-first walk that a request asks for. A later page walks the earlier ones again,
// since it must know what they have shown.
type treePage struct {
	isOutward bool
	// depth is the last level, or api.AnyDepth. skip counts the nodes of earlier pages. A limit of zero is none.
	depth, skip, limit int
	hash               paging.QueryHash
	at                 api.At
}

// newTreePage checks the parameters that calls and includes share. The question names the route and the subject.
func newTreePage(at api.At, question, direction string, depth, limit int, cursor string) (*treePage, error) {
	p := &treePage{isOutward: direction == api.Out, depth: cmp.Or(depth, 1), limit: limit}
	switch {
	case direction != "" && direction != api.In && direction != api.Out:
		return nil, api.Errorf(api.BadRequest, "direction is %q, not in or out", direction)
	case depth < api.AnyDepth:
		return nil, api.Errorf(api.BadRequest, "depth is %d; give a number of levels, or -1 for all", depth)
	case limit < 0:
		return nil, api.Errorf(api.BadRequest, "limit is %d, and cannot be negative", limit)
	}
	p.hash = paging.HashQuery(question, strconv.FormatBool(p.isOutward), strconv.Itoa(p.depth))
	at, after, err := p.hash.Resume(at, cursor)
	p.at = at
	if after != nil {
		if p.skip, err = strconv.Atoi(after.Key.Path); err != nil || p.skip < 0 {
			return nil, api.Errorf(api.BadCursor, "the cursor is not one that a page of this very query gave")
		}
	}
	return p, err
}

// expands says whether the walk goes on from a node at some depth, when it has a number of nodes so far.
func (p *treePage) expands(depth, nodes int) bool {
	return (p.depth == api.AnyDepth || depth < p.depth) && (p.limit == 0 || nodes-p.skip <= p.limit)
}

// cut returns the range of the page among all nodes so far, and the cursor of the next page if there is one.
func (p *treePage) cut(nodes int, coverage api.Coverage) (from, to int, next string) {
	from = min(p.skip, nodes)
	if p.limit == 0 || nodes-from <= p.limit {
		return from, nodes, ""
	}
	to = from + p.limit
	if coverage.Complete {
		next = p.hash.Cursor(coverage.Generation, wire.Key{Path: strconv.Itoa(to)})
	}
	return from, to, next
}
