package enginetest

// These tests give the cross-references inputs whose size must not decide the work for a page.

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
)

func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}

func TestReferencesAllocateNoFasterThanTheirInputGrows(t *testing.T) {
	for _, c := range []struct {
		symbol string
		size   int
		source func(size int) string
		// perByte bounds the allocation for each further byte of source.
		perByte int
	}{
		{"x", 20_000, func(n int) string { return "int x;int t[]={" + strings.Repeat("x,12,345,6", n) + "};\n" }, 30},
		{"S::n", 5000, func(n int) string { return "struct S{S*n;};void f(S*p){p" + strings.Repeat("->n", n) + ";}\n" }, 400},
		{"f", 300, func(n int) string { return numbered("int f(int a%d){return f(%d);}\n", n) }, 1500},
	} {
		var allocated, bytes [2]int
		for i, size := range []int{c.size, 5 * c.size} {
			source := c.source(size)
			r := serveFiles(t, map[string]string{"a.cpp": source})
			bytes[i] = len(source)
			allocated[i] = allocatedBy(func() {
				if page := r.firstReferences(c.symbol, 0); len(page.Files) != 1 {
					t.Errorf("%s is in %d files", c.symbol, len(page.Files))
				}
			})
		}
		if perByte := (allocated[1] - allocated[0]) / (bytes[1] - bytes[0]); perByte > c.perByte {
			t.Errorf("%s takes %d bytes for each of its source, over %d", c.symbol, perByte, c.perByte)
		}
	}
}

func TestWhatALimitLeavesUnreadIsAGuess(t *testing.T) {
	const types = "struct A { int n; }; struct B { int n; };\n"
	r := serveFiles(t, map[string]string{
		"a.h":      types,
		"line.cpp": "#include \"a.h\"\nint f(A a, B b) { return " + strings.Repeat("b.n, ", 1100) + "a.n; }\n",
		"lines.cpp": "#include \"a.h\"\n#if 0\n" + strings.Repeat("A::n\n", 5) + strings.Repeat("n\n", 50_000) +
			"#endif\n",
	})
	for _, file := range r.firstReferences("A::n", 0).Files {
		last := file.Lines[len(file.Lines)-1]
		isGuess := last.Reason == "the code is too complex"
		if file.Path == "line.cpp" && !isGuess || file.Path == "lines.cpp" && !file.MoreLines {
			t.Errorf("%s ends in line %d, %q, with more_lines %v", file.Path, last.Line, last.Reason, file.MoreLines)
		}
	}
	if got := len(r.firstReferences("A::n", 0).Files); got != 3 {
		t.Errorf("got %d files, want 3", got)
	}
}

func TestEveryUseDownALongChainOfBasesIsListed(t *testing.T) {
	const classes = 400
	source := "struct C0 { int m; };\n" + numbered("struct C%[2]d : C%[1]d { int f() { return m; } };\n", classes)
	r := serveFiles(t, map[string]string{"a.cpp": source})
	lines := 0
	request := &api.ReferencesRequest{Subject: api.Subject{Symbol: "C0::m"}}
	_, err := r.StreamReferences(r.context(), request, func(file *api.File) error {
		lines += len(file.Lines)
		return nil
	})
	if err != nil || lines != classes+1 {
		t.Errorf("got %d lines, %v", lines, err)
	}
}

func TestAPageHasOnlyTheSymbolsThatItNeeds(t *testing.T) {
	const classes = 200
	files := map[string]string{}
	for i := range classes {
		files[fmt.Sprint("c", i, ".cpp")] = fmt.Sprintf("struct C%d { int size(); };\n", i)
	}
	r := serveFiles(t, files)
	request := &api.ReferencesRequest{Subject: api.Subject{Symbol: "size"}, Paging: api.Paging{Limit: 30}}
	for more := true; more; more = request.Cursor != "" {
		page, err := r.References(r.context(), request)
		check(t, err)
		if len(page.Symbols) > 32+len(page.Files) || len(page.Symbols)+page.MoreSymbols != classes {
			t.Fatalf("a page has %d symbols, and counts %d more", len(page.Symbols), page.MoreSymbols)
		}
		for _, file := range page.Files {
			if named := page.Symbols[*file.Lines[0].Symbol]; named.Path != file.Path || named.Text == "" {
				t.Errorf("%s names %+v", file.Path, named)
			}
		}
		request.Cursor = page.Next
	}
}

func TestAHierarchyThatALimitCutsSaysSo(t *testing.T) {
	const classes = 30
	files := map[string]string{"t.h": "struct T {};\nnamespace rival { struct T {}; }\n"}
	for i := range classes {
		files[fmt.Sprint("d", i, ".cpp")] = fmt.Sprintf("#include \"t.h\"\nstruct D%d : T {};\n", i)
		files[fmt.Sprint("p", i, ".cpp")] = fmt.Sprintf("template <class T> struct P%d : T {};\n", i)
	}
	r := serveFiles(t, files)
	for _, c := range []struct{ limit, files, want int }{{0, classes, classes}, {0, 10, 10}, {5, classes, 5}} {
		r.MaxHierarchyFiles = c.files
		found, err := r.Hierarchy(r.context(), &api.HierarchyRequest{Subject: api.Subject{Symbol: "::T"}, Limit: c.limit})
		check(t, err)
		if len(found.Derived) != c.want || found.Truncated != (c.want < classes) {
			t.Errorf("%+v gives %d classes, truncated: %v", c, len(found.Derived), found.Truncated)
		}
	}
}

func TestAHierarchyOfManyNamesakesReadsOnlyTheBest(t *testing.T) {
	files := map[string]string{}
	for i := range 150 {
		files[fmt.Sprint("t", i, ".cpp")] = "struct Base {};\nstruct T : Base {};\n"
	}
	r := serveFiles(t, files)
	found, err := r.Hierarchy(r.context(), &api.HierarchyRequest{Subject: api.Subject{Symbol: "T"}})
	check(t, err)
	if len(found.Bases) != 100 || !found.Truncated {
		t.Errorf("got %d bases, truncated: %v", len(found.Bases), found.Truncated)
	}
}
