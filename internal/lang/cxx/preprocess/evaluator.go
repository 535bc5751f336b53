package preprocess

import (
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/token"
)

// An evaluator computes the expression of an #if. What it cannot read counts as zero.
type evaluator struct {
	unit           *Unit
	in             *Inclusion
	stream         *Stream
	token          token.Token
	depth          int
	isAssumed      bool
	askedForHeader bool
	tested         []string
}

func (e *evaluator) advance() { e.token = e.stream.expanded() }

func (e *evaluator) conditional() int64 {
	value := e.binary(1)
	if e.token.Text != "?" || e.depth > maxNesting {
		return value
	}
	e.depth++
	e.advance()
	then := e.conditional()
	e.advance()
	otherwise := e.conditional()
	e.depth--
	if value != 0 {
		return then
	}
	return otherwise
}

func (e *evaluator) binary(minPrecedence int) int64 {
	value := e.unary()
	for {
		if e.token.Text == ">" && e.stream.accept(">") {
			e.token.Text = ">>"
		}
		operator := e.token.Text
		precedence := token.Precedence(operator)
		if precedence < minPrecedence {
			return value
		}
		e.advance()
		value, _ = token.ApplyBinary(operator, value, e.binary(precedence+1))
	}
}

func (e *evaluator) unary() (value int64) {
	t := e.token
	if e.depth > maxNesting {
		return 0
	}
	e.depth++
	switch {
	case t.Kind == token.Identifier:
		value = e.identifier(t.Text)
		e.advance()
	case t.Text == "(":
		e.advance()
		value = e.conditional()
		e.advance()
	case t.Kind == token.Punctuator:
		e.advance()
		value, _ = token.ApplyUnary(t.Text, e.unary())
	default:
		value, _ = t.Integer()
		e.advance()
	}
	e.depth--
	return value
}

// featureTests are the compiler's own operators, with the answer that is assumed.
var featureTests = map[string]int64{
	"__has_attribute": 1, "__has_builtin": 1, "__has_cpp_attribute": 1, "__has_include": 1, "__has_include_next": 1,
	"__has_feature": 0, "__has_extension": 0, "__has_warning": 0, "__has_declspec_attribute": 0, "__has_c_attribute": 0,
	"__is_identifier": 0,
}

func (e *evaluator) identifier(name string) int64 {
	switch name {
	case "true", "false":
		return token.Truth(name == "true")
	case "defined":
		isParenthesized := e.stream.accept("(")
		operand := e.stream.unexpanded().Text
		if isParenthesized {
			e.stream.accept(")")
		}
		e.tested = append(e.tested, operand)
		e.stream.macro(operand) // The outcome depends on it.
		return token.Truth(e.unit.isDefined(operand))
	}
	e.isAssumed = true
	if !e.stream.accept("(") {
		return 0
	}
	arguments, _ := e.stream.arguments(1)
	if header := headerName(token.Join(arguments[0])); strings.HasPrefix(name, "__has_include") && len(header) > 1 {
		include := Include{Name: header[1:], Angled: header[0] == '<', Index: -1}
		e.askedForHeader = true
		return token.Truth(e.unit.config.Headers.Find(e.in.File, include).File != nil)
	}
	return featureTests[name]
}
