package cscan

import (
	"github.com/tine-search/tine/internal/lang/cxx/ctoken"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// function outlines a declarator that is followed by parameters.
func (s *scanner) function(d *declarator, specifiers *declSpecifiers, hasBody bool) {
	inClass := s.scope().kind == symbol.Class
	if !specifiers.hasType && d.specialName == "" && !s.isConstructor(d) {
		if d.first == d.name && ctoken.IsMacroLike(s.Bytes(d.name)) {
			s.macroStatement(d.name, hasBody)
			return
		}
		if !hasBody {
			return // a call, in a fragment of some function
		}
	}
	if specifiers.flags&symbol.Friend != 0 && d.first != d.name {
		return // it names a function of another scope, and declares nothing
	}
	sym := s.declare(d, specifiers, symbol.Function, symbol.Declaration)
	if inClass && sym.Flags&symbol.Friend == 0 || !inClass && s.isClass(sym.Qualifier) {
		sym.Kind = symbol.Method
	}
	if hasBody {
		sym.Role = symbol.Definition
	}
	sym.Signature = s.signature(d.after)
	s.functionSuffix(d, sym)
}

// functionSuffix reads what follows the parameters: const, override, = default and a trailing return type.
func (s *scanner) functionSuffix(d *declarator, sym *symbol.Symbol) {
	for i := s.After(d.after); i < len(s.List) && s.Kind(i) != ':' && s.Kind(i) != ','; i = s.After(i) {
		switch {
		case s.isVirtSpecifier(i):
			sym.Flags |= symbol.Virtual | symbol.Overrides
		case s.Is(i, "const"):
			sym.Signature.Hash ^= symbol.ConstMethod
		case s.Kind(i) == '=' && s.Kind(i+1) == ctoken.Statement:
			sym.Role = symbol.Definition // = default, = delete
		case s.Kind(i) == ctoken.Arrow:
			end := i + 1
			for end < len(s.List) && s.Kind(end) != '=' && !s.isVirtSpecifier(end) && !s.Is(end, "requires") {
				end = s.After(end)
			}
			sym.Type = s.typeText(i+1, min(end, len(s.List)))
			i = end - 1
			d.after = len(s.List)
		}
	}
}

func (s *scanner) isVirtSpecifier(i int) bool { return s.Is(i, "override") || s.Is(i, "final") }

func (s *scanner) isConstructor(d *declarator) bool {
	if d.first == d.name {
		return s.scope().kind == symbol.Class && s.Is(d.name, s.scope().name)
	}
	return string(s.Bytes(s.BeforeArguments(d.name-2))) == string(s.Bytes(d.name))
}

// areArguments reports whether parentheses hold the arguments of a variable's constructor rather than parameters.
func (s *scanner) areArguments(open int) bool {
	end := s.Match(open)
	for i := open + 1; i < end; i = s.NextComma(i, end) + 1 {
		switch s.Kind(i) {
		case ctoken.Literal, '&', '*', '-', '!', ctoken.Skipped, ctoken.New, ctoken.Statement, ctoken.Cast:
			return true
		case '[':
			return s.Kind(i+1) != '['
		case ctoken.Identifier:
			after, _ := s.AfterName(i)
			switch s.Kind(after) {
			case '.', ctoken.Arrow, '+', '-', '|', '/', ctoken.Compound, ctoken.Skipped:
				return true
			case '(':
				return !s.pointerDeclarator(after) && !s.isAttributeMacro(i)
			}
		}
	}
	return false
}

// signature counts and hashes the parameters that open at a token.
func (s *scanner) signature(open int) symbol.Signature {
	var signature symbol.Signature
	end := min(s.Match(open), len(s.List))
	if end == open+2 && s.Is(open+1, "void") {
		return signature
	}
	hash := uint32(0)
	isVariadic := false
	for i := open + 1; i < end; {
		comma := s.NextComma(i, end)
		isOptional := false
		hasType := false
		for ; i < comma && !isOptional; i++ {
			switch kind := s.Kind(i); kind {
			case '=':
				isOptional = true
			case ctoken.Ellipsis:
				isOptional = true
				isVariadic = true
			case ctoken.Identifier, ctoken.Builtin:
				// Qualifiers, template arguments and the parameter's own name vary between declarations of one function.
				after := s.AfterArguments(i + 1)
				if s.Kind(after) != ctoken.Scope && (kind == ctoken.Builtin || !hasType) && !s.Is(i, "int") {
					hash = hash*31 + uint32(symbol.HashName(s.Bytes(i)))
				}
				hasType = hasType || s.Kind(after) != ctoken.Scope
				i = after - 1
			case '*', '&', ctoken.AndAnd:
				hash = hash*31 + uint32(kind)
			case '(', '[':
				i = s.Match(i)
			}
		}
		hash = hash*31 + ','
		signature.Accepted = min(signature.Accepted+1, symbol.AnyNumber-1)
		if !isOptional {
			signature.Required = signature.Accepted
		}
		i = comma + 1
	}
	if isVariadic {
		signature.Accepted = symbol.AnyNumber
	}
	signature.Hash = uint16(hash^hash>>15) &^ symbol.ConstMethod
	return signature
}
