package match

import "bytes"

// Reach is how far after a line's first match Find looks for more. No window on a long line shows further.
const Reach = 2000

// longLine is the length of match from which it pays to skip the lines that are too short for one.
const longLine = 32

// A Span is a match, as half-open byte offsets.
type Span struct{ Start, End int }

// A Scanner runs a Matcher for one goroutine. It gets faster with use, as its DFAs are built.
type Scanner struct {
	*Matcher
	ends, starts *dfa
	done         <-chan struct{}
	// sieving says that the sieve is to be used on the current text.
	sieving bool
}

// NewScanner returns a Scanner with empty caches.
func (m *Matcher) NewScanner() *Scanner { return &Scanner{Matcher: m} }

// StopOn, called before any search, makes a slow one give up once done is closed. What the Scanner says from then on
// is incomplete: the caller must check done before it believes an answer.
func (s *Scanner) StopOn(done <-chan struct{}) { s.done = done }

// Find appends the leftmost-first matches in text, which is whole lines, in order and without overlap.
//
// Matches may be empty, but none starts after the final LF. Those that start more than Reach bytes after the first
// of their line, and stay within it, are left out; unless the term has an in:, which could reject the earlier ones.
func (s *Scanner) Find(dst []Span, text []byte) []Span {
	s.Each(text, func(span Span) { dst = append(dst, span) })
	return dst
}

// Each visits the matches that Find would append.
func (s *Scanner) Each(text []byte, visit func(Span)) {
	s.begin(text)
	for from := 0; from < len(text); {
		start, end := s.nextStretch(text, from)
		if start < 0 {
			return
		}
		s.eachFrom(text[:end], start, visit)
		from = end
	}
}

// CountLines returns how many lines of text hold a match. It is for terms that are not Multiline.
func (s *Scanner) CountLines(text []byte) (count int) {
	s.begin(text)
	for from := 0; from < len(text); {
		start, end := s.nextStretch(text, from)
		if start < 0 {
			break
		}
		from = end
		if at := s.anyMatch(text[:end], start); at >= 0 {
			count, from = count+1, lineEnd(text, at)
		}
	}
	return count
}

func (s *Scanner) begin(text []byte) {
	s.sieving = s.sieve != nil &&
		(!s.hasASCIIFolds || !bytes.Contains(text, []byte(string(longS))) && !bytes.Contains(text, []byte(string(kelvin))))
}

// nextStretch returns the next lines that may hold matches: one line if others can be ruled out cheaply, else all.
// start is -1 if there are none.
func (s *Scanner) nextStretch(text []byte, from int) (start, end int) {
	var at int
	switch {
	case s.Multiline() || s.sieving && s.direct:
		return from, len(text)
	case s.sieving:
		at = s.sieve.next(text, from)
	case s.shortest >= longLine:
		at = nextLongLine(text, from, s.shortest)
	default:
		return from, len(text)
	}
	if at < 0 {
		return -1, -1
	}
	return lineStart(text, from, at), lineEnd(text, at)
}

func (s *Scanner) eachFrom(text []byte, from int, visit func(Span)) {
	lastEnd := -1
	endOfLine := from
	horizon := 0
	for {
		span, ok := s.nextSpan(text, from)
		if !ok || pastLastLine(text, span.Start) {
			return
		}
		if span.Start >= endOfLine {
			endOfLine = lineEnd(text, span.Start)
			horizon = span.Start + Reach
		}
		from = span.End
		switch {
		case span.End == lastEnd: // An empty match may not touch the match before it.
		case span.Start <= horizon || s.allSpans || s.Multiline() && span.End >= endOfLine:
			visit(span)
		case !s.Multiline() && endOfLine == len(text):
			return
		case !s.Multiline():
			from = endOfLine
			continue
		}
		if lastEnd = span.End; span.Start == span.End {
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
	if s.sieving && s.direct {
		start := s.nextRun(text, from)
		return Span{start, start + len(s.sieve.runs[0].run)}, start >= 0
	}
	if s.sieving && s.Multiline() {
		from = s.skipAhead(text, from)
	}
	if from < 0 || isClosed(s.done) {
		return Span{}, false
	}
	end := s.endFinder().findEnd(text, from, false)
	if end < 0 {
		return Span{}, false
	}
	if s.starts == nil {
		s.starts = newDFA(s.backward(), s.done)
	}
	return Span{s.starts.findStart(text, from, end), end}, true
}

// skipAhead returns an offset that the next match of a multi-line term does not start before, or -1 if there is none.
// A match touches a line that the sieve finds, so it lies within as many lines of that one as it has LFs.
func (s *Scanner) skipAhead(text []byte, from int) int {
	for at := s.sieve.next(text, from); at >= 0; at = s.sieve.next(text, lineEnd(text, at)) {
		if !s.windowed {
			return from
		}
		start, end := lineStart(text, from, at), lineEnd(text, at)
		for range s.lineFeeds {
			start, end = lineStart(text, from, max(start-1, from)), lineEnd(text, end)
		}
		if s.endFinder().findEnd(text[:end], start, true) >= 0 {
			return start
		}
	}
	return -1
}

// anyMatch returns an offset in the first line that holds a match, or -1.
func (s *Scanner) anyMatch(text []byte, from int) int {
	if s.sieving && s.direct {
		return s.nextRun(text, from)
	}
	if end := s.endFinder().findEnd(text, from, true); !pastLastLine(text, end) {
		return end
	}
	return -1
}

func (s *Scanner) endFinder() *dfa {
	if s.ends == nil {
		s.ends = newDFA(s.forward(), s.done)
	}
	return s.ends
}

// nextRun returns the start of the next match of a term that is a single run, or -1.
func (s *Scanner) nextRun(text []byte, from int) int {
	for {
		start := s.sieve.next(text, from)
		if start < 0 || !s.word {
			return start
		}
		before, _ := charBefore(text, start)
		after, _ := charAt(text, start+len(s.sieve.runs[0].run))
		if !kindOf(before).isWord() && !kindOf(after).isWord() {
			return start
		}
		from = start + 1
	}
}
