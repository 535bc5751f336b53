package match

// This file matches the changes that are to a file as a whole.

// minWholeSimilarity is how much of a file that a patch adds or deletes the repo's must have, to be the same file.
const minWholeSimilarity = 0.6

// maxGrowth is how many times as long as that file the part of the repo's is that is compared with it.
const maxGrowth = 10

// weight returns how much of a change one of its hunks is.
func (s *step) weight(i int) int {
	if len(s.hunks) == 0 {
		return lineWeight
	}
	h := s.hunks[i]
	return 1 + h.before.weight + h.after.weight - 2*h.before.contextWeight
}

// matchWhole matches a change unless there are hunks to look for and a text to look in.
func (m *matcher) matchWhole(s *step, t *text) (_ Result, isWhole bool) {
	switch {
	case s.Opaque != "":
		return m.matchOpaque(s), true
	case t == nil:
		return matchAbsent(s), true
	case s.Renames() && len(s.hunks) == 0:
		return m.matchRename(s), true
	case m.version != nil && m.version.Skipped != "":
		return Result{Reason: "the repo's file cannot be compared by lines: " + m.version.Skipped}, true
	case s.OldPath == "" || s.NewPath == "":
		return matchExisting(s, t), true
	}
	return Result{}, false
}

// matchAbsent is for a repo that lacks the file.
func matchAbsent(s *step) Result {
	switch {
	case s.OldPath == "":
		return Result{Status: Missing, Exact: true, Vacuous: true, Untouched: true}
	case s.NewPath == "":
		return Result{Status: Present, Exact: true, Vacuous: true}
	}
	return Result{Reason: "the repo has no such file"}
}

// matchExisting is for a file that is added or deleted, and that the repo has.
func matchExisting(s *step, t *text) Result {
	result := Result{Status: Missing, Line: 1, Exact: t.count() == 0}
	isSame := result.Exact
	if len(s.hunks) > 0 {
		h := s.hunks[0]
		m := &h.after
		if s.NewPath == "" {
			m = &h.before
		}
		result.Exact = t.count() == len(m.lines) && h.isAt(m, t, 0)
		result.Support = m.weight
		if !result.Exact {
			window := h.split(t, span{0, min(t.count(), maxGrowth*len(m.lines))})
			result.Support = h.fitOf(m, align(m.tokens, window), window).changed
		}
		result.Similarity = share(result.Support, m.weight)
		isSame = result.Exact || m.weight > 0 && result.Similarity >= minWholeSimilarity
	}
	switch {
	case !isSame:
		result.Support = 0
		result.Reason = "the repo's file has other content"
	case s.OldPath == "":
		result.Status = Present
	default:
		result.Untouched = true
	}
	return result
}

func (m *matcher) matchRename(s *step) Result {
	if m.version == nil || m.version.Renames < s.name {
		return Result{Status: Missing, Exact: true, Line: 1, Untouched: true}
	}
	return Result{Status: Present, Exact: true, Line: 1}
}

// matchOpaque is for a change that is not to a text.
func (m *matcher) matchOpaque(s *step) Result {
	v := m.version
	switch {
	case v == nil && s.Opaque != "mode":
		return matchAbsent(s)
	case v == nil:
	case s.NewPath == "":
		return Result{Status: Missing, Untouched: true, Exact: s.OldSum == nil || *s.OldSum == v.Sum}
	case s.NewSum != nil && *s.NewSum == v.Sum:
		return Result{Status: Present, Exact: true, Support: 2 * lineWeight, Similarity: 1}
	case s.NewSum != nil:
		isOld := s.OldPath != "" && s.OldSum != nil && *s.OldSum == v.Sum
		return Result{Status: Missing, Exact: isOld, Untouched: isOld}
	case s.OldPath == "":
		return Result{Status: Present, Exact: true, Reason: "the file exists, but was not compared: " + s.Opaque}
	}
	return Result{Unchecked: true, Reason: "not compared: " + whyOpaque[s.Opaque]}
}

var whyOpaque = map[string]string{
	"binary":    "the patch does not have the whole content of this binary file",
	"symlink":   "the target of a link is not indexed",
	"submodule": "the commit of a submodule is not indexed",
	"mode":      "a file's mode is not indexed",
}
