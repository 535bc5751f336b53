// Package cxxtest runs C and C++ sources that have their expected answers marked in them.
//
// A mark is a comment directly before a name, so a compiler can still read the file:
//
//	void /*=text*/put(const char *);       // This declaration is called "text".
//	void f() { /*>text call*/put("x"); }   // This name means that one, and is a call.
//
// A use's mark lists its targets, the likeliest first, with commas between them. A target is a label or else a
// qualified name. "none" says that nothing is found, and "any" leaves the targets open. Words may follow:
//
//	read, write, call                             the access
//	reference, definition, declaration, derived   the role
//	NotDeclared, Dependent and so on              why it is a guess; without one it must be resolved
//	constructs=LABEL, overrides=LABEL             the constructor that is called, or a method that is overridden
//
// A .txtar file holds several sources. Its first file starts the translation unit.
package cxxtest

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tine-search/tine/internal/lang/cxx/include"
	"github.com/tine-search/tine/internal/lang/cxx/parser"
	"github.com/tine-search/tine/internal/lang/cxx/preprocess"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
)

// A Library stands in for the compiler's and the system's headers. The zero Library has none.
type Library struct {
	Prelude map[parser.Language][]*sema.Source
	// Fallback returns nil for a header that it lacks too.
	Fallback func(name string) *sema.Source
}

// Run checks each file that matches a pattern, in a subtest of its own.
func Run(t *testing.T, pattern string, library Library) {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no file matches %s (error: %v)", pattern, err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			for _, problem := range check(t.Context(), filepath.Base(path), text, library) {
				t.Error(problem)
			}
		})
	}
}

// check returns what is wrong with the answers for one file.
func check(ctx context.Context, name string, text []byte, library Library) (problems []string) {
	files := []txtar.File{{Name: name, Data: text}}
	if filepath.Ext(name) == ".txtar" {
		files = txtar.Parse(text).Files
	}
	env := &environment{library: library}
	for _, file := range files {
		env.paths = append(env.paths, file.Name)
		env.sources = append(env.sources, sema.NewSource(file.Name, string(file.Data)))
	}
	marks, err := readMarks(env.sources)
	if err != nil {
		return []string{name + ": " + err.Error()}
	}
	for _, m := range marks.uses {
		query := sema.Query{Main: env.sources[0], File: m.source, Offsets: []int32{m.offset}, FindsConstructors: true}
		alone, err := sema.Resolve(ctx, env, query)
		if err != nil {
			return append(problems, err.Error())
		}
		// An answer must not depend on what else is asked, nor on the parses that earlier queries left.
		query.Offsets = marks.offsetsIn(m.source)
		together, err := sema.Resolve(ctx, env, query)
		if err != nil {
			return append(problems, err.Error())
		}
		if problem := marks.compare(m, alone); problem != "" {
			problems = append(problems, problem)
		} else if problem := marks.compare(m, together); problem != "" {
			problems = append(problems, problem+", when asked with the file's other names")
		}
	}
	return problems
}

type environment struct {
	library Library
	paths   []string
	sources []*sema.Source
}

func (e *environment) Find(from *preprocess.File, header preprocess.Include) (_ *sema.Source, isAmbiguous bool) {
	matches := include.Rank(include.Request{From: from.Path, Name: header.Name, Angled: header.Angled}, e.paths)
	switch {
	case len(matches) > 0:
		return e.sources[matches[0].Index], len(matches) > 1 && matches[1].Tier == matches[0].Tier
	case e.library.Fallback != nil:
		return e.library.Fallback(header.Name), false
	}
	return nil, false
}

func (*environment) Fetch(context.Context) (bool, error) { return false, nil }

func (e *environment) Prelude(language parser.Language) []*sema.Source {
	return e.library.Prelude[language]
}

func (*environment) Reserve(context.Context) {}
