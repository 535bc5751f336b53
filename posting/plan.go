package posting

import "slices"

type op uint8

const (
	opAll op = iota
	opNone
	opKeys
	opAnd
	opOr
)

// A Plan is a boolean formula over posting lists. The zero Plan admits everything.
//
// A plan may admit too much, never too little: whatever it admits is verified afterwards.
type Plan struct {
	op          op
	first, last uint32
	subs        []Plan
}

// All admits everything.
func All() Plan { return Plan{} }

// Key admits the list of one key.
func Key(key uint32) Plan { return KeyRange(key, key) }

// KeyRange admits the lists of all keys from first to last, both included.
func KeyRange(first, last uint32) Plan { return Plan{op: opKeys, first: first, last: last} }

// And admits what all of the plans admit.
func And(plans ...Plan) Plan { return combine(opAnd, opAll, opNone, plans) }

// Or admits what any of the plans admits, and so nothing if there are none.
func Or(plans ...Plan) Plan { return combine(opOr, opNone, opAll, plans) }

func combine(kind, identity, absorbing op, plans []Plan) Plan {
	subs := make([]Plan, 0, len(plans))
	seen := make(map[[2]uint32]bool)
	add := func(p Plan) {
		if p.op == opKeys {
			if seen[[2]uint32{p.first, p.last}] {
				return
			}
			seen[[2]uint32{p.first, p.last}] = true
		}
		subs = append(subs, p)
	}
	for _, p := range plans {
		switch p.op {
		case identity:
		case absorbing:
			return p
		case kind:
			for _, sub := range p.subs {
				add(sub)
			}
		default:
			add(p)
		}
	}
	switch len(subs) {
	case 0:
		return Plan{op: identity}
	case 1:
		return subs[0]
	}
	return Plan{op: kind, subs: subs}
}

// AdmitsAll reports whether the plan needs no list at all.
func (p Plan) AdmitsAll() bool { return p.op == opAll }

// Parts returns the plans that this one combines, and whether by And. It returns none for a plan that combines nothing.
func (p Plan) Parts() (parts []Plan, all bool) { return slices.Clone(p.subs), p.op == opAnd }

// Admits reports whether the plan admits an item, given a test of whether the item has any key in a range.
func (p Plan) Admits(has func(first, last uint32) bool) bool {
	switch p.op {
	case opKeys:
		return has(p.first, p.last)
	case opAnd, opOr:
		for _, sub := range p.subs {
			if sub.Admits(has) == (p.op == opOr) {
				return p.op == opOr
			}
		}
		return p.op == opAnd
	default:
		return p.op == opAll
	}
}
