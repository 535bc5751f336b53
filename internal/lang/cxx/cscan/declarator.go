package cscan

import (
	"bytes"
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/ctoken"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// cSpecifiers are what the declarators of one statement share.
type cSpecifiers struct {
	flags               symbol.Flags
	isTypedef, isExtern bool
	parameters          []string
	written             string
	hasType             bool
	// typeIsMacro says that the type may be an attribute, and that a later name has the better claim.
	typeIsMacro bool
}

// A cDeclarator is the name that a declaration is about. Its fields are indexes of tokens.
type cDeclarator struct {
	// first is that of the qualifier, if it is not name. A name of -1 is none.
	first, name, after int
	pointers           int
	// spelled is set if the name is more than one token.
	spelled string
}

// isAnnotation says whether a token looks like a macro that stands for an attribute.
func (s *cScanner) isAnnotation(i int) bool {
	word := s.Bytes(i)
	return s.Kind(i) == ctoken.Identifier && ctoken.IsMacroLike(word) && bytes.IndexByte(word, '_') >= 0 && s.Kind(i+1) != ctoken.Scope
}

func (s *cScanner) afterAttributes(i int) int {
	for {
		switch {
		case s.Kind(i) == '[' && s.Kind(i+1) == '[':
			i = s.After(i)
		case s.Kind(i) == ctoken.Attribute:
			if i++; s.Kind(i) == '(' {
				i = s.After(i)
			}
		default:
			return i
		}
	}
}

// afterSpecifier notes the specifier or attribute at i, and returns i if there is none.
func (s *cScanner) afterSpecifier(i int, specifiers *cSpecifiers) int {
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
		if specifiers.isExtern = true; s.Kind(i+1) == ctoken.Literal {
			i++
		}
	case ctoken.Qualifier, ctoken.Specifier, ctoken.Inline, ctoken.Typename:
	default:
		return s.afterAttributes(i)
	}
	return i + 1
}

// carriedDeclarators outlines the names after the closing brace of a type, and returns false if the statement is something else.
func (s *cScanner) carriedDeclarators(of *cScope, hasBody bool) bool {
	specifiers := of.declared
	i := s.afterAttributes(0)
	if s.isAnnotation(i) && (s.Kind(i+1) == ctoken.Identifier || !specifiers.isTypedef && i+1 == len(s.List)) {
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
	specifiers.written = of.name
	specifiers.hasType = true
	specifiers.parameters = nil
	if of.name == "" && of.kind == symbol.Class {
		if specifiers.isTypedef && s.Kind(i) == ctoken.Identifier {
			specifiers.written = s.nameAnonymousClass(of, i)
			i++
		} else {
			// The members of an anonymous class are outlined as those of the class around it.
			specifiers.written = s.scope().name
		}
	}
	s.declarators(i, specifiers, hasBody)
	return true
}

// nameAnonymousClass makes a class of typedef struct { ... } Name.
func (s *cScanner) nameAnonymousClass(class *cScope, name int) string {
	own := s.add(name, symbol.Class, symbol.Definition)
	members := s.outline.Symbols[class.firstMember : len(s.outline.Symbols)-1]
	qualified := own.QualifiedName()
	for i := range members {
		if member := &members[i]; member.Qualifier == "" && len(member.Scope)+len(qualified) < symbol.MaxScopeLen {
			member.Scope = symbol.Join(qualified, strings.TrimPrefix(strings.TrimPrefix(member.Scope, class.qualified), "::"))
			own.FirstLine = min(own.FirstLine, member.FirstLine)
		}
	}
	return own.Name
}

// declarators outlines the functions, variables and typedefs of a statement.
func (s *cScanner) declarators(i int, specifiers cSpecifiers, hasBody bool) {
	for i < len(s.List) {
		d := s.declarator(i, &specifiers)
		switch {
		case d.name < 0:
			if !specifiers.hasType || s.Kind(d.after) != ',' {
				return
			}
		case s.Kind(d.after) == '(' && !specifiers.isTypedef && (hasBody || !specifiers.hasType || s.scope().kind == symbol.Class || !s.areArguments(d.after)):
			if s.function(&d, &specifiers, hasBody); hasBody {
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

// declarator reads on to the end of a declared name. Each name that another follows turns out to be the type.
func (s *cScanner) declarator(i int, specifiers *cSpecifiers) cDeclarator {
	d := cDeclarator{name: -1}
	settle := func() {
		if d.name >= 0 {
			if isMacro := d.first == d.name && s.isAnnotation(d.name); !specifiers.hasType || specifiers.typeIsMacro || !isMacro && d.pointers == 0 && !symbol.IsBasicType(specifiers.written) {
				specifiers.written = s.typeText(d.first, d.after)
				specifiers.hasType = true
				specifiers.typeIsMacro = isMacro
			}
			d.name = -1
		}
	}
	for {
		switch kind := s.Kind(i); kind {
		case ctoken.Builtin, ctoken.Auto, ctoken.Decltype:
			end := i + 1
			if kind == ctoken.Decltype {
				end, _ = s.AfterName(s.After(end))
				if s.Kind(s.After(i+1)) != ctoken.Scope {
					end = s.After(i + 1)
				}
			}
			specifiers.written = s.typeText(i, end)
			specifiers.hasType = true
			specifiers.typeIsMacro = false
			d.name = -1
			i = end
		case '*', '&', ctoken.AndAnd, '^', ctoken.Ellipsis:
			if settle(); kind == '*' {
				d.pointers++
			}
			i++
		case ctoken.ClassKey, ctoken.Enum:
			i++
		case ctoken.Identifier, ctoken.Scope, ctoken.Operator, '~':
			if d.name >= 0 && specifiers.hasType && !specifiers.typeIsMacro && s.isAnnotation(i) && !s.isAnnotation(d.name) && s.Kind(i+1) != ctoken.Identifier {
				return d // an attribute after the name
			}
			if after := s.After(i + 1); s.Kind(i+1) == '(' && s.isAnnotation(i) && s.startsDeclarator(after) {
				i = after
				continue
			}
			settle()
			if i = s.declaredName(i, &d); d.spelled != "" {
				return d
			}
		case '(':
			if s.pointerDeclarator(i) {
				settle()
				return s.innerName(i)
			}
			if d.name < 0 && specifiers.hasType && s.Kind(i+1) == ctoken.Identifier && s.Kind(i+2) == ')' && s.Kind(i+3) == '(' {
				return cDeclarator{first: i + 1, name: i + 1, after: i + 3, pointers: d.pointers}
			}
			d.after = i
			return d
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

// startsDeclarator tells what follows an attribute macro from what follows a function's parameters.
func (s *cScanner) startsDeclarator(i int) bool {
	switch s.Kind(i) {
	case ctoken.Identifier:
		return !s.Is(i, "override") && !s.Is(i, "final") && (!s.isAnnotation(i) || s.Kind(i+1) == ctoken.Identifier)
	case ctoken.Builtin, ctoken.Static, ctoken.Inline, ctoken.Specifier, ctoken.Virtual, ctoken.Auto, '*':
		return true
	}
	return false
}

// declaredName reads a qualified name, which may end in a destructor's or an operator's, and returns the index after it.
func (s *cScanner) declaredName(i int, d *cDeclarator) int {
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
		d.name, d.after, d.spelled = after, s.AfterArguments(after+2), "~"+string(s.Bytes(after+1))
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
		d.name, d.after, d.spelled = after, end, s.intern()
	default:
		return max(after, i+1) // as in a pointer to a member
	}
	return d.after
}

// pointerDeclarator says whether the parenthesis at i is the first in (*name)(...) or (&name)[...].
func (s *cScanner) pointerDeclarator(i int) bool {
	if after := s.Kind(s.After(i)); after != '(' && after != '[' {
		return false
	}
	j := i + 1
	for s.Kind(j) == ctoken.Identifier || s.Kind(j) == ctoken.Scope || s.Kind(j) == ctoken.Specifier {
		j++
	}
	return s.Kind(j) == '*' || j == i+1 && (s.Kind(j) == '&' || s.Kind(j) == '^')
}

func (s *cScanner) innerName(open int) cDeclarator {
	d := cDeclarator{name: -1, after: s.Match(open), pointers: 1}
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

func (s *cScanner) declare(d *cDeclarator, specifiers *cSpecifiers, kind symbol.Kind, role symbol.Role) *symbol.Symbol {
	own := s.add(d.name, kind, role)
	if d.spelled != "" {
		own.Name = d.spelled
	}
	own.Type = specifiers.written
	own.Parameters = specifiers.parameters
	if d.pointers > 0 {
		s.scratch = append(s.scratch[:0], own.Type...)
		for range min(d.pointers, 4) {
			s.scratch = append(s.scratch, '*')
		}
		own.Type = s.intern()
	}
	own.Flags |= specifiers.flags
	if own.Flags&symbol.Static != 0 && s.scope().kind != symbol.Class {
		own.Flags = own.Flags&^symbol.Static | symbol.Local
	}
	if own.Flags&symbol.Friend != 0 {
		own.Scope = own.Namespace
		own.Qualifier = ""
	}
	s.qualify(own, d.first, d.name)
	return own
}

func (s *cScanner) variable(d *cDeclarator, specifiers *cSpecifiers, hasBody bool) {
	kind := symbol.Variable
	role := symbol.Definition
	isInitialized := hasBody || s.Kind(d.after) == '(' || s.Kind(s.NextComma(d.after, len(s.List))-1) != ']' && s.Kind(d.after) == '[' || s.Kind(d.after) == '='
	switch {
	case d.spelled != "":
		return
	case specifiers.isTypedef || specifiers.written == "concept":
		kind = symbol.Typedef
	case s.scope().kind == symbol.Class:
		if kind = symbol.Field; specifiers.flags&symbol.Static != 0 && !isInitialized {
			role = symbol.Declaration
		}
	case specifiers.isExtern && !isInitialized:
		role = symbol.Declaration
	}
	if s.Kind(d.after) == '[' {
		d.pointers++
	}
	own := s.declare(d, specifiers, kind, role)
	if kind == symbol.Variable && s.isClass(own.Qualifier) {
		own.Kind = symbol.Field
	}
	if hasBody {
		s.carried = &cScope{name: specifiers.written, declared: *specifiers}
	}
}

// isClass guesses whether the qualifier of a definition is a class: it is unless the file uses it as a namespace.
func (s *cScanner) isClass(qualifier string) bool {
	_, last := symbol.Split(qualifier)
	for _, using := range s.outline.Usings[:min(len(s.outline.Usings), deepestCScope)] {
		if _, used := symbol.Split(using.Namespace); used == last || strings.HasPrefix(using.Namespace, qualifier+"::") {
			return false
		}
	}
	return qualifier != ""
}
