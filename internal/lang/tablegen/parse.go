package tablegen

import "strings"

// maxNesting bounds recursion. Statements nested deeper are read as if they were at this depth.
const maxNesting = 64

// Parse reads a file in linear time. It skips whatever it cannot parse. The File keeps a reference to text.
func Parse(text []byte) *File {
	file := &File{Text: text, globals: map[globalName]*Statement{}, lineStarts: findLineStarts(text)}
	p := parser{lexer: newLexer(text, Span{0, len(text)}), file: file}
	for p.kind != endOfText {
		file.Statements = p.statement(file.Statements, nil)
	}
	return file
}

type parser struct {
	lexer
	file  *File
	depth int
	// spare holds statements that were allocated together.
	spare []Statement
}

func (p *parser) begin(kind Kind, outer *Statement) *Statement {
	if len(p.spare) == 0 {
		p.spare = make([]Statement, min(4+(len(p.text)-p.Start)/128, 256))
	}
	s := &p.spare[0]
	p.spare = p.spare[1:]
	s.Kind = kind
	s.Outer = outer
	s.Whole.Start = p.Start
	return s
}

func (p *parser) finish(s *Statement) *Statement {
	s.Whole.End = max(p.lastEnd, s.Whole.Start+1)
	if s.hasRecords && s.Outer != nil {
		s.Outer.hasRecords = true
	}
	return s
}

// keyword returns the kind of statement that the current token starts.
func (p *parser) keyword() (Kind, bool) {
	if p.kind != identifier {
		return 0, false
	}
	switch string(p.spelling()) {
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
		isInclude := p.isWord("include")
		p.next()
		if isInclude && p.kind == quoted {
			p.file.Includes = append(p.file.Includes, strings.Trim(string(p.spelling()), `"`))
			p.next()
		}
		return list
	}
	s := p.begin(kind, outer)
	p.next()
	switch kind {
	case Class, Multiclass:
		p.template(s)
	case Def, Defm:
		s.Name = p.skipValue(":{;")
		s.hasRecords = !s.Name.IsEmpty()
		p.parents(s)
		p.recordBody(s)
	case Defvar, Deftype:
		p.nameAndValue(s, ";")
		p.accept(';')
	case Defset:
		s.Type = p.typeName()
		s.Name = p.word()
		p.accept('=')
		s.Body = p.block(s)
	case Foreach:
		p.nameAndValue(s, ";")
		p.acceptWord("in")
		s.Body = p.block(s)
	case If:
		s.Value = p.skipValue(";")
		p.acceptWord("then")
		s.Body = p.block(s)
		if p.acceptWord("else") {
			s.Else = p.block(s)
		}
	default:
		p.let(s)
	}
	p.register(s)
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
	if p.accept('<') {
		for p.kind == identifier && !p.atKeyword() {
			parameter := p.begin(Parameter, s)
			parameter.Type = p.typeName()
			p.nameAndValue(parameter, ",>;")
			s.Parameters = append(s.Parameters, p.finish(parameter))
			p.accept(',')
		}
		p.accept('>')
	}
	p.parents(s)
	s.IsForward = p.mark == ';' && len(s.Parameters)+len(s.Parents) == 0
	if s.Kind == Multiclass && p.mark == '{' {
		s.Body = p.block(s)
	} else {
		p.recordBody(s)
	}
}

func (p *parser) let(s *Statement) {
	for p.kind == identifier && !p.atKeyword() {
		assignment := p.begin(Assignment, s)
		p.nameAndValue(assignment, ",;")
		s.Parameters = append(s.Parameters, p.finish(assignment))
		if !p.accept(',') {
			break
		}
	}
	if p.acceptWord("in") {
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
	if !p.accept('{') {
		if p.isWord("assert") || p.isWord("dump") {
			p.skipValue(";")
			p.accept(';')
		} else if p.mark != '}' {
			list = p.statement(nil, outer)
		}
		return list
	}
	// No class is defined inside a multiclass, so one shows that a brace is missing.
	inMulticlass := outer.Kind == Multiclass || outer.Within(Multiclass) != nil
	for p.kind != endOfText && !p.accept('}') {
		switch {
		case inMulticlass && (p.isWord("class") || p.isWord("multiclass")):
			return list
		case p.isWord("assert") || p.isWord("dump"):
			p.skipValue(";")
		default:
			list = p.statement(list, outer)
		}
	}
	return list
}

func (p *parser) parents(s *Statement) {
	if !p.accept(':') {
		return
	}
	for p.kind == identifier && !p.atKeyword() {
		parent := Parent{Name: p.word()}
		if p.mark == '<' {
			parent.Arguments = p.arguments()
		}
		s.Parents = append(s.Parents, parent)
		if !p.accept(',') {
			return
		}
	}
}

// arguments reads from the opening angle bracket to the closing one.
func (l *lexer) arguments() (list []Argument) {
	p := parser{lexer: *l}
	for p.next(); p.mark != '>'; {
		argument := Argument{Value: p.skipValue("=,>;")}
		if p.accept('=') {
			argument = Argument{Name: argument.Value, Value: p.skipValue(",>;")}
		}
		list = append(list, argument)
		if !p.accept(',') {
			break
		}
	}
	p.accept('>')
	*l = p.lexer
	return list
}

func (p *parser) recordBody(s *Statement) {
	if !p.accept('{') {
		p.accept(';')
		return
	}
	for p.kind != endOfText && !p.accept('}') {
		kind, isKeyword := p.keyword()
		item := p.begin(Field, s)
		switch {
		case isKeyword && kind == Let:
			item.Kind = Assignment
			p.next()
		case isKeyword && kind == Defvar:
			item.Kind = Defvar
			p.next()
		case isKeyword:
			return
		case p.kind != identifier:
			p.next()
			continue
		case p.isWord("assert") || p.isWord("dump"):
			p.skipValue(";")
			continue
		default:
			p.acceptWord("field")
			item.Type = p.typeName()
		}
		p.nameAndValue(item, ";")
		p.accept(';')
		if !item.Name.IsEmpty() {
			s.Body = append(s.Body, p.finish(item))
		}
	}
}

func (p *parser) nameAndValue(s *Statement, stops string) {
	s.Name = p.word()
	// With `append List = x` or `Inst{3-0} = x`, the value is only a part of the field's.
	partial := false
	switch {
	case s.Kind != Assignment:
	case p.kind == identifier && (p.file.textEquals(s.Name, "append") || p.file.textEquals(s.Name, "prepend")):
		s.Name = p.word()
		partial = true
	case p.mark == '{' || p.mark == '<':
		p.skipValue("=;")
		partial = true
	}
	if p.accept('=') {
		if value := p.skipValue(stops); !partial {
			s.Value = value
		}
	}
}

func (p *parser) word() Span {
	if p.kind != identifier || p.atKeyword() {
		return Span{p.lastEnd, p.lastEnd}
	}
	span := p.Span
	p.next()
	return span
}

func (p *parser) typeName() Span {
	span := p.word()
	if !span.IsEmpty() && p.mark == '<' {
		p.arguments()
		span.End = p.lastEnd
	}
	return span
}

// skipValue skips tokens up to one of the stops outside brackets. It also stops at what no value can hold:
// a keyword, a semicolon, or a bracket that it did not open. So a syntax error affects only its own statement.
func (p *parser) skipValue(stops string) Span {
	span := Span{p.Start, p.Start}
	for depth := 0; p.kind != endOfText; p.next() {
		switch {
		case p.kind == identifier:
			if p.atKeyword() || p.isWord("in") || p.isWord("then") {
				return span
			}
		case p.kind != punctuation:
		case p.mark == ';', depth == 0 && strings.IndexByte(stops, p.mark) >= 0:
			return span
		case p.mark == '(', p.mark == '[', p.mark == '{', p.mark == '<':
			depth++
		case p.mark == ')', p.mark == ']', p.mark == '}', p.mark == '>':
			depth--
			if depth < 0 {
				return span
			}
		}
		span.End = p.End
	}
	return span
}
