package enginetest

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tine-search/tine/internal/api"
)

func annotatedCxx(t *testing.T) map[string]string {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/cxx.txtar")
	check(t, err)
	files := map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return files
}

func (r *rig) definitionsOf(subject api.Subject) []api.Symbol {
	r.t.Helper()
	answer, err := r.Definition(r.context(), &api.DefinitionRequest{Subject: subject})
	check(r.t, err)
	return answer.Symbols
}

// usesOf lists each line of the references as repos, place, role and, if it is a guess, a question mark.
func (r *rig) usesOf(request api.ReferencesRequest) (uses []string) {
	r.t.Helper()
	for {
		page, err := r.References(r.context(), &request)
		check(r.t, err)
		for _, file := range page.Files {
			for _, line := range file.Lines {
				guess := map[string]string{api.ByName: "?"}[line.Confidence]
				names := strings.Join(file.Repos, ",")
				uses = append(uses, fmt.Sprintf("%s %s:%d %s%s", names, file.Path, line.Line, line.Role, guess))
			}
		}
		request.Cursor = page.Next
		if page.Next == "" {
			return uses
		}
	}
}

func (r *rig) expectUses(symbol string, want ...string) {
	r.t.Helper()
	for _, limit := range []int{0, 1} {
		request := api.ReferencesRequest{Subject: api.Subject{Symbol: symbol}, Paging: api.Paging{Limit: limit}}
		if got := r.usesOf(request); !slices.Equal(got, want) {
			r.t.Errorf("%s with limit %d has\n%s\nwant\n%s", symbol, limit, strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	}
}

func TestAnnotatedCxxResolves(t *testing.T) {
	files := annotatedCxx(t)
	for _, l := range []layout{{slices: 1}, {slices: 4, chunkSize: 64, nodes: 3}} {
		r := newRig(t, l).put(repos{"r": files}).serve()
		for path, text := range files {
			for i, line := range strings.Split(text, "\n") {
				_, notes, _ := strings.Cut(line, "//? ")
				for note := range strings.FieldsSeq(notes) {
					word, want, _ := strings.Cut(note, "=")
					column := regexp.MustCompile(`\b` + regexp.QuoteMeta(word)).FindStringIndex(line)[0] + 1
					got := "nothing"
					if symbols := r.definitionsOf(api.Subject{Path: path, Line: i + 1, Column: column}); len(symbols) > 0 {
						got = symbols[0].Name
						if symbols[0].Confidence == api.ByName {
							got += "?"
						}
						if strings.Contains(want, "@") {
							got += "@" + symbols[0].Path
						}
					}
					if got != want {
						t.Errorf("%s:%d: %s leads to %s, want %s", path, i+1, word, got, want)
					}
				}
			}
		}
	}
}

var costFiles = map[string]string{
	"z/cost.h": "struct P { virtual int cost() const; };\nstruct Q : P { int cost() const { return 1; } };\n" +
		"struct R { int cost(); };\n",
	"a.cpp": `#include "cost.h"
int f(P &p, R &r, int cost) {
  return p.cost() + r.cost();
  return r.cost() + cost; // p.cost()
}
template <class T> int g(T t) { return t.cost() + t.cost(1, 2); }
int P::cost() const { return 0; }
#if 0
old->cost();
#endif
`,
	"b.py": "cost = 1\n",
}

func TestReferencesKeepWhatIsOrMayBeTheSubject(t *testing.T) {
	r := serveFiles(t, costFiles)
	r.expectUses("P::cost", "r a.cpp:3 reference", "r a.cpp:6 reference?", "r a.cpp:7 definition",
		"r a.cpp:9 reference?", "r z/cost.h:1 declaration", "r z/cost.h:2 override")
	r.expectUses("P", "r z/cost.h:1 definition", "r z/cost.h:2 derived", "r a.cpp:2 reference", "r a.cpp:7 reference")
	r.expectUses("a.cpp:4:21", "r a.cpp:2 definition", "r a.cpp:4 reference")

	page, err := r.References(r.context(), &api.ReferencesRequest{
		Subject: api.Subject{Symbol: "P::cost"}, Roles: []string{"reference"}, Paging: api.Paging{Lines: 1, Context: 1},
	})
	check(t, err)
	lines := page.Files[0].Lines
	if len(lines) != 3 || !lines[2].Context || !reflect.DeepEqual(lines[1].Ranges, [][2]int{{11, 15}}) ||
		!page.Files[0].MoreLines ||
		page.Symbols[*lines[1].Symbol].Name != "P::cost" || lines[1].In != "f" {
		t.Errorf("one line with its context is %+v", page.Files[0])
	}
	counts, err := r.Count(r.context(), &api.CountRequest{Query: "ref:R::cost path:*.cpp"})
	check(t, err)
	if counts.Repos[0].Lines != 4 {
		t.Errorf("ref:R::cost has %d lines in a.cpp, want its 2 calls and the 2 that may be", counts.Repos[0].Lines)
	}
}

func TestALineOfAListMeansTheNameThatItMakes(t *testing.T) {
	r := serveFiles(t, annotatedCxx(t))
	r.expectUses("Switches.def:5", "r include/lib/Switches.def:5 definition", "r lib/Pen.cpp:3 reference")
	r.expectUses("Pen::isSmudged", "r lib/Pen.cpp:6 reference")
	r.expectUses("Strokes.def:3", "r include/lib/Strokes.def:3 definition", "r lib/Pen.cpp:5 reference")
	r.expectUses("Strokes.def:4", "r lib/Pen.cpp:4 reference")
	r.expectUses("Strokes.def:5:5", "r lib/Pen.cpp:4 reference")
}

func (r *rig) expectDefinitions(symbol string, want ...string) {
	r.t.Helper()
	var got []string
	for _, s := range r.definitionsOf(api.Subject{Symbol: symbol}) {
		got = append(got, strings.Join(s.Repos, ",")+" "+s.Name)
	}
	if got = slices.Compact(got); !slices.Equal(got, want) {
		r.t.Errorf("%s is %q, want %q", symbol, got, want)
	}
}

func TestAPastedNameIsFoundBesideThoseThatAreSpelled(t *testing.T) {
	r := newRig(t, layout{slices: 2}).put(repos{"r": annotatedCxx(t), "other": {"a.h": "int TAG_bold;\n"}}).serve()
	r.expectDefinitions("isSmudged", "r lib::Pen::isSmudged", "r lib::brush::isSmudged")
	r.expectDefinitions("TAG_bold", "r lib::TAG_bold", "other TAG_bold")
	r.expectDefinitions("nibs::NBFine", "r lib::nibs::NBFine")
	r.expectDefinitions("Shape.cpp:15:40", "r lib::TAG_bold")
	r.expectDefinitions("isWet")
}

func TestTheMostDeclaredOfEqualNamesComesFirst(t *testing.T) {
	r := serveFiles(t, map[string]string{
		"a.h": "namespace a { struct Cell { int draw(); int fill(); }; }\nint a::Cell::draw() {}\n",
		"b.h": "namespace b { struct Cell {}; int draw(int) {} int draw(char) {} int draw(long) {} int fill(); }\n",
		"c.h": "namespace b { struct Cell; }\n",
	})
	r.expectDefinitions("Cell", "r b::Cell", "r a::Cell", "r b::Cell")
	r.expectDefinitions("draw", "r b::draw", "r a::Cell::draw")
	r.expectDefinitions("fill", "r b::fill", "r a::Cell::fill")
}

func TestAHierarchyIsHeadedByTheClassAlone(t *testing.T) {
	r := serveFiles(t, annotatedCxx(t))
	for _, class := range []string{"Circle", "Canvas"} {
		answer, err := r.Hierarchy(r.context(), &api.HierarchyRequest{Subject: api.Subject{Symbol: class}})
		check(t, err)
		if len(answer.Symbols) != 1 || answer.Symbols[0].Role != "definition" || answer.Symbols[0].Name != "lib::"+class {
			t.Errorf("%s is headed by %+v", class, answer.Symbols)
		}
	}
}

func TestAClassInAFunctionIsThatFunctionsOwn(t *testing.T) {
	r := serveFiles(t, annotatedCxx(t))
	r.expectUses("draw::Step::length", "r lib/Trace.cpp:9 definition", "r lib/Trace.cpp:15 reference",
		"r lib/Trace.cpp:19 reference", "r lib/Trace.cpp:22 reference")
	r.expectUses("Trace.cpp:8:10", "r lib/Trace.cpp:8 definition", "r lib/Trace.cpp:14 reference",
		"r lib/Trace.cpp:16 reference")
}

func TestCallsWithinCallsCrossTheWire(t *testing.T) {
	calls := strings.Repeat("same(", 25) + "A()" + strings.Repeat(")", 25)
	text := "struct A { int get(); };\nA same(A);\nint n = " + calls + ".get();\n"
	r := newRig(t, layout{slices: 2, nodes: 2}).put(repos{"r": {"a.cpp": text}}).serve()
	r.expectUses("A::get", "r a.cpp:1 declaration", "r a.cpp:3 reference")
}

func TestANameMeansWhatItsOwnRepoSays(t *testing.T) {
	const user = "#include \"t.h\"\nint f(T t) { return t.get(); }\n"
	const classes = "struct A { int get(); };\nstruct B { int get(); };\n"
	all := repos{
		"a1": {"u.cpp": user, "t.h": classes + "using T = A;\n"}, "a2": {"u.cpp": user, "t.h": classes + "typedef A T;\n"},
		"b": {"u.cpp": user, "t.h": classes + "using T = B;\n"}, "none": {"u.cpp": user},
	}
	for _, l := range []layout{{slices: 1}, {slices: 4, nodes: 2}} {
		r := newRig(t, l).put(all).serve()
		uses := r.usesOf(api.ReferencesRequest{
			Subject: api.Subject{Symbol: "A::get"}, Paging: api.Paging{Limit: 1}, Roles: []string{"reference"},
		})
		if want := []string{"a1,a2 u.cpp:2 reference", "none u.cpp:2 reference?"}; !slices.Equal(uses, want) {
			t.Errorf("A::get has %q, want %q", uses, want)
		}
		request := &api.ReferencesRequest{Subject: api.Subject{Symbol: "B::get"}}
		page, err := r.References(r.context(), request)
		check(t, err)
		if !slices.Equal(page.Unresolved, []string{"none"}) {
			t.Errorf("unresolved are %q", page.Unresolved)
		}

		// The cache is warm with what the hidden repo has.
		r.hidden = "b"
		scoped, err := r.References(r.context(), request)
		check(t, err)
		visible := maps.Clone(all)
		delete(visible, "b")
		alone, err := newRig(t, l).put(visible).serve().References(t.Context(), request)
		check(t, err)
		scoped.Stats = api.Stats{}
		alone.Stats = api.Stats{}
		if !reflect.DeepEqual(scoped, alone) {
			t.Errorf("a token without b gets\n%+v\nand a store without it\n%+v", scoped, alone)
		}
	}
}

func TestHierarchyOfCxx(t *testing.T) {
	r := serveFiles(t, annotatedCxx(t))
	for _, c := range []struct {
		symbol string
		depth  int
		want   string
	}{
		{"Shape", 0, "derived lib::Circle 1, derived Selector 1, derived lib::Shape::draw::Dot 1, derived lib::Ring 2"},
		{"Shape", 1, "derived lib::Circle 1, derived Selector 1, derived lib::Shape::draw::Dot 1"},
		{"lib::Ring", 0, "bases lib::Circle 1, bases lib::Shape 2"},
		{"Shape::size", 0, "overridden_by lib::Circle::size 1, overridden_by lib::Shape::draw::Dot::size 1, " +
			"overridden_by lib::Ring::size 2"},
		{"lib/Shape.cpp:7", 0, "overrides lib::Shape::size 1, overridden_by lib::Ring::size 1"},
		{"Shape.h:14:16", 0, "overridden_by lib::Circle::draw 1"},
		{"Shape.h:15:16", 0, ""},
		{"Canvas::size", 0, ""},
	} {
		answer, err := r.Hierarchy(r.context(), &api.HierarchyRequest{Subject: api.Subject{Symbol: c.symbol}, Depth: c.depth})
		check(t, err)
		var got []string
		for _, relation := range answer.Relations() {
			for _, s := range relation.Symbols {
				got = append(got, fmt.Sprint(relation.Name, " ", s.Name, " ", s.Depth))
			}
		}
		if strings.Join(got, ", ") != c.want || len(answer.Symbols) == 0 {
			t.Errorf("%s has %q, want %s", c.symbol, got, c.want)
		}
	}
}

func TestOutlineSaysWhatIsUnreferenced(t *testing.T) {
	answer, err := serveFiles(t, map[string]string{
		"a.h":   "struct A { virtual void run(); void idle(); };\nstruct B : A { void run(); };\n",
		"a.cpp": "#include \"a.h\"\nvoid A::idle() {}\nstatic void go(A &a, int idle) { a.run(); }\n",
	}).Outline(t.Context(), &api.OutlineRequest{Repo: "r", Path: "a.h", Unreferenced: true})
	check(t, err)
	var got []string
	for _, s := range answer.Symbols {
		got = append(got, fmt.Sprint(s.Name, " ", *s.Unreferenced))
	}
	if want := []string{"A false", "A::run false", "A::idle true", "B true", "B::run false"}; !slices.Equal(got, want) {
		t.Errorf("the outline is %q, want %q", got, want)
	}
}

func TestSubjects(t *testing.T) {
	r := serveFiles(t, costFiles)
	for _, symbol := range []string{
		"Q::cost", "::Q::cost", " Q::cost() ", "cost.h:2:20",
		"r:z/cost.h:2:22:", "/home/me/src/z/cost.h:2:20", "../z/cost.h:2:24",
	} {
		got := r.definitionsOf(api.Subject{Symbol: symbol})
		if len(got) != 1 || got[0].Name != "Q::cost" || !strings.Contains(got[0].Text, "struct Q") {
			t.Errorf("%q is %+v", symbol, got)
		}
	}
	for subject, want := range map[api.Subject]api.Problem{
		{}: api.BadRequest, {Symbol: "P::"}: api.BadRequest, {Symbol: "int cost"}: api.BadRequest,
		{Path: "a.cpp"}: api.BadRequest, {Symbol: "a.cpp:0"}: api.BadRequest,
		{Symbol: "P", Line: 1}: api.BadRequest, {Symbol: "a.cpp:99999999999999999999"}: api.BadRequest,
		{Symbol: "st.h:1"}: api.NotFound, {Symbol: "a.cpp:99"}: api.NotFound, {Symbol: "other:a.cpp:1"}: api.NotFound,
		{Symbol: "P", Repo: "other"}: api.NotFound, {Symbol: strings.Repeat("a", 9000)}: api.OverLimit,
	} {
		_, err := r.Definition(r.context(), &api.DefinitionRequest{Subject: subject})
		if problem, ok := errors.AsType[*api.Error](err); !ok || problem.Problem != want {
			t.Errorf("%.40v gives %v, want %s", subject, err, want)
		}
	}
}

func TestReferencesComeNearestFirstAndEachOnce(t *testing.T) {
	const use = "#include \"my grid/Cell.h\"\nint n = Cell::count;\n"
	serveFiles(t, map[string]string{
		"core/include/my grid/Cell.h": "struct Cell { static int count; };\n",
		"core/lib/my grid/a.cpp":      use, "core/lib/io/b.cpp": use,
		"app/my grid/c.cpp": use, "core/test/my grid/d.cpp": use,
	}).expectUses("Cell::count", "r core/include/my grid/Cell.h:1 declaration", "r core/lib/my grid/a.cpp:2 reference",
		"r core/lib/io/b.cpp:2 reference", "r app/my grid/c.cpp:2 reference", "r core/test/my grid/d.cpp:2 reference")
}
