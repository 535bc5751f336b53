package enginetest

// These tests count translation units, which are what a search for references spends its time on.

import (
	"fmt"
	"maps"
	"reflect"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
)

func (r *rig) firstReferences(symbol string, limit int) *api.Page {
	r.t.Helper()
	request := &api.ReferencesRequest{Subject: api.Subject{Symbol: symbol}, Paging: api.Paging{Limit: limit}}
	page, err := r.References(r.context(), request)
	check(r.t, err)
	return page
}

const memberHeader = `#pragma once
struct Attr { enum Kind { None, Some }; static int get(int); };
enum class Hint { None };
struct Other { enum { None }; static int get(int); void f(); };
struct Child : Attr { void f(); };
template <class Base> struct Mixin : Base {};
struct Mixed : Mixin<Attr> { void f(); };
template <class T> struct Same { using type = T; };
using Through = Same<Attr>::type;
namespace lib { const int None = 0; }
void take(int);
#define OF_ATTR(x) Attr::x
`

func TestAMemberIsFoundHoweverItIsNamed(t *testing.T) {
	bodies := map[string]string{
		"alias":    "void f() {\n  using Other = Attr;\n  take(Other::None);\n}",
		"child":    "void Child::f() {\n  take(None);\n}",
		"enum":     "void f() {\n  take(Attr::Kind::None);\n}",
		"friend":   "struct F : Attr {\n  friend int g(F) {\n    return None;\n  }\n};",
		"local":    "void f() {\n  struct L : Attr {\n    int g() {\n      return None;\n    }\n  };\n}",
		"lower":    "#define of(x) Attr::x\nvoid f() {\n  take(of(None));\n}",
		"macro":    "void f(Attr) {\n  take(OF_ATTR(\n    None));\n}",
		"mixed":    "void Mixed::f() {\n  Attr a;\n  take(None);\n}",
		"object":   "void f(Child c) {\n  take(c.\n    None);\n}",
		"oneline":  "void Child::f() { take(None); } void Other::f() {}",
		"template": "void f() {\n  take(Same<Attr>::type::None);\n}",
		"through":  "void f(Attr) {\n  take(Through::None);\n}",
		"typedef":  "void f() {\n  typedef Attr lib;\n  take(lib::None);\n}",
	}
	files := map[string]string{"attr.h": memberHeader}
	for name, body := range bodies {
		files[name+".cpp"] = "#include \"attr.h\"\n" + body + "\n"
	}
	found := map[string]string{}
	for _, file := range serveFiles(t, files).firstReferences("Attr::None", 0).Files {
		found[file.Path] = file.Lines[0].Confidence
	}
	for name := range files {
		if found[name] != api.Resolved {
			t.Errorf("the use in %s is %q, not resolved", name, found[name])
		}
	}
}

func TestANameThatMeansAnotherMemberTakesNoUnit(t *testing.T) {
	files := map[string]string{"attr.h": memberHeader}
	for i := range 20 {
		files[fmt.Sprint("names", i, ".cpp")] = fmt.Sprintf("#include \"attr.h\"\nAttr a%d;\nHint h;\n", i) +
			"void Other::f() {\n  take(None);\n  get(Other::get(lib::None));\n}\n"
		files[fmt.Sprint("silent", i, ".cpp")] = "#include \"attr.h\"\nint f() { return Other::get(None); }\n" +
			filler(fmt.Sprint("n", i), 2000)
	}
	r := newRig(t, layout{slices: 2, chunkSize: 256}).put(repos{"r": files}).serve()
	for _, symbol := range []string{"Attr::None", "Attr::get", "Hint::None"} {
		page := r.firstReferences(symbol, 0)
		if len(page.Files) != 1 || page.Stats.Units != 1 || page.Stats.BytesRead > int64(2*len(files["silent0.cpp"])) {
			t.Errorf("%s is in %d files, after %+v", symbol, len(page.Files), page.Stats)
		}
	}
}

var editedFiles = map[string]string{
	"use.h": `#pragma once
/*top*/
struct Other { int type(); };
struct Value { int type(); /*value*/ };
struct Use {
  /*member*/
  Value *get() { /*body*/ return v; }
  Value *v;
};
struct Unused { /*unused*/ };
/*outer*/
`,
	"a.cpp": "#include \"use.h\"\nint a(Use u) { return u.get()->type(); }\n",
	"b.cpp": "#include \"use.h\"\nnamespace ns { int b(Value *v, Use &u) { return v->type() + pick(u)->type(); } }\n",
}

func withEdit(from, to string) map[string]string {
	files := maps.Clone(editedFiles)
	files["use.h"] = strings.Replace(files["use.h"], from, to, 1)
	return files
}

func TestForksThatEditAHeaderElsewhereShareTheirUnits(t *testing.T) {
	edits := [][2]string{
		{"/*top*/", "// Fork %d.\n"}, {"/*outer*/", "int fork%d(Value *);"}, {"/*member*/", "Value *fork%d();"},
		{"/*body*/", "v += %d;"}, {"/*unused*/", "int field%d;"},
	}
	for _, count := range []int{5, 50} {
		forks := repos{"base": editedFiles}
		for i := range count {
			edit := edits[i%len(edits)]
			forks[fmt.Sprint("fork", i)] = withEdit(edit[0], fmt.Sprintf(edit[1], i))
		}
		r := newRig(t, layout{slices: 2}).put(forks).serve()
		request := &api.ReferencesRequest{Subject: api.Subject{Symbol: "Value::type"}, Filter: "path:*.cpp"}
		page, err := r.References(r.context(), request)
		check(t, err)
		if len(page.Files) != 2 || len(page.Files[0].Repos) != len(forks) || page.Stats.Units != 2 {
			t.Errorf("%d forks have %d entries, after %d units", count, len(page.Files), page.Stats.Units)
		}
	}
}

func TestAForkWhoseEditMattersHasItsOwnAnswer(t *testing.T) {
	forks := repos{
		"base":     editedFiles,
		"returns":  withEdit("Value *get()", "Other *get()"),
		"overload": withEdit("Value *get() { /*body*/", "Other *get(); Value *get() const {"),
		"declares": withEdit("/*outer*/", "Other *pick(Use);"),
		"friend":   withEdit("/*member*/", "friend Value *pick(Use);"),
		"hides":    withEdit("/*outer*/", "namespace ns { using Value = Other; }"),
		"macro":    withEdit("/*outer*/", "#define Value Other"),
		"moves":    withEdit("/*top*/", "\n\n"),
		"removes":  withEdit("int type(); /*value*/", ""),
	}
	together := newRig(t, layout{slices: 2}).put(forks).serve()
	for name, files := range forks {
		alone := newRig(t, layout{slices: 1}).put(repos{name: files}).serve()
		for _, symbol := range []string{"Value::type", "Other::type", "a.cpp:2:32"} {
			got := together.referencesByRepo(symbol)[name]
			if want := alone.referencesByRepo(symbol)[name]; !reflect.DeepEqual(got, want) {
				t.Errorf("%s in %s has %q among the others, and %q alone", symbol, name, got, want)
			}
		}
	}
}

func TestVersionsOfASourceFileShareAUnitUnlessTheirEditMatters(t *testing.T) {
	const source = `#include "use.h"
/*top*/
int other() { return 0; }
struct Holder {
  Holder(Value *v)
    : n(v->type()) {}
  int n;
};
int f(Use u) {
  Value *v = u.get();
  return v->type();
}
`
	version := func(from, to string) map[string]string {
		return map[string]string{"use.h": editedFiles["use.h"], "a.cpp": strings.Replace(source, from, to, 1)}
	}
	forks := repos{
		"base": version("", ""), "copy": version("", ""),
		"moves": version("/*top*/", "\n\n"), "adds": version("/*top*/", "int more();\n"),
		"elsewhere": version("return 0;", "\nreturn 1;"),
		"local":     version("Value *v = u.get();", "Other *v = 0;"),
		"parameter": version("Holder(Value *v)", "Holder(Other *v)"),
	}
	together := newRig(t, layout{slices: 2}).put(forks).serve()
	// The header takes one, the base one, and each of the last two forks its own.
	if units := together.firstReferences("Value::type", 0).Stats.Units; units != 4 {
		t.Errorf("got %d units, want 4", units)
	}
	for name, files := range forks {
		want := newRig(t, layout{slices: 1}).put(repos{name: files}).serve().referencesByRepo("Value::type")[name]
		if got := together.referencesByRepo("Value::type")[name]; !reflect.DeepEqual(got, want) {
			t.Errorf("%s has %q among the others, and %q alone", name, got, want)
		}
	}
}

func TestASearchForAMemberStartsWithItsOwnFiles(t *testing.T) {
	files := map[string]string{
		"z/pen.h":   "struct Pen { int size(); static int get(int); };\nstruct Box { static int get(int); };\n",
		"z/pen.cpp": "#include \"pen.h\"\nint Pen::size() {\n  return Box::get(Pen::get(1));\n}\n",
	}
	for i := range 100 {
		files[fmt.Sprint("a/", i, ".cpp")] = fmt.Sprintf(
			"#include \"z/pen.h\"\nstruct C%d { int size() { return this->size(); } };\n", i)
	}
	r := serveFiles(t, files)
	if page := r.firstPage("ref:Pen::size", 1); len(page.Files) != 1 || page.Stats.Units > 10 {
		t.Errorf("got %d files, after %d units", len(page.Files), page.Stats.Units)
	}
	r.expect("ref:Pen::get path:*.cpp", "z/pen.cpp:3:  return Box::get(Pen::«get»(1));")
}
