package match

import (
	"math"
	"math/bits"
	"slices"
)

// Rough costs in nanoseconds, to choose the best prefilter or none.
const (
	// dfaCost is per byte, and lanesCost the same for a DFA that reads several lines at once.
	dfaCost   = 2.2
	lanesCost = 0.7
	// probeHitCost is per offset where the probes match, and lineCost per offset where the whole literal does.
	probeHitCost = 15
	lineCost     = 60
)

const (
	numProbes  = 3
	numBuckets = 8
	// maxPrefilterLiterals keeps the buckets from filling up, after which nearly every offset would pass the probes.
	maxPrefilterLiterals = 4 * numBuckets
)

// A prefilter finds where any of a few literals occurs. It is a variant of Teddy, the algorithm of Hyperscan and of
// Rust's regex crate.
//
// It first probes three rare positions of each literal, and compares the whole literal only where all three match.
// Literals are spread over eight buckets, one bit each, so that one table lookup tests a byte against them all.
type prefilter struct {
	// offsets are those of the probes, ascending from zero.
	offsets [numProbes]int
	// masks gives, for each probe, the buckets that allow a byte.
	masks [numProbes][256]uint8
	// nibbles is the same for the low and the high half of a byte. It allows a little more, and fits vector registers.
	nibbles  [numProbes][2][16]uint8
	literals []probedLiteral
}

type probedLiteral struct {
	literal literal
	// lead is how many positions of the literal come before its first probe.
	lead int
}

// cheapestLiterals picks literals of which every match contains one, and estimates the prefilter's cost per byte.
func cheapestLiterals(n requirement) (literals []literal, cost float64) {
	switch n.kind {
	case requireLiteral:
		if len(n.literal) == 0 {
			return nil, math.Inf(1)
		}
		probabilities := probabilitiesOf(n.literal)
		slices.Sort(probabilities)
		probed := probabilities[:min(len(probabilities), numProbes)]
		return []literal{n.literal}, probeHitCost*product(probed) + lineCost*product(probabilities)
	case requireAny:
		for _, part := range n.parts {
			more, extra := cheapestLiterals(part)
			literals = append(literals, more...)
			cost += extra
			if len(literals) > maxPrefilterLiterals {
				return nil, math.Inf(1)
			}
		}
	case requireAll:
		cost = math.Inf(1)
		for _, part := range n.parts {
			if partLiterals, partCost := cheapestLiterals(part); partCost < cost {
				literals = partLiterals
				cost = partCost
			}
		}
	}
	return literals, cost
}

func probabilitiesOf(lit literal) []float64 {
	probabilities := make([]float64, len(lit))
	for i := range lit {
		if i > 0 && lit[i] == lit[i-1] {
			probabilities[i] = probabilities[i-1]
		} else {
			probabilities[i] = lit[i].probability()
		}
	}
	return probabilities
}

func product(factors []float64) float64 {
	result := 1.0
	for _, factor := range factors {
		result *= factor
	}
	return result
}

func newPrefilter(literals []literal) *prefilter {
	p := &prefilter{offsets: [numProbes]int{0, 1, 2}}
	for i, lit := range literals {
		var lead int
		if len(literals) == 1 {
			lead, p.offsets = rarestPositions(lit)
		} else {
			lead = rarestAdjacent(lit)
		}
		p.literals = append(p.literals, probedLiteral{lit, lead})
		for probe, offset := range p.offsets {
			set := byteSet{^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0)}
			if lead+offset < len(lit) {
				set = lit[lead+offset]
			}
			bucket := uint8(1) << (i % numBuckets)
			for b := range set.all() {
				p.masks[probe][b] |= bucket
				p.nibbles[probe][0][b&15] |= bucket
				p.nibbles[probe][1][b>>4] |= bucket
			}
		}
	}
	return p
}

// rarestPositions places the probes of a prefilter with one literal. A short one has a position probed twice.
func rarestPositions(lit literal) (lead int, offsets [numProbes]int) {
	probabilities := probabilitiesOf(lit)
	for probe := range offsets {
		rarest := slices.Index(probabilities, slices.Min(probabilities))
		offsets[probe] = rarest
		// Nearby bytes are correlated, so a probe near this one would tell less.
		for at := range probabilities {
			if at == rarest {
				probabilities[at] = math.Inf(1)
			} else {
				probabilities[at] *= 1 + 2/math.Abs(float64(at-rarest))
			}
		}
	}
	slices.Sort(offsets[:])
	lead = offsets[0]
	return lead, [numProbes]int{0, offsets[1] - lead, offsets[2] - lead}
}

// rarestAdjacent places the probes of a literal that shares their offsets with others.
func rarestAdjacent(lit literal) (lead int) {
	probabilities := probabilitiesOf(lit)
	for at := 1; at+numProbes <= len(lit); at++ {
		if product(probabilities[at:at+numProbes]) < product(probabilities[lead:lead+numProbes]) {
			lead = at
		}
	}
	return lead
}

// next returns the start of an occurrence at or after from, or -1. No occurrence ends before that start.
// If the prefilter has a single literal, it is the first occurrence.
func (p *prefilter) next(text []byte, from int) int {
	start, _ := p.search(text, from, math.MaxInt)
	return start
}

// search is next, and also counts the offsets where only the probes matched. After maxMisses of them it gives up,
// and returns an offset before which no occurrence ends.
func (p *prefilter) search(text []byte, from, maxMisses int) (start, misses int) {
	at := from
	for at+p.offsets[2] < len(text) {
		skip := p.probe(text[at:])
		if skip < 0 {
			at = len(text) - p.offsets[2]
			break
		}
		at += skip
		candidates := p.masks[0][text[at]] & p.masks[1][text[at+p.offsets[1]]] & p.masks[2][text[at+p.offsets[2]]]
		if start := p.compare(text, from, at, candidates); start >= 0 {
			return start, misses
		}
		if misses++; misses == maxMisses {
			return at, misses
		}
		at++
	}
	// A literal shorter than the last probe's offset may still fit into the last bytes.
	for ; len(p.literals) > 1 && at < len(text); at++ {
		if start := p.compare(text, from, at, p.masks[0][text[at]]); start >= 0 {
			return start, misses
		}
	}
	return -1, misses
}

// compare tries the literals of the candidate buckets with their first probe at an offset.
func (p *prefilter) compare(text []byte, from, at int, candidates uint8) int {
	for ; candidates != 0; candidates &= candidates - 1 {
		for i := bits.TrailingZeros8(candidates); i < len(p.literals); i += numBuckets {
			if start := at - p.literals[i].lead; start >= from && p.literals[i].literal.matchesAt(text, start) {
				return start
			}
		}
	}
	return -1
}

// probePortable returns the first offset where all three probes match for some bucket, or -1.
func (p *prefilter) probePortable(text []byte) int {
	third := text[p.offsets[2]:]
	first := text[:len(third)]
	second := text[p.offsets[1]:][:len(third)]
	for i, b := range third {
		if p.masks[0][first[i]]&p.masks[1][second[i]]&p.masks[2][b] != 0 {
			return i
		}
	}
	return -1
}
