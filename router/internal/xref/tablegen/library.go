package tablegen

import (
	"github.com/tine-search/tine/internal/lang/symbol"
	td "github.com/tine-search/tine/internal/lang/tablegen"
	"github.com/tine-search/tine/internal/lang/tablegen/syntax"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

var parser = &solve.Parser[*syntax.File]{Parse: syntax.Parse, SizeFactor: 5}

var kindIn = [...]symbol.Kind{
	syntax.Values: symbol.Record, syntax.Classes: symbol.Class, syntax.Multiclasses: symbol.Multiclass,
}

// A library gives the evaluator the files that one file needs, found by their outlines.
// That is far cheaper than loading the file's program, and good enough for names.
type library struct {
	*view
	from *solve.File
	// files are those that have been parsed.
	files map[*syntax.File]*solve.File
}

// libraryOf also returns the parse of the file.
func (v *view) libraryOf(file *solve.File) (*library, *syntax.File) {
	l := &library{view: v, from: file, files: map[*syntax.File]*solve.File{}}
	return l, l.parse(file)
}

func (l *library) parse(file *solve.File) *syntax.File {
	parsed := parser.Tree(l.View, file)
	l.files[parsed] = file
	return parsed
}

// find is an eval.Library. It ignores pasted names, so evaluation does not recurse.
func (l *library) find(namespace syntax.Namespace, name string) *syntax.File {
	for _, r := range l.nearest(l.from, l.literalGlobals(name, kindIn[namespace])) {
		if r.Role == symbol.Definition &&
			td.VisibilityOf(r.File.Path, l.from.Path, l.Outline(l.from).Includes()).IsVisible() {
			return l.parse(r.File)
		}
	}
	return nil
}

// statementAt returns the innermost statement at a line and a column, or nil.
func statementAt(file *syntax.File, line, column int) *syntax.Statement {
	return file.At(file.Line(line).Start + column - 1)
}
