package syntax

import (
	"strings"

	"github.com/tine-search/tine/internal/lang/tablegen/lexer"
)

// An ExpressionKind tells expressions apart.
type ExpressionKind uint8

// The kinds of expression.
const (
	// Invalid is text that is not a value. If it starts with one, that is its operand.
	Invalid ExpressionKind = iota
	Integer
	// Binary is a number such as 0b010, which has a width. Its Text is the digits.
	Binary
	String
	Code
	Unset
	// Variable is a name. Where a record's name is expected, a name with no local binding is its own text.
	Variable
	List
	// BitList is bits in braces, the most significant first.
	BitList
	// Dag has its operator and then its arguments as operands, each a DagArgument.
	Dag
	// DagArgument has one operand. If it has a name, that is its Text and its Offset.
	DagArgument
	// Paste has one operand if nothing follows the mark.
	Paste
	FieldOf
	// ElementsOf and BitsOf select from their first operand what the second says.
	ElementsOf
	BitsOf
	// Range is the integers between its operands, both included.
	Range
	// RangeList is integers, ranges and lists of integers, which make one list.
	RangeList
	// Call applies a bang operator. Those of !cond are its conditions and results in turn.
	Call
	// Instance is a class with arguments: an anonymous record.
	Instance
)

// An Expression is a parsed value.
type Expression struct {
	Kind    ExpressionKind
	Offset  int
	Integer int64
	// Text is that of a string, or the name of a variable, a field, an operator or a class.
	Text string
	// Type is what an operator or a list has in angle brackets.
	Type      Span
	Operands  []*Expression
	Arguments []Argument
}

// maxExpressionDepth bounds recursion. A deeper expression is invalid.
const maxExpressionDepth = 1000

// ParseValue parses a span of the file.
func (f *File) ParseValue(span Span) *Expression {
	return f.parseExpression(span, (*expressionParser).value)
}

// ParseSequence parses what a foreach runs over, or the bits that an assignment sets.
// Unlike a value it may be a range, or ranges in brackets.
func (f *File) ParseSequence(span Span) *Expression {
	return f.parseExpression(span, func(p *expressionParser) *Expression {
		switch {
		case p.Accept('{'):
			return p.rangeList('}')
		case p.Accept('<'):
			return p.rangeList('>')
		}
		return p.rangeOrValue()
	})
}

func (f *File) parseExpression(span Span, parse func(*expressionParser) *Expression) *Expression {
	if span.IsEmpty() {
		return &Expression{Offset: span.Start}
	}
	p := expressionParser{parser: parser{Lexer: lexer.New(f.Text, span), file: f}}
	e := parse(&p)
	switch {
	case p.hasFailed:
		return &Expression{Offset: span.Start}
	case p.Kind != lexer.EndOfText:
		return combine(Invalid, e)
	}
	return e
}

type expressionParser struct {
	parser
	hasFailed bool
}

func (p *expressionParser) expect(mark byte) {
	if !p.Accept(mark) {
		p.hasFailed = true
	}
}

func combine(kind ExpressionKind, operands ...*Expression) *Expression {
	return &Expression{Kind: kind, Offset: operands[0].Offset, Operands: operands}
}

func (p *expressionParser) rangeOrValue() *Expression {
	first := p.value()
	switch {
	case p.Accept('-'):
	case p.Accept('.'):
		p.expect('.')
		p.expect('.')
	default:
		return first
	}
	return combine(Range, first, p.value())
}

func (p *expressionParser) rangeList(closing byte) *Expression {
	e := &Expression{Kind: RangeList, Offset: p.Start}
	e.Operands = p.separated(closing, p.rangeOrValue)
	return e
}

// separated reads items and commas, up to a closing mark.
func (p *expressionParser) separated(closing byte, item func() *Expression) (items []*Expression) {
	for !p.hasFailed && !p.Accept(closing) {
		items = append(items, item())
		if p.Mark != closing {
			p.expect(',')
		}
	}
	return items
}

func (p *expressionParser) value() *Expression {
	outside := p.depth
	defer func() { p.depth = outside }()
	if !p.descend() {
		return &Expression{}
	}
	e := p.simple()
	for {
		switch {
		case p.Mark == '.' && p.PeekByte(0) != '.' && p.descend():
			p.Next()
			e = combine(FieldOf, e)
			e.Text = string(p.Spelling())
			p.hasFailed = p.hasFailed || p.Kind != lexer.Identifier
			p.Next()
		case p.Accept('[') && p.descend():
			e = combine(ElementsOf, e, p.subscript())
		case p.Accept('{') && p.descend():
			e = combine(BitsOf, e, p.rangeList('}'))
		case !p.Accept('#'):
			return e
		case p.Kind == lexer.EndOfText || p.Mark == ':':
			return combine(Paste, e)
		default:
			return combine(Paste, e, p.value())
		}
	}
}

func (p *expressionParser) descend() bool {
	p.depth++
	p.hasFailed = p.hasFailed || p.depth > maxExpressionDepth
	return !p.hasFailed
}

// subscript reads one index, or a slice if there is a comma.
func (p *expressionParser) subscript() *Expression {
	first := p.rangeOrValue()
	if p.Accept(']') {
		return first
	}
	p.expect(',')
	return combine(RangeList, append([]*Expression{first}, p.separated(']', p.rangeOrValue)...)...)
}

func (p *expressionParser) simple() *Expression {
	e := &Expression{Offset: p.Start}
	switch p.Kind {
	case lexer.Number:
		p.number(e)
	case lexer.Quoted, lexer.CodeBlock:
		p.text(e)
	case lexer.Identifier:
		p.named(e)
	case lexer.Operator:
		p.call(e)
	default:
		p.punctuated(e)
	}
	p.hasFailed = p.hasFailed || e.Kind == Invalid
	return e
}

func (p *expressionParser) punctuated(e *Expression) {
	mark := p.Mark
	p.Next()
	switch mark {
	case '+', '-':
		if p.Kind == lexer.Number {
			p.number(e)
		}
		if mark == '-' {
			e.Integer = -e.Integer
		}
	case '?':
		e.Kind = Unset
	case '[':
		e.Kind = List
		e.Operands = p.separated(']', p.value)
		e.Type = p.typeArgument()
	case '{':
		e.Kind = BitList
		e.Operands = p.separated('}', p.value)
	case '(':
		e.Kind = Dag
		operator := p.dagArgument()
		e.Operands = append([]*Expression{operator}, p.separated(')', p.dagArgument)...)
	}
}

func (p *expressionParser) number(e *Expression) {
	spelling := string(p.Spelling())
	p.Next()
	if digits, isBinary := strings.CutPrefix(spelling, "0b"); isBinary {
		e.Kind = Binary
		e.Text = digits
	} else if n, fits := lexer.ParseNumber(spelling); fits {
		e.Kind = Integer
		e.Integer = n
	}
}

// text reads a code block, or adjacent strings.
func (p *expressionParser) text(e *Expression) {
	e.Kind = String
	if p.Kind == lexer.CodeBlock {
		e.Kind = Code
	}
	var parts []string
	for len(parts) == 0 || e.Kind == String && p.Kind == lexer.Quoted {
		part, isClosed := lexer.Unquote(string(p.Spelling()))
		p.hasFailed = p.hasFailed || !isClosed
		parts = append(parts, part)
		p.Next()
	}
	e.Text = strings.Join(parts, "")
}

func (p *expressionParser) named(e *Expression) {
	e.Text = string(p.Spelling())
	p.Next()
	switch {
	case e.Text == "true":
		e.Kind = Integer
		e.Integer = 1
	case e.Text == "false":
		e.Kind = Integer
	case p.Mark == '<':
		e.Kind = Instance
		e.Arguments = p.arguments()
	default:
		e.Kind = Variable
	}
}

func (p *expressionParser) call(e *Expression) {
	e.Kind = Call
	e.Text = string(p.Spelling()[1:])
	p.Next()
	e.Type = p.typeArgument()
	p.expect('(')
	for !p.hasFailed && !p.Accept(')') {
		e.Operands = append(e.Operands, p.value())
		if e.Text == "cond" && len(e.Operands)%2 == 1 {
			p.expect(':')
		} else if p.Mark != ')' {
			p.expect(',')
		}
	}
}

func (p *expressionParser) typeArgument() Span {
	if !p.Accept('<') {
		return Span{}
	}
	span := p.typeName()
	p.expect('>')
	return span
}

func (p *expressionParser) dagArgument() *Expression {
	operand := &Expression{Kind: Unset, Offset: p.Start}
	if p.Kind != lexer.DagName {
		operand = p.value()
		if !p.Accept(':') {
			return combine(DagArgument, operand)
		}
	}
	e := combine(DagArgument, operand)
	if p.Kind != lexer.DagName {
		p.hasFailed = true
		return e
	}
	e.Offset = p.Start + 1
	e.Text = string(p.Spelling()[1:])
	p.Next()
	return e
}
