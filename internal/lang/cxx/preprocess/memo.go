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
	// recent has, by the hash of its name, one more than the index of a lookup. It leaves out most repeats.
	recent  [1 << 11]int32
	hasGaps bool
}

var recorders = sync.Pool{New: func() any { return new(Recorder) }}

func (r *Recorder) release() {
	const maxKept = 1 << 16
	if len(r.lookups) <= maxKept {
		*r = Recorder{lookups: r.lookups[:0]}
		recorders.Put(r)
	}
}

// A position is a segment of one of a recorder's inclusions.
type position struct{ inclusion, segment int32 }

type macroLookup struct {
	name, macro uint64
	position
}

func (r *Recorder) record(c *cursor, name uint64, macro *Macro) {
	if len(r.inclusions) == 0 || r.inclusions[len(r.inclusions)-1] != c.in {
		r.inclusions = append(r.inclusions, c.in)
	}
	lookup := macroLookup{name, macro.identity(), position{int32(len(r.inclusions) - 1), int32(c.segment)}}
	if last := &r.recent[name%uint64(len(r.recent))]; *last == 0 || r.lookups[*last-1] != lookup {
		r.lookups = append(r.lookups, lookup)
		*last = int32(len(r.lookups))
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
	// macros are the lookups that found one. The others are most, and every unit reads them all, so they are compact.
	macros []macroLookup
	words  []uint64
	runs   []run
}

// A run is the words up to an index that stand at one position.
type run struct {
	position
	end int32
}

func (v *variant[T]) keep(lookups []macroLookup) {
	v.words = make([]uint64, 0, len(lookups))
	for _, lookup := range lookups {
		if lookup.macro != 0 {
			v.macros = append(v.macros, lookup)
			continue
		}
		if len(v.runs) == 0 || v.runs[len(v.runs)-1].position != lookup.position {
			v.runs = append(v.runs, run{position: lookup.position})
		}
		v.words = append(v.words, lookup.name)
		v.runs[len(v.runs)-1].end = int32(len(v.words))
	}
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
	v.keep(recorder.lookups)
	for _, in := range recorder.inclusions {
		v.vias = append(v.vias, in.via)
	}
	variants = slices.Concat([]*variant[T]{v}, variants[:min(len(variants), maxVariants-1)])
	m.variants.Store(&variants)
	return v.value
}

func (v *variant[T]) appliesTo(root *Inclusion) bool {
	macros := &root.unit.macros
	timeAt := func(p position) int32 { return root.Descend(v.vias[p.inclusion]).times[p.segment] }
	for _, lookup := range v.macros {
		if macros.find(lookup.name, timeAt(lookup.position)).identity() != lookup.macro {
			return false
		}
	}
	start := int32(0)
	for _, run := range v.runs {
		for _, word := range v.words[start:run.end] {
			if macros.mayHave(word) && macros.isDefined(word, timeAt(run.position)) {
				return false
			}
		}
		start = run.end
	}
	return true
}
