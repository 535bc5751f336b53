//go:build !amd64 || purego

package match

func (p *prefilter) probe(text []byte) int { return p.probePortable(text) }
