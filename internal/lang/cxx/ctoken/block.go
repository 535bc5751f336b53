package ctoken

var (
	blockStops = setOf(`{}/"'#`)
	// headStops cannot occur in the head of a class that SkipBody finds.
	headStops = setOf(";()=")
)

// SkipBlock skips to the brace that closes the one just read. It is many times faster than calling Next.
func (l *Lexer) SkipBlock() { l.skip(nil) }

// SkipBody is SkipBlock for a function's body. It returns the class keywords that may start local classes.
func (l *Lexer) SkipBody() (keywords []Token) {
	l.skip(&keywords)
	return keywords
}

func (l *Lexer) skip(keywords *[]Token) {
	start := *l
	if l.skipBlock(keywords) || l.unbalanced {
		return
	}
	// The braces are unbalanced. Rescan once, and from now on let a brace at the start of a line end a block.
	// The first pass has already reported the directives.
	*l = start
	l.unbalanced = true
	l.OnDirective = nil
	if keywords != nil {
		*keywords = nil
	}
	l.skipBlock(keywords)
}

func (l *Lexer) skipBlock(keywords *[]Token) (closed bool) {
	text := l.text
	outside := l.depth - 1
	// code is the start of the current run of text without a brace, comment, string or directive.
	for code := l.at; ; {
		i := blockStops.next(text, code)
		if i == len(text) {
			l.moveTo(i)
			return false
		}
		after := i + 1
		switch text[i] {
		case '{':
			l.depth++
			if keywords != nil {
				l.appendClassKeyword(keywords, code, i)
			}
		case '}':
			l.depth--
			if l.depth <= outside || l.unbalanced && text[i-1] == '\n' {
				l.depth = outside
				l.moveTo(after)
				return true
			}
		case '#':
			if !l.inDirective && startsLine(text, i) {
				l.moveTo(i)
				l.directive()
				after = l.at
			}
		default:
			end, _ := regionAt(text, i)
			after = max(after, end)
		}
		code = after
	}
}

// appendClassKeyword adds the keyword of a class, if there is one in the statement that leads up to a brace.
func (l *Lexer) appendClassKeyword(keywords *[]Token, code, brace int) {
	start := brace
	for start > code && l.text[start-1] <= ' ' {
		start--
	}
	if start == code || !wordBytes[l.text[start-1]] && l.text[start-1] != '>' {
		return
	}
	for start > code && !headStops[l.text[start-1]] {
		start--
	}
	words := Lexer{text: l.text[:brace], at: start}
	var t Token
	for words.Next(&t); t.Kind != End && t.Kind != Enum; words.Next(&t) {
		if t.Kind == ClassKey {
			l.moveTo(int(t.Start))
			t.Line = int32(l.line)
			t.Column = int32(l.at - l.lineStart + 1)
			*keywords = append(*keywords, t)
			return
		}
	}
}

// Behind returns a lexer for the text that this one has passed. It reports no directives.
func (l *Lexer) Behind() *Lexer { return &Lexer{text: l.text[:l.at]} }

// Seek advances to a token that SkipBody returned, and returns false if the lexer is past it.
func (l *Lexer) Seek(t Token) bool {
	if int(t.Start) < l.at {
		return false
	}
	l.at = int(t.Start)
	l.line = int(t.Line)
	l.lineStart = int(t.Start - t.Column + 1)
	return true
}
