package cscan

import (
	"github.com/tine-search/tine/internal/lang/cxx/ctoken"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// objectiveC reads a line that starts with '@', or a whole interface or implementation up to its @end.
func (s *scanner) objectiveC() {
	s.takeLine()
	switch keyword := string(s.Bytes(1)); keyword {
	case "interface", "implementation", "protocol":
		if s.Kind(2) != ctoken.Identifier || s.Kind(len(s.List)-1) == ';' {
			return
		}
		sym := s.add(2, symbol.Class, symbol.Definition)
		if keyword == "implementation" || s.Kind(3) == '(' {
			sym.Role = symbol.Declaration
		}
		if colon := s.AfterArguments(3); s.Kind(colon) == ':' && s.Kind(colon+1) == ctoken.Identifier {
			sym.Bases = []string{string(s.Bytes(colon + 1))}
		}
		s.objectiveCMembers(len(s.outline.Symbols) - 1)
	}
}

// takeLine makes a statement of the next token's line, up to a semicolon or a brace.
func (s *scanner) takeLine() {
	s.List = s.List[:0]
	line := s.peek().Line
	for s.take(); s.peek().Line == line && s.ahead.Kind != ctoken.End && s.ahead.Kind != '{' && s.ahead.Kind != '@'; {
		kind := s.ahead.Kind
		s.take()
		if kind == ';' {
			break
		}
	}
	s.Pair()
}

func (s *scanner) objectiveCMembers(class int) {
	depth := len(s.scopes)
	s.enter(symbol.Class, true, false)
	if len(s.scopes) == depth {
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
			s.takeLine()
			if s.Is(1, "end") || s.Is(1, "interface") || s.Is(1, "implementation") {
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
			s.justClosed = nil
			s.statement()
		}
	}
}

// objectiveCMethod names a method by the first part of its selector.
func (s *scanner) objectiveCMethod(class string) {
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
		method := &s.outline.Symbols[index]
		method.Role = symbol.Definition
		method.LastLine = s.lexer.Line()
	}
}
