package match

import "bytes"

// Reach is how far after a line's first match Find looks for more. No window on a long line shows further.
const Reach = 2000

// A Span is a match, as half-open byte offsets.
type Span struct{ Start, End int }

// A Scanner runs a Matcher for one goroutine. It gets faster with use, as its DFAs are built.
type Scanner struct {
	*Matcher
	ends, starts *dfa
	// sieving says that the sieve is to be used on the current text.
	sieving bool
}

// NewScanner returns a Scanner with empty caches.
func (m *Matcher) NewScanner() *Scanner { return &Scanner{Matcher: m} }

// Find appends the leftmost-first matches in text, which is whole lines, in order and without overlap.
//
// Matches may be empty, but none starts after the final LF. Those that start more than Reach bytes after the first
// of their line, and stay within it, are left out; unless the term has an in:, which could reject the earlier ones.
func (s *Scanner) Find(dst []Span, text []byte) []Span {
	s.begin(text)
	if s.multiline && s.sieving && !s.direct {
		if s.sieve.next(text, 0) < 0 {
			return dst
		}
		s.sieving = false
	}
	if !s.sieving || s.direct {
		return s.collect(dst, text, 0)
	}
	for start, end := s.sievedLine(text, 0); start >= 0; start, end = s.sievedLine(text, end) {
		dst = s.collect(dst, text[:end], start)
	}
	return dst
}

// CountLines returns how many lines of text hold a match. It is for terms that are not Multiline.
func (s *Scanner) CountLines(text []byte) (count int) {
	s.begin(text)
	if s.sieving && !s.direct {
		for start, end := s.sievedLine(text, 0); start >= 0; start, end = s.sievedLine(text, end) {
			if s.anyMatch(text[:end], start) >= 0 {
				count++
			}
		}
		return count
	}
	for from := 0; from < len(text); count++ {
		at := s.anyMatch(text, from)
		if at < 0 {
			break
		}
		from = lineEnd(text, at)
	}
	return count
}

func (s *Scanner) begin(text []byte) {
	s.sieving = s.sieve != nil &&
		(!s.hasASCIIFolds || !bytes.Contains(text, []byte(string(longS))) && !bytes.Contains(text, []byte(string(kelvin))))
}

// sievedLine returns the next line that passes the sieve, with its LF. start is -1 if there is none.
func (s *Scanner) sievedLine(text []byte, from int) (start, end int) {
	at := s.sieve.next(text, from)
	if at < 0 {
		return -1, -1
	}
	return from + bytes.LastIndexByte(text[from:at], '\n') + 1, lineEnd(text, at)
}

// lineEnd returns the offset after the line that holds an offset.
func lineEnd(text []byte, at int) int {
	if length := bytes.IndexByte(text[at:], '\n'); length >= 0 {
		return at + length + 1
	}
	return len(text)
}

// pastLastLine reports whether an offset lies in no line of text.
func pastLastLine(text []byte, at int) bool {
	return at == len(text) && (at == 0 || text[at-1] == '\n')
}

// collect appends the matches from an offset on.
func (s *Scanner) collect(dst []Span, text []byte, from int) []Span {
	lastEnd, endOfLine, horizon := -1, from, 0
	for {
		span, ok := s.nextSpan(text, from)
		if !ok || pastLastLine(text, span.Start) {
			return dst
		}
		if span.Start >= endOfLine {
			endOfLine, horizon = lineEnd(text, span.Start), span.Start+Reach
		}
		from = span.End
		switch {
		case span.End == lastEnd: // An empty match may not touch the match before it.
		case span.Start <= horizon || s.allSpans || s.multiline && span.End >= endOfLine:
			dst = append(dst, span)
		case !s.multiline && endOfLine == len(text):
			return dst
		case !s.multiline:
			from = endOfLine
			continue
		}
		if lastEnd = span.End; span.Start == span.End {
			_, size := charAt(text, from)
			if from += size; size == 0 {
				return dst
			}
		}
	}
}

func (s *Scanner) nextSpan(text []byte, from int) (Span, bool) {
	if s.sieving && s.direct {
		start := s.nextRun(text, from)
		return Span{start, start + len(s.sieve.runs[0].run)}, start >= 0
	}
	end := s.endFinder().findEnd(text, from, false)
	if end < 0 {
		return Span{}, false
	}
	if s.starts == nil {
		s.starts = newDFA(s.backward())
	}
	return Span{s.starts.findStart(text, from, end), end}, true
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
		s.ends = newDFA(s.forward())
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
