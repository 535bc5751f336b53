package parser

import (
	"cmp"
	"strconv"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
)

// A templateHead is the template<...> lists before a declaration.
type templateHead struct {
	lists           [][]*ast.Decl
	constraint      ast.Node
	isInstantiation bool
}

func (h *templateHead) applyTo(d *ast.Decl) {
	d.Templates = h.lists
	d.Constraint = both(h.constraint, d.Constraint)
	if d.Kind == ast.Function {
		inventParameters(d)
	}
	if h.isInstantiation {
		d.Specifiers |= ast.Instantiation
	}
}

// both joins constraints, of which either may be nil.
func both(x, y ast.Node) ast.Node {
	if x == nil || y == nil {
		return cmp.Or(x, y)
	}
	return &ast.Binary{Operator: "&&", X: x, Y: y}
}

// inventParameters makes a template of a function with parameters that are auto.
func inventParameters(d *ast.Decl) {
	for i, parameter := range d.FunctionType().Parameters {
		base := baseOf(&parameter.Type)
		if _, isAuto := (*base).(*ast.AutoType); !isAuto {
			continue
		}
		name := impliedName("auto:"+strconv.Itoa(i), d.Ident().File)
		*base = &ast.NamedType{Name: name}
		if d.TemplateParameters() == nil {
			d.Templates = append(d.Templates, nil)
		}
		own := &d.Templates[len(d.Templates)-1]
		*own = append(*own, &ast.Decl{Kind: ast.TypeParameter, Name: name, Specifiers: parameter.Specifiers & ast.Pack})
	}
}

// baseOf returns where a type has what its pointers, references and const apply to.
func baseOf(typ *ast.Node) *ast.Node {
	switch n := (*typ).(type) {
	case *ast.ConstType:
		return baseOf(&n.Elem)
	case *ast.PointerType:
		return baseOf(&n.Elem)
	case *ast.ReferenceType:
		return baseOf(&n.Elem)
	}
	return typ
}

// deductionGuide parses `Name(parameters) -> Name<arguments>` as a function that no lookup finds.
func (p *parser) deductionGuide() *ast.Decl {
	class := p.simpleName()
	function := p.functionType(&ast.AutoType{})
	if function == nil || !function.IsTrailing {
		return nil
	}
	function.Clauses = append(function.Clauses, &ast.NamedType{Name: class})
	name := impliedName(ast.GuidePrefix+class.Last().Text, class.Last().File)
	return &ast.Decl{Kind: ast.Function, Name: name, Type: function}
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
		head.constraint = p.requiresClause()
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

// requiresClause returns nil if there is none.
func (p *parser) requiresClause() ast.Node {
	if p.language == C || !p.accept("requires") {
		return nil
	}
	c := p.newChain(p.conjunction())
	for p.accept("||") {
		c.extend(&ast.Binary{Operator: "||", X: c.node, Y: p.conjunction()})
	}
	return c.result()
}

func (p *parser) conjunction() ast.Node {
	c := p.newChain(p.constraint())
	for p.accept("&&") {
		c.extend(&ast.Binary{Operator: "&&", X: c.node, Y: p.constraint()})
	}
	return c.result()
}

func (p *parser) constraint() ast.Node {
	if !p.atName() || p.is("requires") {
		return cmp.Or[ast.Node](p.primary(), &ast.Sequence{})
	}
	if name, ok := p.name(inType); ok {
		return &name
	}
	return &ast.Sequence{}
}

// requiresExpression makes a lambda of requires (parameters) { requirements }, which has the same scopes.
func (p *parser) requiresExpression() ast.Node {
	p.next()
	function := &ast.FunctionType{Result: ast.Bool}
	if p.is("(") && !nested(p, func() bool { return p.parameters(function) }) || !p.atBraces() {
		return nil
	}
	d := &ast.Decl{Kind: ast.Function, Type: function, Body: &ast.Body{Block: p.next().Block}}
	return &ast.Unary{Operator: "requires", X: &ast.Lambda{Function: d}}
}
