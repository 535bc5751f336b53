package parser

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/token"
)

// function parses what follows a function's declarator.
func (p *parser) function(d *ast.Decl, start int) bool {
	d.Kind = ast.Function
	function := d.FunctionType()
	if last := d.Name.Last(); last.Text == ast.ConversionName {
		function.Result = last.Args[0]
		last.Args = nil
	} else if function.Result == nil && (last.Text == p.className && !d.Name.IsQualified() || repeatsQualifier(&d.Name)) {
		d.Specifiers |= ast.Constructor
	}
	if p.language == C {
		p.oldStyleParameters(function)
	}
	p.functionSpecifiers(d)
	p.finishHead(d, start)
	if p.accept("=") {
		d.Specifiers |= map[string]ast.Specifiers{"0": ast.Pure, "delete": ast.Deleted, "default": ast.Defaulted}[p.text()]
		return p.next().Kind != token.EOF && d.Is(ast.Pure|ast.Deleted|ast.Defaulted)
	}
	isTry := p.acceptKeyword("try")
	if p.accept(":") && !p.memberInitializers(d) {
		return false
	}
	if p.atBraces() {
		d.Specifiers |= ast.Defined
		d.Body = &ast.Body{Block: p.next().Block}
	}
	if isTry {
		function.Clauses = append(function.Clauses, p.handlers(nil)...)
	}
	return true
}

func (p *parser) functionSpecifiers(d *ast.Decl) {
	function := d.FunctionType()
	for before := -1; before != p.pos; {
		before = p.pos
		if p.accept("override") {
			d.Specifiers |= ast.Override
		}
		if p.accept("final") {
			d.Specifiers |= ast.Override | ast.Final
		}
		if clause := p.requiresClause(); clause != nil {
			d.Constraint = clause
		}
		p.skipTrailingMacros()
		p.functionQualifier(function)
	}
}

func (p *parser) memberInitializers(d *ast.Decl) bool {
	for more := true; more; more = p.accept(",") {
		target := p.typeName()
		if target == nil || !p.is("(") && !p.atBraces() {
			return false
		}
		d.Args = append(d.Args, p.call(target))
		p.accept("...")
	}
	return true
}

// oldStyleParameters parses the declarations between `f(a, b)` and its body.
func (p *parser) oldStyleParameters(function *ast.FunctionType) {
	isTyped := func(d *ast.Decl) bool {
		named, isNamed := d.Type.(*ast.NamedType)
		return !isNamed || named.Elaborated || d.Ident() != nil
	}
	count := len(function.Parameters)
	if count == 0 || count > maxOldStyleParameters || slices.ContainsFunc(function.Parameters, isTyped) || !p.enter() {
		return
	}
	defer p.leave()
	start := p.pos
	var declared []*ast.Decl
	for ok := true; ok && len(declared) < len(function.Parameters) && p.token().Kind == token.Identifier; {
		declared, ok = p.simpleDeclaration(declared, inBlock, p.pos)
	}
	if !p.atBraces() {
		p.reset(start)
		return
	}
	for i, parameter := range function.Parameters {
		name := &parameter.Type.(*ast.NamedType).Name
		at := slices.IndexFunc(declared, func(d *ast.Decl) bool { return d.Text() == name.Last().Text })
		if at < 0 {
			offset := name.Last().Offset
			function.Parameters[i] = &ast.Decl{Kind: ast.Parameter, Name: *name, Type: ast.Int, Start: offset, End: offset + 1}
			continue
		}
		declared[at].Kind = ast.Parameter
		function.Parameters[i] = declared[at]
		function.Clauses = append(function.Clauses, name)
	}
}

func (p *parser) lambda() ast.Node {
	lambda := &ast.Lambda{}
	copies := map[string]bool{"": p.peek(1) == "="}
	for p.next(); !p.accept("]"); {
		if p.atIdentifier() {
			copies[p.text()] = p.at(p.pos-1).Text != "&"
		}
		switch {
		case p.atEnd() || p.is(";"):
			return nil
		case !p.atIdentifier():
			p.next()
		case p.peek(1) == "=" || p.peek(1) == "{" || p.peek(1) == "(":
			lambda.Captures = append(lambda.Captures, p.initCapture())
		default:
			lambda.Captures = append(lambda.Captures, new(p.simpleName()))
		}
	}
	function := &ast.FunctionType{Result: &ast.AutoType{}}
	d := &ast.Decl{Kind: ast.Function, Specifiers: ast.Defined, Type: function}
	if p.is("<") {
		parameters, _ := p.templateParameters()
		d.Templates = [][]*ast.Decl{parameters}
	}
	if p.is("(") && !p.parameters(function) {
		return nil
	}
	p.lambdaSpecifiers(function, copies)
	p.functionSpecifiers(d)
	if !p.atBraces() {
		return nil
	}
	d.Body = &ast.Body{Block: p.next().Block}
	lambda.Function = d
	return lambda
}

func (p *parser) lambdaSpecifiers(function *ast.FunctionType, copies map[string]bool) {
	function.Copies = copies
	for {
		if p.accept("mutable") {
			function.Copies = nil
		} else if !p.accept("constexpr") && !p.accept("consteval") && !p.functionQualifier(function) {
			return
		}
	}
}

func (p *parser) initCapture() *ast.Decl {
	start := p.pos
	d := &ast.Decl{Kind: ast.Variable, Type: &ast.AutoType{}}
	if p.at(start-1).Text == "&" {
		d.Type = &ast.ReferenceType{Elem: d.Type}
	}
	d.Name = p.simpleName()
	p.initializer(d, inBlock)
	p.finishSpan(d, start)
	return d
}
