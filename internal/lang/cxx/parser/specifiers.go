package parser

import (
	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/token"
)

// A position is where in the grammar a declaration or a type stands.
type position uint8

const (
	atNamespace position = iota
	inClass
	inBlock
	inParameter
	inTypeID
)

// declSpecs is what stands before the declarators.
type declSpecs struct {
	typ   ast.Node
	flags ast.Specifiers
	// tag is a class or enum that they define or declare.
	tag *ast.Decl
	// hasKeyword says that they cannot be the start of an expression.
	hasKeyword bool
}

func (p *parser) specifiers(where position) (specs declSpecs) {
	var builtin builtinType
	isConst := false
	for more := true; more; {
		switch word := p.keyword(); word {
		case specifierWord:
			p.storageSpecifier(&specs)
		case constWord:
			p.next()
			isConst = true
			specs.hasKeyword = true
		case builtinWord:
			builtin.add(p.next().Text)
			specs.typ = builtin.result()
			specs.hasKeyword = specs.hasKeyword || !p.is("(")
		case tagWord, typeWord:
			more = p.keywordType(&specs, word)
		default:
			more = p.namedType(&specs, where)
		}
	}
	if isConst && specs.typ != nil {
		specs.typ = &ast.ConstType{Elem: specs.typ}
	}
	return specs
}

func (p *parser) storageSpecifier(specs *declSpecs) {
	word := p.next().Text
	if word != "explicit" || p.peek(1) != "false" || p.peek(2) != ")" {
		specs.flags |= specifierWords[word]
	}
	specs.hasKeyword = true
	if word == "explicit" && p.is("(") || word == "extern" && p.token().Kind == token.String {
		p.skipToken()
	}
}

// namedType takes a name as the type, unless it is what is being declared.
func (p *parser) namedType(specs *declSpecs, where position) bool {
	if specs.typ != nil {
		return where != inTypeID && p.skipUnknownMacro(specs)
	}
	if !p.atName() || p.isKeyword("operator") {
		return false
	}
	if p.language == C && where <= inBlock && specs.hasKeyword && (p.peek(1) == ";" || p.peek(1) == "=") {
		specs.typ = ast.Int // Old C leaves it out, as in `register i;`.
		return false
	}
	start := p.pos
	name, ok := p.name(inType)
	if !ok || where <= inClass && p.namesFunction(&name) {
		p.reset(start)
		return false
	}
	specs.typ = &ast.NamedType{Name: name}
	return true
}

// namesFunction says whether a name that no type precedes is that of a constructor, a macro or an old-style function.
func (p *parser) namesFunction(name *ast.Name) bool {
	if last := name.Last().Text; last == ast.ConversionName || last[0] == '~' {
		return true
	}
	isParenthesizedName := p.isIdentifierAt(p.pos+1) && p.peek(2) == ")" && p.peek(3) == "("
	return p.is("(") && !isParenthesizedName && !p.atNestedPointer()
}

// skipUnknownMacro passes over the extra name in `API Type f()` or `int API f()`.
func (p *parser) skipUnknownMacro(specs *declSpecs) bool {
	if !p.atIdentifier() {
		return false
	}
	next := p.at(p.pos + 1)
	continues := p.keywordAt(p.pos+1) < otherWord && next.Kind == token.Identifier || next.Text == "*" || next.Text == "&"
	if named, isNamed := specs.typ.(*ast.NamedType); isNamed && looksLikeMacro(named.Last().Text) && !named.Elaborated {
		isConstructor := p.text() == p.className && next.Text == "("
		if continues && !looksLikeMacro(next.Text) || isConstructor {
			specs.typ = nil
			return true
		}
	}
	isAttribute := looksLikeMacro(next.Text) && (p.peek(2) == ";" || p.peek(2) == "=")
	if continues && !isAttribute && looksLikeMacro(p.text()) {
		p.next()
		return true
	}
	return false
}

func (p *parser) keywordType(specs *declSpecs, word wordClass) bool {
	start := p.pos
	var typ ast.Node
	switch {
	case word == tagWord:
		typ = p.tagType(specs)
		specs.hasKeyword = true
	case p.accept("auto") || p.accept("__auto_type"):
		typ = &ast.AutoType{}
		specs.hasKeyword = true
	case p.accept("typename"):
		typ = p.typeName()
	case p.is("_Atomic") && p.peek(1) != "(":
		p.next()
		return true
	default:
		typ = p.decltype()
	}
	if typ == nil {
		p.reset(start)
		return false
	}
	specs.typ = typ
	return true
}

func (p *parser) typeName() ast.Node {
	if p.keyword() == typeWord {
		return p.decltype()
	}
	name, ok := p.name(inType)
	if !ok {
		return nil
	}
	return &ast.NamedType{Name: name}
}

// decltype parses decltype(x), typeof(x) and _Atomic(T), with any "::name" after it.
func (p *parser) decltype() ast.Node {
	word := p.next().Text
	if !p.is("(") {
		return nil
	}
	if p.peek(1) == "auto" && p.peek(2) == ")" {
		p.reset(p.pos + 3)
		return &ast.AutoType{IsDecltype: true}
	}
	typ := &ast.Decltype{IsTypeof: word != "decltype" && word != "__decltype"}
	typ.IsUnderlying = word == "__underlying_type"
	if typ.IsTypeof {
		typ.X = p.parenthesizedType()
	}
	if typ.X == nil {
		paren, isParen := p.parenthesized().(*ast.Paren)
		if !isParen {
			return nil
		}
		typ.X = paren.X
	}
	if p.language == C || !p.is("::") || !p.isIdentifierAt(p.pos+1) && p.peek(1) != "template" {
		return typ
	}
	name, ok := p.name(inType)
	if !ok {
		return nil
	}
	name.Global = false
	name.Prefix = typ
	return &ast.NamedType{Name: name}
}

// typeID parses a type that declares no name.
func (p *parser) typeID() ast.Node {
	typ, _ := p.definingTypeID()
	return typ
}

// definingTypeID also returns the class or enum that the type defines, if any.
func (p *parser) definingTypeID() (typ ast.Node, tag *ast.Decl) {
	if !p.enter() {
		return nil, nil
	}
	defer p.leave()
	specs := p.specifiers(inTypeID)
	if specs.typ == nil || specs.flags != 0 {
		return nil, nil
	}
	var d ast.Decl
	if !p.declarator(&d, specs.typ, inTypeID) {
		return nil, nil
	}
	return d.Type, specs.tag
}

// parenthesizedType parses "(type)", or stays where it is.
func (p *parser) parenthesizedType() ast.Node {
	start := p.pos
	if p.accept("(") {
		if typ := nested(p, p.typeID); typ != nil && p.accept(")") {
			return typ
		}
	}
	p.reset(start)
	return nil
}
