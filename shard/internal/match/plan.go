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
	// maxSpellings is how many trigrams one window may stand for: enough for a hexadecimal digit.
	maxSpellings = 16
	// maxWeakLists is how many lists a window may need when nothing narrower is known.
	maxWeakLists = 400
	// pairLists is about how many different bytes follow a pair in source code.
	pairLists = 40
	// maxWindows is shared by the runs of a plan, with at least one and at most maxRunWindows for each.
	maxWindows    = 512
	maxRunWindows = 32
	maxRuns       = 4096
)

// A window is three positions of a run, as they are indexed. An empty third stands for any byte.
type window [3]byteSet

type planner struct{ runWindows int }

func planFor(n need) posting.Plan {
	runs := countRuns(n)
	if runs > maxRuns {
		return posting.All()
	}
	return planner{runWindows: min(max(maxWindows/max(runs, 1), 1), maxRunWindows)}.plan(n, true)
}

func countRuns(n need) int {
	if n.kind == needRun {
		return 1
	}
	count := 0
	for _, part := range n.parts {
		count += countRuns(part)
	}
	return count
}

// plan uses wide windows only if weak is set, and then only where there are no narrow ones.
func (p planner) plan(n need, weak bool) posting.Plan {
	switch n.kind {
	case needRun:
		return runPlan(n.run, p.narrowWindows(n.run), weak)
	case needAny:
		if len(n.parts) > 0 && !slices.ContainsFunc(n.parts, func(part need) bool { return part.kind != needRun }) {
			return p.anyRunPlan(n.parts, weak)
		}
		return posting.Or(p.plans(n.parts, weak)...)
	default:
		plan := posting.And(p.plans(n.parts, false)...)
		if weak && plan.AdmitsAll() {
			return posting.And(p.plans(n.parts, true)...)
		}
		return plan
	}
}

func (p planner) plans(parts []need, weak bool) []posting.Plan {
	plans := make([]posting.Plan, len(parts))
	for i, part := range parts {
		plans[i] = p.plan(part, weak)
	}
	return plans
}

// anyRunPlan asks once for the windows that all the runs have.
func (p planner) anyRunPlan(parts []need, weak bool) posting.Plan {
	windows := make([][]window, len(parts))
	for i, part := range parts {
		windows[i] = p.narrowWindows(part.run)
	}
	common := slices.Clone(windows[0])
	for _, own := range windows[1:] {
		common = slices.DeleteFunc(common, func(w window) bool { return !slices.Contains(own, w) })
	}
	branches := make([]posting.Plan, len(parts))
	for i, own := range windows {
		own = slices.DeleteFunc(own, func(w window) bool { return slices.Contains(common, w) })
		branches[i] = runPlan(parts[i].run, own, weak && len(common) == 0)
	}
	return posting.And(runPlan(nil, common, false), posting.Or(branches...))
}

func runPlan(r run, narrow []window, weak bool) posting.Plan {
	if len(narrow) == 0 && weak {
		return weakPlan(r)
	}
	plans := make([]posting.Plan, len(narrow))
	for i := range narrow {
		plans[i] = narrow[i].plan()
	}
	return posting.And(plans...)
}

// windowAt returns the window of two or three positions at an offset, unless the index has no such trigrams.
func windowAt(r run, at, length int) (w window, ok bool) {
	if at+length > len(r) || r[at].has('\n') || r[at+1].has('\n') {
		return w, false
	}
	for i := range length {
		w[i] = r[at+i].lowered()
	}
	return w, true
}

func (p planner) narrowWindows(r run) []window {
	windows := make([]window, 0, max(len(r)-2, 0))
	for at := range r {
		if w, ok := windowAt(r, at, 3); ok && w.lists() <= maxSpellings {
			windows = append(windows, w)
		}
	}
	if len(windows) > p.runWindows {
		slices.SortStableFunc(windows, func(a, b window) int { return cmp.Compare(a.chance(), b.chance()) })
		windows = windows[:p.runWindows]
	}
	return windows
}

// weakPlan asks for the window of the run that needs the fewest lists.
func weakPlan(r run) posting.Plan {
	var best window
	fewest := maxWeakLists + 1
	for at := range r {
		for length := 2; length <= 3; length++ {
			// A class with all the bytes outside ASCII may also be an s or a k in the index.
			if w, ok := windowAt(r, at, length); ok && w.lists() < fewest && !w.hasWideClass() {
				best, fewest = w, w.lists()
			}
		}
	}
	if fewest > maxWeakLists {
		return posting.All()
	}
	return best.plan()
}

func (w *window) lists() int { return w[0].size() * w[1].size() * cmp.Or(w[2].size(), pairLists) }

func (w *window) chance() float64 { return w[0].chance() * w[1].chance() * w[2].chance() }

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
