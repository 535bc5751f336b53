package posting

import (
	"cmp"
	"slices"
)

// Trigrams that overlap in a word mostly occur together, so a second one tells little. These are the handicaps of one
// that shares two bytes, or one, with a trigram that is read before it.
const (
	neighbourHandicap  = 16
	nextButOneHandicap = 4
	// An intersection seldom gets further than this, so the rest just stay rarest first.
	carefullyPicked = 12
)

// Arrange returns the plan with the parts of each AND in the order that is best to read them in: rare keys first, and
// unlike each other. One dictionary serves as a sample of all, which spares the others most of their look-ups.
func (e *Evaluator) Arrange(sample *Keys, plan Plan) (Plan, error) {
	e.keys = sample
	e.err = nil
	arranged := e.arrange(plan)
	return arranged.Plan, e.err
}

// A weighed plan has at least the number of ids that it admits in the sample.
type weighed struct {
	Plan
	bound    int
	handicap int
}

func (e *Evaluator) arrange(plan Plan) weighed {
	switch plan.op {
	case opKeys:
		bound := e.lookUp(&plan)
		// Many lists are dearer to read than one of their total size.
		return weighed{Plan: plan, bound: bound + len(e.lists)*len(e.lists), handicap: 1}
	case opAll, opNone:
		return weighed{Plan: plan}
	default:
	}
	parts := make([]weighed, len(plan.subs))
	whole := weighed{Plan: Plan{op: plan.op, subs: make([]Plan, len(parts))}, handicap: len(parts)}
	for i := range parts {
		parts[i] = e.arrange(plan.subs[i])
		whole.bound += parts[i].bound
	}
	if plan.op == opAnd {
		pickInTurn(parts)
		whole.bound = parts[0].bound
	}
	for i := range parts {
		whole.subs[i] = parts[i].Plan
	}
	return whole
}

func pickInTurn(parts []weighed) {
	compare := func(a, b weighed) int { return cmp.Compare((a.bound+1)*a.handicap, (b.bound+1)*b.handicap) }
	slices.SortStableFunc(parts, compare)
	for picked := range min(carefullyPicked, len(parts)-1) {
		last := &parts[picked]
		rest := parts[picked+1:]
		best := 0
		for i := range rest {
			if last.op == opKeys && rest[i].op == opKeys {
				rest[i].handicap *= max(overlap(last.first, rest[i].first), overlap(rest[i].first, last.first))
				rest[i].handicap = min(rest[i].handicap, neighbourHandicap*neighbourHandicap)
			}
			if compare(rest[i], rest[best]) < 0 {
				best = i
			}
		}
		rest[0], rest[best] = rest[best], rest[0]
	}
}

// overlap returns the handicap if trigram b can follow on from a.
func overlap(a, b uint32) int {
	switch {
	case a&0xffff == b>>8:
		return neighbourHandicap
	case a&0xff == b>>16:
		return nextButOneHandicap
	}
	return 1
}
