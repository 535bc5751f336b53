package search

import (
	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/admit"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/shard/internal/match"
)

// tallies count by set of repos, which rows share, so that a row costs the same however many repos have it.
type tallies map[*roaring.Bitmap]wire.Count

func (t tallies) add(repos *roaring.Bitmap, more wire.Count) { t[repos] = t[repos].Plus(more) }

func (j *job) count(request *wire.CountRequest) (*wire.CountReply, error) {
	p, err := j.compile(&request.Question)
	if err == nil {
		err = j.arrange(p, 0)
	}
	if err != nil {
		return nil, err
	}
	bySlice := make([]tallies, len(j.views))
	err = j.eachView(func(w *worker, index int) error {
		view := j.views[index]
		counts := make(tallies)
		bySlice[index] = counts
		for set, rows := range view.rowsPassing(p) {
			counts.add(j.selected(view.Table.Sets[set]), wire.Count{Searched: rows})
		}
		c, err := w.findCandidates(view, p)
		if err != nil || c.rows == nil {
			return err
		}
		if t := p.root.term; t != nil && !p.root.negated && t.kind == scanned && t.in == 0 && len(p.notIn) == 0 {
			return w.countChunks(c, t, counts)
		}
		return w.countFiles(c, counts)
	})
	if err != nil {
		return nil, err
	}
	reply := &wire.CountReply{Repos: make(map[uint32]wire.Count)}
	for _, counts := range bySlice {
		for repos, count := range counts {
			repos.Iterate(func(id uint32) bool {
				reply.Repos[id] = reply.Repos[id].Plus(count)
				return true
			})
		}
	}
	return reply, nil
}

// rowsPassing counts the rows that pass the program's filters, for each of the table's sets of repos.
func (v *View) rowsPassing(p *program) []int {
	if len(p.filters) == 0 {
		return v.rowsInSet
	}
	counts := make([]int, len(v.Table.Sets))
	for i := range v.rowsByPath(p.paths).All() {
		if row := &v.Table.Rows[i]; p.passes(row) {
			counts[row.Set]++
		}
	}
	return counts
}

// countChunks counts a lone term whose matches depend on nothing but the chunk, so that no chunk is read twice.
func (w *worker) countChunks(c *candidates, t *term, counts tallies) (err error) {
	chunks := &c.chunks[t.index]
	// linesPlusOne is zero for a chunk that has not been read.
	linesPlusOne := make([]int32, c.view.Chunks())
	for row := range c.rows.All() {
		if !c.admits(w.job, row) {
			continue
		}
		w.stats.Candidates++
		lines := 0
		for _, part := range c.view.Blob(c.view.Table.Rows[row].Blob).Parts {
			if !chunks.has(part.Chunk) {
				continue
			}
			if linesPlusOne[part.Chunk] == 0 {
				if err := w.job.ctx.Err(); err != nil {
					return err
				}
				if w.memo.text, err = c.view.AppendChunk(w.memo.text[:0], part.Chunk); err != nil {
					return err
				}
				w.stats.BytesRead += int64(len(w.memo.text))
				admit.Spend(w.job.ctx, len(w.memo.text))
				linesPlusOne[part.Chunk] = int32(w.scanner(t).CountLines(w.memo.text)) + 1
				if linesPlusOne[part.Chunk] == 1 {
					if err := w.noteMiss(c, t); err != nil {
						return err
					}
				}
			}
			lines += int(linesPlusOne[part.Chunk]) - 1
		}
		if lines > 0 {
			counts.add(c.reposOf(row), wire.Count{Files: 1, Lines: lines})
		}
	}
	return nil
}

func (w *worker) countFiles(c *candidates, counts tallies) (err error) {
	var (
		path    string
		answers []answer
	)
	for row := range c.rows.All() {
		if !c.admits(w.job, row) {
			continue
		}
		if next := c.view.Table.Rows[row].Path; next != path {
			path = next
			w.memo.forget()
		}
		if answers, err = w.answers(answers[:0], c, row); err != nil {
			return err
		}
		for _, a := range answers {
			count := wire.Count{Files: 1}
			err := w.eachMatched(a.terms, a.repos.Minimum(), 0, func(_ int, text []byte, spans []match.Span) bool {
				return eachLine(text, 0, spans, func(int, int, []byte, []match.Span) bool {
					count.Lines++
					return true
				})
			})
			if err != nil {
				return err
			}
			counts.add(a.repos, count)
		}
	}
	return nil
}
