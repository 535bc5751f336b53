package syntax

import (
	"strings"

	"github.com/tine-search/tine/internal/lang/tablegen/lexer"
)

// maxNesting bounds recursion. Statements nested deeper are read as if they were at this depth.
const maxNesting = 64

// Parse reads a file in linear time. It skips whatever it cannot parse. The File keeps a reference to text.
func Parse(text []byte) *File {
	file := &File{Text: text, globals: map[globalName]*Statement{}, lineStarts: findLineStarts(text)}
	p := parser{Lexer: lexer.New(text, Span{End: len(text)}), file: file}
	for p.Kind != lexer.EndOfText {
		file.Statements = p.statement(file.Statements, nil)
	}
	file.Directives = p.Directives
	return file
}

type parser struct {
	lexer.Lexer
	file  *File
	depth int
	// spare holds statements that were allocated together.
	spare []Statement
}

func (p *parser) begin(kind Kind, outer *Statement) *Statement {
	if len(p.spare) == 0 {
		p.spare = make([]Statement, min(4+(len(p.file.Text)-p.Start)/128, 256))
	}
	s := &p.spare[0]
	p.spare = p.spare[1:]
	s.Kind = kind
	s.Outer = outer
	s.Whole.Start = p.Start
	return s
}

func (p *parser) finish(s *Statement) *Statement {
	s.Whole.End = max(p.LastEnd, s.Whole.Start+1)
	if s.HasRecords && s.Outer != nil {
		s.Outer.HasRecords = true
	}
	return s
}

// keyword returns the kind of statement that the current token starts.
func (p *parser) keyword() (Kind, bool) {
	if p.Kind != lexer.Identifier {
		return 0, false
	}
	switch string(p.Spelling()) {
	case "class":
		return Class, true
	case "multiclass":
		return Multiclass, true
	case "def":
		return Def, true
	case "defm":
		return Defm, true
	case "defvar":
		return Defvar, true
	case "defset":
		return Defset, true
	case "deftype":
		return Deftype, true
	case "foreach":
		return Foreach, true
	case "if":
		return If, true
	case "let":
		return Let, true
	}
	return 0, false
}

func (p *parser) atKeyword() bool {
	_, ok := p.keyword()
	return ok
}

// statement appends the next statement, if there is one. It consumes at least one token.
func (p *parser) statement(list []*Statement, outer *Statement) []*Statement {
	kind, ok := p.keyword()
	if !ok {
		return p.include(list, outer)
	}
	s := p.begin(kind, outer)
	p.Next()
	switch kind {
	case Class, Multiclass:
		p.template(s)
	case Def, Defm:
		s.Name = p.skipValue(":{;")
		s.HasRecords = !s.Name.IsEmpty()
		p.parents(s)
		p.recordBody(s)
	case Defvar, Deftype:
		p.nameAndValue(s, ";")
		p.Accept(';')
	case Defset:
		s.Type = p.typeName()
		s.Name = p.word()
		p.Accept('=')
		s.Body = p.block(s)
	case Foreach:
		p.nameAndValue(s, ";")
		p.AcceptWord("in")
		s.Body = p.block(s)
	case If:
		s.Value = p.skipValue(";")
		p.AcceptWord("then")
		s.Body = p.block(s)
		if p.AcceptWord("else") {
			s.Else = p.block(s)
		}
	default:
		p.let(s)
	}
	p.register(s)
	return append(list, p.finish(s))
}

// include appends the include at the current token. It skips a token that starts none.
func (p *parser) include(list []*Statement, outer *Statement) []*Statement {
	if !p.AtWord("include") {
		p.Next()
		return list
	}
	s := p.begin(Include, outer)
	p.Next()
	if p.Kind != lexer.Quoted {
		return list
	}
	s.HasRecords = true
	s.Value = p.Span
	p.Next()
	p.file.Includes = append(p.file.Includes, s)
	return append(list, p.finish(s))
}

func (p *parser) register(s *Statement) {
	var namespace Namespace
	switch {
	case s.Kind == Class, s.Kind == Deftype:
		namespace = Classes
	case s.Kind == Multiclass:
		namespace = Multiclasses
	case s.Kind == Defset, s.Kind == Def && s.Within(Multiclass) == nil, s.Kind == Defvar && s.IsGlobal():
	default:
		return
	}
	if name, _, plain := p.file.NameOf(s); plain {
		key := globalName{namespace, name}
		if earlier := p.file.globals[key]; earlier == nil || earlier.IsForward {
			p.file.globals[key] = s
		}
	}
}

// IsGlobal reports whether a defvar is seen outside the statement around it. A defset opens no scope.
func (s *Statement) IsGlobal() bool {
	for s = s.Outer; s != nil && s.Kind == Defset; {
		s = s.Outer
	}
	return s == nil
}

func (p *parser) template(s *Statement) {
	s.Name = p.word()
	if p.Accept('<') {
		for p.Kind == lexer.Identifier && !p.atKeyword() {
			parameter := p.begin(Parameter, s)
			parameter.Type = p.typeName()
			p.nameAndValue(parameter, ",>;")
			s.Parameters = append(s.Parameters, p.finish(parameter))
			p.Accept(',')
		}
		p.Accept('>')
	}
	p.parents(s)
	s.IsForward = p.Mark == ';' && len(s.Parameters)+len(s.Parents) == 0
	if s.Kind == Multiclass && p.Mark == '{' {
		s.Body = p.block(s)
	} else {
		p.recordBody(s)
	}
}

func (p *parser) let(s *Statement) {
	for p.Kind == lexer.Identifier && !p.atKeyword() {
		assignment := p.begin(Assignment, s)
		p.nameAndValue(assignment, ",;")
		s.Parameters = append(s.Parameters, p.finish(assignment))
		if !p.Accept(',') {
			break
		}
	}
	if p.AcceptWord("in") {
		s.Body = p.block(s)
	}
}

// block reads statements in braces, or a single one.
func (p *parser) block(outer *Statement) (list []*Statement) {
	if p.depth == maxNesting {
		return nil
	}
	p.depth++
	defer func() { p.depth-- }()
	if !p.Accept('{') {
		if p.AtWord("assert") || p.AtWord("dump") {
			p.skipValue(";")
			p.Accept(';')
		} else if p.Mark != '}' {
			list = p.statement(nil, outer)
		}
		return list
	}
	// No class is defined inside a multiclass, so one shows that a brace is missing.
	inMulticlass := outer.Kind == Multiclass || outer.Within(Multiclass) != nil
	for p.Kind != lexer.EndOfText && !p.Accept('}') {
		switch {
		case inMulticlass && (p.AtWord("class") || p.AtWord("multiclass")):
			return list
		case p.AtWord("assert") || p.AtWord("dump"):
			p.skipValue(";")
		default:
			list = p.statement(list, outer)
		}
	}
	return list
}

func (p *parser) parents(s *Statement) {
	if !p.Accept(':') {
		return
	}
	for p.Kind == lexer.Identifier && !p.atKeyword() {
		parent := Parent{Name: p.word()}
		if p.Mark == '<' {
			parent.Arguments = p.arguments()
		}
		s.Parents = append(s.Parents, parent)
		if !p.Accept(',') {
			return
		}
	}
}

// arguments reads from the opening angle bracket to the closing one.
func (p *parser) arguments() (list []Argument) {
	for p.Next(); p.Mark != '>'; {
		argument := Argument{Value: p.skipValue("=,>;")}
		if p.Accept('=') {
			argument = Argument{Name: argument.Value, Value: p.skipValue(",>;")}
		}
		list = append(list, argument)
		if !p.Accept(',') {
			break
		}
	}
	p.Accept('>')
	return list
}

func (p *parser) recordBody(s *Statement) {
	if !p.Accept('{') {
		p.Accept(';')
		return
	}
	for p.Kind != lexer.EndOfText && !p.Accept('}') {
		kind, isKeyword := p.keyword()
		item := p.begin(Field, s)
		switch {
		case isKeyword && kind == Let:
			item.Kind = Assignment
			p.Next()
		case isKeyword && kind == Defvar:
			item.Kind = Defvar
			p.Next()
		case isKeyword:
			return
		case p.Kind != lexer.Identifier:
			p.Next()
			continue
		case p.AtWord("assert") || p.AtWord("dump"):
			p.skipValue(";")
			continue
		default:
			p.AcceptWord("field")
			item.Type = p.typeName()
		}
		p.nameAndValue(item, ";")
		p.Accept(';')
		if !item.Name.IsEmpty() {
			s.Body = append(s.Body, p.finish(item))
		}
	}
}

func (p *parser) nameAndValue(s *Statement, stops string) {
	s.Name = p.word()
	isAppended := false
	switch {
	case s.Kind != Assignment:
	case p.Kind == lexer.Identifier && (p.file.Spells(s.Name, "append") || p.file.Spells(s.Name, "prepend")):
		s.Name = p.word()
		isAppended = true
	case p.Mark == '{' || p.Mark == '<':
		s.Bits = p.skipValue("=;")
	}
	if p.Accept('=') {
		if value := p.skipValue(stops); !isAppended {
			s.Value = value
		}
	}
}

func (p *parser) word() Span {
	if p.Kind != lexer.Identifier || p.atKeyword() {
		return Span{Start: p.LastEnd, End: p.LastEnd}
	}
	span := p.Span
	p.Next()
	return span
}

func (p *parser) typeName() Span {
	span := p.word()
	if !span.IsEmpty() && p.Mark == '<' {
		p.arguments()
		span.End = p.LastEnd
	}
	return span
}

// skipValue skips tokens up to one of the stops outside brackets. It also stops at what no value can hold:
// a keyword, a semicolon, or a bracket that it did not open. So a syntax error affects only its own statement.
func (p *parser) skipValue(stops string) Span {
	span := Span{Start: p.Start, End: p.Start}
	for depth := 0; p.Kind != lexer.EndOfText; p.Next() {
		switch {
		case p.Kind == lexer.Identifier:
			if p.atKeyword() || p.AtWord("in") || p.AtWord("then") {
				return span
			}
		case p.Kind != lexer.Punctuation:
		case p.Mark == ';', depth == 0 && strings.IndexByte(stops, p.Mark) >= 0:
			return span
		case p.Mark == '(', p.Mark == '[', p.Mark == '{', p.Mark == '<':
			depth++
		case p.Mark == ')', p.Mark == ']', p.Mark == '}', p.Mark == '>':
			depth--
			if depth < 0 {
				return span
			}
		}
		span.End = p.End
	}
	return span
}
