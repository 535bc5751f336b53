package parser

import (
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/token"
)

func (p *parser) primary() ast.Node {
	switch t := *p.token(); {
	case t.Kind == token.Number || t.Kind == token.Char:
		p.next()
		if at := strings.IndexByte(t.Text, '_'); at > 0 && t.Kind == token.Number {
			return userNumber(t, at)
		}
		return &ast.Literal{Text: t.Text, Kind: t.Kind}
	case t.Kind == token.String:
		return p.stringLiteral()
	case t.Text == "(":
		return p.parenthesized()
	case t.Text == "[" && p.language == Cxx:
		return nested(p, p.lambda)
	case t.Text == "__builtin_offsetof":
		return p.offsetof()
	case t.Text == "requires" && p.language == Cxx && (p.peek(1) == "{" || p.at(p.afterBrackets(p.pos+1)).Text == "{"):
		return p.requiresExpression()
	case p.atName():
		return p.nameExpression()
	}
	return p.keywordExpression()
}

// stringLiteral joins adjacent strings, and the macros such as PRIx64 that stand between them.
func (p *parser) stringLiteral() ast.Node {
	first := p.next()
	for p.token().Kind == token.String || p.atIdentifier() && (looksLikeMacro(p.text()) || p.isStringAt(p.pos+1)) {
		p.next()
	}
	literal := &ast.Literal{Text: first.Text, Kind: token.String}
	if p.language == Cxx && p.atIdentifier() && p.token().Flags&token.Spaced == 0 {
		return userLiteral(first, p.next().Text, literal, &ast.Literal{Text: "1ul", Kind: token.Number})
	}
	return literal
}

// userLiteral makes the call of a literal operator.
func userLiteral(t token.Token, suffix string, args ...ast.Node) ast.Node {
	return &ast.Call{Callee: new(impliedName(`operator""`+suffix, t.File)), Args: args}
}

func userNumber(t token.Token, suffix int) ast.Node {
	number := &ast.Literal{Text: "1ull", Kind: token.Number}
	if _, isInteger := (token.Token{Kind: token.Number, Text: t.Text[:suffix]}).Integer(); !isInteger {
		number.Text = "1.0l"
	}
	return userLiteral(t, t.Text[suffix:], number)
}

// impliedName makes a name that the file does not spell anywhere.
func impliedName(text string, file *token.File) ast.Name {
	return ast.Name{Parts: []ast.Part{{Ident: ast.Ident{Text: text, File: file, Offset: -1, Flags: token.Expanded}}}}
}

func (p *parser) isStringAt(i int) bool { return p.at(i).Kind == token.String }

func (p *parser) nameExpression() ast.Node {
	if p.isStringAt(p.pos + 1) {
		p.next()
		return p.stringLiteral()
	}
	name, ok := p.name(inExpression)
	switch {
	case !ok:
		return nil
	case p.atBraces() && p.language == Cxx:
		return p.call(&name)
	}
	return &name
}

func (p *parser) keywordExpression() ast.Node {
	switch p.keyword() {
	case builtinWord, typeWord:
		typ := p.specifiers(inTypeID).typ
		if named, isNamed := typ.(*ast.NamedType); isNamed && named.Prefix != nil && !p.atBraces() {
			return &named.Name
		}
		if typ == nil || !p.is("(") && !p.atBraces() {
			return nil
		}
		return p.call(typ)
	case otherWord:
	default:
		return nil
	}
	switch word := p.next().Text; word {
	case "this", "true", "false", "nullptr":
		return &ast.Literal{Text: word, Kind: token.Identifier}
	case "typeid":
		return &ast.Sequence{Parts: p.arguments()}
	case "static_cast", "dynamic_cast", "const_cast", "reinterpret_cast":
		if !p.is("<") {
			return nil
		}
		if args := p.templateArguments(inType); len(args) == 1 && p.is("(") {
			return &ast.Cast{Type: args[0], X: p.parenthesizedOrParts()}
		}
	}
	return nil
}

func (p *parser) parenthesizedOrParts() ast.Node {
	parts := p.arguments()
	if len(parts) == 1 {
		return parts[0]
	}
	return &ast.Sequence{Parts: parts}
}

func (p *parser) parenthesized() ast.Node {
	p.next()
	if p.atBraces() && p.peek(1) == ")" {
		compound := &ast.Compound{Block: p.next().Block}
		p.next()
		return &ast.Paren{X: compound}
	}
	if p.accept("...") {
		p.next()
		return p.fold(nil)
	}
	x := nested(p, p.expression)
	switch {
	case x == nil:
		return nil
	case p.peek(1) == "..." && !p.is(")"):
		p.reset(p.pos + 2)
		return p.fold(x)
	case !p.accept(")"):
		return nil
	}
	return &ast.Paren{X: x}
}

// fold parses the rest of a fold expression, after its "...".
func (p *parser) fold(left ast.Node) ast.Node {
	if left != nil && !p.is(")") {
		p.next()
	}
	parts := []ast.Node{left}
	if !p.is(")") {
		parts = append(parts, nested(p, p.expression))
	}
	if !p.accept(")") {
		return nil
	}
	return &ast.Sequence{Parts: parts}
}

func (p *parser) offsetof() ast.Node {
	p.next()
	if !p.accept("(") {
		return nil
	}
	node := &ast.Offsetof{Type: nested(p, p.typeID)}
	if node.Type == nil || !p.accept(",") || !p.atIdentifier() {
		return nil
	}
	node.Path = p.designators([]ast.Node{new(p.simpleName())})
	if !p.accept(")") {
		return nil
	}
	return node
}

func (p *parser) designators(path []ast.Node) []ast.Node {
	for {
		switch {
		case p.is(".") && p.isIdentifierAt(p.pos+1):
			p.next()
			path = append(path, new(p.simpleName()))
		case p.accept("["):
			path = append(path, &ast.Index{Index: p.listItem(p.conditional)})
			p.accept("]")
		default:
			return path
		}
	}
}

// element parses one element of an initializer list.
func (p *parser) element() ast.Node {
	if p.atIdentifier() && p.peek(1) == ":" {
		// GNU C's old form of a designator.
		path := []ast.Node{new(p.simpleName())}
		p.next()
		return &ast.Designated{Path: path, X: p.listItem(p.assignment)}
	}
	isDesignated := p.is(".")
	if p.is("[") {
		after := p.at(p.afterBrackets(p.pos)).Text
		isDesignated = p.language == C || after == "=" || after == "." || after == "["
	}
	if !isDesignated {
		return p.expansion(p.assignment())
	}
	node := &ast.Designated{Path: p.designators(nil)}
	p.accept("=")
	node.X = p.listItem(p.assignment)
	return node
}
