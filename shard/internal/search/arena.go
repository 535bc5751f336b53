package search

import (
	"sync"

	"github.com/tine-search/tine/posting"
)

// slabWords holds the sets of about a dozen slices.
const slabWords = 8192

var slabs = sync.Pool{New: func() any { return new([slabWords]uint64) }}

// A setArena gives a job its sets of chunks and rows, which would otherwise be most of what a first page allocates.
// It is safe for concurrent use.
type setArena struct {
	mu    sync.Mutex
	taken []*[slabWords]uint64
	free  []uint64
}

// empty returns a set with room for the integers below size. It is good until release.
func (a *setArena) empty(size int) posting.Set {
	words := (size + 63) / 64
	if words > slabWords {
		return posting.NewSet(size)
	}
	a.mu.Lock()
	if words > len(a.free) {
		slab, _ := slabs.Get().(*[slabWords]uint64)
		a.taken = append(a.taken, slab)
		a.free = slab[:]
	}
	set := a.free[:words:words]
	a.free = a.free[words:]
	a.mu.Unlock()
	clear(set)
	return set
}

func (a *setArena) release() {
	for _, slab := range a.taken {
		slabs.Put(slab)
	}
}
