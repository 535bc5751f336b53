package match

import (
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// These bounds only trade precision for time. Whatever they cut off, the facts stay true.
const (
	// maxProduct is how many runs two lists of alternatives may multiply into.
	maxProduct = 32
	// maxJoined is the length past which a run is no longer copied to be extended.
	maxJoined = 64
	// maxSpelledOut is how many characters outside ASCII a class may have and still be listed one by one.
	maxSpelledOut = 8
	// maxCopies is how far a counted repeat is unrolled.
	maxCopies = 16
	// overlap is how much of a run must be kept for a trigram to reach across its end.
	overlap = 2
)

type needKind uint8

const (
	needRun needKind = iota
	needAll
	needAny
)

// A need is a condition that every match meets: it holds a run, or meets all or any of some other needs.
type need struct {
	kind  needKind
	run   run
	parts []need
}

func anyRun(runs []run) need {
	if len(runs) == 1 {
		return need{run: runs[0]}
	}
	parts := make([]need, len(runs))
	for i, r := range runs {
		parts[i] = need{run: r}
	}
	return need{kind: needAny, parts: parts}
}

// facts are what is known of every match of an expression.
type facts struct {
	// starts and ends are alternatives: a match begins with one of the first, and ends with one of the second.
	starts, ends []run
	// exact says that a match is one of starts and no more. Then ends is the same list.
	exact bool
	inner []need
}

func exactly(runs ...run) facts { return facts{starts: runs, ends: runs, exact: true} }

func unknown() facts { return facts{starts: []run{nil}, ends: []run{nil}} }

func (f facts) total() need {
	if f.exact {
		return anyRun(f.starts)
	}
	return need{kind: needAll, parts: slices.Concat([]need{anyRun(f.starts)}, f.inner, []need{anyRun(f.ends)})}
}

// An analysis gathers the facts of one expression.
//
// Runs are written as the index sees text, with s for U+017F and k for U+212A. That keeps them of one width.
type analysis struct {
	hasASCIIFolds bool
	// loose says that exact runs can also be found where the expression does not match.
	loose bool
}

func (a *analysis) of(re *syntax.Regexp) facts {
	switch re.Op {
	case syntax.OpNoMatch:
		return exactly()
	case syntax.OpEmptyMatch, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		a.loose = true
		return exactly(nil)
	case syntax.OpLiteral:
		return a.literal(re.Rune, re.Flags&syntax.FoldCase != 0)
	case syntax.OpCharClass:
		return a.class(re.Rune)
	case syntax.OpConcat:
		f := a.of(re.Sub[0])
		for _, sub := range re.Sub[1:] {
			f = concat(f, a.of(sub))
		}
		return f
	case syntax.OpAlternate:
		branches := make([]facts, len(re.Sub))
		for i, sub := range re.Sub {
			branches[i] = a.of(sub)
		}
		return alternate(branches...)
	case syntax.OpQuest:
		return a.repeat(re.Sub[0], 0, 1)
	case syntax.OpPlus:
		return a.repeat(re.Sub[0], 1, -1)
	case syntax.OpRepeat:
		return a.repeat(re.Sub[0], re.Min, re.Max)
	default:
		return unknown()
	}
}

func (a *analysis) repeat(re *syntax.Regexp, least, most int) facts {
	if least == 0 {
		if most == 1 {
			return alternate(a.of(re), exactly(nil))
		}
		return unknown()
	}
	once := a.of(re)
	f := once
	f.inner = slices.Clone(f.inner)
	once.inner = nil
	for range min(least, maxCopies) - 1 {
		f = concat(f, once)
	}
	f.exact = f.exact && least == most && least <= maxCopies
	return f
}

func (a *analysis) literal(chars []rune, foldCase bool) facts {
	f := exactly(nil)
	pending := make(run, 0, len(chars))
	ranges := make([]rune, 0, 8)
	for _, r := range chars {
		ranges = append(ranges[:0], r, r)
		for other := unicode.SimpleFold(r); foldCase && other != r; other = unicode.SimpleFold(other) {
			ranges = append(ranges, other, other)
		}
		switch ascii, others := a.split(ranges); {
		case len(others) == 0:
			pending = append(pending, ascii)
		case len(ranges) == 2:
			pending = append(pending, a.spell(r)...)
		default:
			f = concat(concat(f, exactly(pending)), a.class(ranges))
			pending = nil
		}
	}
	return concat(f, exactly(pending))
}

// split parts a class into ASCII and the rest, of which it lists at most one more than maxSpelledOut.
func (a *analysis) split(ranges []rune) (ascii byteSet, others []rune) {
	var folds []byte
	for i := 0; i < len(ranges); i += 2 {
		for r := ranges[i]; r <= ranges[i+1] && (r < utf8.RuneSelf || len(others) <= maxSpelledOut); r++ {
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
		a.loose = a.loose || !ascii.has(letter)
		ascii.add(letter)
	}
	return ascii, others
}

func (a *analysis) class(ranges []rune) facts {
	ascii, others := a.split(ranges)
	if len(others) > maxSpelledOut {
		// Only the first and the last byte are known.
		ascii[2] = ^uint64(0)
		ascii[3] = ^uint64(0)
		return facts{starts: []run{{ascii}}, ends: []run{{ascii}}}
	}
	// A class does not match the CR of a CRLF.
	a.loose = a.loose || ascii.has('\r')
	var runs []run
	if ascii != (byteSet{}) {
		runs = append(runs, run{ascii})
	}
	for _, r := range others {
		runs = append(runs, a.spell(r))
	}
	return exactly(runs...)
}

// spell returns the bytes of a character outside ASCII.
func (a *analysis) spell(r rune) run {
	bytes := []byte(string(r))
	if isStray(r) {
		bytes = []byte{byte(r - strayBase)}
	}
	// A stray byte's value also occurs inside whole characters.
	a.loose = a.loose || !utf8.ValidRune(r)
	spelled := make(run, len(bytes))
	for i, b := range bytes {
		spelled[i].add(b)
	}
	return spelled
}

// concat may append to x.inner.
func concat(x, y facts) facts {
	if y.exact && len(y.starts) == 1 && len(y.starts[0]) == 0 {
		return x
	}
	if len(x.ends) > 1 && len(x.ends)*len(y.starts) > maxProduct || len(x.ends) > 0 && len(x.ends[0]) > maxJoined {
		if !x.exact {
			x.inner = append(x.inner, anyRun(x.ends))
		}
		x.ends = []run{blendEnds(x.ends)}
		x.exact = false
	}
	joined := make([]run, 0, len(x.ends)*len(y.starts))
	for _, end := range x.ends {
		for _, start := range y.starts {
			joined = append(joined, slices.Concat(end, start))
		}
	}
	f := facts{starts: x.starts, ends: y.ends, exact: x.exact && y.exact, inner: x.inner}
	if x.exact {
		f.starts = joined
	}
	if y.exact {
		f.ends = joined
	}
	if !x.exact && !y.exact {
		f.inner = append(f.inner, anyRun(joined))
	}
	f.inner = append(f.inner, y.inner...)
	return f
}

func alternate(branches ...facts) facts {
	var starts, ends []run
	exact := true
	for _, branch := range branches {
		starts = append(starts, branch.starts...)
		ends = append(ends, branch.ends...)
		exact = exact && branch.exact
	}
	if exact {
		return exactly(starts...)
	}
	either := need{kind: needAny}
	for _, branch := range branches {
		either.parts = append(either.parts, branch.total())
	}
	return facts{starts: []run{blendStarts(starts)}, ends: []run{blendEnds(ends)}, inner: []need{either}}
}

// blendStarts returns a short run that each of the runs starts with.
func blendStarts(runs []run) run { return blend(runs, func(r run, n int) run { return r[:n] }) }

// blendEnds returns a short run that each of the runs ends with.
func blendEnds(runs []run) run { return blend(runs, func(r run, n int) run { return r[len(r)-n:] }) }

func blend(runs []run, cut func(r run, length int) run) run {
	length := overlap
	for _, r := range runs {
		length = min(length, len(r))
	}
	blended := make(run, length)
	for _, r := range runs {
		for i, set := range cut(r, length) {
			blended[i].addAll(&set)
		}
	}
	return blended
}
