package parser

import (
	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/token"
)

// appendStatement always advances. A declaration appends each name that it declares.
func (p *parser) appendStatement(list []ast.Node) []ast.Node {
	list = p.appendLabels(list)
	start := p.pos
	switch {
	case p.accept(";") || p.accept("}") || p.atEnd():
		return list
	case p.atBraces():
		return append(list, &ast.Compound{Block: p.next().Block})
	case p.keyword() == otherWord && p.enter():
		statement, isKeyword := p.keywordStatement()
		p.leave()
		if isKeyword {
			return append(list, statement)
		}
	}
	if decls, ok := p.declaration(nil, inBlock); ok {
		return appendDecls(list, decls)
	}
	p.reset(start)
	return append(list, p.expressionStatement())
}

func appendDecls(list []ast.Node, decls []*ast.Decl) []ast.Node {
	for _, d := range decls {
		list = append(list, d)
	}
	return list
}

func (p *parser) appendLabels(list []ast.Node) []ast.Node {
	for {
		switch {
		case p.accept("case"):
			for more := true; more; more = p.accept("...") {
				list = append(list, p.binary(1))
			}
			p.accept(":")
		case p.is("default") && p.peek(1) == ":":
			p.reset(p.pos + 2)
		case p.atIdentifier() && p.peek(1) == ":":
			label := &ast.Decl{Kind: ast.Label, Name: p.simpleName()}
			p.finishSpan(label, p.pos-1)
			p.next()
			list = append(list, label)
		default:
			return list
		}
	}
}

func (p *parser) expressionStatement() ast.Node {
	start := p.pos
	x := p.expression()
	_, isCall := x.(*ast.Call)
	// A call without a semicolon is a macro that is not defined, often the head of a loop.
	if x != nil && (p.accept(";") || isCall && (p.atBraces() || p.token().Kind == token.Identifier) || p.atEnd()) {
		return x
	}
	p.reset(start)
	if p.atIdentifier() && looksLikeMacro(p.text()) && p.at(start+1).Kind == token.Identifier {
		return new(p.simpleName())
	}
	found := &ast.Sequence{}
	for !p.atEnd() && !p.accept(";") {
		isLast := p.atBraces()
		if !p.salvage(found) {
			p.next()
		}
		if isLast {
			break
		}
	}
	return found
}

func (p *parser) keywordStatement() (_ ast.Node, isKeyword bool) {
	control := &ast.Control{}
	switch {
	case p.is("if"):
		p.ifStatement(control)
	case p.accept("while"):
		p.conditionAndBody(control)
	case p.accept("switch") || p.accept("for"):
		control.Parts = append(p.controlHead(nil), p.substatement())
	case p.accept("do"):
		control.Parts = []ast.Node{p.substatement()}
		if p.accept("while") {
			control.Parts = p.controlHead(control.Parts)
			p.accept(";")
		}
	case p.accept("try"):
		control.Parts = p.handlers([]ast.Node{p.substatement()})
	case p.accept("return") || p.accept("co_return"):
		if p.accept(";") {
			return &ast.Return{}, true
		}
		return &ast.Return{X: p.expressionStatement()}, true
	case p.is("goto") && p.isIdentifierAt(p.pos+1):
		p.next()
		jump := &ast.Goto{Label: p.ident()}
		p.accept(";")
		return jump, true
	case p.accept("break") || p.accept("continue"):
		p.accept(";")
	case p.accept("else"):
	case p.atAsm():
		control.Parts = p.asmOperands()
	default:
		return nil, false
	}
	return control, true
}

// ifStatement keeps a chain of else-ifs flat, however long it is.
func (p *parser) ifStatement(control *ast.Control) {
	for p.accept("if") {
		control.IsConstexpr = p.accept("constexpr") || control.IsConstexpr
		p.conditionAndBody(control)
		if !p.accept("else") {
			return
		}
	}
	control.Parts = append(control.Parts, p.substatement())
}

func (p *parser) conditionAndBody(control *ast.Control) {
	earlier := len(control.Parts)
	control.Parts = p.controlHead(control.Parts)
	if len(control.Parts) > earlier {
		control.Conditions = append(control.Conditions, len(control.Parts)-1)
	}
	control.Parts = append(control.Parts, p.substatement())
}

// substatement gives the body of a control statement a scope of its own.
func (p *parser) substatement() ast.Node {
	if p.atBraces() {
		return &ast.Compound{Block: p.next().Block}
	}
	return &ast.Control{Parts: p.appendStatement(nil)}
}

// controlHead appends the declarations and expressions in the parentheses after if, for, while or switch.
func (p *parser) controlHead(parts []ast.Node) []ast.Node {
	if !p.accept("(") {
		return parts
	}
	for !p.accept(")") && !p.atEnd() && !p.atBraces() {
		if p.accept(";") || p.accept(",") || p.accept("]") {
			continue
		}
		start := p.pos
		if decls := p.conditionDeclaration(); decls != nil {
			parts = appendDecls(parts, decls)
			continue
		}
		p.reset(start)
		parts = append(parts, p.listItem(p.expression))
	}
	return parts
}

func (p *parser) conditionDeclaration() (decls []*ast.Decl) {
	start := p.pos
	specs := p.specifiers(inBlock)
	if specs.typ == nil {
		return nil
	}
	for more := true; more; more = p.accept(",") {
		d := p.initDeclarator(&specs, inBlock, start)
		if d == nil || d.Kind == ast.Function {
			return nil
		}
		if p.accept(":") {
			d.Specifiers |= ast.RangeInit
			d.Args = []ast.Node{p.listItem(p.assignment)}
		}
		decls = append(decls, d)
	}
	// Without a keyword, a && b(c) and a & b are expressions, as is all else that has no "=".
	first := decls[0]
	_, isPlain := first.Type.(*ast.NamedType)
	isCertain := specs.hasKeyword || isPlain || len(first.Args) > 0 && !first.Is(ast.DirectInit)
	if !isCertain || !p.is(";") && !p.is(")") {
		return nil
	}
	return decls
}

func (p *parser) handlers(parts []ast.Node) []ast.Node {
	if !p.enter() {
		return parts
	}
	defer p.leave()
	for p.acceptKeyword("catch") {
		handler := &ast.Control{}
		var function ast.FunctionType
		if p.is("(") && p.parameters(&function) {
			handler.Parts = appendDecls(nil, function.Parameters)
		}
		handler.Parts = append(handler.Parts, p.substatement())
		parts = append(parts, handler)
	}
	return parts
}

// asmOperands finds the expressions in "constraint" (expression).
func (p *parser) asmOperands() (operands []ast.Node) {
	for !p.atEnd() && !p.accept(";") {
		if p.next().Kind == token.String && p.is("(") {
			operands = append(operands, p.arguments()...)
		}
	}
	return operands
}
