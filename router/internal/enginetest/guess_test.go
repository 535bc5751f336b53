package enginetest

import (
	"testing"

	"github.com/tine-search/tine/internal/api"
)

func TestNamesakeOfAStandardClassIsOnlyAGuess(t *testing.T) {
	r := serveFiles(t, map[string]string{
		"toy.h": "namespace toy { struct vector { void clear(); }; }\n",
		"a.cpp": "void f(std::vector<int> v) {\n  v.clear();\n}\n",
	})
	found, err := r.Definition(t.Context(), &api.DefinitionRequest{At: r.at, Subject: api.Subject{Symbol: "a.cpp:2:5"}})
	check(t, err)
	if len(found.Symbols) != 1 || found.Symbols[0].Confidence != api.ByName {
		t.Errorf("got %+v, want one by name", found.Symbols)
	}
}

func TestMemberOfAGuessedClassIsAGuess(t *testing.T) {
	const uses = "void f(Widget w, Widget *p) {\n  w.go();\n  p->next()->go();\n}\nstruct Own : Widget { void g() {\n  go();\n} };\n"
	r := serveFiles(t, map[string]string{
		"p/x.h":       "namespace toy { struct Widget { void go(); Widget *next(); }; }\n",
		"q/blind.cpp": "// Nothing says which Widget this is.\n" + uses,
		"q/told.cpp":  "using namespace toy;\n" + uses,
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
