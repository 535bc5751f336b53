// Package cscan outlines C, C++, Objective-C and their dialects, one file at a time and without a preprocessor.
//
// It never fails: it skips what it cannot read, and its time and output are linear in the size of the text.
package cscan

import (
	"github.com/tine-search/tine/internal/lang/cxx/ctoken"
	"github.com/tine-search/tine/internal/lang/symbol"
)

const (
	// deepestCScope bounds the nesting that is outlined, and with it the length of a scope's name.
	deepestCScope = 32
	// longestCStatement bounds the tokens that are kept of one declaration. Only data is longer.
	longestCStatement = 2048
)

// Regions appends the comments and strings of some whole lines, and returns the state after them.
func Regions(dst []symbol.Region, state symbol.State, chunk []byte) ([]symbol.Region, symbol.State) {
	after := ctoken.Regions(ctoken.State(state), chunk, func(start, end int, isString bool) {
		dst = append(dst, symbol.Region{Start: start, End: end, IsString: isString})
	})
	return dst, symbol.State(after)
}

// A cScanner reads one statement at a time into its tokens, and passes over functions' bodies and initializers.
type cScanner struct {
	ctoken.Tokens
	lexer *ctoken.Lexer
	// ahead is the next token, if hasAhead.
	ahead    ctoken.Token
	hasAhead bool

	outline *symbol.Outline
	scopes  []cScope
	// carried is set between a closing brace and the declarators that may follow it.
	carried *cScope
	// emitters are the macros defined since the last #include that may declare one of their arguments.
	emitters []string
	// macros are kept apart until the end, so that the other symbols' indexes follow their nesting.
	macros   []symbol.Symbol
	interned map[string]string
	scratch  []byte
}

// Scan returns the symbols, includes and using-directives of a file.
func Scan(text []byte) *symbol.Outline {
	s := &cScanner{
		Tokens:   ctoken.Tokens{Source: text},
		lexer:    ctoken.NewLexer(text, 1, 0),
		outline:  &symbol.Outline{},
		scopes:   []cScope{{kind: symbol.Namespace, symbol: -1}},
		interned: map[string]string{},
	}
	s.lexer.OnDirective = s.directive
	s.readScopes(0)
	s.presumeNamespace()
	s.outline.Symbols = mergeSymbols(s.outline.Symbols, s.macros)
	return s.outline
}

// readScopes reads on until only so many scopes are open. The end of the text closes the others.
func (s *cScanner) readScopes(left int) {
	for len(s.scopes) > left {
		switch {
		case s.peek().Kind == ctoken.End:
			s.leave(s.lexer.Line())
		case s.scope().kind == symbol.Enum:
			s.enumerator()
		default:
			s.statement()
		}
	}
}

func mergeSymbols(a, b []symbol.Symbol) []symbol.Symbol {
	i, j := len(a)-1, len(b)-1
	a = append(a, b...)
	for at := len(a) - 1; j >= 0; at-- {
		if i >= 0 && symbol.ComparePositions(&a[i], &b[j]) > 0 {
			a[at] = a[i]
			i = i - 1
		} else {
			a[at] = b[j]
			j = j - 1
		}
	}
	return a
}

func (s *cScanner) scope() *cScope { return &s.scopes[len(s.scopes)-1] }

func (s *cScanner) peek() *ctoken.Token {
	if !s.hasAhead {
		s.lexer.Next(&s.ahead)
		s.hasAhead = true
	}
	return &s.ahead
}

func (s *cScanner) drop() { s.hasAhead = false }

// take moves the next token into the statement.
func (s *cScanner) take() {
	if len(s.List) < longestCStatement {
		s.List = append(s.List, *s.peek())
	}
	s.drop()
}

// takeBlock puts one token in the statement for the braces that come next.
func (s *cScanner) takeBlock() {
	s.ahead.Kind = ctoken.Skipped
	s.take()
	s.lexer.SkipBlock()
}

// statement reads and outlines all up to a semicolon or the brace of a body.
func (s *cScanner) statement() {
	carried := s.carried
	s.List = s.List[:0]
	s.carried = nil
	switch next := s.peek(); next.Kind {
	case '}':
		s.drop()
		if len(s.scopes) > 1 {
			s.leave(int(next.Line))
		}
		return
	case '@':
		s.objectiveC()
		return
	}
	terminator := s.gather(carried != nil)
	if terminator == ctoken.End {
		return
	}
	s.Pair()
	if terminator != '}' {
		s.drop()
	}
	hasBody := terminator == '{'
	opened := len(s.scopes)
	first := len(s.outline.Symbols)
	if carried == nil || !s.carriedDeclarators(carried, hasBody) {
		s.declaration(hasBody)
	}
	switch {
	case !hasBody || len(s.scopes) > opened:
	case len(s.outline.Symbols) > first:
		s.skipBody()
	default:
		s.lexer.SkipBlock()
	}
}

// gather takes a statement's tokens and returns the kind of the one that ends it, which it leaves.
// It returns End if it has dealt with the statement itself.
func (s *cScanner) gather(afterBrace bool) ctoken.Kind {
	depth := 0
	angles := 0
	inInitializer := false
	inMemberInitializers := false
	afterParameters := false
	for {
		last := s.Kind(len(s.List) - 1)
		switch kind := s.peek().Kind; kind {
		case ctoken.End, '}':
			if s.isFragment(afterBrace) {
				s.addEnumerator()
				return ctoken.End
			}
			return '}'
		case ';':
			return kind
		case '{':
			isValue := inMemberInitializers && last == ctoken.Identifier || (inMemberInitializers || angles > 0) && last == '>'
			if depth == 0 && !isValue && (!inInitializer || s.isAliasOfBody()) {
				return kind
			}
			s.takeBlock()
			continue
		case '(', '[':
			depth++
		case ')', ']':
			if depth = max(depth-1, 0); depth == 0 && kind == ')' {
				s.take()
				if !afterParameters && s.isMacroCall() {
					s.macroCall()
					return ctoken.End
				}
				afterParameters = true
				continue
			}
		case '<':
			if depth == 0 && (angles > 0 || last == ctoken.Template) {
				angles++
			}
		case '>':
			if depth == 0 && angles > 0 {
				angles--
			}
		case '=':
			inInitializer = inInitializer || depth == 0 && angles == 0 && last != ctoken.Operator && s.Kind(len(s.List)-2) != ctoken.Operator
		case ':':
			if depth == 0 && (last == ctoken.Access || len(s.List) <= 2 && (s.Kind(0) == ctoken.Access || s.Is(0, "signals"))) {
				s.drop()
				return ctoken.End
			}
			endsHead := last == ')' || last == ctoken.Attribute || s.Kind(len(s.List)-2) == ')' && s.isAnnotation(len(s.List)-1)
			inMemberInitializers = inMemberInitializers || depth == 0 && angles == 0 && afterParameters && endsHead
		case ',':
			if depth == 0 && s.isFragment(afterBrace) {
				s.addEnumerator()
				s.drop()
				return ctoken.End
			}
		case '@':
			if depth == 0 && !inInitializer {
				return ctoken.End
			}
		}
		s.take()
	}
}

// intern returns the scratch bytes as a string that equal ones share.
func (s *cScanner) intern() string {
	text, seen := s.interned[string(s.scratch)]
	if !seen {
		text = string(s.scratch)
		s.interned[text] = text
	}
	return text
}

func (s *cScanner) typeText(first, end int) string {
	s.scratch = s.AppendType(s.scratch[:0], first, end)
	return s.intern()
}
