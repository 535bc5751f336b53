package eval

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/tablegen"
	"github.com/tine-search/tine/internal/lang/tablegen/syntax"
	"github.com/tine-search/tine/internal/lang/tablegen/value"
)

// A Library finds the file that defines a global name, when the file that uses the name does not. It may return nil.
type Library func(namespace syntax.Namespace, name string) *syntax.File

// Expand visits the named records that a file creates, as far as the file alone tells.
// Its work is linear in the file's size: past that, or once visit has returned false, names get holes.
//
// The indexer stores these names in outlines, so a change to them needs a new symbol.Version.
func Expand(file *syntax.File, visit func(Origin) (hasRoom bool)) {
	// LLVM's most computed file takes two thirds of this, and all others under a tenth.
	steps := 100_000 + 16*len(file.Text)
	f := newFragment(nil, steps)
	x := expander{evaluator: f.evaluator}
	x.visit = func(origin Origin) {
		if !visit(origin) {
			x.exhaust()
		}
	}
	x.run(file.Statements, f.top(file), expansion{isCertain: true})
}

// Origins returns the ways in which some of a file's defs and defms may create a record of a name.
// If the name is empty, it returns all that they create.
func Origins(file *syntax.File, name string, statements []*syntax.Statement, library Library) (origins []Origin) {
	// Some tens of milliseconds.
	const steps = 2_000_000
	f := newFragment(library, steps)
	x := expander{evaluator: f.evaluator, chosen: map[*syntax.Statement]bool{}}
	x.visit = func(origin Origin) {
		if name == "" || tablegen.Matches(origin.Pattern, name) {
			origins = append(origins, origin)
		}
	}
	x.schedule = func(prefix string, _ *scope, run func()) {
		if name == "" || tablegen.Matches(tablegen.Hole+prefix+tablegen.Hole, name) {
			run()
		}
	}
	for _, s := range statements {
		for ; s != nil; s = s.Outer {
			x.chosen[s] = true
		}
	}
	x.run(file.Statements, f.top(file), expansion{isCertain: true})
	return origins
}

// A fragment is the environment of a file whose program is not known. It has only the names that are written out.
type fragment struct {
	evaluator *evaluator
	library   Library
	tops      map[*syntax.File]*scope
	templates map[*syntax.Statement]*template
	values    map[*syntax.Statement]value.Value
}

func newFragment(library Library, steps int) *fragment {
	f := &fragment{
		library: library, tops: map[*syntax.File]*scope{},
		templates: map[*syntax.Statement]*template{}, values: map[*syntax.Statement]value.Value{},
	}
	// The largest register files have a few thousand names.
	f.evaluator = newEvaluator(f, limits{depth: 200, list: 1 << 13, text: tablegen.MaxNameBytes}, steps)
	return f
}

func (f *fragment) top(file *syntax.File) *scope {
	if f.tops[file] == nil {
		f.tops[file] = &scope{setting: setting{source: &syntax.Source{File: file}}}
	}
	return f.tops[file]
}

// lookup finds a global name in a file or, failing that, in the library.
func (f *fragment) lookup(namespace syntax.Namespace, name string, from *scope) (*syntax.File, *syntax.Statement) {
	own := from.source.Global(namespace, name)
	if (own == nil || own.IsForward) && f.library != nil {
		if file := f.library(namespace, name); file != nil {
			return file, file.Global(namespace, name)
		}
	}
	return from.source.File, own
}

func (f *fragment) template(namespace syntax.Namespace, name string, from *scope) *template {
	file, s := f.lookup(namespace, name, from)
	if s != nil && f.templates[s] == nil {
		f.templates[s] = &template{Statement: s, scope: f.scopeAt(file, s)}
	}
	return f.templates[s]
}

func (f *fragment) startsClasses(name string, from *scope) bool {
	if from.source.Global(syntax.Classes, name) != nil && from.source.Global(syntax.Multiclasses, name) == nil {
		return true
	}
	return f.library != nil && f.template(syntax.Multiclasses, name, from) == nil
}

func (f *fragment) global(name string, from *scope) value.Value {
	file, s := f.lookup(syntax.Values, name, from)
	if s == nil || f.values[s] != nil {
		return f.values[s]
	}
	f.values[s] = value.Unknown{Reason: "the value depends on itself"}
	switch s.Kind {
	case syntax.Def:
		f.values[s] = &Record{evaluator: f.evaluator, name: name, definition: s, around: f.scopeAt(file, s)}
	case syntax.Defset:
		f.values[s] = f.evaluator.members(s, f.scopeAt(file, s), Origin.Record)
	default:
		f.values[s] = f.evaluator.evaluateSpan(s.Value, f.top(file))
	}
	return f.values[s]
}

func (f *fragment) record(name string, from *scope) *Record {
	r, _ := f.global(name, from).(*Record)
	return r
}

func (f *fragment) exists(string, *scope) value.Value {
	return value.Unknown{Reason: "which records exist is not known"}
}

// scopeAt is the scope of a statement that is reached by name and not by running what is around it.
func (f *fragment) scopeAt(file *syntax.File, s *syntax.Statement) *scope {
	if s.Outer == nil {
		return f.top(file)
	}
	around := f.scopeAt(file, s.Outer)
	switch s.Outer.Kind {
	case syntax.Let:
		around = around.under(s.Outer)
	case syntax.Foreach:
		around = around.iterate(file.Source(s.Outer.Name), value.Unknown{Reason: "the loop is not run"})
	case syntax.If:
		around = around.block()
	default:
	}
	if siblings := s.Outer.Body; around.isLocal && f.evaluator.Spend(len(siblings)/16) {
		for _, earlier := range siblings[:max(slices.Index(siblings, s), 0)] {
			if earlier.Kind == syntax.Defvar {
				around = around.define(earlier)
			}
		}
	}
	return around
}
