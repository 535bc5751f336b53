package cscan

import (
	"github.com/tine-search/tine/internal/lang/cxx/ctoken"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// objectiveC reads a line that starts with '@'. An interface or implementation is read up to its @end, but for any C in it.
func (s *cScanner) objectiveC() {
	s.takeLine()
	switch keyword := string(s.Bytes(1)); keyword {
	case "interface", "implementation", "protocol":
		if s.Kind(2) != ctoken.Identifier || s.Kind(len(s.List)-1) == ';' {
			return
		}
		own := s.add(2, symbol.Class, symbol.Definition)
		if keyword == "implementation" || s.Kind(3) == '(' {
			own.Role = symbol.Declaration
		}
		if colon := s.AfterArguments(3); s.Kind(colon) == ':' && s.Kind(colon+1) == ctoken.Identifier {
			own.Bases = []string{string(s.Bytes(colon + 1))}
		}
		s.objectiveCMembers(len(s.outline.Symbols) - 1)
	}
}

// takeLine makes a statement of the next token's line, up to a semicolon or a brace.
func (s *cScanner) takeLine() {
	s.List = s.List[:0]
	line := s.peek().Line
	for s.take(); s.peek().Line == line && s.ahead.Kind != ctoken.End && s.ahead.Kind != '{' && s.ahead.Kind != '@'; {
		kind := s.ahead.Kind
		if s.take(); kind == ';' {
			break
		}
	}
	s.Pair()
}

func (s *cScanner) objectiveCMembers(class int) {
	depth := len(s.scopes)
	if s.enter(symbol.Class, true, false); len(s.scopes) == depth {
		return
	}
	members := *s.scope()
	s.scopes = s.scopes[:depth]
	if s.peek().Kind == '{' {
		s.drop()
		s.scopes = append(s.scopes, members)
	}
	for s.peek().Kind != ctoken.End && len(s.scopes) >= depth {
		switch kind := s.ahead.Kind; {
		case kind == '@' && len(s.scopes) > depth:
			s.drop() // @private and the like
			s.peek()
			s.drop()
		case kind == '@':
			if s.takeLine(); s.Is(1, "end") || s.Is(1, "interface") || s.Is(1, "implementation") {
				s.outline.Symbols[class].LastLine = int(s.List[0].Line)
				return
			}
			if name := len(s.List) - 2; s.Is(1, "property") && s.Kind(name) == ctoken.Identifier {
				s.add(name, symbol.Field, symbol.Definition).Scope = members.qualified
			}
		case (kind == '-' || kind == '+') && len(s.scopes) == depth:
			s.objectiveCMethod(members.qualified)
		case s.scope().kind == symbol.Enum:
			s.enumerator()
		default:
			s.carried = nil
			s.statement()
		}
	}
}

// objectiveCMethod names a method by the first part of its selector.
func (s *cScanner) objectiveCMethod(class string) {
	s.List = s.List[:0]
	for s.take(); s.peek().Kind != ';' && s.ahead.Kind != '{' && s.ahead.Kind != '@' && s.ahead.Kind != ctoken.End; {
		s.take()
	}
	s.Pair()
	name := 1
	if s.Kind(name) == '(' {
		name = s.After(name)
	}
	if !s.Kind(name).IsWord() {
		return
	}
	index := len(s.outline.Symbols)
	s.add(name, symbol.Method, symbol.Declaration).Scope = class
	if s.ahead.Kind == '{' {
		s.takeBlock()
		s.outline.Symbols[index].Role, s.outline.Symbols[index].LastLine = symbol.Definition, s.lexer.Line()
	}
}
