package search

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/zeebo/xxh3"

	"github.com/tine-search/tine/internal/varint"
	"github.com/tine-search/tine/shard/internal/match"
)

// A fileMatch says that the query holds for a row in some repos, which all get the same lines.
type fileMatch struct {
	row   int
	repos *roaring.Bitmap
	// terms give the lines. A file that is listed for its filters alone has none.
	terms     []*term
	firstRepo string
	// addedLines is kept for when the file is opened again.
	addedLines *roaring.Bitmap
}

// matchRow appends the matches of a candidate row: at most one, unless the query distinguishes its repos.
func (w *worker) matchRow(dst []fileMatch, c *candidates, row int) ([]fileMatch, error) {
	w.open(c, row)
	w.stats.Candidates++
	if len(c.program.notIn) > 0 {
		lines, err := w.addedLines(c.view, row, c.program.notIn)
		if err != nil || lines.IsEmpty() {
			return dst, err
		}
		w.file.addedLines = lines
	}
	if err := w.reserveToMatch(c.program, w.file.blob); err != nil {
		return nil, err
	}
	first := len(dst)
	var buf [1]*roaring.Bitmap
	for _, repos := range w.partition(append(buf[:0], c.reposOf(row))) {
		terms, holds, err := w.evaluate(c.program.root, repos.Minimum(), nil)
		if err != nil {
			return nil, err
		}
		if holds {
			dst = append(dst, fileMatch{row: row, repos: repos, terms: terms, addedLines: w.file.addedLines})
		}
	}
	if len(dst) <= first+1 {
		return dst, nil
	}
	merged, err := w.mergeEqual(dst[first:])
	return append(dst[:first], merged...), err
}

// partition splits sets of repos until the query cannot tell the repos of one set apart.
func (w *worker) partition(groups []*roaring.Bitmap) []*roaring.Bitmap {
	split := func(by *roaring.Bitmap) {
		for i, group := range groups {
			if inside := group.AndCardinality(by); inside != 0 && inside != group.GetCardinality() {
				groups[i] = roaring.And(group, by)
				groups = append(groups, roaring.AndNot(group, by))
			}
		}
	}
	p := w.file.candidates.program
	for _, by := range p.splits {
		split(by)
	}
	for _, t := range p.terms {
		if t.kind == resolvedTerm {
			for _, hits := range t.hits[fileKey{w.file.row.Path, w.file.blob.Hash}] {
				split(hits.Repos)
			}
		}
	}
	return groups
}

// evaluate reports whether a node holds for the file in a repo. If so it appends the terms that made it hold, whose
// lines are shown. The terms of a branch that failed are left out.
func (w *worker) evaluate(n *node, repo uint32, terms []*term) (_ []*term, holds bool, err error) {
	switch {
	case n.filter != nil:
		return terms, n.filter.Passes(w.file.row) != n.negated, nil
	case n.repos != nil:
		return terms, n.repos.Contains(repo) != n.negated, nil
	case n.term != nil:
		alone := w.file.candidates.program.terms[n.term.index:][:1:1]
		err = w.eachMatched(alone, repo, 0, func(int, []byte, []match.Span) bool {
			holds = true
			return false
		})
		switch {
		case !holds || n.negated:
			return terms, holds != n.negated, err
		case len(terms) == 0:
			return alone, true, err
		}
		return append(terms, n.term), true, err
	}
	before := terms
	for _, sub := range n.subs {
		var subHolds bool
		if terms, subHolds, err = w.evaluate(sub, repo, terms); err != nil || !subHolds && !n.anyOf {
			return before, false, err
		}
		holds = holds || subHolds
	}
	return terms, holds || !n.anyOf, nil
}

// mergeEqual joins the matches of the file that show the same lines and ranges, whichever terms they come from.
func (w *worker) mergeEqual(matches []fileMatch) (merged []fileMatch, err error) {
	var seen []xxh3.Uint128
	for _, m := range matches {
		// A hash stands for the lines, of which there may be millions.
		var (
			hash  xxh3.Hasher
			shown []location
		)
		err := w.eachMatchedLine(m, 0, func(number, start int, line []byte, spans []match.Span) bool {
			shown = appendShown(shown[:0], number, start, len(line), spans)
			for _, l := range shown {
				var encoded [3 * binary.MaxVarintLen64]byte
				_, _ = hash.Write(varint.Append(encoded[:0], l.line, l.start, l.end+1))
			}
			return true
		})
		if err != nil {
			return nil, err
		}
		if i := slices.Index(seen, hash.Sum128()); i >= 0 {
			merged[i].repos = roaring.Or(merged[i].repos, m.repos)
		} else {
			seen = append(seen, hash.Sum128())
			merged = append(merged, m)
		}
	}
	return merged, nil
}

// appendShown appends a location for a line itself, and one for each stretch of it that the spans cover.
func appendShown(locations []location, number, start, length int, spans []match.Span) []location {
	locations = append(locations, location{line: number, end: -1})
	for _, span := range spans {
		from := span.Start - start
		to := min(span.End-start, length)
		switch last := &locations[len(locations)-1]; {
		case from >= to:
		case from <= last.end:
			last.end = max(last.end, to)
		default:
			locations = append(locations, location{line: number, start: from, end: to})
		}
	}
	return locations
}

func (j *searchJob) sortMatches(matches []fileMatch) {
	for i := range matches {
		matches[i].firstRepo = j.Generation.FirstRepoName(matches[i].repos)
	}
	slices.SortFunc(matches, func(a, b fileMatch) int { return strings.Compare(a.firstRepo, b.firstRepo) })
}
