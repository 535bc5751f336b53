package cscan

import (
	"github.com/tine-search/tine/internal/lang/cxx/ctoken"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// function outlines a declarator that parameters follow.
func (s *cScanner) function(d *cDeclarator, specifiers *cSpecifiers, hasBody bool) {
	inClass := s.scope().kind == symbol.Class
	if !specifiers.hasType && d.spelled == "" && !s.isConstructor(d) {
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
	own := s.declare(d, specifiers, symbol.Function, symbol.Declaration)
	if inClass && own.Flags&symbol.Friend == 0 || !inClass && s.isClass(own.Qualifier) {
		own.Kind = symbol.Method
	}
	if hasBody {
		own.Role = symbol.Definition
	}
	own.Signature = s.signature(d.after)
	for i := s.After(d.after); i < len(s.List) && s.Kind(i) != ':' && s.Kind(i) != ','; i = s.After(i) {
		switch {
		case s.Is(i, "override") || s.Is(i, "final"):
			own.Flags |= symbol.Virtual | symbol.Overrides
		case s.Is(i, "const"):
			own.Signature.Hash ^= symbol.ConstMethod
		case s.Kind(i) == '=' && s.Kind(i+1) == ctoken.Statement:
			own.Role = symbol.Definition // = default, = delete
		case s.Kind(i) == ctoken.Arrow:
			end := i + 1
			for end < len(s.List) && s.Kind(end) != '=' && !s.Is(end, "override") && !s.Is(end, "final") && !s.Is(end, "requires") {
				end = s.After(end)
			}
			own.Type = s.typeText(i+1, min(end, len(s.List)))
			i = end - 1
			d.after = len(s.List)
		}
	}
}

func (s *cScanner) isConstructor(d *cDeclarator) bool {
	if d.first == d.name {
		return s.scope().kind == symbol.Class && s.Is(d.name, s.scope().name)
	}
	return string(s.Bytes(s.BeforeArguments(d.name-2))) == string(s.Bytes(d.name))
}

// areArguments says whether parentheses hold the arguments of a variable's constructor rather than parameters.
func (s *cScanner) areArguments(open int) bool {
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
				return !s.pointerDeclarator(after) && !s.isAnnotation(i)
			}
		}
	}
	return false
}

// signature counts and hashes the parameters that open at a token.
func (s *cScanner) signature(open int) symbol.Signature {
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
		if signature.Accepted = min(signature.Accepted+1, symbol.AnyNumber-1); !isOptional {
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
