package render

import (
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
	if got, want := printed(Style{Pretty: true}, print), "a\\n\\xe9 [a]\n1:x\n2:x\n--\n9:x\n\na\\n\\xe9 [b]\n1:x\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := printed(Style{}, print); strings.Count(got, "\n") != 4 {
		t.Errorf("a pipe should get a line for each hit: %q", got)
	}
}

func TestRelativesComeUnderTheirParents(t *testing.T) {
	hierarchy := &api.Hierarchy{Derived: []api.Symbol{
		{Name: "A", Parent: "Base", Depth: 1}, {Name: "B", Parent: "Base", Depth: 1}, {Name: "A", Parent: "Base", Depth: 1},
		{Name: "UnderB", Parent: "B", Depth: 2}, {Name: "UnderA", Parent: "A", Depth: 2}, {Name: "Stray", Parent: "Unlisted", Depth: 2},
	}}
	got := strings.ReplaceAll(printed(Style{Pretty: true}, func(p *Printer) { p.Hierarchy(hierarchy) }), "  :0 []", "")
	if want := "\nderived\n  A\n  A\n    UnderA\n  B\n    UnderB\n    Stray\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPointAtCountsCells(t *testing.T) {
	query := strings.Repeat("a", 100) + " 世界\x1b ("
	got := PointAt(&api.Error{Detail: "bad", Offset: new(len(query) - 1)}, query, "").Error()
	if want := "bad\n  …" + strings.Repeat("a", 40) + " 世界\\x1b (\n  " + strings.Repeat(" ", 51) + "^"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
