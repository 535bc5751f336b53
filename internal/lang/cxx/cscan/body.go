package cscan

import (
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/ctoken"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// skipBody skips the body of the last symbol. In a function's body it outlines only the named classes.
func (s *scanner) skipBody() {
	sym := &s.outline.Symbols[len(s.outline.Symbols)-1]
	var keywords []ctoken.Token
	// A name such as `operator std::string` could not be told from the scope before it.
	if (sym.Kind == symbol.Function || sym.Kind == symbol.Method) && !strings.Contains(sym.Name, "::") {
		keywords = s.lexer.SkipBody()
	} else {
		s.lexer.SkipBlock()
	}
	sym.LastLine = s.lexer.Line()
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
	s.lexer = lexer
	s.scopes = s.scopes[:outside]
}

// localClass outlines the class whose keyword comes next, if it is one and has a name.
func (s *scanner) localClass() {
	s.List = s.List[:0]
	if s.readStatement(false) == '{' && s.Kind(1) == ctoken.Identifier {
		outside := len(s.scopes)
		s.Pair()
		s.drop()
		s.classOrEnum(0, &declSpecifiers{}, true)
		s.readScopes(outside)
	}
	// Variables after the closing brace are locals, which are not outlined.
	s.justClosed = nil
	s.drop()
}
