package enginetest

import (
	"testing"

	"github.com/tine-search/tine/internal/api"
)

func TestAnOverrideNeedsNoKeyword(t *testing.T) {
	r := serveFiles(t, map[string]string{
		"a.h": "struct Pass { virtual bool run() const; };\nstruct Fold : Pass { bool run() const { return true; } };\n",
	})
	got, err := r.Hierarchy(t.Context(), &api.HierarchyRequest{Subject: api.Subject{Symbol: "Pass::run"}})
	check(t, err)
	if len(got.OverriddenBy) != 1 || got.OverriddenBy[0].Name != "Fold::run" || got.OverriddenBy[0].Line != 2 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAnIncludedFileSeesTheClassesOfItsIncluder(t *testing.T) {
	r := serveFiles(t, map[string]string{"Main.td": "class Reg;\ninclude \"Regs.td\"\n", "Regs.td": "def SP : Reg;\n"})
	got, err := r.Definition(t.Context(), &api.DefinitionRequest{Subject: api.Subject{Symbol: "Regs.td:1:10"}})
	if err != nil || len(got.Symbols) != 1 || got.Symbols[0].Path != "Main.td" || got.Symbols[0].Line != 1 {
		t.Errorf("got %+v, %v", got, err)
	}
}
