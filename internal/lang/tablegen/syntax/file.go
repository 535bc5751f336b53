// Package syntax parses TableGen, tolerantly.
//
// Parse reads a file down to statements. Values stay spans of text until something needs them, which is rare.
package syntax

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/tablegen/lexer"
)

// A Span is half-open byte offsets into a file's text.
type Span = lexer.Span

// A Kind tells statements apart.
type Kind uint8

// The kinds of statement.
const (
	Class Kind = iota
	Multiclass
	Def
	Defm
	Defvar
	Defset
	Deftype
	Foreach
	If
	// Let is `let ... in`, with its assignments as Parameters.
	Let
	// Assignment sets a field that is declared elsewhere.
	Assignment
	Field
	// Parameter is a template argument.
	Parameter
	Include
)

// A Statement is a statement, an item of a record's body, or a template argument. Its spans may be empty.
type Statement struct {
	Kind Kind
	// IsForward marks `class Name;`, which either declares a class or defines an empty one.
	IsForward bool
	// HasRecords is set if the statement is, or holds, an include, or a def or defm with a name.
	HasRecords bool
	Whole      Span
	// Name is an expression in a def or defm.
	Name Span
	Type Span
	// Bits, with its brackets, is the part of a field that an Assignment sets.
	Bits Span
	// Value is an initial or default value, a loop's list, a condition or a quoted path.
	// `let append` and `let prepend` have none.
	Value      Span
	Parameters []*Statement
	Parents    []Parent
	Body, Else []*Statement
	// Outer is the statement around this one, or nil.
	Outer *Statement
}

// A Parent is a class or multiclass after a colon.
type Parent struct {
	Name      Span
	Arguments []Argument
}

// An Argument is given to a class or multiclass. Only a named one has a Name.
type Argument struct{ Name, Value Span }

// A File is a parsed file. Nothing changes it, so goroutines may share it.
type File struct {
	Text       []byte
	Statements []*Statement
	// Includes are in the order of the text, however they are nested.
	Includes   []*Statement
	Directives []lexer.Directive

	globals    map[globalName]*Statement
	lineStarts []int
}

// A Namespace is one of the sets in which a global name is unique.
type Namespace uint8

// The namespaces of TableGen.
const (
	// Values are records, variables and sets.
	Values Namespace = iota
	Classes
	Multiclasses
)

type globalName struct {
	namespace Namespace
	name      string
}

// Global returns the statement that defines a global name literally, without pasting, or nil.
func (f *File) Global(namespace Namespace, name string) *Statement {
	return f.globals[globalName{namespace, name}]
}

// Source returns the text of a span.
func (f *File) Source(span Span) string {
	if span.IsEmpty() {
		return ""
	}
	return string(f.Text[span.Start:span.End])
}

// IncludedPath returns the path that an Include names, as written.
func (f *File) IncludedPath(include *Statement) string {
	return strings.Trim(f.Source(include.Value), `"`)
}

// Spells reports whether the text of a span is a name.
func (f *File) Spells(span Span, name string) bool {
	return span.End-span.Start == len(name) && string(f.Text[span.Start:span.End]) == name
}

// Position returns the line and the column of an offset, both from 1.
func (f *File) Position(offset int) (line, column int) {
	line, _ = slices.BinarySearch(f.lineStarts, offset+1)
	return line, offset - f.lineStarts[line-1] + 1
}

// Line returns the span of a line without its end. It is empty if the file has no such line.
func (f *File) Line(line int) Span {
	if line < 1 || line > len(f.lineStarts) {
		return Span{}
	}
	start := f.lineStarts[line-1]
	end := len(f.Text)
	if line < len(f.lineStarts) {
		end = f.lineStarts[line]
	}
	return Span{Start: start, End: start + len(bytes.TrimRight(f.Text[start:end], "\r\n"))}
}

func findLineStarts(text []byte) []int {
	starts := make([]int, 1, bytes.Count(text, []byte("\n"))+1)
	for at := 0; ; {
		length := bytes.IndexByte(text[at:], '\n')
		if length < 0 {
			return starts
		}
		at += length + 1
		starts = append(starts, at)
	}
}

// NameOf returns a statement's name and where it starts. A plain name is one word, quoted or not;
// any other is returned as written, without blanks.
func (f *File) NameOf(s *Statement) (name string, offset int, plain bool) {
	name = f.Source(s.Name)
	offset = s.Name.Start
	if lexer.IsWord(name) {
		return name, offset, true
	}
	if len(name) > 2 && name[0] == '"' && name[len(name)-1] == '"' && lexer.IsWord(name[1:len(name)-1]) {
		return name[1 : len(name)-1], offset + 1, true
	}
	return strings.Join(strings.Fields(name), ""), offset, false
}

// Within returns the innermost statement of a kind around this one, or nil.
func (s *Statement) Within(kind Kind) *Statement {
	for s = s.Outer; s != nil && s.Kind != kind; {
		s = s.Outer
	}
	return s
}

// Walk visits each statement before those inside it, in the order of the text.
func Walk(statements []*Statement, visit func(*Statement)) {
	for _, s := range statements {
		visit(s)
		Walk(s.Parameters, visit)
		Walk(s.Body, visit)
		Walk(s.Else, visit)
	}
}

// At returns the innermost statement that contains an offset, or nil.
func (f *File) At(offset int) *Statement {
	var innermost *Statement
	for inner := containing(f.Statements, offset); inner != nil; {
		innermost = inner
		for _, list := range [...][]*Statement{innermost.Parameters, innermost.Body, innermost.Else} {
			inner = containing(list, offset)
			if inner != nil {
				break
			}
		}
	}
	return innermost
}

func containing(statements []*Statement, offset int) *Statement {
	compare := func(s *Statement, start int) int { return s.Whole.Start - start }
	i, _ := slices.BinarySearchFunc(statements, offset+1, compare)
	if i > 0 && statements[i-1].Whole.Contains(offset) {
		return statements[i-1]
	}
	return nil
}
