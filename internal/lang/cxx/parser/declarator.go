package parser

import (
	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/token"
)

// declarator sets the name and the type of a declaration, given the type that its specifiers name.
func (p *parser) declarator(d *ast.Decl, typ ast.Node, where position) bool {
	if !p.enter() {
		return false
	}
	defer p.leave()
	if typ != nil {
		typ = p.pointerOperators(typ)
	}
	if where != inTypeID && p.is("...") && (where != inParameter || p.peek(1) != ")" || mayBePack(typ)) {
		p.next()
		d.Specifiers |= ast.Pack
	}
	if p.atNestedDeclarator(where) {
		return p.nestedDeclarator(d, typ, where)
	}
	if where != inTypeID && (p.atName() || p.is("~")) {
		name, ok := p.name(inType)
		if !ok {
			return false
		}
		d.Name = name
	}
	if d.Ident() == nil && where < inParameter && (where != inClass || !p.is(":")) {
		return false
	}
	var ok bool
	d.Type, ok = p.suffixes(typ, where)
	return ok
}

// mayBePack tells `Ts...` from the `int...` of a variadic function.
func mayBePack(typ ast.Node) bool {
	_, isBuiltin := typ.(ast.Builtin)
	return !isBuiltin
}

func (p *parser) pointerOperators(typ ast.Node) ast.Node {
	for range maxDepth {
		switch {
		case p.accept("*"):
			typ = &ast.PointerType{Elem: typ}
		case p.is("&") || p.is("&&"):
			typ = &ast.ReferenceType{Elem: typ, IsRValue: p.next().Text == "&&"}
		case p.keyword() == constWord:
			p.next()
			typ = &ast.ConstType{Elem: typ}
		case p.atMacroAfterPointer():
			p.next()
		default:
			class := p.memberPointer()
			if class == nil {
				return typ
			}
			typ = &ast.PointerType{Elem: typ, Class: class}
		}
	}
	return typ
}

// atMacroAfterPointer is true at the second word of `char *RESTRICT name`.
func (p *parser) atMacroAfterPointer() bool {
	return p.pos > 0 && p.at(p.pos-1).Text == "*" && p.atIdentifier() && looksLikeMacro(p.text()) &&
		p.isIdentifierAt(p.pos+1) && !looksLikeMacro(p.peek(1))
}

// memberPointer parses "Class::*", or stays where it is.
func (p *parser) memberPointer() *ast.Name {
	if p.language == C || !p.atIdentifier() || p.peek(1) != "::" && p.peek(1) != "<" {
		return nil
	}
	start := p.pos
	if class, ok := p.name(inType); ok && p.accept("::") && p.accept("*") {
		return &class
	}
	p.reset(start)
	return nil
}

// atNestedPointer is true at the first parenthesis of `(*name)(...)` or `(&name)[...]`.
func (p *parser) atNestedPointer() bool {
	if !p.is("(") {
		return false
	}
	start := p.pos
	p.next()
	isPointer := p.is("*") || p.is("&") || p.is("&&") || p.is("^") || p.memberPointer() != nil
	p.reset(start)
	if !isPointer {
		return false
	}
	after := p.at(p.afterBrackets(start)).Text
	return after == "(" || after == "["
}

func (p *parser) atNestedDeclarator(where position) bool {
	switch {
	case !p.is("("):
		return false
	case where <= inClass || p.atNestedPointer():
		return true
	}
	isName := p.isIdentifierAt(p.pos+1) && p.peek(2) == ")" && p.peek(3) == "("
	return where == inParameter && (isName || p.peek(1) == "*")
}

// nestedDeclarator reads what follows the parentheses first, since that applies to the type first.
func (p *parser) nestedDeclarator(d *ast.Decl, typ ast.Node, where position) bool {
	inner := p.pos + 1
	p.reset(p.afterBrackets(p.pos))
	typ, ok := p.suffixes(typ, inClass)
	end := p.pos
	p.reset(inner)
	if p.is("^") || p.atIdentifier() && p.peek(1) == "*" {
		p.next()
	}
	if where == inBlock {
		where = inClass
	}
	ok = ok && nested(p, func() bool { return p.declarator(d, typ, where) }) && p.is(")")
	p.reset(end)
	return ok
}

// suffixes parses array bounds and parameters. It leaves a variable's arguments in parentheses.
func (p *parser) suffixes(typ ast.Node, where position) (_ ast.Node, ok bool) {
	if p.is("(") {
		start := p.pos
		function := p.functionType(typ)
		if function != nil && (where != inBlock || declaresFunction(function)) {
			return function, true
		}
		p.reset(start)
		return typ, where == atNamespace || where == inBlock
	}
	if !p.is("[") || !p.enter() {
		return typ, true
	}
	defer p.leave()
	array := &ast.ArrayType{}
	end := p.afterBrackets(p.pos)
	p.next()
	if !p.is("]") {
		array.Length = nested(p, p.expression)
	}
	p.reset(end)
	array.Elem, ok = p.suffixes(typ, inTypeID)
	return array, ok
}

// declaresFunction says whether what could be a local variable with arguments is better read as a function.
func declaresFunction(function *ast.FunctionType) bool {
	if len(function.Parameters) == 0 {
		return true
	}
	for _, parameter := range function.Parameters {
		switch typ := parameter.Type.(type) {
		case ast.Builtin, *ast.ConstType:
			return true
		case *ast.NamedType:
			if parameter.Ident() != nil {
				return true
			}
		case *ast.PointerType:
			if named, isNamed := typ.Elem.(*ast.NamedType); !isNamed || named.Elaborated || parameter.Ident() == nil {
				return true
			}
		}
	}
	return false
}

func (p *parser) functionType(result ast.Node) *ast.FunctionType {
	function := &ast.FunctionType{Result: result}
	if !nested(p, func() bool { return p.parameters(function) }) {
		return nil
	}
	for p.functionQualifier(function) {
	}
	return function
}

func (p *parser) parameters(function *ast.FunctionType) bool {
	p.next()
	if p.is("void") && p.peek(1) == ")" {
		p.next()
	}
	for !p.accept(")") {
		if p.accept("...") {
			function.IsVariadic = true
			continue
		}
		parameter := p.parameter(ast.Parameter)
		if parameter == nil || !p.accept(",") && !p.is(")") && !p.is("...") {
			return false
		}
		function.Parameters = append(function.Parameters, parameter)
	}
	return true
}

func (p *parser) parameter(kind ast.DeclKind) *ast.Decl {
	start := p.pos
	specs := p.specifiers(inParameter)
	d := &ast.Decl{Kind: kind}
	if specs.typ == nil || !p.declarator(d, specs.typ, inParameter) {
		return nil
	}
	p.skipTrailingMacros()
	if p.accept("=") {
		value := p.assignment()
		if value == nil {
			return nil
		}
		d.Args = []ast.Node{value}
	}
	p.finishSpan(d, start)
	return d
}

func (p *parser) functionQualifier(function *ast.FunctionType) bool {
	switch {
	case p.keyword() == constWord:
		p.next()
		function.IsConst = true
	case p.language == C:
		return false
	case p.is("&") && p.endsQualifier(), p.is("&&") && p.endsQualifier():
		function.Ref = ast.LValueOnly
		if p.next().Text == "&&" {
			function.Ref = ast.RValueOnly
		}
	case p.accept("noexcept") || p.accept("throw"):
		if p.is("(") {
			function.Clauses = append(function.Clauses, p.arguments()...)
		}
	case p.is("->") && p.peek(1) != "":
		return p.trailingResult(function)
	default:
		return false
	}
	return true
}

// endsQualifier tells a ref-qualifier from the operator in f(x) && y.
func (p *parser) endsQualifier() bool {
	switch p.peek(1) {
	case ";", "{", "=", "->", "noexcept", "override", "final", "requires", ">", ")", ",":
		return true
	}
	return false
}

func (p *parser) trailingResult(function *ast.FunctionType) bool {
	start := p.pos
	p.next()
	_, isAuto := function.Result.(*ast.AutoType)
	if result := p.typeID(); result != nil && isAuto {
		function.Result = result
		function.IsTrailing = true
		return true
	}
	p.reset(start)
	return false
}

// skipTrailingMacros passes over asm labels, and attributes behind macros that are not defined.
func (p *parser) skipTrailingMacros() {
	for p.atAsm() || p.atIdentifier() && looksLikeMacro(p.text()) && p.peek(1) != "*" {
		p.next()
		if p.is("(") {
			p.skipToken()
		}
	}
}

func (p *parser) atAsm() bool {
	return p.token().Kind == token.Identifier && (p.is("asm") || p.is("__asm") || p.is("__asm__"))
}
