//go:build !purego

package match

// vectorSize is that of two registers.
const vectorSize = 32

// probe is probePortable, except that it may stop early, at a false positive of the nibble masks.
func (p *prefilter) probe(text []byte) int {
	if positions := len(text) - p.offsets[2]; positions >= vectorSize {
		return probeNEON(&p.nibbles, &text[0], positions, p.offsets[1], p.offsets[2])
	}
	return p.probePortable(text)
}

// probeNEON tests the first positions offsets, which must be at least vectorSize.
// It reads up to, but not including, text[positions+third].
//
//go:noescape
func probeNEON(nibbles *[numProbes][2][16]uint8, text *byte, positions, second, third int) int
