package posting

import "github.com/RoaringBitmap/roaring/v2"

// What the steps of a query cost, in nanoseconds on memory that is not in the processor's caches. Only their ratios matter.
const (
	listCost      = 1500
	decodeCost    = 1
	probeCost     = 24
	candidateCost = 6000
	// A thorough intersection ends after this many lists in a row that saved less than they cost; any other, after one.
	patience = 24
)

// An Evaluator runs plans, reusing its memory. It is for one goroutine, and its zero value is ready.
type Evaluator struct {
	// Wanted, if not zero, is about how many of the admitted ids will be verified. The others cost nothing if they are false.
	Wanted int
	// Thorough reads lists that are unlikely to pay, for when a first result has proved to admit much that is false.
	Thorough bool
	// ListsRead counts the lists decoded so far.
	ListsRead int

	keys   *Keys
	bitmap roaring.Bitmap
	lists  []list
	free   []Set
	result Set
	// spent is the cost of the lists so far.
	spent int
	err   error
}

// Evaluate returns the ids that the plan admits, and maybe more: once the lists of an AND stop paying for themselves,
// the rest are left out. So the plan should be arranged. The set is nil if it is empty, and good until the next call.
func (e *Evaluator) Evaluate(keys *Keys, plan Plan) (Set, error) {
	if e.result != nil {
		e.release(e.result)
	}
	e.keys = keys
	e.err = nil
	e.result = e.take()
	if e.fill(e.result, &plan) == 0 || e.err != nil {
		return nil, e.err
	}
	return e.result, nil
}

// lookUp finds the lists of a plan's keys, and returns at least the number of ids in them.
func (e *Evaluator) lookUp(plan *Plan) (bound int) {
	var err error
	e.lists, err = e.keys.appendLists(e.lists[:0], plan.first, plan.last)
	e.fail(err)
	e.spent += listCost
	for i := range e.lists {
		bound += e.lists[i].count
	}
	return bound
}

// fill puts what a plan admits into an empty set, and returns the count.
func (e *Evaluator) fill(set Set, plan *Plan) int {
	switch plan.op {
	case opNone:
		return 0
	case opKeys:
		return e.unite(set, e.lookUp(plan))
	case opAnd:
		return e.intersect(set, plan.subs)
	case opOr:
		for i := range plan.subs {
			part := e.take()
			if e.fill(part, &plan.subs[i]) > 0 {
				set.Unite(part)
			}
			e.release(part)
		}
		return set.Count()
	default:
		set.Fill(e.keys.size)
		return e.keys.size
	}
}

// unite puts the lists that were looked up last into an empty set, and returns the count.
func (e *Evaluator) unite(set Set, bound int) int {
	switch {
	case len(e.lists) == 0:
		return 0
	case len(e.lists) == 1 && !e.lists[0].isInline():
		e.decode(set, &e.lists[0])
		return bound
	case !e.Thorough && e.Wanted > 0 && bound > e.keys.size/4 && bound > e.Wanted*candidateCost/listCost:
		// Among so many ids the few that are wanted turn up sooner than all the lists can be read.
		set.Fill(e.keys.size)
		return e.keys.size
	}
	for i := range e.lists {
		if l := &e.lists[i]; l.isInline() {
			e.ListsRead++
			e.fail(l.eachInline(e.keys.size, set.Add))
		} else {
			part := e.take()
			e.decode(part, l)
			set.Unite(part)
			e.release(part)
		}
	}
	return set.Count()
}

// intersect goes through the plans while that pays.
func (e *Evaluator) intersect(set Set, plans []Plan) int {
	count := e.fill(set, &plans[0])
	wasted := 0
	for i := 1; i < len(plans) && count > 0 && (wasted == 0 || e.Thorough && wasted < patience); i++ {
		before := count
		spent := e.spent
		count = e.keep(set, count, &plans[i])
		saved := (before - count) * candidateCost
		if e.Wanted > 0 && before > e.Wanted {
			saved = saved / before * e.Wanted
		}
		if wasted++; saved > e.spent-spent {
			wasted = 0
		}
	}
	return count
}

// keep leaves in a set of count ids those that a plan admits, and returns their count.
func (e *Evaluator) keep(set Set, count int, plan *Plan) int {
	bound := 0
	if plan.op == opKeys {
		bound = e.lookUp(plan)
		if len(e.lists) == 1 && !e.lists[0].isInline() && count*probeCost < min(bound, int(e.lists[0].stored.size)/2)*decodeCost {
			e.spent += count * probeCost
			return e.probe(set, &e.lists[0])
		}
	}
	other := e.take()
	defer e.release(other)
	if plan.op == opKeys {
		e.unite(other, bound)
	} else {
		e.fill(other, plan)
	}
	return set.Intersect(other)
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

// decode puts a stored list into an empty set.
func (e *Evaluator) decode(set Set, l *list) {
	if e.load(l) {
		e.spent += int(l.stored.size) / 2 * decodeCost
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
