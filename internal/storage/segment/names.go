package segment

import (
	"bytes"
	"strings"

	"github.com/tine-search/tine/internal/lang/symbol"
)

// A posting's term is its name with ASCII lowered, a NUL, its role, its kind, and a bit for each byte of the name that
// was lowered, without trailing zero bytes. So one scan finds a name in any case, and the spellings share their prefix.

func appendTerm(dst []byte, p symbol.Posting) []byte {
	dst = append(appendLower(dst, p.Name), 0, byte(p.Role), byte(p.Kind))
	bits := len(dst)
	for i := range len(p.Name) {
		if isUpper(p.Name[i]) {
			for len(dst) <= bits+i/8 {
				dst = append(dst, 0)
			}
			dst[bits+i/8] |= 1 << (i % 8)
		}
	}
	return dst
}

func parseTerm(term []byte) (p symbol.Posting, ok bool) {
	lowered, rest, _ := bytes.Cut(term, []byte{0})
	if len(rest) < 2 {
		return p, false
	}
	var name strings.Builder
	name.Grow(len(lowered))
	for i, c := range lowered {
		if at := 2 + i/8; at < len(rest) && rest[at]&(1<<(i%8)) != 0 {
			c -= 'a' - 'A'
		}
		name.WriteByte(c)
	}
	return symbol.Posting{Name: name.String(), Role: symbol.Role(rest[0]), Kind: symbol.Kind(rest[1])}, true
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

func appendLower(dst []byte, name string) []byte {
	for i := range len(name) {
		c := name[i]
		if isUpper(c) {
			c += 'a' - 'A'
		}
		dst = append(dst, c)
	}
	return dst
}

// A NamePattern picks names from a segment's outlines.
type NamePattern struct {
	prefix string
	// exact is the only spelling wanted, if it is set.
	exact string
}

// ExactName picks a name as it is spelled.
func ExactName(name string) NamePattern {
	return NamePattern{prefix: AnyCase(name).prefix, exact: name}
}

// AnyCase picks a name in any ASCII case.
func AnyCase(name string) NamePattern { return NamePrefix(name + "\x00") }

// NamePrefix picks the names that start with prefix, in any ASCII case.
func NamePrefix(prefix string) NamePattern {
	return NamePattern{prefix: string(appendLower(nil, prefix))}
}

// CompareNames orders names as a segment does, by their lower case.
func CompareNames(a, b string) int {
	var left, right [64]byte
	return bytes.Compare(appendLower(left[:0], a), appendLower(right[:0], b))
}
