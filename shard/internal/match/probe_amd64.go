//go:build !purego

package match

import "golang.org/x/sys/cpu"

const vectorSize = 32

// probe is probePortable, except that it may stop early at an offset where the probes only nearly hold.
func (s *sieve) probe(text []byte) int {
	if places := len(text) - s.offsets[2]; places >= vectorSize && cpu.X86.HasAVX2 {
		return probeAVX2(&s.nibbles, &text[0], places, s.offsets[1], s.offsets[2])
	}
	return s.probePortable(text)
}

// probeAVX2 tests places offsets, at least vectorSize. It reads up to, but not including, text[places+third].
//
//go:noescape
func probeAVX2(nibbles *[probes][2][16]uint8, text *byte, places, second, third int) int
