package match

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tine-search/tine/router/internal/forks/patch/patchfile"
)

// A search looks for the hunks of one change in one text.
type search struct {
	text *text
	// hunk is the one that is being looked for.
	hunk *hunk
	// offset is how far the last hunk that was found ends from where its header says, in the old file.
	offset int
	// located says that a hunk has been found, so that the offset holds for either side.
	located bool
	// taken has the changed lines of the hunks that were found. Hunks that are alike are for different places,
	// and lines that one hunk adds are not those that another removes.
	taken map[int]bool
}

// A finding is what a text has of a hunk.
type finding struct {
	Result
	// lines are those that match the hunk, with its context.
	lines span
}

// findHunks returns a finding for each hunk. Those that are there to the letter take their places first.
func findHunks(ctx context.Context, t *text, hunks []*hunk) ([]finding, error) {
	findings := make([]finding, len(hunks))
	taken := map[int]bool{}
	for _, find := range []func(*search) finding{(*search).findCertain, (*search).findBest} {
		s := &search{text: t, taken: taken}
		for i, h := range hunks {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			s.hunk = h
			f := &findings[i]
			if f.Status == Inapplicable {
				*f = find(s)
			}
			if f.Status != Inapplicable {
				for line := f.Line; line == f.Line || f.Status == Present && line < f.lines.end-h.trailing; line++ {
					taken[line] = true
				}
				s.located = true
				s.offset = f.lines.end - (h.before.start + len(h.before.lines))
			}
		}
	}
	for i, h := range hunks {
		f := &findings[i]
		if f.Status != Present && f.LikelyLine == 0 {
			s := &search{text: t, hunk: h, taken: taken}
			s.findDisplaced(f)
			s.findSignatures(f)
		}
		if f.Status != Inapplicable {
			f.Line = t.origin(f.Line)
		}
	}
	return findings, nil
}

// expected returns the line at which a side of the hunk should start.
func (s *search) expected(m *image) int {
	if !s.located {
		return m.start
	}
	return s.hunk.before.start + s.offset
}

func (s *search) findCertain() finding {
	if o, found := s.findExact(); found && s.isCertain(o) {
		return s.exactFinding(o)
	}
	return finding{}
}

// findBest lets exact lines lose only to a good likeness under the hunk's heading.
func (s *search) findBest() finding {
	best := s.findSimilar()
	if o, found := s.findExact(); found && (best.score <= 1 || best.lines.overlaps(o.span)) {
		return s.exactFinding(o)
	}
	return s.classify(&best)
}

func (s *search) exactFinding(o occurrence) finding {
	h := s.hunk
	result := Result{Status: Present, Exact: true, Line: o.start + h.leading, Support: o.image.weight, Similarity: 1}
	if o.image == &h.before {
		result.Status = Missing
		result.Exact = h.fitsEnds(s.text, o.span)
		result.Untouched = h.changesTokens
	}
	return finding{Result: result, lines: o.span}
}

// A candidate is a place that may be the hunk's.
type candidate struct {
	comparison
	// lines are those of the side that fits better.
	window, lines  span
	isUnderHeading bool
	score          float64
}

const (
	// maxCandidates is how many places are aligned with a hunk.
	maxCandidates = 4
	// maxVotes is the most places that a line can have and still point to the hunk's.
	maxVotes = 24
	// maxVoteBytes is the length from which a line's vote counts in full.
	maxVoteBytes = 40
	// headingBonus is added to the similarity of a place under the hunk's heading.
	headingBonus = 0.3
)

// findSimilar returns the place that is most like either side of the hunk.
func (s *search) findSimilar() (best candidate) {
	h := s.hunk
	for _, window := range s.windows() {
		c := candidate{window: window, comparison: h.compare(h.split(s.text, window))}
		nearer, image := &c.before, &h.before
		other := &c.after
		if c.after.similarity(&h.after) > c.before.similarity(&h.before) {
			nearer, image = &c.after, &h.after
			other = &c.before
		}
		if nearer.lines.end == 0 || s.taken[nearer.edit] || s.taken[(nearer.lines.start+nearer.lines.end)/2] {
			continue
		}
		c.lines = nearer.lines
		c.score = nearer.similarity(image)
		c.isUnderHeading = h.isUnderHeading(s.text, nearer.edit-h.leading) || h.isUnderHeading(s.text, nearer.lines.start)
		if c.isUnderHeading {
			c.score += headingBonus
		}
		// The two sides may each have found a place of their own, in a table or a row of similar cases.
		if !other.lines.overlaps(nearer.lines) {
			c.comparison = h.compare(h.split(s.text, c.lines))
		}
		if c.score > best.score {
			best = c
		}
	}
	return best
}

// A vote is a line's opinion of where the hunk starts.
type vote struct {
	line   int
	weight int
}

// windows returns the parts of the text that have most of the hunk's rare lines. If it has hardly any, they may have
// been reformatted, and the part that the header names is tried too.
func (s *search) windows() (windows []span) {
	size := len(s.hunk.Lines)
	slack := size/4 + 8
	expected := s.expected(&s.hunk.before)
	votes := s.votes()
	top := 0
	var rivals []span
	for len(votes) > 0 && len(windows) < maxCandidates {
		first, end, weight := heaviest(votes, size/2+2, expected)
		if top = max(top, weight); weight < top/4 {
			break
		}
		windows = append(windows, s.clamp(votes[first].line-slack, votes[end-1].line+size+slack))
		if weight > top/2 {
			rivals = append(rivals, s.clamp(votes[first].line, votes[end-1].line+size))
		}
		votes = slices.Delete(votes, first, end)
	}
	// Places that are much alike may be so close that the window of each takes in the other.
	if len(rivals) > 1 {
		windows = append(windows, rivals...)
	}
	if top <= maxVoteBytes*maxVotes {
		windows = append(windows, s.clamp(expected-slack, expected+size+slack))
	}
	return windows
}

func (s *search) clamp(start, end int) span {
	count := s.text.count()
	return span{min(max(start, 0), count), min(max(end, 0), count)}
}

// votes returns, in order, where the hunk would start for each place at which the text has one of its lines.
func (s *search) votes() (votes []vote) {
	oldLines, newLines := 0, 0
	for _, line := range s.hunk.Lines {
		key := keyOf(line.Text)
		if places := s.text.bucket(key); len(places) <= maxVotes {
			linesBefore := oldLines
			if line.Op == patchfile.Added {
				linesBefore = newLines
			}
			places = slices.DeleteFunc(slices.Clone(places), func(i int32) bool { return s.text.keys[i] != key })
			for _, place := range places {
				weight := min(len(strings.TrimSpace(line.Text)), maxVoteBytes) * maxVotes / len(places)
				votes = append(votes, vote{line: int(place) - linesBefore, weight: weight})
			}
		}
		if line.Op != patchfile.Added {
			oldLines++
		}
		if line.Op != patchfile.Removed {
			newLines++
		}
	}
	slices.SortFunc(votes, func(a, b vote) int { return cmp.Compare(a.line, b.line) })
	return votes
}

// heaviest returns the votes [first, end) within some lines of each other that weigh most. Of equals it takes those
// nearest to a line.
func heaviest(votes []vote, width, near int) (first, end, best int) {
	best = -1
	weight := 0
	start := 0
	for i, v := range votes {
		weight += v.weight
		for ; v.line-votes[start].line > width; start++ {
			weight -= votes[start].weight
		}
		if weight > best || weight == best && abs(v.line-near) < abs(votes[end-1].line-near) {
			best = weight
			first, end = start, i+1
		}
	}
	return first, end, best
}
