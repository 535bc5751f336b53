package match

import (
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// These bounds only trade precision for time. Whatever they cut off, the result is still true of every match.
const (
	// maxProduct is how many literals two lists of alternatives may multiply into.
	maxProduct = 32
	// maxJoinedLength is the length past which a literal is no longer extended.
	maxJoinedLength = 64
	// maxClassRunes is how many characters outside ASCII a class may have and still be listed one by one.
	maxClassRunes = 8
	// maxUnroll is how far a counted repeat is unrolled.
	maxUnroll = 16
	// trigramOverlap is how much of a literal must be kept for a trigram to reach across its end.
	trigramOverlap = 2
)

// A regexpInfo is what is known about every match of an expression.
type regexpInfo struct {
	// A match begins with one of prefixes, and ends with one of suffixes.
	prefixes, suffixes []literal
	// exact says that a match is exactly one of prefixes. Then suffixes is the same list.
	exact bool
	// inner are further requirements, on the middle of a match.
	inner []requirement
}

func exactly(literals ...literal) regexpInfo {
	return regexpInfo{prefixes: literals, suffixes: literals, exact: true}
}

func unknown() regexpInfo { return regexpInfo{prefixes: []literal{nil}, suffixes: []literal{nil}} }

func (info regexpInfo) requirement() requirement {
	if info.exact {
		return anyLiteral(info.prefixes)
	}
	parts := slices.Concat(
		[]requirement{anyLiteral(info.prefixes)}, info.inner, []requirement{anyLiteral(info.suffixes)})
	return requirement{kind: requireAll, parts: parts}
}

// An analysis computes the regexpInfo of one expression.
//
// Literals are written as the index sees text, with s for U+017F and k for U+212A. That gives each a fixed length.
type analysis struct {
	hasASCIIFolds bool
	// needsVerify says that exact literals can also be found where the expression does not match.
	needsVerify bool
}

func (a *analysis) of(re *syntax.Regexp) regexpInfo {
	switch re.Op {
	case syntax.OpNoMatch:
		return exactly()
	case syntax.OpEmptyMatch, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		a.needsVerify = true
		return exactly(nil)
	case syntax.OpLiteral:
		return a.ofLiteral(re.Rune, re.Flags&syntax.FoldCase != 0)
	case syntax.OpCharClass:
		return a.ofClass(re.Rune)
	case syntax.OpConcat:
		info := a.of(re.Sub[0])
		for _, sub := range re.Sub[1:] {
			info = concat(info, a.of(sub))
		}
		return info
	case syntax.OpAlternate:
		branches := make([]regexpInfo, len(re.Sub))
		for i, sub := range re.Sub {
			branches[i] = a.of(sub)
		}
		return alternate(branches...)
	case syntax.OpQuest:
		return a.ofRepeat(re.Sub[0], 0, 1)
	case syntax.OpPlus:
		return a.ofRepeat(re.Sub[0], 1, -1)
	case syntax.OpRepeat:
		return a.ofRepeat(re.Sub[0], re.Min, re.Max)
	default:
		return unknown()
	}
}

func (a *analysis) ofRepeat(re *syntax.Regexp, minCount, maxCount int) regexpInfo {
	if minCount == 0 {
		if maxCount == 1 {
			return alternate(a.of(re), exactly(nil))
		}
		return unknown()
	}
	once := a.of(re)
	info := once
	info.inner = slices.Clone(info.inner)
	once.inner = nil
	for range min(minCount, maxUnroll) - 1 {
		info = concat(info, once)
	}
	info.exact = info.exact && minCount == maxCount && minCount <= maxUnroll
	return info
}

func (a *analysis) ofLiteral(chars []rune, foldCase bool) regexpInfo {
	info := exactly(nil)
	pending := make(literal, 0, len(chars))
	ranges := make([]rune, 0, 8)
	for _, r := range chars {
		ranges = append(ranges[:0], r, r)
		for other := unicode.SimpleFold(r); foldCase && other != r; other = unicode.SimpleFold(other) {
			ranges = append(ranges, other, other)
		}
		switch ascii, others := a.splitClass(ranges); {
		case len(others) == 0:
			pending = append(pending, ascii)
		case len(ranges) == 2:
			pending = append(pending, a.encode(r)...)
		default:
			info = concat(concat(info, exactly(pending)), a.ofClass(ranges))
			pending = nil
		}
	}
	return concat(info, exactly(pending))
}

// splitClass divides a class into ASCII and the rest, of which it lists at most one more than maxClassRunes.
func (a *analysis) splitClass(ranges []rune) (ascii byteSet, others []rune) {
	var folds []byte
	for i := 0; i < len(ranges); i += 2 {
		for r := ranges[i]; r <= ranges[i+1] && (r < utf8.RuneSelf || len(others) <= maxClassRunes); r++ {
			switch {
			case r < utf8.RuneSelf:
				ascii.add(byte(r))
			case r == longS:
				folds = append(folds, 's')
			case r == kelvin:
				folds = append(folds, 'k')
			default:
				others = append(others, r)
			}
		}
	}
	for _, letter := range folds {
		a.hasASCIIFolds = true
		a.needsVerify = a.needsVerify || !ascii.has(letter)
		ascii.add(letter)
	}
	return ascii, others
}

func (a *analysis) ofClass(ranges []rune) regexpInfo {
	ascii, others := a.splitClass(ranges)
	if len(others) > maxClassRunes {
		// Only the first and the last byte are known.
		ascii[2] = ^uint64(0)
		ascii[3] = ^uint64(0)
		return regexpInfo{prefixes: []literal{{ascii}}, suffixes: []literal{{ascii}}}
	}
	// A class does not match the CR of a CRLF.
	a.needsVerify = a.needsVerify || ascii.has('\r')
	var literals []literal
	if ascii != (byteSet{}) {
		literals = append(literals, literal{ascii})
	}
	for _, r := range others {
		literals = append(literals, a.encode(r))
	}
	return exactly(literals...)
}

// encode returns the bytes of a character outside ASCII.
func (a *analysis) encode(r rune) literal {
	bytes := []byte(string(r))
	if isInvalidByte(r) {
		bytes = []byte{byte(r - invalidByteBase)}
	}
	// An invalid byte's value also occurs inside whole characters.
	a.needsVerify = a.needsVerify || !utf8.ValidRune(r)
	encoded := make(literal, len(bytes))
	for i, b := range bytes {
		encoded[i].add(b)
	}
	return encoded
}

// concat may append to x.inner.
func concat(x, y regexpInfo) regexpInfo {
	if y.exact && len(y.prefixes) == 1 && len(y.prefixes[0]) == 0 {
		return x
	}
	tooMany := len(x.suffixes) > 1 && len(x.suffixes)*len(y.prefixes) > maxProduct
	if tooMany || len(x.suffixes) > 0 && len(x.suffixes[0]) > maxJoinedLength {
		if !x.exact {
			x.inner = append(x.inner, anyLiteral(x.suffixes))
		}
		x.suffixes = []literal{mergeSuffixes(x.suffixes)}
		x.exact = false
	}
	joined := make([]literal, 0, len(x.suffixes)*len(y.prefixes))
	for _, suffix := range x.suffixes {
		for _, prefix := range y.prefixes {
			joined = append(joined, slices.Concat(suffix, prefix))
		}
	}
	info := regexpInfo{prefixes: x.prefixes, suffixes: y.suffixes, exact: x.exact && y.exact, inner: x.inner}
	if x.exact {
		info.prefixes = joined
	}
	if y.exact {
		info.suffixes = joined
	}
	if !x.exact && !y.exact {
		info.inner = append(info.inner, anyLiteral(joined))
	}
	info.inner = append(info.inner, y.inner...)
	return info
}

func alternate(branches ...regexpInfo) regexpInfo {
	var prefixes, suffixes []literal
	exact := true
	for _, branch := range branches {
		prefixes = append(prefixes, branch.prefixes...)
		suffixes = append(suffixes, branch.suffixes...)
		exact = exact && branch.exact
	}
	if exact {
		return exactly(prefixes...)
	}
	either := requirement{kind: requireAny}
	for _, branch := range branches {
		either.parts = append(either.parts, branch.requirement())
	}
	return regexpInfo{
		prefixes: []literal{mergePrefixes(prefixes)},
		suffixes: []literal{mergeSuffixes(suffixes)},
		inner:    []requirement{either},
	}
}

// mergePrefixes returns a short literal that each of the literals starts with.
func mergePrefixes(literals []literal) literal {
	return merge(literals, func(lit literal, n int) literal { return lit[:n] })
}

// mergeSuffixes returns a short literal that each of the literals ends with.
func mergeSuffixes(literals []literal) literal {
	return merge(literals, func(lit literal, n int) literal { return lit[len(lit)-n:] })
}

func merge(literals []literal, cut func(lit literal, length int) literal) literal {
	length := trigramOverlap
	for _, lit := range literals {
		length = min(length, len(lit))
	}
	merged := make(literal, length)
	for _, lit := range literals {
		for i, set := range cut(lit, length) {
			merged[i].addAll(&set)
		}
	}
	return merged
}
