package match

import "github.com/tine-search/tine/internal/linediff"

const (
	// runCost is paid for each run of matching tokens, so that stray punctuation matches nothing.
	runCost = 3 * codeWeight
	// A token of the file between two runs costs its weight divided by this, so that an alignment keeps together.
	skipDivisor = 4
	// Sequences whose table would have over maxUncutCells are first cut where they agree. A part whose table would
	// still have over maxCells is too different to be worth one.
	maxUncutCells = 1 << 15
	maxCells      = 1 << 18
	// anchorTokens is the length of a run that such a cut is made in.
	anchorTokens = 6
	unmatched    = -1
)

// align finds the best local alignment of a pattern within a window.
// It returns the index in the window of each of the pattern's tokens, or unmatched.
func align(pattern, window []token) []int32 {
	matches := make([]int32, len(pattern))
	for i := range matches {
		matches[i] = unmatched
	}
	if len(pattern)*len(window) <= maxUncutCells {
		alignByTable(pattern, window, matches, 0)
		return matches
	}
	i, j := 0, 0
	for _, anchor := range append(anchors(pattern, window), [2]int{len(pattern), len(window)}) {
		endI, endJ := anchor[0], anchor[1]
		if endI < len(pattern) {
			matches[endI] = int32(endJ)
		}
		// The runs at both ends go on for free.
		for ; i > 0 && i < endI && j < endJ && pattern[i].key == window[j].key; i, j = i+1, j+1 {
			matches[i] = int32(j)
		}
		for endI < len(pattern) && i < endI && j < endJ && pattern[endI-1].key == window[endJ-1].key {
			endI, endJ = endI-1, endJ-1
			matches[endI] = int32(endJ)
		}
		if cells := (endI - i) * (endJ - j); cells > 0 && cells <= maxCells {
			alignByTable(pattern[i:endI], window[j:endJ], matches[i:endI], j)
		}
		i, j = anchor[0]+1, anchor[1]+1
	}
	return matches
}

// The ways in which a cell of the table was reached.
const (
	// continuesRun and followsGap are for a match. With neither, it is the first.
	continuesRun = 1 << iota
	followsGap
	// skipsPattern and skipsWindow are for the best score up to a cell. With neither, that ends in the cell's match.
	skipsPattern
	skipsWindow
)

// alignByTable is Smith and Waterman's algorithm, with a cost for each run in place of one for each gap.
func alignByTable(pattern, window []token, matches []int32, offset int) {
	width := len(window)
	moves := make([]uint8, len(pattern)*width)
	// These have, for the row above, the score of a run that ends in each cell, and the best score up to it.
	run := make([]int32, width)
	best := make([]int32, width)
	const noRun = -1 << 30
	for j := range run {
		run[j] = noRun
	}
	var top int32
	topCell := -1
	for i, p := range pattern {
		row := moves[i*width : (i+1)*width]
		diagonalRun := int32(noRun)
		var diagonalBest, left int32
		for j := range row {
			score := int32(noRun)
			move := uint8(0)
			if window[j].key == p.key {
				score, move = extend(diagonalRun, diagonalBest)
				if score += p.weight; score > top {
					top = score
					topCell = i*width + j
				}
			}
			diagonalRun, diagonalBest = run[j], best[j]
			run[j] = score
			switch left -= window[j].weight/skipDivisor + 1; {
			case score >= diagonalBest && score >= left:
				left = score
			case diagonalBest >= left:
				left = diagonalBest
				move |= skipsPattern
			default:
				move |= skipsWindow
			}
			best[j] = left
			row[j] = move
		}
	}
	if topCell >= 0 {
		traceBack(moves, width, topCell, func(i, j int) { matches[i] = int32(offset + j) })
	}
}

// extend returns the best score that a match can add to.
func extend(run, best int32) (score int32, move uint8) {
	switch {
	case run >= best-runCost:
		return run, continuesRun
	case best > 0:
		return best - runCost, followsGap
	}
	return -runCost, 0
}

func traceBack(moves []uint8, width, cell int, match func(i, j int)) {
	for {
		match(cell/width, cell%width)
		move := moves[cell]
		if move&(continuesRun|followsGap) == 0 {
			return
		}
		cell -= width + 1
		for move&followsGap != 0 && moves[cell]&(skipsPattern|skipsWindow) != 0 {
			if moves[cell]&skipsPattern != 0 {
				cell -= width
			} else {
				cell--
			}
		}
	}
}

// anchors pairs the tokens of the runs that occur once in each sequence, as far as they are in the same order.
func anchors(pattern, window []token) (pairs [][2]int) {
	inPattern := uniqueRuns(pattern)
	inWindow := uniqueRuns(window)
	var starts [][2]int
	for i := range len(pattern) - anchorTokens + 1 {
		key := runKey(pattern[i:])
		if j, found := inWindow[key]; found && j != unmatched && inPattern[key] == i {
			starts = append(starts, [2]int{i, j})
		}
	}
	for _, start := range linediff.LongestIncreasing(starts) {
		for n := range anchorTokens {
			pair := [2]int{start[0] + n, start[1] + n}
			if len(pairs) == 0 || pair[0] > pairs[len(pairs)-1][0] && pair[1] > pairs[len(pairs)-1][1] {
				pairs = append(pairs, pair)
			}
		}
	}
	return pairs
}

func runKey(tokens []token) (key uint64) {
	for _, t := range tokens[:anchorTokens] {
		key = (key ^ uint64(t.key)) * 1099511628211
	}
	return key
}

// uniqueRuns returns where each run starts, or unmatched for one that occurs twice.
func uniqueRuns(tokens []token) map[uint64]int {
	starts := make(map[uint64]int, len(tokens))
	for i := range len(tokens) - anchorTokens + 1 {
		key := runKey(tokens[i:])
		if _, seen := starts[key]; seen {
			starts[key] = unmatched
		} else {
			starts[key] = i
		}
	}
	return starts
}
