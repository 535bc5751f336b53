package search

import (
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/shard/internal/match"
)

// An answer says that the query holds for a row in some repos, which all get the same lines.
type answer struct {
	row   int
	repos *roaring.Bitmap
	// terms give the lines. A file that is listed for its filters alone has none.
	terms     []*term
	firstRepo string
	// addedLines is the file's, for when it is opened again.
	addedLines *roaring.Bitmap
}

// answers appends the answers of an admitted row: at most one, unless the query tells its repos apart.
func (w *worker) answers(dst []answer, c *candidates, row int) ([]answer, error) {
	w.open(c, row)
	w.stats.Candidates++
	if len(c.program.notIn) > 0 {
		lines, err := w.addedLines(c.view, row, c.program.notIn)
		if err != nil || lines.IsEmpty() {
			return dst, err
		}
		w.file.addedLines = lines
	}
	first := len(dst)
	var buf [1]*roaring.Bitmap
	for _, repos := range w.groups(append(buf[:0], c.reposOf(row))) {
		terms, holds, err := w.evaluate(c.program.root, repos.Minimum(), nil)
		if err != nil {
			return nil, err
		}
		if holds {
			dst = append(dst, answer{row: row, repos: repos, terms: terms, addedLines: w.file.addedLines})
		}
	}
	if len(dst) <= first+1 {
		return dst, nil
	}
	folded, err := w.foldEqual(dst[first:])
	return append(dst[:first], folded...), err
}

// groups splits sets of repos until the query cannot tell the repos of one set apart.
func (w *worker) groups(groups []*roaring.Bitmap) []*roaring.Bitmap {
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
		if t.kind == given {
			for _, hits := range t.hits[fileKey{w.file.row.Path, w.file.blob.Hash}] {
				split(hits.Repos)
			}
		}
	}
	return groups
}

// evaluate reports whether a node holds for the file in a repo. If so it appends the terms that made it hold, whose
// lines are the answer: those of a branch that failed are not.
func (w *worker) evaluate(n *node, repo uint32, terms []*term) (_ []*term, holds bool, err error) {
	switch {
	case n.filter != nil:
		return terms, n.filter(w.file.row) != n.negated, nil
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

// foldEqual joins the answers of the file that look the same, whichever terms they come from.
func (w *worker) foldEqual(answers []answer) (folded []answer, err error) {
	var seen [][]place
	for _, a := range answers {
		var matches []place
		err := w.eachMatched(a.terms, a.repos.Minimum(), 0, func(part int, text []byte, spans []match.Span) bool {
			return eachLine(text, int(w.file.blob.Parts[part].Line), spans, func(number, start int, line []byte, spans []match.Span) bool {
				matches = appendShown(matches, number, start, len(line), spans)
				return true
			})
		})
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(seen, func(other []place) bool { return slices.Equal(matches, other) }); i >= 0 {
			folded[i].repos = roaring.Or(folded[i].repos, a.repos)
		} else {
			seen = append(seen, matches)
			folded = append(folded, a)
		}
	}
	return folded, nil
}

// appendShown appends a place for a line itself, and one for each stretch of it that the spans cover.
func appendShown(places []place, number, start, length int, spans []match.Span) []place {
	places = append(places, place{line: number, end: -1})
	for _, span := range spans {
		from, to := span.Start-start, min(span.End-start, length)
		switch last := &places[len(places)-1]; {
		case from >= to:
		case from <= last.end:
			last.end = max(last.end, to)
		default:
			places = append(places, place{line: number, start: from, end: to})
		}
	}
	return places
}

func (j *job) sortAnswers(answers []answer) {
	for i := range answers {
		answers[i].firstRepo = j.firstByName(answers[i].repos)
	}
	slices.SortFunc(answers, func(a, b answer) int { return strings.Compare(a.firstRepo, b.firstRepo) })
}
