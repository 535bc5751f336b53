package symbolview

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
)

// symbols reads lines of DEPTH PARENT NAME ROLE PATH LINE REPO,REPO.
func symbols(t *testing.T, table string) (list []api.Symbol) {
	for line := range strings.Lines(strings.TrimSpace(table)) {
		var s api.Symbol
		var repos string
		if _, err := fmt.Sscan(line, &s.Depth, &s.Parent, &s.Name, &s.Role, &s.Path, &s.Line, &repos); err != nil {
			t.Fatal(line, err)
		}
		s.Repos = strings.Split(repos, ",")
		list = append(list, s)
	}
	return list
}

func describe(s Symbol) string {
	_, found := s.Latest()
	there, elsewhere := s.Split()
	return fmt.Sprintf("%s %s:%d %v %v\n", found.Name, found.Path, found.Line, there, elsewhere)
}

func TestTrees(t *testing.T) {
	merged := Merge(symbols(t, `
		2 I      Add   definition  x86/Ops.td  5 v9,v10
		1 Inst   I     definition  arm/Base.td 1 v9
		1 Inst   I     definition  x86/Base.td 2 v10
		1 Inst   I     definition  x86/Old.td  7 v8,v9
		1 c::Inst Load declaration ir/Fwd.h    1 v9,v10
		1 c::Inst Load definition  ir/Load.h   3 v9,v10
		2 I      Add   definition  arm/Ops.td  4 v9
		2 Hidden Stray definition  ir/Stray.h  1 v9`))
	var got strings.Builder
	var write func([]*Node, string)
	write = func(nodes []*Node, indent string) {
		for _, node := range nodes {
			got.WriteString(indent + describe(node.Symbol))
			write(node.Children, indent+"  ")
		}
	}
	for _, tree := range Trees(merged) {
		got.WriteString(tree.Subject + "\n")
		write(tree.Roots, "  ")
	}
	const want = `Inst
  I arm/Base.td:1 [v9] []
    Add arm/Ops.td:4 [v9] []
  I x86/Base.td:2 [v10] [v8 v9]
    Add x86/Ops.td:5 [v10 v9] []
c::Inst
  Load ir/Load.h:3 [v10 v9] []
Hidden
  Stray ir/Stray.h:1 [v9] []
`
	if got.String() != want {
		t.Errorf("got\n%s\nwant\n%s", &got, want)
	}
}

func TestSubjectsLeaveOutUnrelatedSymbols(t *testing.T) {
	hierarchy := &api.Hierarchy{Symbols: symbols(t, `
		0 - Inst       definition  Inst.h 1 a
		0 - Inst::Inst definition  Inst.h 2 a
		0 - Inst       declaration Fwd.h  1 a`)}
	if got := Subjects(hierarchy); len(got) != 2 {
		t.Errorf("without a hierarchy, got %d subjects, want the two definitions", len(got))
	}
	hierarchy.Derived = symbols(t, "1 Inst Load definition Load.h 1 a")
	if got := Subjects(hierarchy); len(got) != 1 || describe(got[0]) != "Inst Inst.h:1 [a] []\n" {
		t.Errorf("got %v, want the class alone", got)
	}
}
