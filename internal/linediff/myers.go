package linediff

import (
	"math"
	"sort"
)

// A search for a shortest diff gives up after some number of edits, at a cost of about that number for each line.
// The number is chosen so that a whole diff takes about workLimit steps.
const (
	workLimit = 1 << 26
	minEdits  = 64
	maxEdits  = 4096
	// maxAnchorDepth bounds how often a part is split at its unique lines, as in patience diff. Each time costs a pass.
	maxAnchorDepth = 4
)

// A sequence is the numbered lines of one side that are left to match.
type sequence struct {
	lines []int32
	// start is the index of the first among all that were to be matched.
	start int
}

func (s sequence) part(from, to int) sequence { return sequence{s.lines[from:to], s.start + from} }

func (s sequence) from(from int) sequence { return s.part(from, len(s.lines)) }

// A searcher runs Myers's algorithm in linear space (An O(ND) Difference Algorithm and Its Variations, 1986).
type searcher struct {
	// changed gets a mark for each line of each side that is not kept. It is nil if only added is wanted.
	changed *[2][]bool
	added   int
	// done, once closed, makes all that is left count as changed.
	done <-chan struct{}

	limit int
	// forward and backward hold the furthest x on each diagonal, around the diagonal of their own corner.
	forward, backward []int
	distinct          int
	counts            []occurrences
	// masks and carries are room for commonInBand, which leaves masks zero.
	masks   []uint64
	carries []uint8
}

// occurrences counts a line on both sides, and has its last position on the second.
type occurrences struct{ inA, inB, position int32 }

// search matches two sides whose lines are numbered below distinct, and returns how many of the second's are added.
func (s *searcher) search(a, b []int32, distinct int) int {
	lines := len(a) + len(b) + 1
	return s.searchWithin(min(max(workLimit/lines, minEdits), maxEdits, lines), a, b, distinct)
}

func (s *searcher) searchWithin(limit int, a, b []int32, distinct int) int {
	s.limit = limit
	s.distinct = distinct
	s.added = 0
	if size := 2*limit + 3; size > len(s.forward) {
		s.forward = make([]int, size)
		s.backward = make([]int, size)
	}
	s.match(sequence{lines: a}, sequence{lines: b}, maxAnchorDepth)
	return s.added
}

func (s *searcher) markChanged(a, b sequence) {
	s.added += len(b.lines)
	if s.changed == nil {
		return
	}
	for side, part := range [2]sequence{a, b} {
		for i := range part.lines {
			s.changed[side][part.start+i] = true
		}
	}
}

// match marks the lines that are not in a common subsequence.
func (s *searcher) match(a, b sequence, anchorDepth int) {
	for {
		first := 0
		n := len(a.lines)
		m := len(b.lines)
		for first < n && first < m && a.lines[first] == b.lines[first] {
			first++
		}
		for first < n && first < m && a.lines[n-1] == b.lines[m-1] {
			n--
			m--
		}
		a, b = a.part(first, n), b.part(first, m)
		if first == n || first == m || isClosed(s.done) {
			s.markChanged(a, b)
			return
		}
		x, y, done := s.divide(a, b, &anchorDepth)
		if done {
			return
		}
		// Going on with the larger part keeps the stack shallow.
		if 2*(x+y) < len(a.lines)+len(b.lines) {
			s.match(a.part(0, x), b.part(0, y), anchorDepth)
			a, b = a.from(x), b.from(y)
		} else {
			s.match(a.from(x), b.from(y), anchorDepth)
			a, b = a.part(0, x), b.part(0, y)
		}
	}
}

// divide returns a point at which to cut two sequences that differ at both ends, or matches them and reports done.
// If it finds no anchors, it sets anchorDepth to zero.
func (s *searcher) divide(a, b sequence, anchorDepth *int) (x, y int, done bool) {
	// Without anchors a long sequence is divided many times near its ends, and a pass over all of it would not pay.
	counting := s.changed == nil && (*anchorDepth > 0 || len(a.lines)+len(b.lines) <= 4*s.limit)
	var shortest bool
	if counting {
		if common, found := s.commonLength(a.lines, b.lines); found {
			s.added += len(b.lines) - common
			return 0, 0, true
		}
	} else {
		x, y, shortest = s.middleSnake(a.lines, b.lines)
	}
	if !shortest && *anchorDepth > 0 {
		if s.matchAroundAnchors(a, b, *anchorDepth-1) {
			return 0, 0, true
		}
		*anchorDepth = 0
	}
	if counting {
		x, y, _ = s.middleSnake(a.lines, b.lines)
	}
	return x, y, false
}

// middleSnake returns a point on a shortest path through two sequences that differ at both ends.
// If that takes too many edits it returns the furthest point that it reached.
func (s *searcher) middleSnake(a, b []int32) (x, y int, shortest bool) {
	n := len(a)
	m := len(b)
	// Diagonal k is where x-y is k. It is at forward[k+f] and backward[k+r].
	forward := s.forward
	backward := s.backward
	f := s.limit + 1
	r := s.limit + 1 - (n - m)
	forwardLow := 0
	forwardHigh := 0
	backwardLow := n - m
	backwardHigh := n - m
	forward[f] = 0
	backward[n-m+r] = n
	odd := (n-m)&1 != 0
	for range s.limit {
		forwardLow, forwardHigh = widen(forward, f, forwardLow, forwardHigh, -m, n, -1)
		for k := forwardHigh; k >= forwardLow; k -= 2 {
			x := max(forward[k-1+f]+1, forward[k+1+f])
			for x < n && x-k < m && a[x] == b[x-k] {
				x++
			}
			forward[k+f] = x
			if odd && backwardLow <= k && k <= backwardHigh && backward[k+r] <= x {
				return x, x - k, true
			}
		}
		backwardLow, backwardHigh = widen(backward, r, backwardLow, backwardHigh, -m, n, math.MaxInt32)
		for k := backwardHigh; k >= backwardLow; k -= 2 {
			x := min(backward[k-1+r], backward[k+1+r]-1)
			for x > 0 && x-k > 0 && a[x-1] == b[x-k-1] {
				x--
			}
			backward[k+r] = x
			if !odd && forwardLow <= k && k <= forwardHigh && x <= forward[k+f] {
				return x, x - k, true
			}
		}
	}
	x, y = furthestPoint(n, m,
		frontier{forward, f, forwardLow, forwardHigh}, frontier{backward, r, backwardLow, backwardHigh})
	return x, y, false
}

// A frontier is how far a search has come in one direction: x[k+offset] on every second diagonal k from low to high.
type frontier struct {
	x                 []int
	offset, low, high int
}

// furthestPoint returns the point of either frontier that is furthest from the corner where its search began.
func furthestPoint(n, m int, forward, backward frontier) (x, y int) {
	best := 0
	for k := forward.high; k >= forward.low; k -= 2 {
		if end := min(forward.x[k+forward.offset], n, m+k); 2*end-k > best {
			best = 2*end - k
			x = end
			y = end - k
		}
	}
	for k := backward.high; k >= backward.low; k -= 2 {
		if start := max(backward.x[k+backward.offset], 0, k); n+m-(2*start-k) > best {
			best = n + m - (2*start - k)
			x = start
			y = start - k
		}
	}
	return x, y
}

// widen returns the diagonals that one more edit reaches, and puts a value that never wins on each side of them.
func widen(furthest []int, offset, low, high, minDiagonal, maxDiagonal, unreached int) (int, int) {
	if low > minDiagonal {
		low--
		furthest[low-1+offset] = unreached
	} else {
		low++
	}
	if high < maxDiagonal {
		high++
		furthest[high+1+offset] = unreached
	} else {
		high--
	}
	return low, high
}

// matchAroundAnchors is patience diff. It pairs the lines that each side has once, as far as they are in
// the same order, and matches what lies between them. It returns false if there are none.
func (s *searcher) matchAroundAnchors(a, b sequence, anchorDepth int) bool {
	if len(s.counts) < s.distinct {
		s.counts = make([]occurrences, s.distinct)
	}
	for _, line := range b.lines {
		s.counts[line] = occurrences{}
	}
	for _, line := range a.lines {
		s.counts[line] = occurrences{}
	}
	for _, line := range a.lines {
		s.counts[line].inA++
	}
	for y, line := range b.lines {
		s.counts[line].inB++
		s.counts[line].position = int32(y)
	}
	var pairs [][2]int
	for x, line := range a.lines {
		if t := s.counts[line]; t.inA == 1 && t.inB == 1 && hasEqualNeighbour(a.lines, b.lines, x, int(t.position)) {
			pairs = append(pairs, [2]int{x, int(t.position)})
		}
	}
	if len(pairs) == 0 {
		return false
	}
	x, y := 0, 0
	for _, anchor := range LongestIncreasing(pairs) {
		s.match(a.part(x, anchor[0]), b.part(y, anchor[1]), anchorDepth)
		x, y = anchor[0]+1, anchor[1]+1
	}
	s.match(a.from(x), b.from(y), anchorDepth)
	return true
}

// hasEqualNeighbour tells a true pair from two rows of a generated table that are equal by chance.
func hasEqualNeighbour(a, b []int32, x, y int) bool {
	return x > 0 && y > 0 && a[x-1] == b[y-1] || x+1 < len(a) && y+1 < len(b) && a[x+1] == b[y+1]
}

// LongestIncreasing returns a longest subsequence of pairs whose second members increase, by patience sorting.
func LongestIncreasing(pairs [][2]int) [][2]int {
	// ends[n] is the pair with the least second member that ends a subsequence of n+1.
	var ends []int
	previous := make([]int, len(pairs))
	for i, pair := range pairs {
		n := sort.Search(len(ends), func(n int) bool { return pairs[ends[n]][1] > pair[1] })
		if n > 0 {
			previous[i] = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, i)
		}
		ends[n] = i
	}
	if len(ends) == 0 {
		return nil
	}
	increasing := make([][2]int, len(ends))
	i := ends[len(ends)-1]
	for n := len(ends) - 1; n >= 0; n-- {
		increasing[n] = pairs[i]
		i = previous[i]
	}
	return increasing
}
