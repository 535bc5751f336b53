package preprocess

import "sync"

// buffers are the large allocations of a unit. A search runs hundreds of units, and memory that the last one used is
// still in the CPU's cache.
type buffers struct {
	macros     macroTable
	inclusions slab[Inclusion]
	times      slab[int32]
}

var bufferPool = sync.Pool{New: func() any {
	const typicalInclusions, typicalDirectives = 512, 16 << 10
	return &buffers{
		macros:     newMacroTable(),
		inclusions: slab[Inclusion]{items: make([]Inclusion, 0, typicalInclusions)},
		times:      slab[int32]{items: make([]int32, 0, typicalDirectives)},
	}
}}

// Release lets a later unit reuse this one's memory. Neither the unit nor its inclusions may be used after it.
func (u *Unit) Release() {
	const maxKeptMacros = 1 << 15
	if len(u.macros.events) <= maxKeptMacros {
		u.macros.reset()
		u.inclusions.reset()
		u.times.reset()
		bufferPool.Put(u.buffers)
	}
	u.buffers = nil
}

// newInclusion returns one that is its own root.
func (b *buffers) newInclusion(file *File) *Inclusion {
	in := &b.inclusions.take(1)[0]
	in.File = file
	in.Root = in
	return in
}

// A slab hands out zeroed slices of one array, and allocates once that is used up.
type slab[T any] struct{ items []T }

func (s *slab[T]) take(count int) []T {
	start := len(s.items)
	if start+count > cap(s.items) {
		return make([]T, count)
	}
	s.items = s.items[:start+count]
	return s.items[start : start+count : start+count]
}

func (s *slab[T]) reset() {
	clear(s.items)
	s.items = s.items[:0]
}
