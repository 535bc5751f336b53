package posting

import (
	"cmp"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
)

const (
	// Probing a stored list for one id costs about as much as decoding this many of its ids.
	probeCost = 24
	// Verifying a false candidate costs about as much as decoding this many ids.
	candidateCost = 2000
	// Reading any list costs about as much as decoding this many ids.
	listCost = 500
	// An intersection ends after this many lists in a row that removed less than they cost.
	patience = 2
)

// An Evaluator runs plans, reusing its memory. It is for one goroutine, and its zero value is ready.
type Evaluator struct {
	// ListsRead counts the lists decoded so far.
	ListsRead int

	keys   *Keys
	bitmap roaring.Bitmap
	lists  []list
	steps  []step
	free   []Set
	result Set
	err    error
}

// step is a plan with its keys looked up.
type step struct {
	op op
	// bound is at least the number of ids that the step admits.
	bound int
	// from and to are its lists or, for AND and OR, its sub-steps.
	from, to int
}

// Estimate returns an upper bound on the number of ids that the plan admits, without decoding a list.
func (e *Evaluator) Estimate(keys *Keys, plan Plan) (int, error) {
	root := e.start(keys, &plan)
	return root.bound, e.err
}

// Evaluate returns the ids that the plan admits, and maybe more: a list that would cost more to read than it could
// save is left out. The set is nil if it is empty, and good until the next call.
func (e *Evaluator) Evaluate(keys *Keys, plan Plan) (Set, error) {
	root := e.start(keys, &plan)
	if root.bound == 0 || e.err != nil {
		return nil, e.err
	}
	e.result = e.take()
	if e.fill(e.result, root) == 0 || e.err != nil {
		return nil, e.err
	}
	return e.result, nil
}

func (e *Evaluator) start(keys *Keys, plan *Plan) step {
	if e.result != nil {
		e.release(e.result)
	}
	e.keys, e.lists, e.steps, e.result, e.err = keys, e.lists[:0], e.steps[:0], nil, nil
	return e.lookUp(plan)
}

func (e *Evaluator) lookUp(plan *Plan) step {
	s := step{op: plan.op}
	switch plan.op {
	case opNone:
	case opAll:
		s.bound = e.keys.size
	case opKeys:
		var err error
		s.from = len(e.lists)
		e.lists, err = e.keys.appendLists(e.lists, plan.first, plan.last)
		s.to = len(e.lists)
		e.fail(err)
		for i := s.from; i < s.to; i++ {
			s.bound += e.lists[i].count
		}
	case opAnd, opOr:
		s.from, s.to = len(e.steps), len(e.steps)+len(plan.subs)
		e.steps = slices.Grow(e.steps, len(plan.subs))[:s.to]
		for i := range plan.subs {
			sub := e.lookUp(&plan.subs[i])
			if plan.op == opAnd && sub.bound == 0 {
				return step{op: opNone}
			}
			e.steps[s.from+i] = sub
			s.bound += sub.bound
		}
		if plan.op == opAnd {
			slices.SortFunc(e.steps[s.from:s.to], func(a, b step) int { return cmp.Compare(a.bound, b.bound) })
			s.bound = e.steps[s.from].bound
		}
	}
	return s
}

// fill puts what a step admits into an empty set, and returns the count.
func (e *Evaluator) fill(set Set, s step) int {
	switch {
	case s.op == opAnd:
		return e.intersect(set, e.steps[s.from:s.to])
	case s.op == opAll || s.bound > 2*e.keys.size:
		// So many ids would take long to unite, and leave out little.
		set.Fill(e.keys.size)
		return e.keys.size
	case s.op == opKeys && s.to-s.from == 1:
		e.decode(set, &e.lists[s.from])
	default:
		for i := s.from; i < s.to; i++ {
			if s.op == opOr && e.steps[i].bound == 0 {
				continue
			}
			part := e.take()
			if s.op == opOr {
				e.fill(part, e.steps[i])
			} else {
				e.decode(part, &e.lists[i])
			}
			set.Unite(part)
			e.release(part)
		}
	}
	return set.Count()
}

// intersect goes through the steps, which are sorted rarest first, while that pays.
func (e *Evaluator) intersect(set Set, steps []step) int {
	count, wasted := e.fill(set, steps[0]), 0
	for _, s := range steps[1:] {
		if count == 0 || wasted == patience {
			break
		}
		before, cost := count, s.bound
		if only := e.onlyStored(s); only != nil && count*probeCost < s.bound {
			count, cost = e.probe(set, only), count*probeCost
		} else {
			other := e.take()
			e.fill(other, s)
			count = set.Intersect(other)
			e.release(other)
		}
		if wasted++; (before-count)*candidateCost > cost+listCost && (before-count)*16 > before {
			wasted = 0
		}
	}
	return count
}

func (e *Evaluator) onlyStored(s step) *list {
	if s.op != opKeys || s.to-s.from != 1 || e.lists[s.from].isInline() {
		return nil
	}
	return &e.lists[s.from]
}

// probe keeps the ids that a stored list has, and returns their count.
func (e *Evaluator) probe(set Set, l *list) (count int) {
	if !e.load(l) {
		return 0
	}
	for id := range set.All() {
		if e.bitmap.Contains(uint32(id)) {
			count++
		} else {
			set.Remove(id)
		}
	}
	return count
}

// decode puts a list into an empty set.
func (e *Evaluator) decode(set Set, l *list) {
	if l.isInline() {
		e.ListsRead++
		e.fail(l.eachInline(e.keys.size, set.Add))
	} else if e.load(l) {
		e.bitmap.WriteDenseTo(set)
	}
}

func (e *Evaluator) load(l *list) bool {
	e.ListsRead++
	e.fail(l.load(e.keys.source, e.keys.size, &e.bitmap))
	return e.err == nil
}

func (e *Evaluator) fail(err error) {
	if e.err == nil {
		e.err = err
	}
}

func (e *Evaluator) take() Set {
	if len(e.free) == 0 {
		return NewSet(MaxIDs)[:words(e.keys.size)]
	}
	set := e.free[len(e.free)-1][:words(e.keys.size)]
	e.free = e.free[:len(e.free)-1]
	clear(set)
	return set
}

func (e *Evaluator) release(set Set) { e.free = append(e.free, set) }
