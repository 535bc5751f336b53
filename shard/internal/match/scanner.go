package match

import (
	"bytes"
	"math"
)

// MaxSpanDistance is how far after a line's first match Find looks for more. Results show no more of a long line.
const MaxSpanDistance = 2000

// longLine is the length of match from which it pays to skip the lines that are too short for one.
const longLine = 32

// A Span is a match, as half-open byte offsets.
type Span struct{ Start, End int }

// A Scanner runs a Matcher for one goroutine. It gets faster with use, as its DFAs are built.
type Scanner struct {
	*Matcher
	forwardDFA, backwardDFA *dfa
	done                    <-chan struct{}
	// usePrefilter says that the prefilter is valid for the current text.
	usePrefilter bool
	lanes        [numLanes]lane
}

// NewScanner returns a Scanner with empty caches.
func (m *Matcher) NewScanner() *Scanner { return &Scanner{Matcher: m} }

// StopOn makes a slow search give up once done is closed. Call it before any search. Results may then be incomplete,
// so the caller must check done before it trusts them.
func (s *Scanner) StopOn(done <-chan struct{}) { s.done = done }

// Find appends the leftmost-first matches in text, which is whole lines, in order and without overlap.
//
// Matches may be empty, but none starts after the final LF. A match within one line is omitted if it starts more than
// MaxSpanDistance bytes after the line's first.
func (s *Scanner) Find(dst []Span, text []byte) []Span {
	s.Each(text, func(span Span) bool {
		dst = append(dst, span)
		return true
	})
	return dst
}

// Each visits the matches that Find would append. One that visit does not keep is not a line's first.
func (s *Scanner) Each(text []byte, visit func(Span) (kept bool)) {
	s.begin(text)
	if s.Multiline() || s.usePrefilter && s.literalOnly {
		s.eachFrom(text, 0, visit)
		return
	}
	from := s.eachCandidateLine(text, func(start, end int) { s.eachFrom(text[:end], start, visit) })
	if from == len(text) {
		return
	}
	s.endFinder().findLines(text, from, &s.lanes)
	for i := range s.lanes {
		for _, at := range s.lanes[i].matches {
			start := lineStart(text, from, at)
			from = lineEnd(text, at)
			s.eachFrom(text[:from], start, visit)
		}
	}
}

// CountLines returns how many lines of text hold a match. It is for terms that are not Multiline.
func (s *Scanner) CountLines(text []byte) (count int) {
	s.begin(text)
	if s.usePrefilter && s.literalOnly {
		for at := s.nextLiteral(text, 0); at >= 0; at = s.nextLiteral(text, lineEnd(text, at)) {
			count++
		}
		return count
	}
	from := s.eachCandidateLine(text, func(start, end int) {
		if at := s.endFinder().findEnd(text[:end], start, true); at >= 0 && !pastLastLine(text[:end], at) {
			count++
		}
	})
	if from == len(text) {
		return count
	}
	s.endFinder().findLines(text, from, &s.lanes)
	for i := range s.lanes {
		count += len(s.lanes[i].matches)
	}
	return count
}

// begin prepares for a text. The prefilter would miss U+017F and U+212A, which literals have as s and k.
func (s *Scanner) begin(text []byte) {
	s.usePrefilter = s.prefilter != nil &&
		(!s.hasASCIIFolds ||
			!bytes.Contains(text, []byte(string(longS))) && !bytes.Contains(text, []byte(string(kelvin))))
}

// eachCandidateLine visits the lines that may hold matches, for as long as ruling out the others is cheaper than
// reading them in lanes. It returns where it stopped. How well a prefilter does varies too much to predict.
func (s *Scanner) eachCandidateLine(text []byte, visit func(start, end int)) (from int) {
	if !s.usePrefilter && s.minLength < longLine {
		return 0
	}
	// The first candidates are free, because they may be all that there are.
	credit := 4.0 * lineCost
	for from < len(text) && credit > 0 {
		var at, misses int
		if s.usePrefilter {
			at, misses = s.prefilter.search(text, from, int(credit/probeHitCost)+1)
		} else {
			at = nextLongLine(text, from, s.minLength)
		}
		if at < 0 {
			return len(text)
		}
		start, end := lineStart(text, from, at), lineEnd(text, at)
		visit(start, end)
		credit += lanesCost*float64(end-from) - dfaCost*float64(end-start) - probeHitCost*float64(misses) - lineCost
		from = end
	}
	return from
}

func (s *Scanner) eachFrom(text []byte, from int, visit func(Span) (kept bool)) {
	lastEnd := -1
	endOfLine := from
	maxStart := math.MaxInt
	for {
		span, ok := s.nextSpan(text, from)
		if !ok || pastLastLine(text, span.Start) {
			return
		}
		if span.Start >= endOfLine {
			endOfLine = lineEnd(text, span.Start)
			maxStart = math.MaxInt
		}
		from = span.End
		switch {
		case span.End == lastEnd: // An empty match may not touch the match before it.
		case span.Start <= maxStart || s.Multiline() && span.End >= endOfLine:
			if visit(span) {
				maxStart = min(maxStart, span.Start+MaxSpanDistance)
			}
		case !s.Multiline() && endOfLine == len(text):
			return
		case !s.Multiline():
			from = endOfLine
			continue
		}
		lastEnd = span.End
		if span.Start == span.End {
			switch r, size := charAt(text, from); {
			case size == 0:
				return
			case r == crBeforeLF:
				from += len("\r\n")
			default:
				from += size
			}
		}
	}
}

func (s *Scanner) nextSpan(text []byte, from int) (Span, bool) {
	if s.usePrefilter && s.literalOnly {
		start := s.nextLiteral(text, from)
		return Span{start, start + len(s.prefilter.literals[0].literal)}, start >= 0
	}
	if s.usePrefilter && s.Multiline() {
		from = s.skipAhead(text, from)
	}
	if from < 0 || isClosed(s.done) {
		return Span{}, false
	}
	end := s.endFinder().findEnd(text, from, false)
	if end < 0 {
		return Span{}, false
	}
	if s.backwardDFA == nil {
		s.backwardDFA = newDFA(s.backward(), s.dfaCacheSize, s.done)
	}
	return Span{s.backwardDFA.findStart(text, from, end), end}, true
}

// skipAhead returns a lower bound on the start of a multi-line term's next match, or -1 if there is none.
// A match touches a line that the prefilter finds, so it lies within maxLineFeeds lines of that one.
func (s *Scanner) skipAhead(text []byte, from int) int {
	for at := s.prefilter.next(text, from); at >= 0; at = s.prefilter.next(text, lineEnd(text, at)) {
		if !s.windowed {
			return from
		}
		start, end := lineStart(text, from, at), lineEnd(text, at)
		for range s.maxLineFeeds {
			start = lineStart(text, from, max(start-1, from))
			end = lineEnd(text, end)
		}
		if s.endFinder().findEnd(text[:end], start, true) >= 0 {
			return start
		}
	}
	return -1
}

func (s *Scanner) endFinder() *dfa {
	if s.forwardDFA == nil {
		s.forwardDFA = newDFA(s.forward(), s.dfaCacheSize, s.done)
	}
	return s.forwardDFA
}

// nextLiteral returns the start of the next match of a term that is a single literal, or -1.
func (s *Scanner) nextLiteral(text []byte, from int) int {
	for {
		start := s.prefilter.next(text, from)
		if start < 0 || !s.word {
			return start
		}
		before, _ := charBefore(text, start)
		after, _ := charAt(text, start+len(s.prefilter.literals[0].literal))
		if !kindOf(before).isWord() && !kindOf(after).isWord() {
			return start
		}
		from = start + 1
	}
}
