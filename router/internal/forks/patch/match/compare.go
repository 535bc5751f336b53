package match

// A fit says how well one side of a hunk aligns with some lines of a text.
type fit struct {
	// changed and context are the weights of its matched tokens.
	changed, context int
	// skipped is the weight of the text's other tokens between them.
	skipped int
	// lines is what the alignment covers, and edit the line of the hunk's first change.
	lines span
	edit  int
}

// similarity is 1 if the text has all of an image and nothing else in between.
func (f *fit) similarity(m *image) float64 {
	return share(f.changed+f.context, max(m.weight+f.skipped/2, 1))
}

// A difference is the weight of the tokens that only the new side of a hunk accounts for, and only the old.
type difference struct{ added, removed int }

// A comparison is how the two sides of a hunk align with the same lines.
type comparison struct {
	before, after fit
	difference
}

// compare aligns both sides of the hunk with a window. What the fork itself has changed there affects both alike,
// so the tokens that only one of them matches show which the fork started from.
func (h *hunk) compare(window []token) (c comparison) {
	before := align(h.before.tokens, window)
	after := align(h.after.tokens, window)
	c.before = h.fitOf(&h.before, before, window)
	c.after = h.fitOf(&h.after, after, window)
	c.added = onlyMatchedBy(h.after.tokens, after, before, len(window))
	c.removed = onlyMatchedBy(h.before.tokens, before, after, len(window))
	return c
}

// measureChange returns what a text shows that has one side exactly.
func (h *hunk) measureChange() difference {
	return difference{added: h.compare(h.after.tokens).added, removed: h.compare(h.before.tokens).removed}
}

// onlyMatchedBy weighs a pattern's changed tokens that match where another alignment has nothing.
func onlyMatchedBy(pattern []token, matches, others []int32, windowSize int) (weight int) {
	taken := make([]bool, windowSize)
	for _, j := range others {
		if j != unmatched {
			taken[j] = true
		}
	}
	for i, j := range matches {
		if j != unmatched && !taken[j] && pattern[i].changed {
			weight += int(pattern[i].weight)
		}
	}
	return weight
}

func (h *hunk) fitOf(m *image, matches []int32, window []token) (f fit) {
	last := int32(unmatched)
	placed := false
	for i, j := range matches {
		if j == unmatched {
			continue
		}
		own := m.tokens[i]
		line := int(window[j].line)
		if last == unmatched {
			f.lines.start = line
		} else {
			for _, skipped := range window[last+1 : j] {
				f.skipped += int(skipped.weight)
			}
		}
		last = j
		f.lines.end = line + 1
		if own.changed {
			f.changed += int(own.weight)
		} else {
			f.context += int(own.weight)
		}
		// The first change is placed by its own first match or, failing that, by the last one before it.
		if !placed && (int(own.line) < h.leading || own.changed || f.changed+f.context == int(own.weight)) {
			f.edit = max(line+h.leading-int(own.line), 0)
		}
		placed = int(own.line) >= h.leading
	}
	return f
}

// share returns a part of a whole, at most 1. It is 1 of nothing.
func share(part, whole int) float64 {
	if part >= whole {
		return 1
	}
	return float64(part) / float64(whole)
}
