package cscan

import (
	"github.com/tine-search/tine/internal/lang/cxx/ctoken"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// enumerator reads one item of an enum's body.
func (s *scanner) enumerator() {
	s.List = s.List[:0]
	depth := 0
	angles := 0
	for {
		switch next := s.peek(); next.Kind {
		case ctoken.End:
			s.addEnumerator()
			return
		case '}', ';':
			s.addEnumerator()
			s.drop()
			s.leave(int(next.Line))
			return
		case '{':
			s.takeBlock()
			continue
		case '(':
			depth++
		case ')':
			depth = max(depth-1, 0)
			if depth == 0 && s.Kind(0) == ctoken.Identifier && s.Kind(1) == '(' {
				s.take()
				s.macroCall()
				return
			}
		case '<':
			// Only a bracket that touches a name opens a template's arguments here.
			if last := len(s.List) - 1; depth == 0 && s.Kind(last) == ctoken.Identifier && s.List[last].End == next.Start {
				angles++
			}
		case '>':
			angles = max(angles-1, 0)
		case ',':
			if depth == 0 && angles == 0 {
				s.addEnumerator()
				s.drop()
				return
			}
		}
		s.take()
	}
}

func (s *scanner) addEnumerator() {
	if s.Kind(0) == ctoken.Identifier {
		sym := s.add(0, symbol.Enumerator, symbol.Definition)
		sym.LastLine = int(s.List[len(s.List)-1].Line)
		if s.scope().kind == symbol.Enum {
			sym.Type = s.scope().name
		} else {
			sym.Flags |= symbol.Fragment
		}
	}
}

// isFragment reports whether the tokens so far are an item of an enum that another file opens.
func (s *scanner) isFragment(afterBrace bool) bool {
	if afterBrace || len(s.scopes) > 1 || s.Kind(0) != ctoken.Identifier {
		return false
	}
	return s.Kind(1) == '=' || len(s.List) == 1 && s.ahead.Kind == ','
}
