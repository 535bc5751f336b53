package preprocess

import (
	"slices"
	"sync"
	"sync/atomic"
)

// maxVariants bounds what a Memo keeps. Only lists that each includer expands in its own way have several.
const maxVariants = 8

// A Recorder notes which macro, or none, each identifier of a stream named.
type Recorder struct {
	inclusions []*Inclusion
	lookups    []macroLookup
	// seen has the last lookup of each name, to leave out repeats.
	seen    map[uint64]int
	hasGaps bool
}

var recorders = sync.Pool{New: func() any { return &Recorder{seen: map[uint64]int{}} }}

func (r *Recorder) release() {
	const maxKept = 1 << 12
	if len(r.lookups) <= maxKept {
		clear(r.seen)
		*r = Recorder{seen: r.seen, lookups: r.lookups[:0]}
		recorders.Put(r)
	}
}

type macroLookup struct {
	name, macro        uint64
	inclusion, segment int32
}

func (r *Recorder) record(c *cursor, name uint64, macro *Macro) {
	if len(r.inclusions) == 0 || r.inclusions[len(r.inclusions)-1] != c.in {
		r.inclusions = append(r.inclusions, c.in)
	}
	inclusion := int32(len(r.inclusions) - 1)
	lookup := macroLookup{name: name, macro: macro.identity(), inclusion: inclusion, segment: int32(c.segment)}
	if last, isSeen := r.seen[name]; !isSeen || r.lookups[last] != lookup {
		r.seen[name] = len(r.lookups)
		r.lookups = append(r.lookups, lookup)
	}
}

// A Memo keeps what was made from one range of a file, once for each set of macros that mattered to it.
// The zero Memo is empty. It is safe for concurrent use.
type Memo[T any] struct {
	variants atomic.Pointer[[]*variant[T]]
}

type variant[T any] struct {
	value   T
	shape   uint64
	vias    [][]int32
	hasGaps bool
	lookups []macroLookup
}

// Get returns what build makes in a root inclusion. Build must read only from streams with the given recorder.
func (m *Memo[T]) Get(root *Inclusion, build func(*Recorder) T) T {
	var variants []*variant[T]
	if known := m.variants.Load(); known != nil {
		variants = *known
	}
	for _, v := range variants {
		if v.shape == root.shape && v.appliesTo(root) {
			root.unit.HasGaps = root.unit.HasGaps || v.hasGaps
			return v.value
		}
	}
	recorder := recorders.Get().(*Recorder)
	defer recorder.release()
	v := &variant[T]{value: build(recorder), shape: root.shape}
	if root.unit.Truncated {
		return v.value
	}
	v.hasGaps = recorder.hasGaps
	v.lookups = slices.Clone(recorder.lookups)
	for _, in := range recorder.inclusions {
		v.vias = append(v.vias, in.via)
	}
	variants = slices.Concat([]*variant[T]{v}, variants[:min(len(variants), maxVariants-1)])
	m.variants.Store(&variants)
	return v.value
}

func (v *variant[T]) appliesTo(root *Inclusion) bool {
	var in *Inclusion
	current := int32(-1)
	for i := range v.lookups {
		lookup := &v.lookups[i]
		if lookup.inclusion != current {
			current = lookup.inclusion
			in = root.Descend(v.vias[current])
		}
		if root.unit.macros.find(lookup.name, in.times[lookup.segment]).identity() != lookup.macro {
			return false
		}
	}
	return true
}
