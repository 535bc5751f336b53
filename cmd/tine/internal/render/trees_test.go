package render

import (
	"testing"

	"github.com/tine-search/tine/internal/api"
)

func wantPrinted(t *testing.T, show func(*Printer), terminal, pipe string) {
	t.Helper()
	if got := printed(Style{Pretty: true}, show); got != terminal {
		t.Errorf("a terminal got\n%s\nwant\n%s", got, terminal)
	}
	if got := printed(Style{}, show); got != pipe {
		t.Errorf("a pipe got\n%s\nwant\n%s", got, pipe)
	}
}

func TestCalls(t *testing.T) {
	path := api.NewFilePath("f.cpp")
	caller := func(name string, depth, line int, repos ...string) api.Call {
		return api.Call{
			Symbol: api.Symbol{Name: name, FilePath: path, Line: line, Depth: depth, Repos: repos},
			Sites:  []api.Site{{FilePath: path, Line: line + 1, Column: 3}},
		}
	}
	calls := &api.Calls{
		Subjects: []api.Symbol{{Name: "Box::area", FilePath: path, Line: 1, Repos: []string{"v1", "v2"}}},
		Symbols: []api.Call{
			caller("sum", 1, 10, "v1"), caller("sum", 1, 12, "v2"), caller("draw", 1, 20, "v2"),
			caller("main", 2, 30, "v2"),
		},
	}
	calls.Symbols[2].Via = "Shape::area"
	calls.Symbols[3].Parent = new(1)
	calls.Symbols[3].Confidence = api.ByName
	calls.Symbols[3].Reason = "unknown type"
	wantPrinted(t, func(p *Printer) { p.Calls(calls, &api.CallsRequest{}) }, `Box::area  f.cpp:1 [v1 v2]

callers
  sum  f.cpp:12 [v2] also in [v1]  at 13:3
    main  f.cpp:30 [v2]  at 31:3  «guess: unknown type»
  draw  f.cpp:20 [v2]  at 21:3  «via Shape::area»
`, `v1:f.cpp:11:caller 1 sum
v2:f.cpp:13:caller 1 sum
v2:f.cpp:21:caller 1 draw  «via Shape::area»
v2:f.cpp:31:caller 2 main  «guess: unknown type»
`)
}

func TestIncludes(t *testing.T) {
	includes := &api.Includes{Files: []api.Include{
		{FilePath: api.NewFilePath("a.h"), Line: 1, Depth: 1, From: "main.c"},
		{FilePath: api.NewFilePath("config.h"), Line: 2, Depth: 1, From: "main.c", Missing: true},
		{FilePath: api.NewFilePath("b.h"), Line: 7, Depth: 2, From: "a.h"},
		{FilePath: api.NewFilePath("d.h"), Line: 4, Depth: 3, From: "earlier.h"},
	}}
	request := &api.IncludesRequest{Repo: "r", Path: "main.c", Direction: api.Out}
	wantPrinted(t, func(p *Printer) { p.Includes(includes, request) }, `main.c [r]
  1:a.h
    7:b.h
  2:config.h  «missing»
  4:d.h  «depth 3, through earlier.h»
`, `r:main.c:1:includes 1 a.h
r:main.c:2:missing 1 config.h
r:a.h:7:includes 2 b.h
r:earlier.h:4:includes 3 d.h
`)
}

func TestDefinitionsShowSignaturesAndGuesses(t *testing.T) {
	found := api.Symbol{
		Name: "add", Kind: "function", Role: "definition", FilePath: api.NewFilePath("a.c"), Line: 1,
		Repos: []string{"r"}, Text: "int add(int a,", Signature: "int add(int a, int b)",
		Confidence: api.ByName, Reason: "not visible",
	}
	wantPrinted(t, func(p *Printer) { p.Definitions([]api.Symbol{found}) },
		"add  «function definition, guess: not visible»\na.c [r]\n1:int add(int a, int b)\n",
		"r:a.c:1:int add(int a, int b)  «guess: not visible»\n")
}

func TestReferencesShowUsesAndGuesses(t *testing.T) {
	file := &api.File{FilePath: api.NewFilePath("a.c"), Repos: []string{"r"}, Lines: []api.Line{
		{Line: 1, Text: "p->n = 1;", Role: "reference", Use: api.UseWrite, Confidence: api.Resolved},
		{Line: 2, Text: "f(q->n);", Role: "reference", Use: api.UseRead, Confidence: api.ByName, Reason: "no type"},
	}}
	wantPrinted(t, func(p *Printer) { _ = p.File(file) },
		"a.c [r]\n1:p->n = 1;  «write»\n2:f(q->n);  «read, guess: no type»\n",
		"r:a.c:1:p->n = 1;\nr:a.c:2:f(q->n);  «guess: no type»\n")
}

func TestResolution(t *testing.T) {
	resolution := &api.Resolution{Repos: []api.RepoResolution{{Repo: "docs"}, {
		Repo: "r", Files: 2, Names: 2000, Resolved: 1900, External: 50, Guessed: 30, Unresolved: 20,
		UnresolvedShare: 0.025,
		Reasons:         []api.ReasonCount{{Reason: "unknown type", Count: 30}},
		MissingHeaders:  []api.HeaderCount{{Name: "config.h", Count: 2}},
	}}}
	const table = `repo  files  names  resolved  external  guessed  unresolved  share
docs      0      0         0         0        0           0      -
r         2  2,000     1,900        50       30          20   2.5%

r
     30  unknown type
      2  includes of the missing config.h
`
	wantPrinted(t, func(p *Printer) { p.Resolution(resolution) }, table,
		"docs\t0\t0\t0\t0\t0\t0\t0.0000\nr\t2\t2000\t1900\t50\t30\t20\t0.0250\n")
}
