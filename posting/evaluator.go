package posting

import (
	"cmp"

	"github.com/RoaringBitmap/roaring/v2"
)

// The cost of each step of a query, in nanoseconds with cold CPU caches. Only the ratios matter.
const (
	listCost             = 700
	decodeCost           = 1
	probeCost            = 24
	defaultCandidateCost = 3000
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
	// CandidateCost, if not zero, is what it takes to verify one id, in nanoseconds.
	CandidateCost int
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

// Narrow removes from a set of count ids those that a plan does not admit, as far as that pays. It returns how many
// are left. The set must have room for exactly the ids of the dictionary.
func (e *Evaluator) Narrow(set Set, count int, keys *Keys, plan Plan) (int, error) {
	e.keys = keys
	e.err = nil
	plans := plan.subs
	if plan.op != opAnd {
		plans = []Plan{plan}
	}
	count = e.narrow(set, count, plans)
	return count, e.err
}

// Unite adds to a set the list of a key. The set must have room for the ids of the dictionary.
func (e *Evaluator) Unite(set Set, keys *Keys, key uint32) error {
	e.keys = keys
	e.err = nil
	e.lookUp(&Plan{first: key, last: key})
	e.addLists(set)
	return e.err
}

func (e *Evaluator) candidateCost() int { return cmp.Or(e.CandidateCost, defaultCandidateCost) }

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
	case len(e.lists) == 1:
		return e.add(set, &e.lists[0], true)
	case !e.Thorough && e.Wanted > 0 && bound > e.keys.size/4 && bound > e.Wanted*e.candidateCost()/listCost:
		// Among so many ids the few that are wanted turn up sooner than all the lists can be read.
		set.Fill(e.keys.size)
		return e.keys.size
	}
	e.addLists(set)
	return set.Count()
}

// addLists adds the lists that were looked up last to a set.
func (e *Evaluator) addLists(set Set) {
	for i := range e.lists {
		e.add(set, &e.lists[i], false)
	}
}

// add adds a list to a set, and returns the list's count.
func (e *Evaluator) add(set Set, l *list, isEmpty bool) (count int) {
	if l.isInline() {
		e.ListsRead++
		for id := range l.inlineIDs {
			if id >= e.keys.size {
				e.fail(errMalformed)
				break
			}
			set.Add(id)
			count++
		}
		return count
	}
	if packed, ok := e.load(l); ok {
		e.addLoaded(set, packed, int(l.stored.size), isEmpty)
	}
	return l.count
}

// addLoaded adds a list of some bytes to a set: the packed one if there is one, or else the evaluator's bitmap.
func (e *Evaluator) addLoaded(set Set, packed []byte, size int, isEmpty bool) {
	e.cost += max(len(packed), size/2) * decodeCost
	switch {
	case packed != nil:
		e.fail(addPacked(set, packed, e.keys.size))
	case isEmpty:
		e.bitmap.WriteDenseTo(set)
	default:
		part := e.getSet()
		e.bitmap.WriteDenseTo(part)
		set.Unite(part)
		e.putSet(part)
	}
}

// intersect puts the intersection of the plans into an empty set, but stops early once more lists no longer pay.
func (e *Evaluator) intersect(set Set, plans []Plan) int {
	return e.narrow(set, e.fill(set, &plans[0]), plans[1:])
}

func (e *Evaluator) narrow(set Set, count int, plans []Plan) int {
	wasted := 0
	for i := 0; i < len(plans) && count > 0 && (wasted == 0 || e.Thorough && wasted < maxWastedLists); i++ {
		if !e.Thorough && count*e.candidateCost() < listCost {
			break
		}
		before := count
		costBefore := e.cost
		count = e.intersectPlan(set, count, &plans[i])
		saved := (before - count) * e.candidateCost()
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
	other := e.getSet()
	defer e.putSet(other)
	if plan.op != opKeys {
		e.fill(other, plan)
		return set.Intersect(other)
	}
	bound := e.lookUp(plan)
	if len(e.lists) != 1 || e.lists[0].isInline() {
		e.union(other, bound)
		return set.Intersect(other)
	}
	l := &e.lists[0]
	size := int(l.stored.size)
	// Grams of one text go together, so a list removes about half as many ids as it would by chance.
	removed := min(count, cmp.Or(e.Wanted, count)) * (e.keys.size - bound)
	if !e.Thorough && size*decodeCost > removed*e.candidateCost()/(2*e.keys.size) {
		return count
	}
	packed, ok := e.load(l)
	if ok && packed == nil && count*probeCost < min(bound, size/2)*decodeCost {
		e.cost += count * probeCost
		return e.probe(set)
	}
	if ok {
		e.addLoaded(other, packed, size, true)
	}
	return set.Intersect(other)
}

// probe keeps the ids that the evaluator's bitmap has, and returns their count.
func (e *Evaluator) probe(set Set) (count int) {
	for id := range set.All() {
		if e.bitmap.Contains(uint32(id)) {
			count++
		} else {
			set.Remove(id)
		}
	}
	return count
}

// load reads a stored list into the evaluator's bitmap, or returns its gaps if it is packed.
func (e *Evaluator) load(l *list) (packed []byte, ok bool) {
	e.ListsRead++
	packed, err := l.load(e.keys.source, e.keys.size, &e.bitmap)
	e.fail(err)
	return packed, e.err == nil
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
