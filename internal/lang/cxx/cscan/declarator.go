package cscan

import (
	"bytes"
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/ctoken"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// declSpecifiers are what the declarators of one statement share.
type declSpecifiers struct {
	flags               symbol.Flags
	isTypedef, isExtern bool
	parameters          []string
	typeName            string
	hasType             bool
	// typeIsMacro means that the type may really be an attribute macro, so a later name replaces it.
	typeIsMacro bool
}

func (specifiers *declSpecifiers) setType(text string, isMacro bool) {
	specifiers.typeName = text
	specifiers.hasType = true
	specifiers.typeIsMacro = isMacro
}

// A declarator is the name that a declaration is about. Its fields are indexes of tokens.
type declarator struct {
	// first starts the qualified name, name is its last component or -1, and after follows it.
	first, name, after int
	pointers           int
	// specialName is the name, if it is more than one token, as for a destructor or an operator.
	specialName string
}

// isAttributeMacro reports whether a token looks like a macro that stands for an attribute, such as LLVM_READONLY.
func (s *scanner) isAttributeMacro(i int) bool {
	if s.Kind(i) != ctoken.Identifier || s.Kind(i+1) == ctoken.Scope {
		return false
	}
	word := s.Bytes(i)
	return ctoken.IsMacroLike(word) && bytes.IndexByte(word, '_') >= 0
}

func (s *scanner) afterAttributes(i int) int {
	for {
		switch {
		case s.Kind(i) == '[' && s.Kind(i+1) == '[':
			i = s.After(i)
		case s.Kind(i) == ctoken.Attribute:
			i++
			if s.Kind(i) == '(' {
				i = s.After(i)
			}
		default:
			return i
		}
	}
}

// afterSpecifier records the specifier or attribute at i and returns the index after it, or i if there is none.
func (s *scanner) afterSpecifier(i int, specifiers *declSpecifiers) int {
	switch s.Kind(i) {
	case ctoken.Static:
		specifiers.flags |= symbol.Static
	case ctoken.Virtual:
		specifiers.flags |= symbol.Virtual
	case ctoken.Friend:
		specifiers.flags |= symbol.Friend
	case ctoken.Typedef:
		specifiers.isTypedef = true
	case ctoken.Extern:
		specifiers.isExtern = true
		if s.Kind(i+1) == ctoken.Literal {
			i++
		}
	case ctoken.Qualifier, ctoken.Specifier, ctoken.Inline, ctoken.Typename:
	default:
		return s.afterAttributes(i)
	}
	return i + 1
}

// declaratorsAfterBody outlines the names after the closing brace of a type.
// It returns false if the statement is something else.
func (s *scanner) declaratorsAfterBody(of *openScope, hasBody bool) bool {
	specifiers := of.declared
	i := s.afterAttributes(0)
	if s.isAttributeMacro(i) && (s.Kind(i+1) == ctoken.Identifier || !specifiers.isTypedef && i+1 == len(s.List)) {
		i++
	}
	if s.Kind(i) == ctoken.Identifier {
		switch s.Kind(i + 1) {
		case ctoken.End, ',', '[', '=', ':', ctoken.Attribute:
		default:
			return false
		}
	} else if kind := s.Kind(i); kind != '*' && kind != ',' && kind != '&' && kind != ctoken.Qualifier {
		return i == len(s.List)
	}
	specifiers.typeName = of.name
	specifiers.hasType = true
	specifiers.parameters = nil
	if of.name == "" && of.kind == symbol.Class {
		if specifiers.isTypedef && s.Kind(i) == ctoken.Identifier {
			specifiers.typeName = s.nameAnonymousClass(of, i)
			i++
		} else {
			// The members of an anonymous class are outlined as those of the class around it.
			specifiers.typeName = s.scope().name
		}
	}
	s.declarators(i, specifiers, hasBody)
	return true
}

// nameAnonymousClass makes a class of typedef struct { ... } Name.
func (s *scanner) nameAnonymousClass(class *openScope, name int) string {
	sym := s.add(name, symbol.Class, symbol.Definition)
	members := s.outline.Symbols[class.firstMember : len(s.outline.Symbols)-1]
	qualified := sym.QualifiedName()
	for i := range members {
		member := &members[i]
		if member.Qualifier == "" && len(member.Scope)+len(qualified) < symbol.MaxScopeLen {
			nested := strings.TrimPrefix(strings.TrimPrefix(member.Scope, class.qualified), "::")
			member.Scope = symbol.Join(qualified, nested)
			sym.FirstLine = min(sym.FirstLine, member.FirstLine)
		}
	}
	return sym.Name
}

// declarators outlines the functions, variables and typedefs of a statement.
func (s *scanner) declarators(i int, specifiers declSpecifiers, hasBody bool) {
	for i < len(s.List) {
		d := s.declarator(i, &specifiers)
		switch {
		case d.name < 0:
			if !specifiers.hasType || s.Kind(d.after) != ',' {
				return
			}
		case s.declaresFunction(&d, &specifiers, hasBody):
			s.function(&d, &specifiers, hasBody)
			if hasBody {
				return
			}
		case specifiers.hasType:
			s.variable(&d, &specifiers, hasBody)
		default:
			return
		}
		i = s.NextComma(d.after, len(s.List)) + 1
	}
}

// declaresFunction tells a function from a typedef, and from a variable with constructor arguments.
func (s *scanner) declaresFunction(d *declarator, specifiers *declSpecifiers, hasBody bool) bool {
	if s.Kind(d.after) != '(' || specifiers.isTypedef {
		return false
	}
	return hasBody || !specifiers.hasType || s.scope().kind == symbol.Class || !s.areArguments(d.after)
}

// declarator reads to the end of a declared name. A name that is followed by another turns out to be the type.
func (s *scanner) declarator(i int, specifiers *declSpecifiers) declarator {
	d := declarator{name: -1}
	for {
		switch kind := s.Kind(i); kind {
		case ctoken.Builtin, ctoken.Auto, ctoken.Decltype:
			end := s.afterKeywordType(i)
			specifiers.setType(s.typeText(i, end), false)
			d.name = -1
			i = end
		case '*', '&', ctoken.AndAnd, '^', ctoken.Ellipsis:
			s.takeNameAsType(&d, specifiers)
			if kind == '*' {
				d.pointers++
			}
			i++
		case ctoken.ClassKey, ctoken.Enum:
			i++
		case ctoken.Identifier, ctoken.Scope, ctoken.Operator, '~':
			if s.isTrailingAttribute(i, &d, specifiers) {
				return d
			}
			if s.Kind(i+1) == '(' && s.isAttributeMacro(i) && s.startsDeclarator(s.After(i+1)) {
				i = s.After(i + 1)
				continue
			}
			s.takeNameAsType(&d, specifiers)
			i = s.declaredName(i, &d)
			if d.specialName != "" {
				return d
			}
		case '(':
			return s.endAtParenthesis(i, d, specifiers)
		case ctoken.End, ',', '=', ':', ctoken.Skipped:
			d.after = i
			return d
		default:
			after := s.afterSpecifier(i, specifiers)
			if after == i {
				if kind != '[' {
					d.name = -1
				}
				d.after = i
				return d
			}
			i = after
		}
	}
}

// afterKeywordType returns the index after a built-in type, auto, decltype(x) or decltype(x)::member.
func (s *scanner) afterKeywordType(i int) int {
	if s.Kind(i) != ctoken.Decltype {
		return i + 1
	}
	end := s.After(i + 1)
	if s.Kind(end) == ctoken.Scope {
		end, _ = s.AfterName(end)
	}
	return end
}

// takeNameAsType clears the name read so far, which more of the declarator follows, and makes it the type if it can be.
func (s *scanner) takeNameAsType(d *declarator, specifiers *declSpecifiers) {
	if d.name < 0 {
		return
	}
	isMacro := d.first == d.name && s.isAttributeMacro(d.name)
	needsType := !specifiers.hasType || specifiers.typeIsMacro
	if needsType || !isMacro && d.pointers == 0 && !symbol.IsBasicType(specifiers.typeName) {
		specifiers.setType(s.typeText(d.first, d.after), isMacro)
	}
	d.name = -1
}

// isTrailingAttribute reports whether the token at i is an attribute macro after a complete type and name.
func (s *scanner) isTrailingAttribute(i int, d *declarator, specifiers *declSpecifiers) bool {
	if d.name < 0 || !specifiers.hasType || specifiers.typeIsMacro {
		return false
	}
	return s.isAttributeMacro(i) && !s.isAttributeMacro(d.name) && s.Kind(i+1) != ctoken.Identifier
}

// endAtParenthesis finishes a declarator at the parenthesis at i, which holds either parameters or the name itself.
func (s *scanner) endAtParenthesis(i int, d declarator, specifiers *declSpecifiers) declarator {
	if s.pointerDeclarator(i) {
		s.takeNameAsType(&d, specifiers)
		return s.innerName(i)
	}
	// As in int (max)(int a, int b).
	holdsName := s.Kind(i+1) == ctoken.Identifier && s.Kind(i+2) == ')' && s.Kind(i+3) == '('
	if d.name < 0 && specifiers.hasType && holdsName {
		return declarator{first: i + 1, name: i + 1, after: i + 3, pointers: d.pointers}
	}
	d.after = i
	return d
}

// startsDeclarator tells what follows an attribute macro from what follows a function's parameters.
func (s *scanner) startsDeclarator(i int) bool {
	switch s.Kind(i) {
	case ctoken.Identifier:
		return !s.Is(i, "override") && !s.Is(i, "final") && (!s.isAttributeMacro(i) || s.Kind(i+1) == ctoken.Identifier)
	case ctoken.Builtin, ctoken.Static, ctoken.Inline, ctoken.Specifier, ctoken.Virtual, ctoken.Auto, '*':
		return true
	}
	return false
}

// declaredName reads a qualified name, possibly of a destructor or an operator, and returns the index after it.
func (s *scanner) declaredName(i int, d *declarator) int {
	d.first = i
	after, last := s.AfterName(i)
	if s.Kind(after) == ctoken.Scope {
		after++
	}
	isQualifier := after == i || s.Kind(after-1) == ctoken.Scope
	switch {
	case !isQualifier:
		d.name = last
		d.after = after
		if s.Kind(last) != ctoken.Identifier {
			d.name = -1
		}
	case s.Kind(after) == '~' && s.Kind(after+1) == ctoken.Identifier:
		d.name = after
		d.after = s.AfterArguments(after + 2)
		d.specialName = "~" + string(s.Bytes(after+1))
	case s.Kind(after) == ctoken.Operator:
		end := after + 2
		for s.Kind(end) != '(' && s.Kind(end) != ctoken.End {
			end = max(s.AfterArguments(end), end+1)
		}
		end = min(end, len(s.List))
		s.scratch = append(s.scratch[:0], "operator"...)
		if s.Kind(after + 1).IsWord() {
			s.scratch = s.AppendType(append(s.scratch, ' '), after+1, end)
		} else {
			for j := after + 1; j < end; j++ {
				s.scratch = append(s.scratch, s.Bytes(j)...)
			}
		}
		d.name = after
		d.after = end
		d.specialName = s.intern()
	default:
		return max(after, i+1) // as in a pointer to a member
	}
	return d.after
}

// pointerDeclarator reports whether the parenthesis at i is the first in (*name)(...) or (&name)[...].
func (s *scanner) pointerDeclarator(i int) bool {
	if after := s.Kind(s.After(i)); after != '(' && after != '[' {
		return false
	}
	j := i + 1
	for s.Kind(j) == ctoken.Identifier || s.Kind(j) == ctoken.Scope || s.Kind(j) == ctoken.Specifier {
		j++
	}
	return s.Kind(j) == '*' || j == i+1 && (s.Kind(j) == '&' || s.Kind(j) == '^')
}

func (s *scanner) innerName(open int) declarator {
	d := declarator{name: -1, after: s.Match(open), pointers: 1}
	for i := open + 1; i < s.Match(open); i = s.After(i) {
		if s.Kind(i) == ctoken.Identifier {
			d.first = i
			d.name = i
		}
	}
	if s.Kind(d.name+1) == '(' {
		d.after = d.name + 1 // a function that returns the pointer
	}
	return d
}

func (s *scanner) declare(
	d *declarator, specifiers *declSpecifiers, kind symbol.Kind, role symbol.Role,
) *symbol.Symbol {
	sym := s.add(d.name, kind, role)
	if d.specialName != "" {
		sym.Name = d.specialName
	}
	sym.Type = specifiers.typeName
	sym.Parameters = specifiers.parameters
	if d.pointers > 0 {
		s.scratch = append(s.scratch[:0], sym.Type...)
		for range min(d.pointers, 4) {
			s.scratch = append(s.scratch, '*')
		}
		sym.Type = s.intern()
	}
	sym.Flags |= specifiers.flags
	if sym.Flags&symbol.Static != 0 && s.scope().kind != symbol.Class {
		sym.Flags = sym.Flags&^symbol.Static | symbol.Local
	}
	if sym.Flags&symbol.Friend != 0 {
		sym.Scope = sym.Namespace
		sym.Qualifier = ""
	}
	s.qualify(sym, d.first, d.name)
	return sym
}

func (s *scanner) variable(d *declarator, specifiers *declSpecifiers, hasBody bool) {
	kind := symbol.Variable
	role := symbol.Definition
	isInitialized := hasBody || s.hasInitializer(d)
	switch {
	case d.specialName != "":
		return
	case specifiers.isTypedef || specifiers.typeName == "concept":
		kind = symbol.Typedef
	case s.scope().kind == symbol.Class:
		kind = symbol.Field
		if specifiers.flags&symbol.Static != 0 && !isInitialized {
			role = symbol.Declaration
		}
	case specifiers.isExtern && !isInitialized:
		role = symbol.Declaration
	}
	if s.Kind(d.after) == '[' {
		d.pointers++
	}
	sym := s.declare(d, specifiers, kind, role)
	if kind == symbol.Variable && s.isClass(sym.Qualifier) {
		sym.Kind = symbol.Field
	}
	if hasBody {
		s.justClosed = &openScope{name: specifiers.typeName, declared: *specifiers}
	}
}

func (s *scanner) hasInitializer(d *declarator) bool {
	switch s.Kind(d.after) {
	case '(', '=':
		return true
	case '[':
		return s.Kind(s.NextComma(d.after, len(s.List))-1) != ']'
	}
	return false
}

// isClass guesses whether the qualifier of a definition is a class: it is unless the file uses it as a namespace.
func (s *scanner) isClass(qualifier string) bool {
	_, last := symbol.Split(qualifier)
	for _, using := range s.outline.Usings[:min(len(s.outline.Usings), maxScopeDepth)] {
		if _, used := symbol.Split(using.Namespace); used == last || strings.HasPrefix(using.Namespace, qualifier+"::") {
			return false
		}
	}
	return qualifier != ""
}
