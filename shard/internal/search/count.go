package search

import (
	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/admit"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/shard/internal/job"
	"github.com/tine-search/tine/shard/internal/match"
)

// repoCounts count by set of repos, which rows share, so that a row costs the same however many repos have it.
type repoCounts map[*roaring.Bitmap]wire.Count

func (c repoCounts) add(repos *roaring.Bitmap, more wire.Count) { c[repos] = c[repos].Plus(more) }

// Count returns how many files and lines match in each repo. views must have the job's slices.
func Count(base *job.Job, views map[int]*View, request *wire.CountRequest) (*wire.CountReply, error) {
	j := newSearchJob(base, views)
	defer j.sets.release()
	p, err := j.compileQuestion(&request.Question)
	if err == nil {
		err = j.orderPlans(p, complete)
	}
	if err != nil {
		return nil, err
	}
	bySlice := make([]repoCounts, len(j.views))
	err = j.eachView(func(w *worker, index int) error {
		view := j.views[index]
		counts := make(repoCounts)
		bySlice[index] = counts
		for set, rows := range view.rowsPassing(p) {
			if rows > 0 {
				counts.add(j.Selected(view.Table.Sets[set]), wire.Count{Searched: rows})
			}
		}
		c, err := w.findCandidates(view, p)
		if err != nil || c.rows == nil {
			return err
		}
		switch t := p.root.term; {
		case t == nil || p.root.negated:
		case t.kind == addedLinesTerm:
			return w.countAdded(c, counts)
		case t.kind == chunkTerm && t.in == 0 && len(p.notIn) == 0:
			return w.countChunks(c, t, counts)
		}
		return w.countFiles(c, counts)
	})
	if err != nil {
		return nil, err
	}
	sum := wire.CountSum{}
	for _, counts := range bySlice {
		for repos, count := range counts {
			sum.Add(repos, count)
		}
	}
	if request.Grouped {
		return &wire.CountReply{Groups: sum.Groups()}, nil
	}
	return &wire.CountReply{Repos: sum.ByRepo()}, nil
}

// rowsPassing counts the rows that pass the program's filters, for each of the table's sets of repos.
func (v *View) rowsPassing(p *program) []int {
	if len(p.filter) == 0 {
		return v.rowsInSet
	}
	counts := make([]int, len(v.Table.Sets))
	for i := range v.rowsByPath(p.paths).All() {
		if row := &v.Table.Rows[i]; p.filter.Passes(row) {
			counts[row.Set]++
		}
	}
	return counts
}

// countChunks counts a single term whose matches depend only on the chunk, so that no chunk is read twice.
func (w *worker) countChunks(c *candidates, t *term, counts repoCounts) (err error) {
	chunks := &c.chunks[t.index]
	// linesPlusOne is zero for a chunk that has not been read.
	linesPlusOne := make([]int32, c.view.Chunks())
	for row := range c.rows.All() {
		if !c.admits(w.job, row) {
			continue
		}
		w.stats.Candidates++
		blob := c.view.Blob(c.view.Table.Rows[row].Blob)
		if err := w.reserveToMatch(c.program, blob); err != nil {
			return err
		}
		lines := 0
		for _, ref := range blob.Chunks {
			if !chunks.has(ref.Chunk) {
				continue
			}
			if linesPlusOne[ref.Chunk] == 0 {
				if err := w.job.Context.Err(); err != nil {
					return err
				}
				if w.cache.text, err = c.view.AppendChunk(w.cache.text[:0], ref.Chunk); err != nil {
					return err
				}
				w.stats.BytesRead += int64(len(w.cache.text))
				admit.Spend(w.job.Context, len(w.cache.text))
				linesPlusOne[ref.Chunk] = int32(w.scanner(t).CountLines(w.cache.text)) + 1
				if linesPlusOne[ref.Chunk] == 1 {
					if err := w.recordMiss(c, t); err != nil {
						return err
					}
				}
			}
			lines += int(linesPlusOne[ref.Chunk]) - 1
		}
		if lines > 0 {
			counts.add(c.reposOf(row), wire.Count{Files: 1, Lines: lines})
		}
	}
	return nil
}

// countAdded counts a query of notin: and filters alone.
func (w *worker) countAdded(c *candidates, counts repoCounts) error {
	counter, _ := addedCounters.Get().(*addedCounter)
	for row := range c.rows.All() {
		if !c.admits(w.job, row) {
			continue
		}
		w.stats.Candidates++
		lines, err := counter.count(w, c.view, row, c.program.notIn)
		if err != nil {
			return err
		}
		if lines > 0 {
			counts.add(c.reposOf(row), wire.Count{Files: 1, Lines: lines})
		}
	}
	addedCounters.Put(counter)
	return nil
}

func (w *worker) countFiles(c *candidates, counts repoCounts) (err error) {
	var (
		path    string
		matches []fileMatch
	)
	for row := range c.rows.All() {
		if !c.admits(w.job, row) {
			continue
		}
		if next := c.view.Table.Rows[row].Path; next != path {
			path = next
			w.cache.reset()
		}
		if matches, err = w.matchRow(matches[:0], c, row); err != nil {
			return err
		}
		for _, m := range matches {
			count := wire.Count{Files: 1}
			err := w.eachMatched(m.terms, m.repos.Minimum(), 0, func(_ int, text []byte, spans []match.Span) bool {
				return eachLine(text, 0, spans, func(int, int, []byte, []match.Span) bool {
					count.Lines++
					return true
				})
			})
			if err != nil {
				return err
			}
			counts.add(m.repos, count)
		}
	}
	return nil
}
