package posting

import "github.com/RoaringBitmap/roaring/v2"

// The cost of each step of a query, in nanoseconds with cold CPU caches. Only the ratios matter.
const (
	listCost      = 1500
	decodeCost    = 1
	probeCost     = 24
	candidateCost = 6000
	// A list is wasted if it saves less than it costs. An intersection stops after one wasted list,
	// or after maxWastedLists in a row if it is thorough.
	maxWastedLists = 24
)

// An Evaluator runs plans, reusing its memory. It is for one goroutine, and its zero value is ready.
type Evaluator struct {
	// Wanted, if not zero, is about how many of the admitted ids will be verified.
	// False positives among the others cost nothing.
	Wanted int
	// Thorough reads lists that are unlikely to pay, for when a first result had many false positives.
	Thorough bool
	// ListsRead counts the lists decoded so far.
	ListsRead int

	keys   *Keys
	bitmap roaring.Bitmap
	lists  []list
	free   []Set
	result Set
	// cost is the estimated cost of the lists read so far.
	cost int
	err  error
}

// Evaluate returns the ids that the plan admits, and maybe more: once the lists of an AND stop paying for themselves,
// the rest are left out. So the plan should be arranged. The set is nil if empty, and valid until the next call.
func (e *Evaluator) Evaluate(keys *Keys, plan Plan) (Set, error) {
	if e.result != nil {
		e.putSet(e.result)
	}
	e.keys = keys
	e.err = nil
	e.result = e.getSet()
	if e.fill(e.result, &plan) == 0 || e.err != nil {
		return nil, e.err
	}
	return e.result, nil
}

// lookUp finds the lists of a plan's keys, and returns an upper bound on the number of ids in them.
func (e *Evaluator) lookUp(plan *Plan) (bound int) {
	var err error
	e.lists, err = e.keys.appendLists(e.lists[:0], plan.first, plan.last)
	e.fail(err)
	e.cost += listCost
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
		return e.union(set, e.lookUp(plan))
	case opAnd:
		return e.intersect(set, plan.subs)
	case opOr:
		for i := range plan.subs {
			part := e.getSet()
			if e.fill(part, &plan.subs[i]) > 0 {
				set.Unite(part)
			}
			e.putSet(part)
		}
		return set.Count()
	default:
		set.Fill(e.keys.size)
		return e.keys.size
	}
}

// union puts the lists that were looked up last into an empty set, and returns the count.
func (e *Evaluator) union(set Set, bound int) int {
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
			part := e.getSet()
			e.decode(part, l)
			set.Unite(part)
			e.putSet(part)
		}
	}
	return set.Count()
}

// intersect puts the intersection of the plans into an empty set, but stops early once more lists no longer pay.
func (e *Evaluator) intersect(set Set, plans []Plan) int {
	count := e.fill(set, &plans[0])
	wasted := 0
	for i := 1; i < len(plans) && count > 0 && (wasted == 0 || e.Thorough && wasted < maxWastedLists); i++ {
		before := count
		costBefore := e.cost
		count = e.intersectPlan(set, count, &plans[i])
		saved := (before - count) * candidateCost
		if e.Wanted > 0 && before > e.Wanted {
			saved = saved / before * e.Wanted
		}
		wasted++
		if saved > e.cost-costBefore {
			wasted = 0
		}
	}
	return count
}

// intersectPlan removes from a set of count ids those that a plan does not admit, and returns how many are left.
func (e *Evaluator) intersectPlan(set Set, count int, plan *Plan) int {
	bound := 0
	if plan.op == opKeys {
		bound = e.lookUp(plan)
		if len(e.lists) == 1 && !e.lists[0].isInline() &&
			count*probeCost < min(bound, int(e.lists[0].stored.size)/2)*decodeCost {
			e.cost += count * probeCost
			return e.probe(set, &e.lists[0])
		}
	}
	other := e.getSet()
	defer e.putSet(other)
	if plan.op == opKeys {
		e.union(other, bound)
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
		e.cost += int(l.stored.size) / 2 * decodeCost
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

func (e *Evaluator) getSet() Set {
	if len(e.free) == 0 {
		return NewSet(MaxIDs)[:words(e.keys.size)]
	}
	set := e.free[len(e.free)-1][:words(e.keys.size)]
	e.free = e.free[:len(e.free)-1]
	clear(set)
	return set
}

func (e *Evaluator) putSet(set Set) { e.free = append(e.free, set) }
