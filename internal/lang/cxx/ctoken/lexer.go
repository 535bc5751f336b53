package ctoken

import "bytes"

// A Lexer yields the tokens outside comments and preprocessor lines.
//
// It reads every branch of an #if, with two exceptions. It skips #if 0. It also skips the branches after one that
// leaves brackets unbalanced, since each of them would open or close the same bracket again.
type Lexer struct {
	// OnDirective, if set, is called for each preprocessor line outside the branches that are skipped.
	OnDirective func(Directive)

	text      []byte
	at        int
	line      int
	lineStart int
	// depth counts open braces and parentheses.
	depth int
	// conditionals holds the depth at each open #if.
	conditionals []int
	// unbalanced is set once a brace has been found never to close.
	unbalanced bool
	// inDirective makes '#' a token like any other.
	inDirective bool
}

// NewLexer starts at the beginning of a line, which has the given number and state.
func NewLexer(text []byte, line int, state State) *Lexer {
	l := &Lexer{text: text, line: line}
	if state != 0 {
		end, _ := endOfRegion(state, text, 0)
		l.moveTo(end)
	}
	return l
}

// Line is the line that the lexer has reached.
func (l *Lexer) Line() int { return l.line }

// moveTo skips text that may hold newlines.
func (l *Lexer) moveTo(end int) {
	passed := l.text[l.at:end]
	if lines := bytes.Count(passed, []byte("\n")); lines > 0 {
		l.line += lines
		l.lineStart = l.at + bytes.LastIndexByte(passed, '\n') + 1
	}
	l.at = end
}

// Next reads a token into t. At the end of the text its kind is End.
func (l *Lexer) Next(t *Token) {
	text := l.text
	for l.at < len(text) {
		start := l.at
		c := text[l.at]
		for c == ' ' && start+1 < len(text) {
			start++
			c = text[start]
		}
		l.at = start
		if c <= ' ' || c == '\\' {
			l.at++
			if c == '\n' {
				l.line++
				l.lineStart = l.at
			}
			continue
		}
		t.Start = int32(start)
		t.Line = int32(l.line)
		t.Column = int32(start - l.lineStart + 1)
		switch {
		case wordBytes[c]:
			t.Kind = l.word()
		case c == '#' && !l.inDirective && startsLine(text, start):
			l.directive()
			continue
		case c == '/' || c == '"' || c == '\'':
			end, _ := regionAt(text, start)
			if end == start {
				t.Kind = l.punctuation()
				break
			}
			l.moveTo(end)
			if c == '/' {
				continue
			}
			t.Kind = Literal
		default:
			t.Kind = l.punctuation()
		}
		t.End = int32(l.at)
		return
	}
	*t = Token{Kind: End, Start: int32(l.at), End: int32(l.at), Line: int32(l.line)}
}

func (l *Lexer) word() Kind {
	text := l.text
	start := l.at
	end := start + 1
	for end < len(text) && wordBytes[text[end]] {
		end++
	}
	l.at = end
	if text[start] <= '9' {
		for l.at < len(text) && (wordBytes[text[l.at]] || text[l.at] == '.') {
			l.at++
		}
		return Literal
	}
	if end-start <= len("u8R") && end < len(text) && text[end] == '"' {
		return Literal // the prefix of a string
	}
	return kindOfWord(text[start:end])
}

func (l *Lexer) punctuation() Kind {
	c := l.text[l.at]
	next := byte(0)
	l.at++
	if l.at < len(l.text) {
		next = l.text[l.at]
	}
	var pair Kind
	switch c {
	case '(', '{':
		l.depth++
	case ')', '}':
		l.depth--
	case '.':
		if bytes.HasPrefix(l.text[l.at:], []byte("..")) {
			l.at += 2
			return Ellipsis
		}
	case ':':
		if next == ':' {
			pair = Scope
		}
	case '-', '+', '&', '|', '<', '=', '!', '*', '/', '%', '^', '>':
		pair = kindOfPair(c, next)
	}
	if pair == 0 {
		return Kind(c)
	}
	l.at++
	return pair
}

func kindOfPair(c, next byte) Kind {
	switch {
	case c == '-' && next == '>':
		return Arrow
	case c == '&' && next == '&':
		return AndAnd
	case c == next && (c == '+' || c == '-'):
		return Step
	case next == '=' || c == next && (c == '<' || c == '|'):
		return Compound
	}
	return 0
}

func startsLine(text []byte, i int) bool {
	before := trimBlanks(text[:i])
	return len(before) == 0 || before[len(before)-1] == '\n' || before[len(before)-1] == '\f'
}

// Depth counts the braces and parentheses that are open.
func (l *Lexer) Depth() int { return l.depth }
