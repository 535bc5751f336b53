package enginetest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
)

// calls follows the cursors. It lists each symbol as its repos, name and sites, and how it was reached.
func (r *rig) calls(request api.CallsRequest) (lines []string) {
	r.t.Helper()
	for {
		page, err := r.Calls(r.context(), &request)
		check(r.t, err)
		if request.Limit > 0 && len(page.Symbols) > request.Limit {
			r.t.Errorf("a page has %d symbols, over the limit of %d", len(page.Symbols), request.Limit)
		}
		for _, call := range page.Symbols {
			line := strings.Join(call.Repos, ",") + " " + call.Name + guessMark(call.Confidence)
			for _, site := range call.Sites {
				line += fmt.Sprintf(" %s:%d:%d", site.Path, site.Line, site.Column)
			}
			if call.Via != "" {
				line += " via " + call.Via
			}
			if call.Parent != nil {
				line += fmt.Sprintf(" at depth %d from %d", call.Depth, *call.Parent)
			}
			lines = append(lines, line)
		}
		request.Cursor = page.Next
		if page.Next == "" {
			return lines
		}
	}
}

// expectCalls checks the whole answer, and that pages of any size add up to it.
func (r *rig) expectCalls(t *testing.T, symbol, direction string, depth int, want ...string) {
	t.Helper()
	for _, limit := range []int{0, 1, 2} {
		request := api.CallsRequest{Subject: api.Subject{Symbol: symbol}, Direction: direction, Depth: depth, Limit: limit}
		expectLines(t, fmt.Sprintf("%+v", request), r.calls(request), want...)
	}
}

var passFiles = map[string]string{
	"pass.h": `struct Pass { virtual void run(); };
struct Fold : Pass { void run() override; };
struct Sink : Pass { void run() override; };
`,
	"a.cpp": `#include "pass.h"
void direct(Fold &f) { f.run(); f.run(); }
void sibling(Sink &s) { s.run(); }
template <class T> void generic(T t) { t.run(); }
`,
	"b.cpp": `#include "pass.h"
template <class T> void other(T t) { t.run(); }
`,
	"c.cpp": `#include "pass.h"
void any(Pass &p) { p.run(); }
void top(Pass &p) { any(p); }
`,
}

func TestCallersOfAnOverrideIncludeThoseOfItsBase(t *testing.T) {
	for _, l := range []layout{{slices: 1}, {slices: 4, nodes: 2}} {
		r := newRig(t, l).put(repos{"r": passFiles}).serve()
		want := []string{
			"r direct a.cpp:2:26 a.cpp:2:35", "r generic? a.cpp:4:42", "r other? b.cpp:2:40",
			"r any c.cpp:2:23 via Pass::run",
		}
		for _, symbol := range []string{"Fold::run", "pass.h:2:27"} {
			r.expectCalls(t, symbol, api.In, 1, want...)
			r.expectCalls(t, symbol, api.In, 2, append(want, "r top c.cpp:3:21 at depth 2 from 3")...)
		}
		r.expectCalls(t, "Pass::run", api.In, 1, "r generic? a.cpp:4:42", "r other? b.cpp:2:40", "r any c.cpp:2:23")
	}
}

func TestRecursionIsListedButNotFollowed(t *testing.T) {
	r := serveFiles(t, map[string]string{
		"a.h":    "int even(int);\nint odd(int);\n",
		"even.c": "#include \"a.h\"\nint even(int n) { return odd(n); }\n",
		"odd.c":  "#include \"a.h\"\nint odd(int n) { return even(n) + odd(n); }\n",
		"main.c": "#include \"a.h\"\nint main(void) { return even(2); }\n",
	})
	r.expectCalls(t, "even", api.In, 1, "r main main.c:2:25", "r odd odd.c:2:25")
	r.expectCalls(t, "even", api.In, api.AnyDepth, "r main main.c:2:25", "r odd odd.c:2:25",
		"r odd odd.c:2:35 at depth 2 from 1", "r even even.c:2:26 at depth 2 from 1")
	callees := []string{"r even main.c:2:25", "r odd even.c:2:26 at depth 2 from 0"}
	r.expectCalls(t, "main", api.Out, 2, callees...)
	r.expectCalls(t, "main", api.Out, api.AnyDepth,
		append(callees, "r even odd.c:2:25 at depth 3 from 1", "r odd odd.c:2:35 at depth 3 from 1")...)
}

func TestCalleesAreTheOverloadsThatAFunctionCalls(t *testing.T) {
	r := serveFiles(t, map[string]string{"a.cpp": `int put(int);
int put(const char *);
int seed(); void unused();
struct Log { Log(); int level; };
Log::Log() : level(seed()) {
  put(1);
  [] { put("x"); }();
  put(2);
  auto pointer = &unused;
}
`})
	r.expectCalls(t, "a.cpp:5:6", api.Out, 1, "r seed a.cpp:5:20", "r put a.cpp:6:3 a.cpp:8:3", "r put a.cpp:7:8")
	r.expectCalls(t, "put(const char *)", api.In, 1, "r Log::Log a.cpp:7:8")
	r.expectCalls(t, "unused", api.In, 1)
}

func TestForksHaveTheirOwnCalls(t *testing.T) {
	all := aliasForks()
	all["third"] = maps.Clone(all["first"])
	all["third"]["use.cpp"] += "// The same calls.\n"
	r := newRig(t, layout{slices: 2}).put(all).serve()
	r.expectCalls(t, "A::get", api.In, 1, "first,third use use.cpp:2:25")
	r.expectCalls(t, "B::get", api.In, 1, "second use use.cpp:2:25")
	callees := r.calls(api.CallsRequest{Subject: api.Subject{Symbol: "use"}, Direction: api.Out})
	expectLines(t, "use", slices.Sorted(slices.Values(callees)),
		"first,third A::get use.cpp:2:25", "second B::get use.cpp:2:25")
}

// includes follows the cursors. A question mark follows a header that the repo lacks.
func (r *rig) includes(request api.IncludesRequest) (lines []string) {
	r.t.Helper()
	for {
		page, err := r.Includes(r.context(), &request)
		check(r.t, err)
		for _, f := range page.Files {
			missing := map[bool]string{true: "?"}[f.Missing]
			lines = append(lines, fmt.Sprintf("%s%s, line %d, at depth %d from %s", f.Path, missing, f.Line, f.Depth, f.From))
		}
		request.Cursor = page.Next
		if page.Next == "" {
			return lines
		}
	}
}

func TestIncludesAndIncluders(t *testing.T) {
	r := newRig(t, layout{slices: 4}).put(repos{
		"r": {
			"include/ir/type.h":  "#include \"ir/value.h\"\n",
			"include/ir/value.h": "#include <vector>\n#include \"type.h\"\n",
			"lib/use.cpp":        "// #include \"ir/type.h\"\n#include \"ir/value.h\"\n",
			"tool/type.h":        "",
			"tool/main.cpp":      "#include \"type.h\"\n",
		},
		"fork": {"include/ir/type.h": "", "lib/new.cpp": "#include \"ir/type.h\"\n"},
	}).serve()
	includers := []string{
		"include/ir/value.h, line 2, at depth 1 from include/ir/type.h",
		"lib/use.cpp, line 2, at depth 2 from include/ir/value.h",
	}
	includes := []string{
		"include/ir/value.h, line 2, at depth 1 from lib/use.cpp",
		"vector?, line 1, at depth 2 from include/ir/value.h",
		"include/ir/type.h, line 2, at depth 2 from include/ir/value.h",
	}
	for request, want := range map[api.IncludesRequest][]string{
		{Repo: "r", Path: "include/ir/type.h"}:                      includers[:1],
		{Repo: "r", Path: "include/ir/type.h", Depth: api.AnyDepth}: includers,
		{Repo: "r", Path: "tool/type.h"}:                            {"tool/main.cpp, line 1, at depth 1 from tool/type.h"},

		{Repo: "fork", Path: "include/ir/type.h"}: {"lib/new.cpp, line 1, at depth 1 from include/ir/type.h"},

		{Repo: "r", Path: "lib/use.cpp", Direction: api.Out}:                      includes[:1],
		{Repo: "r", Path: "lib/use.cpp", Direction: api.Out, Depth: api.AnyDepth}: includes,
	} {
		for _, request.Limit = range []int{0, 1} {
			expectLines(t, fmt.Sprintf("%+v", request), r.includes(request), want...)
		}
	}
	_, err := r.Includes(r.context(), &api.IncludesRequest{Repo: "fork", Path: "lib/use.cpp"})
	wantProblem(t, err, api.NotFound, "lib/use.cpp")
}
