package match

import "strings"

// The thresholds in this file were chosen on real backports. Measure any change to them with bench/patches.

// evidence is what a comparison says about a hunk. All but addedWeight are shares, from 0 to 1.
type evidence struct {
	// added is how much of what the hunk adds is there, and addedWeight the weight of that.
	added       float64
	addedWeight int
	// progress also counts how much of what the hunk removes is gone.
	progress float64
	// newLines is how much of the added lines is there, with the tokens that the removed lines have too.
	newLines float64
	// context is how much of the context is around them.
	context float64
	// lostContext is how much more of it the old side finds. If that is much, the new side matches a neighbour.
	lostContext float64
	// before and after are the similarities of the two sides.
	before, after float64
}

func (h *hunk) evidenceOf(c *comparison) evidence {
	change := h.change()
	done := min(c.added, change.added) + max(change.removed-c.removed, 0)
	return evidence{
		added: share(c.added, change.added), addedWeight: c.added,
		progress:    share(done, change.added+change.removed),
		newLines:    share(c.after.changed, h.after.weight-h.after.contextWeight),
		context:     share(c.after.context, h.after.contextWeight),
		lostContext: 1 - share(h.after.contextWeight+c.after.context-c.before.context, h.after.contextWeight),
		before:      c.before.similarity(&h.before), after: c.after.similarity(&h.after),
	}
}

// showsChange reports whether a text has the change, whatever it has of the rest of the patch.
// The less of the change there is, the more the place must look right.
func (e *evidence) showsChange() bool {
	switch {
	case e.hasLargeBlock():
		return true
	case e.added < 0.6 || e.progress < 0.65 || e.lostContext >= 0.25:
		return false
	case e.after > e.before && (e.after >= 0.8 && e.newLines >= 0.6 || e.hasNewSide()):
		return true
	case e.addedWeight >= lineWeight:
		return min(e.added, e.progress) >= 0.85 && (e.context >= 0.3 || e.addedWeight >= 3*lineWeight)
	case e.progress < 0.9:
		return false
	case e.addedWeight > 0:
		return e.newLines >= 0.85 && e.context >= 0.3 && e.after >= 0.6
	}
	// The hunk only removes. If that is gone from a place that is beyond doubt, the rest of the line may be rewritten.
	return e.newLines >= 0.85 && e.context >= 0.75 || e.newLines >= 0.4 && e.context >= 0.95
}

// hasLargeBlock reports whether so many added lines are there that they cannot be a neighbour's, whatever the context.
func (e *evidence) hasLargeBlock() bool {
	return e.addedWeight >= 10*lineWeight && e.newLines >= 0.98 && e.progress >= 0.9 && e.after >= 0.8
}

// hasNewSide reports whether all of the new side is there, though with code of the fork's own in between.
func (e *evidence) hasNewSide() bool {
	return e.newLines >= 0.98 && e.context >= 0.9 && e.progress >= 0.75
}

// suggestsChange reports whether a text is nearer to having the change than not.
func (e *evidence) suggestsChange() bool {
	switch {
	case e.after < 0.3 && e.addedWeight < lineWeight:
		return false
	case e.newLines >= 0.85 && e.after > e.before:
		return e.progress >= 0.3
	}
	return e.progress >= 0.5 && e.added >= 0.45 && e.newLines >= 0.4
}

const (
	// minSimilarity is how like the old side a place must be, to be the code that a hunk changes.
	minSimilarity = 0.45
	// closeSimilarity is that of code which is the hunk's own with small changes. A place outside the function
	// that the heading names must reach it.
	closeSimilarity = 0.75
)

// classify decides from the best place whether the text has the hunk's change.
func (s *search) classify(c *candidate) (f finding) {
	h := s.hunk
	e := h.evidenceOf(&c.comparison)
	if h.change() == (difference{}) {
		e.progress = s.layoutProgress(c.window)
	}
	switch {
	case s.hasSomeEdits(c.window):
		f = newFinding(Missing, &c.before)
		f.Similarity = max(e.before, e.after)
		f.InPart = true
		f.Reason = "only some of its changes are there"
		return f
	case len(h.after.lines) == 0 && e.before < closeSimilarity:
		return s.assume(Present)
	case len(h.before.lines) == 0 && e.after < closeSimilarity:
		return s.assume(Missing)
	case e.showsChange():
		f = newFinding(Present, &c.after)
		f.Similarity = e.after
	case e.before >= closeSimilarity || e.before >= minSimilarity && (c.isUnderHeading || !h.namesFunction()):
		f = newFinding(Missing, &c.before)
		f.Similarity = e.before
		f.Untouched = h.changesTokens && e.progress < 0.3 && min(e.added, e.progress) < 0.2 && e.before >= closeSimilarity
	}
	if f.Status != Present && e.suggestsChange() {
		f.LikelyLine = s.text.origin(c.after.edit)
	}
	return f
}

// assume is for a hunk without context, one of whose sides has no lines, in a text that lacks the other.
func (s *search) assume(status Status) finding {
	line := s.clamp(s.expected(&s.hunk.before), 0).start
	result := Result{Status: status, Exact: true, Line: line, Vacuous: true, Untouched: status == Missing}
	return finding{Result: result, lines: span{line, line}}
}

func newFinding(status Status, f *fit) finding {
	return finding{Result: Result{Status: status, Line: f.edit, Support: f.changed + f.context}, lines: f.lines}
}

// layoutProgress is for a hunk that changes no token, but only white space or the order of punctuation.
// It returns the share of the new side's lines among those of either side alone that a window has to the letter.
func (s *search) layoutProgress(window span) float64 {
	sides := map[string]int{}
	for _, line := range s.hunk.before.lines {
		sides[withoutEnd(line)]--
	}
	for _, line := range s.hunk.after.lines {
		sides[withoutEnd(line)]++
	}
	oldLines, newLines := 0, 0
	for i := window.start; i < window.end; i++ {
		switch line := withoutEnd(s.text.line(i)); {
		case strings.TrimSpace(line) == "":
		case sides[line] > 0:
			newLines++
		case sides[line] < 0:
			oldLines++
		}
	}
	return share(newLines, max(oldLines+newLines, 1))
}
