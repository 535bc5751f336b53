package match

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tine-search/tine/router/internal/forks/patch/patchfile"
)

const (
	// displacedProbes is how many of a block's longest lines are searched for.
	displacedProbes = 2
	// minDisplacedSimilarity is how much of the block must be there.
	minDisplacedSimilarity = 0.85
)

// findDisplaced notes if the lines that a hunk inserts are in the text, though not between its context.
// Statements count only right beside the context, since a fix that is needed in two places may be in just one.
// An #include, or a definition at the left margin, counts anywhere, as a file needs it only once.
func (s *search) findDisplaced(f *finding) {
	h := s.hunk
	isOtherThanInclude := func(line patchfile.Line) bool {
		return line.Op == patchfile.Added && !strings.HasPrefix(line.Text, "#include") && strings.TrimSpace(line.Text) != ""
	}
	isIncludes := !slices.ContainsFunc(h.Lines, isOtherThanInclude)
	if h.before.weight > h.before.contextWeight || h.after.weight-h.after.contextWeight < 2*lineWeight && !isIncludes {
		return
	}
	block := slices.DeleteFunc(slices.Clone(h.after.tokens), func(t token) bool { return !t.changed })
	weights := map[int]int{}
	for _, t := range block {
		weights[int(t.line)] += int(t.weight)
	}
	lines := slices.SortedFunc(maps.Keys(weights), func(a, b int) int {
		return cmp.Or(cmp.Compare(weights[b], weights[a]), cmp.Compare(a, b))
	})
	isAtMargin := func(i int) bool { return startsDefinition(h.after.lines[i]) }
	isDefinition := isIncludes || slices.ContainsFunc(lines, isAtMargin)
	whole := image{tokens: block, weight: h.after.weight - h.after.contextWeight}
	for _, probe := range lines[:min(len(lines), displacedProbes)] {
		for _, line := range nearest(s.text.equalTo(h.after.lines[probe]), f.lines.start, 2) {
			if keyOf(s.text.line(int(line))) != keyOf(h.after.lines[probe]) {
				continue
			}
			start := int(line) - probe
			window := h.split(s.text, s.clamp(start, start+len(h.after.lines)))
			fit := h.fitOf(&whole, align(block, window), window)
			isBeside := f.Status == Missing && fit.lines.overlaps(f.lines)
			if (isDefinition || isBeside) && fit.similarity(&whole) >= minDisplacedSimilarity {
				f.LikelyLine = s.text.origin(fit.lines.start)
				f.Untouched = false
				return
			}
		}
	}
}

// minSignatureBytes keeps out short lines, which other code may have too.
const minSignatureBytes = 30

// findSignatures notes if the text has most of the functions that a hunk inserts, whatever has become of their bodies.
func (s *search) findSignatures(f *finding) {
	h := s.hunk
	if f.LikelyLine > 0 || h.before.weight > h.before.contextWeight {
		return
	}
	signatures := 0
	var found []int
	for _, line := range h.Lines {
		text := strings.TrimSpace(line.Text)
		opens := strings.HasSuffix(text, "{") || strings.HasSuffix(text, ",") || strings.HasSuffix(text, "(")
		if line.Op != patchfile.Added || !startsDefinition(line.Text) || !opens || len(text) < minSignatureBytes {
			continue
		}
		signatures++
		// A line that another hunk added is a declaration of the function, and says nothing about this hunk.
		for _, i := range nearest(s.text.equalTo(line.Text), f.lines.start, maxVotes) {
			if !s.taken[int(i)] && strings.TrimSpace(s.text.line(int(i))) == text {
				found = append(found, int(i))
				break
			}
		}
	}
	if 2*len(found) > signatures {
		f.LikelyLine = s.text.origin(found[0])
		f.Untouched = false
	}
}
