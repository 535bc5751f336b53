package enginetest

import (
	"testing"

	"github.com/tine-search/tine/internal/api"
)

func TestAClassNamedLikeAStandardOneIsNotTakenForIt(t *testing.T) {
	r := serveFiles(t, map[string]string{
		"toy.h": "namespace toy { struct vector { void clear(); }; }\n",
		"a.cpp": "void f(std::vector<int> v) {\n  v.clear();\n}\n",
	})
	found, err := r.Definition(t.Context(), &api.DefinitionRequest{At: r.at, Subject: api.Subject{Symbol: "a.cpp:2:5"}})
	check(t, err)
	if len(found.Symbols) != 0 {
		t.Errorf("got %+v, but the repo does not have std::vector", found.Symbols)
	}
}

func TestMemberOfAGuessedClassIsAGuess(t *testing.T) {
	const uses = "void f(Widget w, Widget *p) {\n  w.go();\n  p->next()->go();\n}\n" +
		"struct Own : Widget { void g() {\n  go();\n} };\n"
	r := serveFiles(t, map[string]string{
		"p/x.h":       "namespace toy { struct Widget { void go(); Widget *next(); }; }\n",
		"q/blind.cpp": "// Nothing says which Widget this is.\n" + uses,
		"q/told.h":    "#include \"p/x.h\"\nusing namespace toy;\n",
		"q/told.cpp":  "#include \"told.h\"\n" + uses,
	})
	for path, want := range map[string]string{"q/blind.cpp": api.ByName, "q/told.cpp": api.Resolved} {
		for _, place := range []string{":3:5", ":4:14", ":7:3"} {
			found, err := r.Definition(t.Context(), &api.DefinitionRequest{At: r.at, Subject: api.Subject{Symbol: path + place}})
			check(t, err)
			if len(found.Symbols) != 1 || found.Symbols[0].Name != "toy::Widget::go" || found.Symbols[0].Confidence != want {
				t.Errorf("%s%s: got %+v, want %s", path, place, found.Symbols, want)
			}
		}
	}
}

func TestOverrideThroughAGuessedBaseIsAGuess(t *testing.T) {
	const classes = "struct Near : Widget { void go(); };\nstruct Far : Near { void go(); };\n" +
		"struct Gap : Widget {};\nstruct Past : Gap { void go() override; };\n"
	r := serveFiles(t, map[string]string{
		"p/x.h":       "namespace toy { struct Widget { virtual void go(); }; }\n",
		"q/blind.cpp": "// Nothing says which Widget this is.\n" + classes,
		"q/told.h":    "#include \"p/x.h\"\nusing namespace toy;\n",
		"q/told.cpp":  "#include \"told.h\"\n" + classes,
	})
	r.expectUses("Widget::go", "r p/x.h:1 declaration",
		"r q/blind.cpp:2 override?", "r q/blind.cpp:3 override?", "r q/blind.cpp:5 override?",
		"r q/told.cpp:2 override", "r q/told.cpp:3 override", "r q/told.cpp:5 override")
	for path, want := range map[string]string{"q/blind.cpp": api.ByName, "q/told.cpp": api.Resolved} {
		for _, place := range []string{":2:29", ":3:26", ":5:26"} {
			family, err := r.Hierarchy(t.Context(), &api.HierarchyRequest{At: r.at, Subject: api.Subject{Symbol: path + place}})
			check(t, err)
			if len(family.Overrides) == 0 || family.Overrides[0].Confidence != want {
				t.Errorf("%s%s overrides %+v, want %s", path, place, family.Overrides, want)
			}
		}
	}
}

func TestATieGoesToTheClassInANamespace(t *testing.T) {
	r := serveFiles(t, map[string]string{
		"include/m.h": "BEGIN_OTHER_NAMESPACE\nclass Array {};\n",
		"include/n.h": "namespace toy { class Array {}; }\n",
		"a.cpp":       "using namespace toy;\nArray all;\n",
	})
	r.expectDefinitions("a.cpp:2:1", "r toy::Array", "r Array")
}
