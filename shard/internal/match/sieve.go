package match

import (
	"math"
	"math/bits"
	"slices"
)

// Rough costs in nanoseconds, to choose among sieves and against none.
const (
	// dfaCost is that of one byte.
	dfaCost = 2.5
	// probeHitCost is that of a place where the probes hold, and lineCost of one where the whole run does.
	probeHitCost = 20
	lineCost     = 120
)

const (
	probes  = 3
	buckets = 8
	// maxSieveRuns keeps the buckets from filling up, after which nearly every place would pass the probes.
	maxSieveRuns = 4 * buckets
)

// A sieve finds where any of a few runs occurs.
//
// It first probes three positions of each run, the rarest that it can, and compares a run only where all three hold.
// Runs are dealt into eight buckets, a bit for each, so that one table look-up tests a byte against them all.
type sieve struct {
	// offsets are those of the probes, ascending from zero.
	offsets [probes]int
	// members gives, for each probe, the buckets that allow a byte.
	members [probes][256]uint8
	// nibbles is the same for the low and the high half of a byte. It allows a little more, and fits vector registers.
	nibbles [probes][2][16]uint8
	runs    []probedRun
}

type probedRun struct {
	run run
	// lead is how many positions of the run come before its first probe.
	lead int
}

// cheapestRuns picks runs of which every match holds one, and estimates the cost per byte of sieving for them.
func cheapestRuns(n need) (runs []run, cost float64) {
	switch n.kind {
	case needRun:
		if len(n.run) == 0 {
			return nil, math.Inf(1)
		}
		chances := chancesOf(n.run)
		slices.Sort(chances)
		return []run{n.run}, probeHitCost*product(chances[:min(len(chances), probes)]) + lineCost*product(chances)
	case needAny:
		for _, part := range n.parts {
			more, extra := cheapestRuns(part)
			if runs, cost = append(runs, more...), cost+extra; len(runs) > maxSieveRuns {
				return nil, math.Inf(1)
			}
		}
	case needAll:
		cost = math.Inf(1)
		for _, part := range n.parts {
			if others, less := cheapestRuns(part); less < cost {
				runs = others
				cost = less
			}
		}
	}
	return runs, cost
}

func chancesOf(r run) []float64 {
	chances := make([]float64, len(r))
	for i := range r {
		if i > 0 && r[i] == r[i-1] {
			chances[i] = chances[i-1]
		} else {
			chances[i] = r[i].chance()
		}
	}
	return chances
}

func product(factors []float64) float64 {
	result := 1.0
	for _, factor := range factors {
		result *= factor
	}
	return result
}

func newSieve(runs []run) *sieve {
	s := &sieve{offsets: [probes]int{0, 1, 2}}
	for i, r := range runs {
		var lead int
		if len(runs) == 1 {
			lead, s.offsets = rarestPositions(r)
		} else {
			lead = rarestStretch(r)
		}
		s.runs = append(s.runs, probedRun{r, lead})
		for probe, offset := range s.offsets {
			set := byteSet{^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0)}
			if lead+offset < len(r) {
				set = r[lead+offset]
			}
			bucket := uint8(1) << (i % buckets)
			for b := range set.all() {
				s.members[probe][b] |= bucket
				s.nibbles[probe][0][b&15] |= bucket
				s.nibbles[probe][1][b>>4] |= bucket
			}
		}
	}
	return s
}

// rarestPositions places the probes of a run that has the sieve to itself. A short run has one probed twice.
func rarestPositions(r run) (lead int, offsets [probes]int) {
	chances := chancesOf(r)
	for probe := range offsets {
		rarest := slices.Index(chances, slices.Min(chances))
		offsets[probe] = rarest
		// Bytes that stand close together tend to come together, so a probe near this one would tell less.
		for at := range chances {
			if at == rarest {
				chances[at] = math.Inf(1)
			} else {
				chances[at] *= 1 + 2/math.Abs(float64(at-rarest))
			}
		}
	}
	slices.Sort(offsets[:])
	lead = offsets[0]
	return lead, [probes]int{0, offsets[1] - lead, offsets[2] - lead}
}

// rarestStretch places the probes of a run that shares their offsets with others.
func rarestStretch(r run) (lead int) {
	chances := chancesOf(r)
	for at := 1; at+probes <= len(r); at++ {
		if product(chances[at:at+probes]) < product(chances[lead:lead+probes]) {
			lead = at
		}
	}
	return lead
}

// next returns the start of an occurrence at or after from, or -1. None ends before that start, and if the sieve has
// a single run it is the first.
func (s *sieve) next(text []byte, from int) int {
	at := from
	for at+s.offsets[2] < len(text) {
		skip := s.probe(text[at:])
		if skip < 0 {
			at = len(text) - s.offsets[2]
			break
		}
		at += skip
		passed := s.members[0][text[at]] & s.members[1][text[at+s.offsets[1]]] & s.members[2][text[at+s.offsets[2]]]
		if start := s.compare(text, from, at, passed); start >= 0 {
			return start
		}
		at++
	}
	// A run shorter than the probes' reach may still fit into the last bytes.
	for ; len(s.runs) > 1 && at < len(text); at++ {
		if start := s.compare(text, from, at, s.members[0][text[at]]); start >= 0 {
			return start
		}
	}
	return -1
}

// compare tries the runs of some buckets with their first probe at an offset.
func (s *sieve) compare(text []byte, from, at int, passed uint8) int {
	for ; passed != 0; passed &= passed - 1 {
		for i := bits.TrailingZeros8(passed); i < len(s.runs); i += buckets {
			if start := at - s.runs[i].lead; start >= from && s.runs[i].run.isAt(text, start) {
				return start
			}
		}
	}
	return -1
}

// probePortable returns the first offset where all three probes hold for some bucket, or -1.
func (s *sieve) probePortable(text []byte) int {
	third := text[s.offsets[2]:]
	first := text[:len(third)]
	second := text[s.offsets[1]:][:len(third)]
	for i, b := range third {
		if s.members[0][first[i]]&s.members[1][second[i]]&s.members[2][b] != 0 {
			return i
		}
	}
	return -1
}
