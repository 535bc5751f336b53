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
