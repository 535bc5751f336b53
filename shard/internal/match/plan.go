package match

import (
	"cmp"
	"slices"

	"github.com/tine-search/tine/internal/storage/gram"
	"github.com/tine-search/tine/posting"
)

// The safety rule: a plan asks only for trigrams that every match holds, so leaving any out is always safe.
// These bounds leave out what would cost more to read than it saves.
const (
	// maxNarrowLists is enough for a window with one hexadecimal digit.
	maxNarrowLists = 16
	// maxWideLists is how many lists a window may need when nothing narrower is known.
	maxWideLists = 400
	// pairLists is about how many different bytes follow a pair in source code.
	pairLists = 40
	// maxWindows is shared by the literals of a plan, with at least one and at most maxLiteralWindows for each.
	maxWindows        = 512
	maxLiteralWindows = 32
	maxLiterals       = 4096
)

// A window is three consecutive positions of a literal, in lower case: a set of trigrams. An empty third position
// stands for any byte. A window is narrow if it needs at most maxNarrowLists posting lists, and otherwise wide.
type window [3]byteSet

type planner struct {
	windowsPerLiteral int
	// betweenWords leaves out the trigrams that a WordPlan covers.
	betweenWords bool
}

func planFor(n requirement, betweenWords bool) posting.Plan {
	literals := countLiterals(n)
	if literals > maxLiterals {
		return posting.All()
	}
	share := maxWindows / max(literals, 1)
	p := planner{windowsPerLiteral: min(max(share, 1), maxLiteralWindows), betweenWords: betweenWords}
	return p.plan(n, !betweenWords)
}

func countLiterals(n requirement) int {
	if n.kind == requireLiteral {
		return 1
	}
	count := 0
	for _, part := range n.parts {
		count += countLiterals(part)
	}
	return count
}

// plan uses wide windows only if allowWide is set, and then only where there are no narrow ones.
func (p planner) plan(n requirement, allowWide bool) posting.Plan {
	switch n.kind {
	case requireLiteral:
		return literalPlan(n.literal, p.narrowWindows(n.literal), allowWide)
	case requireAny:
		isCompound := func(part requirement) bool { return part.kind != requireLiteral }
		if len(n.parts) > 0 && !slices.ContainsFunc(n.parts, isCompound) {
			return p.anyLiteralPlan(n.parts, allowWide)
		}
		return posting.Or(p.plans(n.parts, allowWide)...)
	default:
		plan := posting.And(p.plans(n.parts, false)...)
		if allowWide && plan.AdmitsAll() {
			return posting.And(p.plans(n.parts, true)...)
		}
		return plan
	}
}

func (p planner) plans(parts []requirement, allowWide bool) []posting.Plan {
	plans := make([]posting.Plan, len(parts))
	for i, part := range parts {
		plans[i] = p.plan(part, allowWide)
	}
	return plans
}

// anyLiteralPlan asks once for the windows that all the literals have.
func (p planner) anyLiteralPlan(parts []requirement, allowWide bool) posting.Plan {
	windows := make([][]window, len(parts))
	for i, part := range parts {
		windows[i] = p.narrowWindows(part.literal)
	}
	common := slices.Clone(windows[0])
	for _, own := range windows[1:] {
		common = slices.DeleteFunc(common, func(w window) bool { return !slices.Contains(own, w) })
	}
	branches := make([]posting.Plan, len(parts))
	for i, own := range windows {
		own = slices.DeleteFunc(own, func(w window) bool { return slices.Contains(common, w) })
		branches[i] = literalPlan(parts[i].literal, own, allowWide && len(common) == 0)
	}
	return posting.And(literalPlan(nil, common, false), posting.Or(branches...))
}

func literalPlan(lit literal, narrow []window, allowWide bool) posting.Plan {
	if len(narrow) == 0 && allowWide {
		return widePlan(lit)
	}
	plans := make([]posting.Plan, len(narrow))
	for i := range narrow {
		plans[i] = narrow[i].plan()
	}
	return posting.And(plans...)
}

// windowAt returns the window of two or three positions at an offset, unless the index has no such trigrams.
func windowAt(lit literal, at, length int) (w window, ok bool) {
	if at+length > len(lit) || lit[at].has('\n') || lit[at+1].has('\n') {
		return w, false
	}
	for i := range length {
		w[i] = lit[at+i].lowered()
	}
	return w, true
}

func (p planner) narrowWindows(lit literal) []window {
	windows := make([]window, 0, max(len(lit)-2, 0))
	var covered []piece
	if p.betweenWords {
		covered = lit.pieces(false)
	}
	for at := range lit {
		for len(covered) > 0 && at+3 > covered[0].start+len(covered[0].Text) {
			covered = covered[1:]
		}
		if len(covered) > 0 && at >= covered[0].start {
			continue
		}
		if w, ok := windowAt(lit, at, 3); ok && w.lists() <= maxNarrowLists {
			windows = append(windows, w)
		}
	}
	if len(windows) > p.windowsPerLiteral {
		slices.SortStableFunc(windows, func(a, b window) int { return cmp.Compare(a.probability(), b.probability()) })
		windows = windows[:p.windowsPerLiteral]
	}
	return windows
}

// widePlan asks for the window of the literal that needs the fewest lists.
func widePlan(lit literal) posting.Plan {
	var best window
	minLists := maxWideLists + 1
	for at := range lit {
		for length := 2; length <= 3; length++ {
			// A class with all the bytes outside ASCII may also be an s or a k in the index.
			if w, ok := windowAt(lit, at, length); ok && w.lists() < minLists && !w.hasWideClass() {
				best = w
				minLists = w.lists()
			}
		}
	}
	if minLists > maxWideLists {
		return posting.All()
	}
	return best.plan()
}

func (w *window) lists() int { return w[0].size() * w[1].size() * cmp.Or(w[2].size(), pairLists) }

func (w *window) probability() float64 {
	return w[0].probability() * w[1].probability() * w[2].probability()
}

func (w *window) hasWideClass() bool {
	return slices.ContainsFunc(w[:], func(set byteSet) bool { return set[2]&set[3] == ^uint64(0) })
}

func (w *window) plan() posting.Plan {
	plans := make([]posting.Plan, 0, 1)
	for a := range w[0].all() {
		for b := range w[1].all() {
			if w[2] == (byteSet{}) {
				plans = append(plans, posting.KeyRange(gram.Trigram(a, b, 0), gram.Trigram(a, b, 0xFF)))
			}
			for first := range w[2].all() {
				if first > 0 && w[2].has(first-1) {
					continue
				}
				last := first
				for last < 0xFF && w[2].has(last+1) {
					last++
				}
				plans = append(plans, posting.KeyRange(gram.Trigram(a, b, first), gram.Trigram(a, b, last)))
			}
		}
	}
	if len(plans) == 1 {
		return plans[0]
	}
	return posting.Or(plans...)
}
