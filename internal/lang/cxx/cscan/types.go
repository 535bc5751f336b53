package cscan

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ctoken"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// declaration outlines the statement that has been read. If a body follows, it may enter it as a scope.
func (s *scanner) declaration(hasBody bool) {
	var specifiers declSpecifiers
	for i := 0; i < len(s.List); {
		switch s.Kind(i) {
		case ctoken.Template:
			i = s.templateParameters(i+1, &specifiers)
			if i < 0 {
				return
			}
		case ctoken.Namespace:
			s.namespace(i, hasBody)
			return
		case ctoken.Using:
			if hasBody && s.isAliasOfBody() {
				s.aliasOfBody()
			} else {
				s.using(i+1, &specifiers)
			}
			return
		case ctoken.ClassKey, ctoken.Enum:
			if !s.classOrEnum(i, &specifiers, hasBody) {
				s.declarators(i, specifiers, hasBody)
			}
			return
		case ctoken.Extern:
			if hasBody && s.Kind(i+1) == ctoken.Literal && i+2 == len(s.List) {
				s.enter(symbol.Namespace, false, true)
				return
			}
			i = s.afterSpecifier(i, &specifiers)
		default:
			after := s.afterSpecifier(i, &specifiers)
			if after == i {
				after = s.afterLeadingMacros(i)
			}
			if after == i {
				s.declarators(i, specifiers, hasBody)
				return
			}
			i = after
		}
	}
}

// afterLeadingMacros skips the words before a keyword that cannot follow a type, since they must be macros.
func (s *scanner) afterLeadingMacros(start int) int {
	i := start
	for s.Kind(i) == ctoken.Identifier {
		i++
		if s.Kind(i) == '(' {
			i = s.After(i)
		}
	}
	switch s.Kind(i) {
	case ctoken.Template, ctoken.Namespace, ctoken.Using, ctoken.ClassKey, ctoken.Enum, ctoken.Typedef, ctoken.Extern:
		return i
	case ctoken.Inline:
		if s.Kind(i+1) == ctoken.Namespace {
			return i
		}
	}
	return start
}

// templateParameters reads the list at i and returns the index after it, or -1 for an explicit instantiation.
func (s *scanner) templateParameters(i int, specifiers *declSpecifiers) int {
	after := s.AfterArguments(i)
	if after == i {
		return -1
	}
	if after == i+2 {
		specifiers.flags |= symbol.Specialization
	}
	for i++; i < after-1; {
		end := s.NextComma(i, after-1)
		equals := i
		for equals < end && s.Kind(equals) != '=' {
			equals = max(s.AfterArguments(equals), s.After(equals))
		}
		parameter := "_"
		equals = min(equals, end)
		if equals > i+1 && s.Kind(equals-1) == ctoken.Identifier {
			parameter = s.typeText(equals-1, end)
		}
		specifiers.parameters = append(specifiers.parameters, parameter)
		i = end + 1
	}
	if s.Is(after, "requires") {
		for after++; ; after++ {
			if s.Kind(after) == '(' {
				after = s.After(after)
			} else {
				after, _ = s.AfterName(after)
			}
			if s.Kind(after) != ctoken.AndAnd && !s.Is(after, "||") {
				break
			}
		}
	}
	return after
}

func (s *scanner) namespace(keyword int, hasBody bool) {
	i := s.afterAttributes(keyword + 1)
	if !hasBody {
		if s.Kind(i) == ctoken.Identifier && s.Kind(i+1) == '=' {
			s.add(i, symbol.Namespace, symbol.Definition).Type = s.typeText(i+2, len(s.List))
		}
		return
	}
	if s.Kind(i) != ctoken.Identifier {
		s.enter(symbol.Namespace, false, true).flags |= symbol.Local
		return
	}
	outer := s.scope().qualified
	for range maxScopeDepth {
		sym := s.add(i, symbol.Namespace, symbol.Definition)
		sym.Scope = outer
		sym.Namespace = outer
		sym.Qualifier = ""
		if s.Kind(i+1) != ctoken.Scope || s.Kind(i+2) != ctoken.Identifier || len(outer) > symbol.MaxScopeLen {
			break
		}
		sym.LastLine = 0
		outer = sym.QualifiedName()
		i += 2
	}
	s.enter(symbol.Namespace, true, s.Kind(keyword-1) == ctoken.Inline)
}

// using outlines a using-directive, an alias or a using-declaration, from the token after the keyword.
func (s *scanner) using(i int, specifiers *declSpecifiers) {
	end := len(s.List)
	switch equals := s.afterAttributes(i + 1); {
	case s.Kind(i) == ctoken.Namespace:
		if s.Kind(i+1) == ctoken.Scope {
			i++
		}
		s.outline.Usings = append(s.outline.Usings, symbol.Using{
			Scope: s.scope().qualified, Namespace: s.typeText(i+1, end), FirstLine: int(s.List[0].Line),
		})
	case s.Kind(i) == ctoken.Identifier && s.Kind(equals) == '=':
		alias := s.add(i, symbol.Typedef, symbol.Definition)
		alias.Type = s.typeText(equals+1, end)
		alias.Parameters = specifiers.parameters
	case s.Kind(end-1) == ctoken.Identifier && s.Kind(end-2) == ctoken.Scope:
		imported := s.add(end-1, symbol.Typedef, symbol.Declaration)
		imported.Flags |= symbol.Imported | symbol.Hint
		imported.Type = s.typeText(i, end)
	}
}

// isAliasOfBody reports whether the statement is like `using Name = enum {`.
func (s *scanner) isAliasOfBody() bool {
	isAlias := s.Kind(0) == ctoken.Using && s.Kind(1) == ctoken.Identifier && s.Kind(2) == '='
	return isAlias && (s.Kind(3) == ctoken.Enum || s.Kind(3) == ctoken.ClassKey)
}

// aliasOfBody outlines the type of such a statement, under the alias if it has no name of its own.
func (s *scanner) aliasOfBody() {
	name := 4
	if s.Kind(name) == ctoken.ClassKey {
		name++
	}
	if s.Kind(name) == ctoken.Identifier {
		s.add(1, symbol.Typedef, symbol.Definition).Type = s.typeText(name, name+1)
	} else {
		s.List = slices.Insert(s.List, name, s.List[1])
		s.Pair()
	}
	s.classOrEnum(3, &declSpecifiers{}, true)
}

// classOrEnum outlines the definition or the forward declaration whose keyword is at i.
// It returns false if the keyword only starts the type of something else.
func (s *scanner) classOrEnum(i int, specifiers *declSpecifiers, hasBody bool) bool {
	kind := symbol.Class
	flags := specifiers.flags & symbol.Specialization
	if s.Kind(i) == ctoken.Enum {
		kind = symbol.Enum
		if s.Kind(i+1) == ctoken.ClassKey {
			i++
			flags = symbol.Scoped
		}
	}
	first, name, after, isHead := s.classHead(i+1, hasBody)
	if !isHead || !hasBody && (name < 0 || specifiers.isTypedef) {
		return false
	}
	if !hasBody && specifiers.flags&symbol.Friend != 0 {
		return true
	}
	if name >= 0 {
		sym := s.add(name, kind, symbol.Declaration)
		s.qualify(sym, first, name)
		sym.Flags |= flags
		sym.Parameters = specifiers.parameters
		if end := s.AfterArguments(name + 1); end > name+1 {
			sym.Flags |= symbol.Specialization
			sym.Type = s.typeText(name+1, end)
		}
		if hasBody {
			sym.Role = symbol.Definition
		}
		if kind == symbol.Class && s.Kind(after) == ':' {
			sym.Bases = s.bases(after + 1)
		}
	}
	if hasBody {
		scope := s.enter(kind, name >= 0, kind == symbol.Enum && flags&symbol.Scoped == 0)
		scope.flags |= flags & symbol.Scoped
		scope.declared = *specifiers
	}
	return true
}

// classHead finds the name, or -1, among the attributes and macros before a class's bases.
func (s *scanner) classHead(i int, hasBody bool) (first, name, after int, isHead bool) {
	name = -1
	for i = s.afterAttributes(i); s.Kind(i) == ctoken.Identifier || s.Kind(i) == ctoken.Scope; i = s.afterAttributes(i) {
		end, last := s.AfterName(i)
		switch {
		case s.Kind(last) != ctoken.Identifier:
			return 0, 0, 0, false
		case name >= 0 && s.Is(i, "final"):
		case name >= 0 && hasBody && s.isAttributeMacro(i) && !s.isAttributeMacro(name) && s.Kind(end) != '(':
		case s.Kind(end) == '(' && name < 0 && ctoken.IsMacroLike(s.Bytes(i)):
			end = s.After(end)
		case name < 0 || s.isAttributeMacro(name) || hasBody && ctoken.IsMacroLike(s.Bytes(name)):
			first = i
			name = last
		default:
			return 0, 0, 0, false
		}
		i = end
	}
	return first, name, i, s.Kind(i) == ':' || i == len(s.List)
}

func (s *scanner) bases(i int) []string {
	var bases []string
	for i < len(s.List) {
		end := s.NextComma(i, len(s.List))
		for s.Kind(i) == ctoken.Access || s.Kind(i) == ctoken.Virtual {
			i++
		}
		if base := s.typeText(i, end); base != "" {
			bases = append(bases, base)
		}
		i = end + 1
	}
	return bases
}
