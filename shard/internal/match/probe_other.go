//go:build !amd64 || purego

package match

func (s *sieve) probe(text []byte) int { return s.probePortable(text) }
