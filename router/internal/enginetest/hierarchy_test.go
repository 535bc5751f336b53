package enginetest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
)

func (r *rig) expectRelatives(symbol, want string) {
	r.t.Helper()
	answer, err := r.Hierarchy(r.context(), &api.HierarchyRequest{Subject: api.Subject{Symbol: symbol}})
	check(r.t, err)
	var got []string
	for _, relation := range answer.Relations() {
		for _, s := range relation.Symbols {
			got = append(got, fmt.Sprint(relation.Name, " ", s.Name))
		}
	}
	if strings.Join(got, ", ") != want {
		r.t.Errorf("%s has %q, want %s", symbol, got, want)
	}
}

func TestHierarchyPassesOverGeneratedClassesThatTheRepoLacks(t *testing.T) {
	for _, c := range []struct{ table, macro, base string }{
		{"SubtargetInfo", "GET_SUBTARGETINFO_HEADER", "TargetSubtargetInfo"},
		{"InstrInfo", "GET_INSTRINFO_HEADER", "TargetInstrInfo"},
		{"RegisterInfo", "GET_REGINFO_HEADER", "TargetRegisterInfo"},
	} {
		r := serveFiles(t, map[string]string{
			"Base.h": "namespace llvm { struct " + c.base + " { virtual bool fast(); }; }\n",
			"Toy.h": fmt.Sprintf("#include \"Base.h\"\n#define %s\n#include \"ToyGen%s.inc\"\n"+
				"namespace llvm { struct Toy : ToyGen%[2]s { bool fast() override; }; }\n", c.macro, c.table),
		})
		r.expectRelatives("Toy", "bases llvm::"+c.base)
		r.expectRelatives(c.base+"::fast", "overridden_by llvm::Toy::fast")
	}
}

func TestHierarchyOfATemplateThatOnlyItsSpecializationsDefine(t *testing.T) {
	r := serveFiles(t, map[string]string{"a.h": `template <class... T> struct Chain;
template <> struct Chain<> {};
template <class H, class... T> struct Chain<H, T...> : Chain<T...> {};
template <class T> struct Pair : Chain<T, T> {};
`})
	r.expectRelatives("a.h:1:30", "derived Chain, derived Pair")
}
