package router

import (
	"fmt"
	"io"
	"net/http"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tine-search/tine/internal/api/client"
)

func callTool(t *testing.T, router *Router, name string, given arguments) string {
	t.Helper()
	w := call(router, "", "/mcp", toolCall(t, name, given))
	result := decode[struct{ Result sdk.CallToolResult }](t, w).Result
	if len(result.Content) != 1 {
		t.Fatalf("%s %v: got %+v", name, given, result)
	}
	text := result.Content[0].(*sdk.TextContent).Text
	if result.IsError {
		return "error: " + text
	}
	return text
}

var continuation = regexp.MustCompile(`(?m)^\[.*(?:Repeat the call|Go on) with (.*?)\.?\]\n\z`)

// callUntilComplete repeats a call as each result's last line says, as a model would, and returns all the results.
func callUntilComplete(t *testing.T, router *Router, name string, given arguments) (all string) {
	t.Helper()
	given["max_bytes"] = 2000
	for range 200 {
		text := callTool(t, router, name, given)
		all += text
		if len(text) > 2000 {
			t.Fatalf("%s: %d bytes are over the budget", name, len(text))
		}
		instruction := continuation.FindStringSubmatch(text)
		if instruction == nil {
			return all
		}
		for setting := range strings.FieldsSeq(instruction[1]) {
			key, value, _ := strings.Cut(setting, "=")
			given[key] = value
			if number, err := strconv.Atoi(value); err == nil {
				given[key] = number
			}
		}
	}
	t.Fatalf("%s never came to an end", name)
	return all
}

func TestTruncatedResultsSayHowToContinue(t *testing.T) {
	const files = 45
	const lines = 4
	contents := repos{"empty": {}, "full": {}}
	whole := ""
	for i := range files {
		for j := range lines {
			line := fmt.Sprintf("int mark%d_%d_ = tick; // %s\n", i, j, strings.Repeat("é", 10*i))
			contents["full"][fmt.Sprintf("dir/%d.c", i)] += line
			whole += strings.ReplaceAll(line, "tick", "tock")
		}
	}
	contents["empty"]["whole.txt"] = whole
	router := newStore(t, contents).router(t, "")
	for name, given := range map[string]arguments{
		"search":     {"q": "tick"},
		"references": {"symbol": "tick"},
		"diff":       {"base": "empty", "repo": "full", "filter": "path:dir"},
		"read_file":  {"repo": "empty", "path": "whole.txt"},
	} {
		all := callUntilComplete(t, router, name, given)
		for i := range files * lines {
			if mark := fmt.Sprintf("mark%d_%d_", i/lines, i%lines); strings.Count(all, mark) != 1 {
				t.Fatalf("%s: %s comes %d times", name, mark, strings.Count(all, mark))
			}
		}
	}
}

func TestToolResults(t *testing.T) {
	const shapes = "struct Shape { virtual int area(); };\nstruct Box : Shape {\n  int area() { return %d; }\n};\n"
	router := newStore(t, repos{
		"a": {"shapes.h": fmt.Sprintf(shapes, 1)},
		"b": {"shapes.h": fmt.Sprintf(shapes, 1)},
		"c": {"shapes.h": fmt.Sprintf(shapes, 2), "long.txt": strings.Repeat(".", 1500) + "needle\nend\n"},
	}).router(t, "")
	for _, c := range []struct {
		tool  string
		given arguments
		want  string
	}{
		{"search", arguments{"q": "return 1"}, "shapes.h [a b]\n3: int area() { return 1; }  «in Box::area»\n"},
		{"search", arguments{"q": "area repo:c", "lines": 1}, "after_line=1.]"},
		{"search", arguments{"q": "needle"}, "1: …" + strings.Repeat(".", 100) + "needle\n"},
		{"search", arguments{"q": "path:long"}, "long.txt [c]\n"},
		{"search", arguments{"q": "absent"}, "Nothing found.\n"},
		{"search", arguments{"q": "x repo:d"}, "error: no repo matches d; the repos are a, b, c"},
		{"search", arguments{"q": "x", "max_bytes": 1 << 20}, "error: max_bytes must be from 2000 to 100000"},
		{"search", arguments{"query": "x"}, "error: "},
		{"count", arguments{"q": `"return 2"`}, "b: 0 in 0, of 1\nc: 1 in 1, of 2\n"},
		{
			"definition", arguments{"symbol": "Box", "repo": "c"},
			"definition of class Box at shapes.h:2 [c]\n2: struct Box : Shape {  «lines 2-4»\n",
		},
		{
			"hierarchy", arguments{"symbol": "Shape::area", "repo": "a"},
			"overridden_by:\nmethod Box::area at shapes.h:3 [a]\n",
		},
		{
			"hierarchy", arguments{"symbol": "Shape"},
			"subject:\nclass Shape at shapes.h:1 [a b c]\nderived:\nclass Box at shapes.h:2 [a b c]\n",
		},
		{"compare", arguments{"symbol": "Box::area"}, "variant 1 at shapes.h:3 [a b]\nvariant 2 at shapes.h:3 [c]\n"},
		{"compare", arguments{"path": "long.txt"}, "absent from [a b]\n"},
		{"compare", arguments{"path": "lnog.txt"}, "Nothing was compared: no selected repo has it."},
		{
			"diff", arguments{"base": "a", "repo": "c", "filter": "path:nope"},
			"Nothing was compared: the filter selects no file",
		},
		{
			"read_file", arguments{"repo": "c", "path": "shapes.h", "from": 2, "to": 2},
			"2: struct Box : Shape {\n[Lines 2-2 of 4. Go on with from=3.]\n",
		},
		{"read_file", arguments{"repo": "c", "path": "long.txt"}, "…[+506 bytes: from=1 column=1001]\n2: end\n"},
		{"read_file", arguments{"repo": "c", "path": "long.txt", "column": 1499}, "1: ..needle\n2: end\n"},
		{"read_file", arguments{"repo": "c", "path": "long.txt", "from": 9}, "has 2 lines"},
		{"list_repos", arguments{}, "\nc: 2 files, indexed "},
	} {
		if got := callTool(t, router, c.tool, c.given); !strings.Contains(got, c.want) {
			t.Errorf("%s %v:\ngot  %q\nwant %q", c.tool, c.given, got, c.want)
		}
	}
	if w := call(router, "", "/mcp", " ["+toolCall(t, "list_repos", nil)+"]"); w.Code != http.StatusBadRequest {
		t.Errorf("a batch got %d %s", w.Code, w.Body)
	}
}

func TestNavigationToolResults(t *testing.T) {
	router := newStore(t, repos{"r": {
		"add.h":  "#include \"config.h\"\n/// Adds.\nint add(int a,\n        int b);\n",
		"main.c": "#include \"add.h\"\nint twice(int n) { return add(n, n); }\nint main() { return twice(1); }\n",
	}}).router(t, "")
	for _, c := range []struct {
		tool  string
		given arguments
		want  string
	}{
		{"definition", arguments{"symbol": "add"}, "3: int add(int a, int b)"},
		{"definition", arguments{"symbol": "add", "doc": true}, "\n// Adds.\n"},
		{"references", arguments{"symbol": "add", "use": []string{"call"}}, "«call, in twice»"},
		{
			"calls", arguments{"symbol": "add", "depth": -1},
			"callers:\nfunction twice at main.c:2 [r]  calls at 2:27\n  function main at main.c:3 [r]  calls at 3:21\n",
		},
		{"calls", arguments{"symbol": "main"}, "callers:\nnone\n"},
		{
			"calls", arguments{"symbol": "twice", "direction": "out"},
			"callees:\nfunction add at add.h:3 [r]  calls at main.c:2:27\n",
		},
		{"calls", arguments{"symbol": "add", "direction": "up"}, "error: "},
		{"includes", arguments{"repo": "r", "path": "add.h"}, "add.h is included by:\nmain.c:1\n"},
		{
			"includes", arguments{"repo": "r", "path": "main.c", "direction": "out", "depth": 2},
			"main.c includes:\n1: add.h\n  1: config.h  «missing»\n",
		},
		{"resolution", arguments{}, "missing header: config.h"},
	} {
		if got := callTool(t, router, c.tool, c.given); !strings.Contains(got, c.want) {
			t.Errorf("%s %v:\ngot  %q\nwant %q", c.tool, c.given, got, c.want)
		}
	}
}

func TestReadingFewLinesOfALargeFileCostsFewLines(t *testing.T) {
	var large strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&large, "/*%d*/ OPC_Step, %d,\n", i+1, i*7919)
	}
	router := newStore(t, repos{"a": {"large.txt": large.String()}}).router(t, "")
	read := func() string {
		given := arguments{"repo": "a", "path": "large.txt", "from": 70_001, "to": 70_040}
		return callTool(t, router, "read_file", given)
	}
	if text := read(); !strings.HasPrefix(text, "70001: /*70001*/") || strings.Count(text, "OPC_Step") != 40 {
		t.Fatalf("got %s", text)
	}
	// Take the minimum: a read may refill a pool that the collector emptied, and other goroutines allocate too.
	allocated := ^uint64(0)
	for range 5 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		read()
		runtime.ReadMemStats(&after)
		allocated = min(allocated, after.TotalAlloc-before.TotalAlloc)
	}
	if allocated > uint64(large.Len()/3) {
		t.Errorf("%d bytes were allocated for 40 lines of a file of %d", allocated, large.Len())
	}
}

func TestToolsOnStandardInputAndOutput(t *testing.T) {
	server := client.InProcess(newStore(t, twoRepos).router(t, ""))
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	ended := make(chan error)
	go func() { ended <- ServeMCP(t.Context(), server, serverIn, serverOut) }()
	transport := &sdk.IOTransport{Reader: clientIn, Writer: clientOut}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	check(t, err)
	params := &sdk.CallToolParams{Name: "read_file", Arguments: arguments{"repo": "open", "path": "a.c"}}
	result, err := session.CallTool(t.Context(), params)
	check(t, err)
	if got := result.Content[0].(*sdk.TextContent).Text; got != "1: int shared;\n" {
		t.Errorf("got %q", got)
	}
	check(t, session.Close())
	check(t, <-ended)
}
