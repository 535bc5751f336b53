package cscan

import (
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/ctoken"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// skipBody passes over the braces of the last symbol. Of a function's body it outlines the named classes, and nothing else.
func (s *cScanner) skipBody() {
	own := &s.outline.Symbols[len(s.outline.Symbols)-1]
	var keywords []ctoken.Token
	// A name such as `operator std::string` could not be told from the scope before it.
	if (own.Kind == symbol.Function || own.Kind == symbol.Method) && !strings.Contains(own.Name, "::") {
		keywords = s.lexer.SkipBody()
	} else {
		s.lexer.SkipBlock()
	}
	own.LastLine = s.lexer.Line()
	if len(keywords) == 0 {
		return
	}
	lexer := s.lexer
	outside := len(s.scopes)
	s.enter(symbol.Function, true, false).flags |= symbol.Local | symbol.InFunction
	s.lexer = lexer.Behind()
	for _, keyword := range keywords {
		if len(s.scopes) > outside && s.lexer.Seek(keyword) {
			s.localClass()
		}
	}
	s.lexer, s.scopes = lexer, s.scopes[:outside]
}

// localClass outlines the class whose keyword comes next, if it is one and has a name.
func (s *cScanner) localClass() {
	s.List = s.List[:0]
	if s.gather(false) == '{' && s.Kind(1) == ctoken.Identifier {
		outside := len(s.scopes)
		s.Pair()
		s.drop()
		s.classOrEnum(0, &cSpecifiers{}, true)
		s.readScopes(outside)
	}
	// What is declared after the closing brace is the function's.
	s.carried = nil
	s.drop()
}
