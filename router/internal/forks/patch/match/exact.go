package match

import "slices"

const (
	// maxOccurrences bounds the places of one line that are looked at: those nearest to where the hunk is expected.
	maxOccurrences = 256
	// lineWeight is the weight of code that is unlikely to be there by chance: about a line of it.
	lineWeight = 40 * codeWeight
)

// An occurrence is a place that has one side of a hunk to the letter.
type occurrence struct {
	span
	image *image
}

// findExact returns the place that has one side of the hunk to the letter, if any does. Of several it prefers one
// under the hunk's heading, and then the nearest to where it is expected.
func (s *search) findExact() (best occurrence, found bool) {
	h := s.hunk
	before := s.occurrences(&h.before)
	after := s.occurrences(&h.after)
	// Where one side is part of the other, as when lines are appended, the longer one is what the text has.
	all := slices.Concat(outside(before, after), outside(after, before))
	all = slices.DeleteFunc(all, func(o occurrence) bool { return !s.isEnough(o) })
	bestCost := 0
	for _, o := range all {
		cost := abs(o.start - s.expected(o.image))
		if len(all) > 1 && !h.isUnderHeading(s.text, o.start) {
			cost += s.text.count()
		}
		if !found || cost < bestCost {
			best = o
			bestCost = cost
			found = true
		}
	}
	return best, found
}

func (s *search) occurrences(m *image) (found []occurrence) {
	if len(m.lines) == 0 {
		return nil
	}
	for _, line := range nearest(s.text.equalTo(m.lines[m.longest]), s.expected(m)+m.longest, maxOccurrences) {
		start := int(line) - m.longest
		if !s.taken[start+s.hunk.leading] && s.hunk.isAt(m, s.text, start) {
			found = append(found, occurrence{span{start, start + len(m.lines)}, m})
		}
	}
	return found
}

// outside returns the occurrences that are inside none of some others.
func outside(occurrences, others []occurrence) (kept []occurrence) {
	for _, o := range occurrences {
		surrounds := func(other occurrence) bool { return other.contains(o.span) && other.span != o.span }
		if !slices.ContainsFunc(others, surrounds) {
			kept = append(kept, o)
		}
	}
	return kept
}

// isEnough reports whether an occurrence shows anything. Context from one side alone does not show what follows it.
func (s *search) isEnough(o occurrence) bool {
	h := s.hunk
	if !h.hasContext() {
		return o.image.weight >= lineWeight/2 || o.start == s.expected(o.image) || s.isCertain(o)
	}
	return h.fitsEnds(s.text, o.span) || o.image.weight > o.image.contextWeight && o.image.weight >= lineWeight
}

// isCertain reports whether an occurrence is the hunk's own place, and not code like it in another function.
func (s *search) isCertain(o occurrence) bool {
	if s.hunk.function != "" {
		return s.hunk.isUnderHeading(s.text, o.start)
	}
	return o.start == s.expected(o.image) || o.image.weight >= lineWeight
}

func abs(n int) int { return max(n, -n) }
