package linediff

import "math"

// A search for a shortest diff gives up after some number of edits, at a cost of about that number for each line.
// The number is chosen so that a whole diff takes about workLimit steps.
const (
	workLimit = 1 << 26
	minEdits  = 64
	maxEdits  = 4096
	// maxAnchorings bounds how often a part is cut at its unique lines, each time a pass over that part.
	maxAnchorings = 4
)

// A sequence is the numbered lines of one side that are left to match.
type sequence struct {
	lines []int32
	// places has each line's index in changed.
	places  []int32
	changed []bool
}

func (s sequence) part(from, to int) sequence {
	return sequence{lines: s.lines[from:to], places: s.places[from:to], changed: s.changed}
}

func (s sequence) from(from int) sequence { return s.part(from, len(s.lines)) }

func (s sequence) markChanged() {
	for _, place := range s.places {
		s.changed[place] = true
	}
}

// A searcher runs Myers's algorithm in linear space (An O(ND) Difference Algorithm and Its Variations, 1986).
type searcher struct {
	limit int
	// forward and backward hold the furthest x on each diagonal, around the diagonal of their own corner.
	forward, backward []int
	distinct          int
	tallies           []tally
}

// A tally counts a line on both sides, and has its last place on the second.
type tally struct{ inA, inB, place int32 }

func search(a, b sequence, distinct int) {
	lines := len(a.lines) + len(b.lines) + 1
	limit := min(max(workLimit/lines, minEdits), maxEdits, lines)
	s := searcher{limit: limit, forward: make([]int, 2*limit+3), backward: make([]int, 2*limit+3), distinct: distinct}
	s.match(a, b, maxAnchorings)
}

// match marks the lines that are not in a common subsequence.
func (s *searcher) match(a, b sequence, anchorings int) {
	for {
		first := 0
		n := len(a.lines)
		m := len(b.lines)
		for first < n && first < m && a.lines[first] == b.lines[first] {
			first++
		}
		for first < n && first < m && a.lines[n-1] == b.lines[m-1] {
			n = n - 1
			m = m - 1
		}
		a, b = a.part(first, n), b.part(first, m)
		if first == n || first == m {
			a.markChanged()
			b.markChanged()
			return
		}
		x, y, shortest := s.middle(a.lines, b.lines)
		if !shortest && anchorings > 0 {
			if s.matchAroundAnchors(a, b, anchorings-1) {
				return
			}
			anchorings = 0
		}
		// Going on with the larger part keeps the stack shallow.
		if 2*(x+y) < len(a.lines)+len(b.lines) {
			s.match(a.part(0, x), b.part(0, y), anchorings)
			a, b = a.from(x), b.from(y)
		} else {
			s.match(a.from(x), b.from(y), anchorings)
			a, b = a.part(0, x), b.part(0, y)
		}
	}
}

// middle returns a point on a shortest path through two sequences that differ at both ends.
// If that takes too many edits it returns the furthest point that it reached.
func (s *searcher) middle(a, b []int32) (x, y int, shortest bool) {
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
	best := 0
	for k := forwardHigh; k >= forwardLow; k -= 2 {
		if end := min(forward[k+f], n, m+k); 2*end-k > best {
			best = 2*end - k
			x = end
			y = end - k
		}
	}
	for k := backwardHigh; k >= backwardLow; k -= 2 {
		if start := max(backward[k+r], 0, k); n+m-(2*start-k) > best {
			best = n + m - (2*start - k)
			x = start
			y = start - k
		}
	}
	return x, y, false
}

// widen returns the diagonals that one more edit reaches, and puts a value that never wins on each side of them.
func widen(furthest []int, offset, low, high, least, most, unreached int) (int, int) {
	if low > least {
		low--
		furthest[low-1+offset] = unreached
	} else {
		low++
	}
	if high < most {
		high++
		furthest[high+1+offset] = unreached
	} else {
		high--
	}
	return low, high
}

// matchAroundAnchors pairs the lines that each side has once, as far as they are in the same order,
// and matches what lies between them. It returns false if there are none.
func (s *searcher) matchAroundAnchors(a, b sequence, anchorings int) bool {
	if s.tallies == nil {
		s.tallies = make([]tally, s.distinct)
	}
	for _, line := range b.lines {
		s.tallies[line] = tally{}
	}
	for _, line := range a.lines {
		s.tallies[line] = tally{}
	}
	for _, line := range a.lines {
		s.tallies[line].inA++
	}
	for y, line := range b.lines {
		s.tallies[line].inB++
		s.tallies[line].place = int32(y)
	}
	var pairs [][2]int
	for x, line := range a.lines {
		if t := s.tallies[line]; t.inA == 1 && t.inB == 1 && hasEqualNeighbour(a.lines, b.lines, x, int(t.place)) {
			pairs = append(pairs, [2]int{x, int(t.place)})
		}
	}
	if len(pairs) == 0 {
		return false
	}
	x, y := 0, 0
	for _, anchor := range longestRising(pairs) {
		s.match(a.part(x, anchor[0]), b.part(y, anchor[1]), anchorings)
		x, y = anchor[0]+1, anchor[1]+1
	}
	s.match(a.from(x), b.from(y), anchorings)
	return true
}

// hasEqualNeighbour tells a true pair from two rows of a generated table that are equal by chance.
func hasEqualNeighbour(a, b []int32, x, y int) bool {
	return x > 0 && y > 0 && a[x-1] == b[y-1] || x+1 < len(a) && y+1 < len(b) && a[x+1] == b[y+1]
}
