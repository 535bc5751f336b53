package render

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
)

func printed(style Style, print func(*Printer)) string {
	var out strings.Builder
	printer := New(&out, &out, style)
	print(printer)
	_ = printer.Flush()
	return out.String()
}

func TestPartsOfAnEntryShareAHeading(t *testing.T) {
	part := func(line int, repos ...string) *api.File {
		return &api.File{FilePath: api.NewFilePath("a\n\xe9"), Repos: repos, Lines: []api.Line{{Line: line, Text: "x"}}}
	}
	print := func(p *Printer) {
		p.MarkGaps()
		for _, file := range []*api.File{part(1, "a"), part(2, "a"), part(9, "a"), part(1, "b")} {
			_ = p.File(file)
		}
	}
	const want = "a\\n\\xe9 [a]\n1:x\n2:x\n--\n9:x\n\na\\n\\xe9 [b]\n1:x\n"
	if got := printed(Style{Pretty: true}, print); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := printed(Style{}, print); strings.Count(got, "\n") != 4 {
		t.Errorf("a pipe should get a line for each hit: %q", got)
	}
}

func TestHierarchyMergesReposIntoOneRow(t *testing.T) {
	class := func(parent, name string, depth, line int, repos ...string) api.Symbol {
		path := api.NewFilePath("f.h")
		return api.Symbol{Name: name, Parent: parent, Depth: depth, FilePath: path, Line: line, Repos: repos}
	}
	hierarchy := &api.Hierarchy{
		Symbols: []api.Symbol{
			class("", "a::Base", 0, 1, "v0", "v1", "v2"),
			class("", "b::Base", 0, 2, "v2"),
			class("", "b::Base::Base", 0, 2, "v2"),
		},
		Derived: []api.Symbol{
			class("a::Base", "A", 1, 3, "v1"), class("a::Base", "A", 1, 4, "v2"), class("b::Base", "B", 1, 5, "v2"),
			class("A", "Leaf", 2, 6, "v2"), class("A", "Leaf", 2, 5, "v0", "v1"),
		},
	}
	const want = `a::Base  f.h:1 [v0 v1 v2]
b::Base  f.h:2 [v2]

a::Base: derived
  A  f.h:4 [v2] also in [v1]
    Leaf  f.h:6 [v2] and all others

b::Base: derived
  B  f.h:5 [v2]
`
	show := func(p *Printer) { p.Hierarchy(hierarchy) }
	if got := printed(Style{Pretty: true}, show); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	for i := range largeHierarchy {
		hierarchy.Derived = append(hierarchy.Derived, class("B", fmt.Sprint("B", i), 2, 7, "v2"))
	}
	if got := printed(Style{Pretty: true}, show); !strings.Contains(got, "These are 503 symbols.") {
		t.Errorf("a long list ends with %q", got[len(got)-200:])
	}
}

func TestCaretCountsCells(t *testing.T) {
	query := strings.Repeat("a", 100) + " 世界\x1b ("
	got := AddCaret(&api.Error{Detail: "bad", Offset: new(len(query) - 1)}, query, "").Error()
	want := "bad\n  …" + strings.Repeat("a", 40) + " 世界\\x1b (\n  " + strings.Repeat(" ", 51) + "^"
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
