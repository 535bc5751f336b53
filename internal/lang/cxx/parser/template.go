package parser

import "github.com/tine-search/tine/internal/lang/cxx/ast"

// A templateHead is the template<...> lists before a declaration.
type templateHead struct {
	lists           [][]*ast.Decl
	isInstantiation bool
}

func (h *templateHead) applyTo(d *ast.Decl) {
	d.Templates = h.lists
	if h.isInstantiation {
		d.Specifiers |= ast.Instantiation
	}
}

func (p *parser) templateHeads(head *templateHead) bool {
	for p.acceptKeyword("template") {
		if !p.is("<") {
			head.isInstantiation = true
			return true
		}
		parameters, ok := p.templateParameters()
		if !ok {
			return false
		}
		head.lists = append(head.lists, parameters)
		p.requiresClause()
	}
	return true
}

func (p *parser) templateParameters() (parameters []*ast.Decl, ok bool) {
	if !p.enter() {
		return nil, false
	}
	outer := p.inTemplateArgs
	defer func() {
		p.inTemplateArgs = outer
		p.leave()
	}()
	p.inTemplateArgs = true
	for p.next(); !p.accept(">"); {
		parameter := p.templateParameter()
		if parameter == nil || !p.accept(",") && !p.is(">") {
			return nil, false
		}
		parameters = append(parameters, parameter)
	}
	return parameters, true
}

func (p *parser) templateParameter() *ast.Decl {
	start := p.pos
	d := &ast.Decl{Kind: ast.TypeParameter}
	if p.accept("template") {
		parameters, ok := p.templateParameters()
		if !ok {
			return nil
		}
		d.Templates = [][]*ast.Decl{parameters}
	}
	isQualifiedType := p.peek(1) == "::" || p.isIdentifierAt(p.pos+1) && (p.peek(2) == "::" || p.peek(2) == "<")
	if isQualifiedType || !p.accept("typename") && !p.accept("class") {
		return p.parameter(ast.ValueParameter)
	}
	if p.accept("...") {
		d.Specifiers = ast.Pack
	}
	if p.atIdentifier() {
		d.Name = p.simpleName()
	}
	if p.accept("=") {
		typ := p.typeID()
		if typ == nil {
			return nil
		}
		d.Args = []ast.Node{typ}
	}
	p.finishSpan(d, start)
	return d
}

// requiresClause parses constraints. They are searched for names, but not checked.
func (p *parser) requiresClause() ast.Node {
	if p.language == C || !p.accept("requires") || !p.enter() {
		return nil
	}
	defer p.leave()
	clause := &ast.Sequence{}
	for more := true; more; more = p.accept("&&") || p.accept("||") {
		var part ast.Node
		switch {
		case p.is("("):
			part = p.parenthesized()
		case p.atIdentifier() && !p.is("requires"):
			part = p.typeName()
		default:
			part = p.primary()
		}
		if part != nil {
			clause.Parts = append(clause.Parts, part)
		}
	}
	return clause
}

// requiresExpression makes a lambda of requires (parameters) { requirements }, which has the same scopes.
func (p *parser) requiresExpression() ast.Node {
	p.next()
	function := &ast.FunctionType{Result: ast.Bool}
	if p.is("(") && !nested(p, func() bool { return p.parameters(function) }) || !p.atBraces() {
		return nil
	}
	d := &ast.Decl{Kind: ast.Function, Type: function, Body: &ast.Body{Block: p.next().Block}}
	return &ast.Sequence{Parts: []ast.Node{&ast.Lambda{Function: d}}}
}
