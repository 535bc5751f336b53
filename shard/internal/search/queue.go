package search

import (
	"cmp"
	"container/heap"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/posting"
)

// A queue gives candidates of one slice in the order of their sort keys, from the index alone.
type queue struct {
	*candidates
	job    *searchJob
	byPath bool
	// base is added to the tier of every row. It stands for the rows' proximity tier.
	base tier
	// head is the next row, and path its path.
	head rankedRow
	path string

	// promoted rows come first, and then the ordinary ones.
	promoted []rankedRow
	ordinary posting.Set
	// class and from are where to look for the next ordinary row.
	class class
	from  int
}

// newQueue ranks a slice's candidates. Call start before using the queue.
func (j *searchJob) newQueue(c *candidates, byPath bool) (q *queue, err error) {
	q = &queue{candidates: c, job: j, byPath: byPath, ordinary: c.rows}
	if !byPath {
		q.promoted, err = c.promote()
	}
	return q, err
}

// start moves the head to the first row or, with a position, to the versions of its path.
// It reports whether there is any row from there on.
func (q *queue) start(after *wire.Position) bool {
	if after == nil || tier(after.Key.Tier) < q.base {
		return q.advance()
	}
	from := q.view.Table.Search(after.Key.Path)
	start := rankedRow{tier(after.Key.Tier) - q.base, class(after.Key.Class), int32(from)}
	if start.tier >= wire.TierStride {
		return false
	}
	q.promoted = slices.DeleteFunc(q.promoted, func(r rankedRow) bool {
		return cmp.Or(compareRanks(r, start), cmp.Compare(r.row, start.row)) < 0
	})
	if q.byPath || start.tier == ordinary {
		q.class = start.class
		q.from = from
	}
	return q.advance()
}

func compareRanks(a, b rankedRow) int {
	return int(a.tier)<<8 + int(a.class) - int(b.tier)<<8 - int(b.class)
}

// advance moves the head to the next row that passes the filters, if there is one.
func (q *queue) advance() bool {
	for q.next() {
		if q.admits(q.job, int(q.head.row)) {
			q.head.tier += q.base
			q.path = q.view.Table.Rows[q.head.row].Path
			return true
		}
	}
	return false
}

func (q *queue) next() bool {
	if q.byPath {
		row := q.ordinary.NextIn(q.view.allRows, q.from)
		q.head = rankedRow{row: int32(row)}
		q.from = row + 1
		return row >= 0
	}
	if len(q.promoted) > 0 {
		q.head = q.promoted[0]
		q.promoted = q.promoted[1:]
		return true
	}
	for ; q.class < classCount; q.class++ {
		if row := q.ordinary.NextIn(q.view.inClass[q.class], q.from); row >= 0 {
			q.head = rankedRow{ordinary, q.class, int32(row)}
			q.from = row + 1
			return true
		}
		q.from = 0
	}
	return false
}

// queues is a heap of the queues that are not empty.
type queues []*queue

func (h queues) Len() int      { return len(h) }
func (h queues) Swap(i, j int) { h[i], h[j] = h[j], h[i] }

func (h queues) Less(i, j int) bool {
	if order := compareRanks(h[i].head, h[j].head); order != 0 {
		return order < 0
	}
	return strings.Compare(h[i].path, h[j].path) < 0
}

// Push and Pop are never called: the heap is only ever fixed in place.
func (h queues) Push(any) { panic("search: queues only shrink") }
func (h queues) Pop() any { panic("search: queues shrink in take") }

// take removes the best rank and path, and appends its rows, which are versions of one file and so share most chunks.
func (h *queues) take(rows []int32) (*candidates, rankedRow, []int32) {
	q := (*h)[0]
	first := q.head
	path := q.path
	more := true
	for more && compareRanks(q.head, first) == 0 && q.path == path {
		rows = append(rows, q.head.row)
		more = q.advance()
	}
	if !more {
		last := len(*h) - 1
		(*h)[0] = (*h)[last]
		*h = (*h)[:last]
	}
	if len(*h) > 0 {
		heap.Fix(h, 0)
	}
	return q.candidates, first, rows
}
