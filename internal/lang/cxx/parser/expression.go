package parser

import (
	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/token"
)

// A chain is a run of operators that each take the result so far. It keeps the tree shallow by cutting a long run.
type chain struct {
	node          ast.Node
	length, limit int
	pieces        []ast.Node
}

func (p *parser) newChain(first ast.Node) chain {
	return chain{node: first, limit: max(maxChain>>(p.depth/chainHalving), minChain)}
}

func (c *chain) extend(node ast.Node) {
	c.node = node
	if c.length++; c.length%c.limit == 0 {
		c.pieces = append(c.pieces, node)
		c.node = &ast.Sequence{IsCut: true}
	}
}

func (c *chain) result() ast.Node {
	if c.pieces == nil {
		return c.node
	}
	return &ast.Sequence{Parts: append(c.pieces, c.node), IsCut: true}
}

func (p *parser) expression() ast.Node {
	c := p.newChain(p.assignment())
	for c.node != nil && p.is(",") && p.peek(1) != "..." {
		p.next()
		y := p.assignment()
		if y == nil {
			return nil
		}
		c.extend(&ast.Binary{Operator: ",", X: c.node, Y: y})
	}
	return c.result()
}

// IsAssignment says whether a binary operator stores into its left operand.
func IsAssignment(operator string) bool {
	switch operator {
	case "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=":
		return true
	}
	return false
}

func (p *parser) assignment() ast.Node {
	if p.atBraces() {
		return &ast.List{Block: p.next().Block}
	}
	x := p.conditional()
	operator, length := p.operator()
	if x == nil || !IsAssignment(operator) || p.inTemplateArgs {
		return x
	}
	if !p.enter() {
		return nil
	}
	defer p.leave()
	p.reset(p.pos + length)
	y := p.assignment()
	if y == nil {
		return nil
	}
	return &ast.Binary{Operator: operator, X: x, Y: y}
}

func (p *parser) conditional() ast.Node {
	condition := p.binary(1)
	if condition == nil || !p.accept("?") {
		return condition
	}
	if !p.enter() {
		return nil
	}
	defer p.leave()
	node := &ast.Conditional{Condition: condition}
	if !p.is(":") {
		if node.Then = nested(p, p.expression); node.Then == nil {
			return nil
		}
	}
	if !p.accept(":") {
		return nil
	}
	if node.Else = p.assignment(); node.Else == nil {
		return nil
	}
	return node
}

func (p *parser) binary(minPrecedence int) ast.Node {
	c := p.newChain(p.unary())
	for c.node != nil && p.token().Kind == token.Punctuator {
		operator, length := p.operator()
		precedence := token.Precedence(operator)
		if precedence < minPrecedence || p.inTemplateArgs && p.is(">") || p.peek(length) == "..." {
			break
		}
		p.reset(p.pos + length)
		y := p.binary(precedence + 1)
		if y == nil {
			return nil
		}
		c.extend(&ast.Binary{Operator: operator, X: c.node, Y: y})
	}
	return c.result()
}

func (p *parser) unary() ast.Node {
	if !p.enter() {
		return nil
	}
	defer p.leave()
	if p.keyword() == otherWord || p.is("::") && (p.peek(1) == "new" || p.peek(1) == "delete") {
		if node, isOperator := p.keywordOperator(); isOperator {
			return node
		}
	}
	switch p.text() {
	case "+", "-", "!", "~", "*", "&", "++", "--":
		return p.prefixed(p.next().Text)
	case "&&":
		p.next()
		if p.atIdentifier() {
			return &ast.Goto{Label: p.ident()}
		}
		return nil
	case "(":
		if cast := p.cast(); cast != nil {
			return cast
		}
	}
	return p.postfix(p.primary())
}

func (p *parser) prefixed(operator string) ast.Node {
	x := p.unary()
	if x == nil {
		return nil
	}
	return &ast.Unary{Operator: operator, X: x}
}

func (p *parser) keywordOperator() (_ ast.Node, isOperator bool) {
	p.accept("::")
	switch word := p.text(); word {
	case "sizeof", "alignof", "_Alignof", "__alignof", "__alignof__", "noexcept":
		p.next()
		if p.accept("...") {
			word += "..."
		}
		start := p.pos
		if typ := p.parenthesizedType(); typ != nil && !p.is("[") && !p.is("->") && !p.is(".") {
			return &ast.Unary{Operator: word, X: typ}, true
		}
		p.reset(start)
		return p.prefixed(word), true
	case "new":
		return p.newExpression(), true
	case "delete":
		p.next()
		if p.is("[") && p.peek(1) == "]" {
			p.skipToken()
		}
		return p.prefixed(word), true
	case "throw", "co_yield", "co_await":
		p.next()
		if p.is(";") || p.is(")") {
			return &ast.Unary{Operator: word}, true
		}
		return &ast.Unary{Operator: word, X: p.assignment()}, true
	}
	return nil, false
}

// cast parses (type) operand or a compound literal, or stays where it is.
func (p *parser) cast() ast.Node {
	start := p.pos
	typ := p.parenthesizedType()
	if typ != nil && p.atBraces() {
		return p.postfix(p.call(typ))
	}
	named, isNamed := typ.(*ast.NamedType)
	mayBeValue := isNamed && !named.Elaborated
	operator := p.text()
	if typ != nil && !isExpressionLike(typ) && (!mayBeValue || operator != "[" && operator != "&&") {
		if x := p.unary(); x != nil {
			cast := &ast.Cast{Type: typ, X: x}
			if mayBeValue {
				cast.Otherwise = notACast(&named.Name, x)
			}
			return cast
		}
	}
	p.reset(start)
	return nil
}

// isExpressionLike is true for f(x) and a[i], which parse as types that nothing can be cast to.
func isExpressionLike(typ ast.Node) bool {
	switch typ.(type) {
	case *ast.FunctionType, *ast.ArrayType:
		return true
	}
	return false
}

// notACast returns the reading of (name) x in which the name is a value, or nil if there is none.
func notACast(name *ast.Name, x ast.Node) ast.Node {
	switch x := x.(type) {
	case *ast.Unary:
		if !x.IsPostfix && token.Precedence(x.Operator) > 0 {
			return &ast.Binary{Operator: x.Operator, X: name, Y: x.X}
		}
	case *ast.Paren:
		var args []ast.Node
		rest := x.X
		for comma, isComma := rest.(*ast.Binary); isComma && comma.Operator == ","; comma, isComma = rest.(*ast.Binary) {
			args = append([]ast.Node{comma.Y}, args...)
			rest = comma.X
		}
		return &ast.Call{Callee: &ast.Paren{X: name}, Args: append([]ast.Node{rest}, args...)}
	}
	return nil
}

func (p *parser) newExpression() ast.Node {
	p.next()
	node := &ast.New{}
	start := p.pos
	typ := p.parenthesizedType()
	if typ == nil || p.token().Kind == token.Identifier || p.is("::") {
		p.reset(start)
		if p.is("(") {
			node.Placement = p.arguments()
		}
		if typ = p.specifiers(inTypeID).typ; typ == nil {
			return nil
		}
		typ = p.pointerOperators(typ)
	}
	for p.accept("[") {
		node.Placement = append(node.Placement, nested(p, p.expression))
		p.accept("]")
	}
	node.Init = &ast.Call{Callee: typ}
	if p.is("(") || p.atBraces() {
		node.Init = p.call(typ)
	}
	return node
}

func (p *parser) postfix(x ast.Node) ast.Node {
	c := p.newChain(x)
	for c.node != nil {
		switch text := p.text(); text {
		case "(":
			c.extend(p.call(c.node))
		case "[":
			p.next()
			index := nested(p, p.expression)
			if index == nil || !p.accept("]") {
				return nil
			}
			c.extend(&ast.Index{X: c.node, Index: index})
		case ".", "->":
			p.next()
			name, ok := p.name(inExpression)
			if !ok {
				return nil
			}
			c.extend(&ast.Member{X: c.node, Name: name, IsArrow: text == "->"})
		case "++", "--":
			c.extend(&ast.Unary{Operator: p.next().Text, X: c.node, IsPostfix: true})
		default:
			return c.result()
		}
	}
	return nil
}

// call parses the arguments in parentheses or braces.
func (p *parser) call(callee ast.Node) *ast.Call {
	if p.atBraces() {
		return &ast.Call{Callee: callee, Args: []ast.Node{&ast.List{Block: p.next().Block}}, IsBraced: true}
	}
	return &ast.Call{Callee: callee, Args: p.arguments()}
}

func (p *parser) arguments() (args []ast.Node) {
	if !p.accept("(") || p.accept(")") {
		return nil
	}
	for more := true; more; more = p.accept(",") {
		args = append(args, nested(p, func() ast.Node { return p.listItem(p.argument) }))
	}
	p.accept(")")
	return args
}

// argument also takes a type, as built-in functions and macros that are not defined do.
func (p *parser) argument() ast.Node {
	start := p.pos
	if x := p.expansion(p.assignment()); x != nil && p.atItemEnd() {
		return x
	}
	p.reset(start)
	return p.expansion(p.typeID())
}

func (p *parser) atItemEnd() bool {
	switch p.text() {
	case ",", ")", ";", "]", "":
		return true
	}
	return false
}

// listItem parses up to the next separator. If that fails, it keeps the expressions that it can find there.
func (p *parser) listItem(parse func() ast.Node) ast.Node {
	start := p.pos
	if node := parse(); node != nil && p.atItemEnd() {
		return node
	}
	p.reset(start)
	found := &ast.Sequence{}
	for depth := 0; !p.atEnd() && !p.is(";") && (depth > 0 || !p.atItemEnd()); {
		if !p.salvage(found) {
			depth += bracketDepths[p.next().Text]
		}
	}
	return found
}

var bracketDepths = map[string]int{"(": 1, "[": 1, ")": -1, "]": -1}

// salvage adds the expression or block that starts here, amid text that is neither.
func (p *parser) salvage(found *ast.Sequence) bool {
	if p.atBraces() {
		found.Parts = append(found.Parts, &ast.Compound{Block: p.next().Block})
		return true
	}
	if p.followsMemberAccess() {
		return false
	}
	start := p.pos
	if x := p.unary(); x != nil {
		found.Parts = append(found.Parts, x)
		return true
	}
	p.reset(start)
	return false
}

// followsMemberAccess says whether the previous token makes the next name a member or a qualified name.
func (p *parser) followsMemberAccess() bool {
	if p.pos == 0 {
		return false
	}
	previous := p.at(p.pos - 1).Text
	return previous == "." || previous == "->" || previous == "::"
}
