package posting

import (
	"cmp"
	"slices"
)

// Trigrams that overlap in a word mostly occur together, so reading a second one removes few candidates.
const (
	// adjacentPenalty multiplies the weight of a trigram that shares two bytes with one that is read before it,
	// and nearbyPenalty that of one that shares one byte.
	adjacentPenalty = 16
	nearbyPenalty   = 4
	// An intersection seldom reads more than maxGreedyPicks lists, so the rest are not ordered with care.
	maxGreedyPicks = 12
)

// Arrange returns the plan with the parts of each AND in the best order to read them: rare keys first, and overlapping
// trigrams apart. One dictionary serves as a sample of all, which saves most lookups in the others.
func (e *Evaluator) Arrange(sample *Keys, plan Plan) (Plan, error) {
	e.keys = sample
	e.err = nil
	arranged := e.arrange(plan)
	return arranged.Plan, e.err
}

// A weightedPlan is a plan with an estimate of its selectivity. A lower bound times penalty is read earlier.
type weightedPlan struct {
	Plan
	// bound is an upper bound on the number of ids that the plan admits in the sample.
	bound   int
	penalty int
}

func (e *Evaluator) arrange(plan Plan) weightedPlan {
	switch plan.op {
	case opKeys:
		bound := e.lookUp(&plan)
		// Many lists cost more to read than one of their total size.
		return weightedPlan{Plan: plan, bound: bound + len(e.lists)*len(e.lists), penalty: 1}
	case opAll, opNone:
		return weightedPlan{Plan: plan}
	default:
	}
	parts := make([]weightedPlan, len(plan.subs))
	whole := weightedPlan{Plan: Plan{op: plan.op, subs: make([]Plan, len(parts))}, penalty: len(parts)}
	for i := range parts {
		parts[i] = e.arrange(plan.subs[i])
		whole.bound += parts[i].bound
	}
	if plan.op == opAnd {
		orderGreedily(parts)
		whole.bound = parts[0].bound
	}
	for i := range parts {
		whole.subs[i] = parts[i].Plan
	}
	return whole
}

// orderGreedily picks the lightest part, penalizes those that overlap it, and repeats.
func orderGreedily(parts []weightedPlan) {
	compare := func(a, b weightedPlan) int { return cmp.Compare((a.bound+1)*a.penalty, (b.bound+1)*b.penalty) }
	slices.SortStableFunc(parts, compare)
	for picked := range min(maxGreedyPicks, len(parts)-1) {
		last := &parts[picked]
		rest := parts[picked+1:]
		best := 0
		for i := range rest {
			if last.op == opKeys && rest[i].op == opKeys {
				key := rest[i].first
				rest[i].penalty *= max(overlapPenalty(last.first, key), overlapPenalty(key, last.first))
				rest[i].penalty = min(rest[i].penalty, adjacentPenalty*adjacentPenalty)
			}
			if compare(rest[i], rest[best]) < 0 {
				best = i
			}
		}
		rest[0], rest[best] = rest[best], rest[0]
	}
}

// overlapPenalty returns the penalty if the end of gram a is the start of b, and otherwise 1.
// Grams have three bytes, or four of which the first is not zero.
func overlapPenalty(a, b uint32) int {
	mask := uint32(1<<24 - 1)
	if a > mask {
		mask = 1<<32 - 1
	}
	switch {
	case a&(mask>>8) == b>>8:
		return adjacentPenalty
	case a&(mask>>16) == b>>16:
		return nearbyPenalty
	}
	return 1
}
