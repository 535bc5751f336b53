package parser

import (
	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/token"
)

// A nameContext says how to take a "<" after a name.
type nameContext bool

const (
	inType       nameContext = false
	inExpression nameContext = true
)

func (p *parser) atName() bool {
	return p.atIdentifier() || p.language == Cxx && (p.is("::") || p.is("operator"))
}

// name parses a possibly qualified name. It stops before the "::*" of a pointer to a member.
func (p *parser) name(context nameContext) (name ast.Name, ok bool) {
	name.Global = p.accept("::")
	for {
		isTemplate := p.acceptKeyword("template")
		part, ok := p.unqualifiedName()
		if !ok {
			return name, false
		}
		if p.language == Cxx && p.is("<") && part.Text != ast.ConversionName {
			part.Args = p.templateArguments(context && nameContext(!isTemplate))
		}
		name.Parts = append(name.Parts, part)
		if p.language == C || !p.is("::") || p.peek(1) == "*" {
			return name, true
		}
		p.next()
	}
}

func (p *parser) unqualifiedName() (part ast.Part, ok bool) {
	switch {
	case p.atIdentifier():
		return ast.Part{Ident: p.ident()}, true
	case p.is("~") && p.isIdentifierAt(p.pos+1):
		part.Ident = p.ident()
		part.Text += p.next().Text
		return part, true
	case p.isKeyword("operator"):
		return p.operatorName()
	}
	return part, false
}

// operatorName gives a conversion function its type as its one argument.
func (p *parser) operatorName() (part ast.Part, ok bool) {
	if !p.enter() {
		return part, false
	}
	defer p.leave()
	part.Ident = p.ident()
	switch {
	case p.is("new") || p.is("delete"):
		part.Text += " " + p.next().Text
		if p.is("[") && p.peek(1) == "]" {
			part.Text += p.next().Text + p.next().Text
		}
	case p.is("(") || p.is("["):
		part.Text += p.next().Text + p.next().Text
	case p.token().Kind == token.String:
		part.Text += p.next().Text
		if p.atIdentifier() {
			part.Text += p.next().Text
		}
	case p.token().Kind == token.Punctuator && !p.is("::"):
		operator, length := p.operator()
		part.Text += operator
		p.reset(p.pos + length)
	default:
		specs := p.specifiers(inTypeID)
		if specs.typ == nil {
			return part, false
		}
		part.Text = ast.ConversionName
		part.Args = []ast.Node{p.pointerOperators(specs.typ)}
	}
	return part, true
}

// operator returns the punctuator here and how many tokens it takes, which is two for ">>" and ">>=".
func (p *parser) operator() (text string, length int) {
	if p.is(">") {
		if next := p.at(p.pos + 1); next.Flags&token.Spaced == 0 && (next.Text == ">" || next.Text == ">=") {
			return ">" + next.Text, 2
		}
	}
	return p.text(), 1
}

type parsedArgs struct {
	args []ast.Node
	end  int
}

// templateArguments parses the list at a "<", or returns nil and stays there if it is rather a comparison.
func (p *parser) templateArguments(context nameContext) []ast.Node {
	start := p.pos
	parsed, isKnown := p.templateArgs[start]
	if !isKnown {
		parsed = parsedArgs{args: p.argumentList(), end: p.pos}
		if p.templateArgs == nil {
			p.templateArgs = map[int]parsedArgs{}
		}
		p.templateArgs[start] = parsed
	}
	p.reset(parsed.end)
	if parsed.args == nil || context == inExpression && !p.mayEndTemplateID(start) {
		p.reset(start)
		return nil
	}
	return parsed.args
}

// mayEndTemplateID tells f<T>(x) from a < b && c > (d) by what follows, and last by how it is spaced.
func (p *parser) mayEndTemplateID(open int) bool {
	switch p.text() {
	case "(":
		isSpaced := func(i int) bool { return p.at(i).Flags&token.Spaced != 0 }
		return !isSpaced(open) || !isSpaced(p.pos-1) || !isSpaced(p.pos) || p.at(p.pos-2).Text == ">"
	case ">":
		return p.inTemplateArgs
	case "::", "{", ")", ",", ";", "?", ":", "&&", "||", "==", "!=", "]", "=", ".", "...", "":
		return true
	}
	return false
}

func (p *parser) argumentList() (args []ast.Node) {
	if !p.enter() {
		return nil
	}
	outer := p.inTemplateArgs
	defer func() {
		p.inTemplateArgs = outer
		p.leave()
	}()
	p.inTemplateArgs = true
	p.next()
	if p.accept(">") {
		return []ast.Node{}
	}
	for {
		arg := p.templateArgument()
		if arg == nil {
			return nil
		}
		args = append(args, p.expansion(arg))
		if p.accept(">") {
			return args
		}
		if !p.accept(",") {
			return nil
		}
	}
}

func (p *parser) templateArgument() ast.Node {
	start := p.pos
	if typ := p.typeID(); typ != nil && (p.is(",") || p.is(">") || p.is("...")) {
		return typ
	}
	p.reset(start)
	return p.conditional()
}

func (p *parser) expansion(pattern ast.Node) ast.Node {
	if pattern != nil && p.accept("...") {
		return &ast.Expansion{Pattern: pattern}
	}
	return pattern
}
