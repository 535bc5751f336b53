package tablegen

import "strings"

type expressionKind uint8

const (
	opaque expressionKind = iota
	constant
	// variable is a name. Where a record's name is expected, a name with no local binding is its own text.
	variable
	listOf
	paste
	fieldOf
	// elementsOf and bitsOf select from operands[0] what the other operands list.
	elementsOf
	bitsOf
	// rangeOf is a range of integers, both ends included.
	rangeOf
	call
	// instance is a class with arguments: an anonymous record.
	instance
)

type expression struct {
	kind  expressionKind
	value value
	// name is that of the variable, the field, the operator or the class.
	name string
	// typeName is what an operator has in angle brackets.
	typeName  string
	operands  []*expression
	arguments []Argument
}

type expressionParser struct {
	lexer
	depth int
}

func parseExpression(text []byte, span Span) *expression {
	if span.IsEmpty() {
		return &expression{}
	}
	p := expressionParser{lexer: newLexer(text, span)}
	return p.rangeOrValue()
}

func (p *expressionParser) rangeOrValue() *expression {
	first := p.value()
	if p.mark != '-' && p.mark != '.' {
		return first
	}
	for p.next(); p.mark == '.'; {
		p.next()
	}
	return &expression{kind: rangeOf, operands: []*expression{first, p.value()}}
}

func (p *expressionParser) value() *expression {
	p.depth++
	if p.depth > maxNesting {
		p.at = len(p.text)
		p.next()
	}
	defer func() { p.depth-- }()
	e := p.simple()
	for range maxNesting {
		switch {
		case p.mark == '.' && p.peekByte(0) != '.':
			p.next()
			e = &expression{kind: fieldOf, name: string(p.spelling()), operands: []*expression{e}}
			p.next()
		case p.accept('['):
			isSlice, operands := p.list(']')
			if isSlice {
				operands = []*expression{{kind: listOf, operands: operands}}
			}
			e = &expression{kind: elementsOf, operands: append([]*expression{e}, operands...)}
		case p.accept('{'):
			_, operands := p.list('}')
			e = &expression{kind: bitsOf, operands: []*expression{e, {kind: listOf, operands: operands}}}
		case p.accept('#'):
			if p.kind == endOfText {
				return e
			}
			return &expression{kind: paste, operands: []*expression{e, p.value()}}
		default:
			return e
		}
	}
	return &expression{}
}

// list reads values up to a closing mark, and says whether a comma was among them.
// The colons of !cond separate values as commas do.
func (p *expressionParser) list(closing byte) (hasComma bool, list []*expression) {
	for p.kind != endOfText && !p.accept(closing) {
		list = append(list, p.rangeOrValue())
		if p.accept(',') || p.accept(':') {
			hasComma = true
		}
	}
	return hasComma, list
}

func (p *expressionParser) simple() *expression {
	first := p.token
	spelling := string(p.spelling())
	p.next()
	switch {
	case first.kind == number:
		if n, ok := parseNumber(spelling); ok {
			return &expression{kind: constant, value: integerValue(n)}
		}
	case first.mark == '-' && p.kind == number:
		if e := p.simple(); e.kind == constant {
			return &expression{kind: constant, value: integerValue(-e.value.integer)}
		}
	case first.kind == quoted:
		var text strings.Builder
		for text.WriteString(strings.Trim(spelling, `"`)); p.kind == quoted; p.next() {
			text.WriteString(strings.Trim(string(p.spelling()), `"`))
		}
		return &expression{kind: constant, value: stringValue(text.String())}
	case first.kind == identifier:
		return p.named(spelling)
	case first.kind == operator:
		e := &expression{kind: call, name: spelling[1:], typeName: p.typeArgument()}
		if p.accept('(') {
			_, e.operands = p.list(')')
		}
		return e
	case first.mark == '[':
		_, operands := p.list(']')
		p.typeArgument()
		return &expression{kind: listOf, operands: operands}
	case first.mark == '{':
		// In a loop this is a list of ranges. Elsewhere it is bits, which no name is made of.
		_, operands := p.list('}')
		return &expression{kind: listOf, operands: operands}
	case first.mark == '(':
		p.list(')')
	}
	return &expression{}
}

func (p *expressionParser) named(name string) *expression {
	switch {
	case name == "true" || name == "false":
		return &expression{kind: constant, value: truthValue(name == "true")}
	case p.mark == '<':
		return &expression{kind: instance, name: name, arguments: p.arguments()}
	}
	return &expression{kind: variable, name: name}
}

func (p *expressionParser) typeArgument() string {
	if p.mark != '<' {
		return ""
	}
	start := p.End
	p.arguments()
	return strings.TrimSpace(string(p.text[start:max(start, p.lastEnd-1)]))
}
