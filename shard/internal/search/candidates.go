package search

import (
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/posting"
)

// maxMultilineLists bounds the posting lists of a term that spans lines. Each must be mapped to rows, which is slow.
const maxMultilineLists = 4

// candidates are what the index of one slice admits for a program. It may admit too much, never too little.
type candidates struct {
	view    *View
	program *program
	// rows is nil if there are none.
	rows posting.Set
	// chunks has, for each chunkTerm, the chunks that may match.
	chunks []chunkSet
	// repos caches, for each of the table's sets, those of it that the request is about.
	// It is nil if they count whole.
	repos []*roaring.Bitmap
}

func (w *worker) findCandidates(view *View, p *program) (c *candidates, err error) {
	w.setEffort(p.effort)
	c = &candidates{view: view, program: p, chunks: make([]chunkSet, len(p.terms))}
	byPath := view.rowsByPath(p.paths)
	if byPath == nil {
		return c, nil
	}
	if c.rows, err = w.rowsOf(c, p.root); err != nil || c.rows == nil {
		return c, err
	}
	c.rows.Intersect(byPath)
	for _, t := range p.terms {
		if t.kind == chunkTerm {
			if _, err := w.chunksOf(c, t); err != nil {
				return nil, err
			}
		}
	}
	if !w.job.SeesAllRepos() || len(p.notIn) > 0 {
		c.repos = make([]*roaring.Bitmap, len(view.Table.Sets))
	}
	return c, nil
}

// admits reports whether a row is in a repo of the request and passes the filters. It is not safe for concurrent use.
func (c *candidates) admits(j *searchJob, row int) bool {
	r := &c.view.Table.Rows[row]
	if c.repos == nil {
		return c.program.filter.Passes(r)
	}
	if c.repos[r.Set] == nil {
		c.repos[r.Set] = j.Selected(c.view.Table.Sets[r.Set])
		// A file that a repo of notin: has too adds no line.
		if slices.ContainsFunc(c.program.notIn, c.view.Table.Sets[r.Set].Contains) {
			c.repos[r.Set] = roaring.New()
		}
	}
	return !c.repos[r.Set].IsEmpty() && c.program.filter.Passes(r)
}

// reposOf returns the request's repos that have a row that was admitted.
func (c *candidates) reposOf(row int) *roaring.Bitmap {
	if c.repos == nil {
		return c.view.Table.Repos(row)
	}
	return c.repos[c.view.Table.Rows[row].Set]
}

// rowsOf returns a new set of the rows for which a node may hold, or nil.
func (w *worker) rowsOf(c *candidates, n *node) (posting.Set, error) {
	if n.term != nil && !n.negated {
		return w.rowsOfTerm(c, n.term)
	}
	if len(n.subs) == 0 {
		return slices.Clone(c.view.allRows), nil
	}
	return combine(n.subs, !n.anyOf, func(sub *node) (posting.Set, error) { return w.rowsOf(c, sub) })
}

// combine intersects or unites the new sets that rowsOf returns for some parts.
func combine[T any](parts []T, all bool, rowsOf func(T) (posting.Set, error)) (rows posting.Set, err error) {
	for _, part := range parts {
		more, err := rowsOf(part)
		switch {
		case err != nil || all && more == nil:
			return nil, err
		case rows == nil:
			rows = more
		case !all:
			rows.Unite(more)
		case rows.Intersect(more) == 0:
			return nil, nil
		}
	}
	return rows, nil
}

func (w *worker) rowsOfTerm(c *candidates, t *term) (rows posting.Set, err error) {
	view := c.view
	add := func(row int) {
		if rows == nil {
			rows = w.job.sets.empty(len(view.Table.Rows))
		}
		rows.Add(row)
	}
	switch t.kind {
	case chunkTerm:
		chunks, err := w.chunksOf(c, t)
		if err != nil {
			return nil, err
		}
		return w.rowsWith(view, chunks), nil
	case multilineTerm:
		plan, err := t.plan.trigrams()
		if err != nil {
			return nil, err
		}
		return w.rowsOfMultiline(view, plan)
	case definitionTerm:
		err = view.Names(segment.ExactName(t.bareName), func(p symbol.Posting, blob uint32) bool {
			if p.Role == symbol.Definition {
				for _, row := range view.RowsByBlob.Rows(int(blob)) {
					add(int(row))
				}
			}
			return true
		})
	case resolvedTerm:
		for key := range t.hits {
			for row, end := view.Table.Versions(key.path); row < end; row++ {
				add(row)
			}
		}
	case addedLinesTerm:
		rows = slices.Clone(view.allRows)
	}
	return rows, err
}

func (w *worker) rowsWith(v *View, chunks *chunkSet) posting.Set {
	if chunks.all {
		return slices.Clone(v.allRows)
	}
	if chunks.some == nil {
		return nil
	}
	rows := w.job.sets.empty(len(v.Table.Rows))
	v.rowsByChunk.addRows(rows, chunks.some)
	return rows
}

func (w *worker) rowsOfMultiline(view *View, plan posting.Plan) (posting.Set, error) {
	parts, all := plan.Parts()
	if len(parts) == 0 {
		var chunks chunkSet
		err := w.findChunks(&chunks, view, &chunkPlan{trigrams: func() (posting.Plan, error) { return plan, nil }})
		return w.rowsWith(view, &chunks), err
	}
	if all {
		parts = parts[:min(len(parts), maxMultilineLists)]
	}
	return combine(parts, all, func(part posting.Plan) (posting.Set, error) { return w.rowsOfMultiline(view, part) })
}
