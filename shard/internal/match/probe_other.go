//go:build !(amd64 || arm64) || purego

package match

func (p *prefilter) probe(text []byte) int { return p.probePortable(text) }
