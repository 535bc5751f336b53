// Package cscan outlines C, C++, Objective-C and their dialects, one file at a time and without a preprocessor.
//
// It never fails: it skips what it cannot read, and its time and output are linear in the size of the text.
package cscan

import (
	"github.com/tine-search/tine/internal/lang/cxx/ctoken"
	"github.com/tine-search/tine/internal/lang/symbol"
)

const (
	// maxScopeDepth bounds the nesting that is outlined, and with it the length of a scope's name.
	maxScopeDepth = 32
	// maxStatementTokens bounds the tokens that are kept of one declaration. Only data is longer.
	maxStatementTokens = 2048
)

// Regions appends the comments and strings of some whole lines, and returns the state after them.
func Regions(dst []symbol.Region, state symbol.State, chunk []byte) ([]symbol.Region, symbol.State) {
	after := ctoken.Regions(ctoken.State(state), chunk, func(start, end int, isString bool) {
		dst = append(dst, symbol.Region{Start: start, End: end, IsString: isString})
	})
	return dst, symbol.State(after)
}

// A scanner reads one statement at a time into its tokens, and skips functions' bodies and initializers.
type scanner struct {
	ctoken.Tokens
	lexer *ctoken.Lexer
	// ahead is the next token, if hasAhead.
	ahead    ctoken.Token
	hasAhead bool

	outline *symbol.Outline
	scopes  []openScope
	// justClosed is the type whose closing brace was just read. Declarators may follow it.
	justClosed *openScope
	// emitters are the macros defined since the last #include that may declare one of their arguments.
	emitters []string
	// macros are kept apart until the end, so that the other symbols' indexes follow their nesting.
	macros   []symbol.Symbol
	interned map[string]string
	scratch  []byte
}

// Scan returns the symbols, includes and using-directives of a file.
func Scan(text []byte) *symbol.Outline {
	s := &scanner{
		Tokens:   ctoken.Tokens{Source: text},
		lexer:    ctoken.NewLexer(text, 1, 0),
		outline:  &symbol.Outline{},
		scopes:   []openScope{{kind: symbol.Namespace, index: -1}},
		interned: map[string]string{},
	}
	s.lexer.OnDirective = s.directive
	s.readScopes(0)
	s.guessNamespace()
	s.outline.Symbols = mergeSymbols(s.outline.Symbols, s.macros)
	return s.outline
}

// readScopes reads until only left scopes are open. The end of the text closes the others.
func (s *scanner) readScopes(left int) {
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

// mergeSymbols merges two sorted lists, in a's array if it has room.
func mergeSymbols(a, b []symbol.Symbol) []symbol.Symbol {
	i := len(a) - 1
	j := len(b) - 1
	a = append(a, b...)
	for at := len(a) - 1; j >= 0; at-- {
		if i >= 0 && symbol.ComparePositions(&a[i], &b[j]) > 0 {
			a[at] = a[i]
			i--
		} else {
			a[at] = b[j]
			j--
		}
	}
	return a
}

func (s *scanner) scope() *openScope { return &s.scopes[len(s.scopes)-1] }

func (s *scanner) peek() *ctoken.Token {
	if !s.hasAhead {
		s.lexer.Next(&s.ahead)
		s.hasAhead = true
	}
	return &s.ahead
}

func (s *scanner) drop() { s.hasAhead = false }

// take moves the next token into the statement.
func (s *scanner) take() {
	if len(s.List) < maxStatementTokens {
		s.List = append(s.List, *s.peek())
	}
	s.drop()
}

// takeBlock puts one token in the statement for the braces that come next.
func (s *scanner) takeBlock() {
	s.ahead.Kind = ctoken.Skipped
	s.take()
	s.lexer.SkipBlock()
}

// intern returns the scratch bytes as an interned string.
func (s *scanner) intern() string {
	text, seen := s.interned[string(s.scratch)]
	if !seen {
		text = string(s.scratch)
		s.interned[text] = text
	}
	return text
}

func (s *scanner) typeText(first, end int) string {
	s.scratch = s.AppendType(s.scratch[:0], first, end)
	return s.intern()
}
