package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/tine-search/tine/internal/api"
)

// table makes a TSV file from lines whose fields are separated by "|".
func table(lines ...string) *fstest.MapFile {
	return &fstest.MapFile{Data: []byte(strings.ReplaceAll(strings.Join(lines, "\n"), "|", "\t"))}
}

func testSet(t *testing.T) *exactSet {
	t.Helper()
	set, err := readExactSet("set", "repo", fstest.MapFS{
		"files.txt": table("a.cc", "b.cc"),
		"uses.tsv": table("path|line|column|name|category|sample|entity|places",
			"a.cc|1|1|f|function|uniform|n::f|:10:6 a.h:3:6",
			"a.cc|2|1|Add|enumerator|macro_member|Op::Add|ops.def:7",
			"a.cc|3|1|n|namespace|uniform|outer::n|",
			"a.cc|4|1|Shape|type|uniform|Shape|a.h:20:7"),
		"forward.tsv": table("definition|places", "a.h:20:7|fwd.h:2:7", "a.h:30:7|fwd.h:3:7"),
		"references.tsv": table("entity|decl_path|decl_line|decl_column|path|lines|neutral",
			"n::f|a.h|3|6|a.cc|1,2|3", "n::f|a.h|3|6|b.cc|5|"),
		"writes.tsv": table("entity|decl_path|decl_line|decl_column|path|assigns|initializes|others|neutral",
			"Shape::x|a.h|21|7|a.cc|1|2|3|4"),
		"callers.tsv": table("path|line|column|caller|neutral", "a.cc|10|6|n::f|move g"),
		"calls.tsv": table("path|line|column|callee|sites|places",
			"a.cc|10|6|g|11:3 12:3|:30:6 a.h:4:6", "a.cc|10|6|h|13:3|a.h:5:6"),
	})
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// resolvedAt returns a resolved symbol of depth 1, with its sites in a.cc.
func resolvedAt(name, at string, sites ...string) symbol {
	s := symbol{place: parsePlace(at, ""), Name: name, Confidence: api.Resolved, Depth: 1}
	for _, site := range sites {
		s.Sites = append(s.Sites, parsePlace(site, "a.cc"))
	}
	return s
}

func TestClassify(t *testing.T) {
	set := testSet(t)
	guess := resolvedAt("n::f", "a.h:4:6")
	guess.Confidence = "name"
	for name, test := range map[string]struct {
		use    int
		answer []symbol
		want   verdict
	}{
		"definition in the row's file": {0, []symbol{resolvedAt("n::f", "a.cc:10:6")}, right},
		"declaration":                  {0, []symbol{resolvedAt("n::f", "a.h:3:6")}, right},
		"nothing":                      {0, nil, wrong},
		"other overload":               {0, []symbol{resolvedAt("n::f", "a.h:4:6")}, resolvedButWrong},
		"other column":                 {0, []symbol{resolvedAt("n::f", "a.h:3:16")}, resolvedButWrong},
		"other file":                   {0, []symbol{resolvedAt("n::f", "b.h:3:6")}, resolvedButWrong},
		"only the first counts":        {0, []symbol{guess, resolvedAt("n::f", "a.h:3:6")}, wrong},
		"any column for a macro's":     {1, []symbol{resolvedAt("Op::Add", "ops.def:7:12")}, right},
		"but not any line":             {1, []symbol{resolvedAt("Op::Add", "ops.def:8:12")}, resolvedButWrong},
		"namespace":                    {2, []symbol{resolvedAt("outer::n", "b.h:1:11")}, right},
		"other namespace":              {2, []symbol{resolvedAt("n", "b.h:1:11")}, resolvedButWrong},
		"forward declaration":          {3, []symbol{resolvedAt("Shape", "fwd.h:2:7")}, wrong},
		"another class's":              {3, []symbol{resolvedAt("Shape", "fwd.h:3:7")}, resolvedButWrong},
	} {
		if got := set.classify(set.uses[test.use], test.answer); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestScoreLines(t *testing.T) {
	set := testSet(t)
	resolved := api.Line{Role: "reference", Confidence: api.Resolved}
	guess := api.Line{Role: "reference", Confidence: "name"}
	override := api.Line{Role: "override", Confidence: api.Resolved}
	for name, test := range map[string]struct {
		writes bool
		at     string
		line   api.Line
		// These are the precision, the recall and the precision of resolved lines.
		want [3]tally
	}{
		"wanted":             {false, "b.cc:5", resolved, [3]tally{{1, 1}, {1, 3}, {1, 1}}},
		"wanted guess":       {false, "a.cc:2", guess, [3]tally{{1, 1}, {1, 3}, {}}},
		"extra":              {false, "a.cc:5", resolved, [3]tally{{0, 1}, {0, 3}, {0, 1}}},
		"extra guess":        {false, "a.cc:5", guess, [3]tally{{0, 1}, {0, 3}, {}}},
		"neutral":            {false, "a.cc:3", resolved, [3]tally{{}, {0, 3}, {}}},
		"neutral elsewhere":  {false, "b.cc:3", resolved, [3]tally{{0, 1}, {0, 3}, {0, 1}}},
		"unlisted file":      {false, "c.cc:1", resolved, [3]tally{{}, {0, 3}, {}}},
		"override":           {false, "a.cc:9", override, [3]tally{{}, {0, 3}, {}}},
		"wanted override":    {false, "a.cc:1", override, [3]tally{{1, 1}, {1, 3}, {1, 1}}},
		"assignment":         {true, "a.cc:1", guess, [3]tally{{1, 1}, {1, 1}, {}}},
		"initializer":        {true, "a.cc:2", guess, [3]tally{{}, {0, 1}, {}}},
		"read":               {true, "a.cc:3", guess, [3]tally{{0, 1}, {0, 1}, {}}},
		"neutral for writes": {true, "a.cc:4", guess, [3]tally{{}, {0, 1}, {}}},
	} {
		found := map[place]api.Line{parsePlace(test.at, ""): test.line}
		score := set.scoreLines(set.references, referenceColumns, found)
		if test.writes {
			score = set.scoreLines(set.writes, writeColumns, found)
		}
		if got := [3]tally{score.precision, score.recall, score.resolvedPrecision}; got != test.want {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

func TestScoreCallees(t *testing.T) {
	set := testSet(t)
	g := resolvedAt("g", "a.cc:30:6", ":12:3")
	deeper := g
	deeper.Depth = 2
	for name, test := range map[string]struct {
		answer    []symbol
		precision tally
		found     int
	}{
		"both":                {[]symbol{g, resolvedAt("h", "a.h:5:6", ":99:1", ":13:3")}, tally{2, 2}, 2},
		"counts once":         {[]symbol{g, resolvedAt("g", "a.h:4:6", ":11:3")}, tally{1, 1}, 1},
		"depth 2":             {[]symbol{deeper}, tally{}, 0},
		"another's site":      {[]symbol{resolvedAt("h", "a.h:5:6", ":11:3")}, tally{0, 1}, 0},
		"site in other file":  {[]symbol{resolvedAt("h", "a.h:5:6", "b.cc:13:3")}, tally{0, 1}, 0},
		"no site":             {[]symbol{resolvedAt("h", "a.h:5:6")}, tally{0, 1}, 0},
		"other overload":      {[]symbol{resolvedAt("h", "a.h:6:6", ":13:3")}, tally{0, 1}, 0},
		"neutral name":        {[]symbol{resolvedAt("std::move", "u.h:1:1", ":14:3")}, tally{}, 0},
		"neutral, at a site":  {[]symbol{resolvedAt("g", "a.h:9:6", ":11:3")}, tally{0, 1}, 0},
		"operator":            {[]symbol{resolvedAt("S::operator n::T", "a.h:9:6", ":14:3")}, tally{}, 0},
		"destructor":          {[]symbol{resolvedAt("S::~S", "a.h:9:6", ":14:3")}, tally{}, 0},
		"operator, at a site": {[]symbol{resolvedAt("operator()", "a.h:9:6", ":13:3")}, tally{0, 1}, 0},
		"not an operator":     {[]symbol{resolvedAt("S::operators", "a.h:9:6", ":14:3")}, tally{0, 1}, 0},
	} {
		score := scoreCallees(set.callers[0], set.calls, test.answer)
		if score.precision != test.precision || score.recall != (tally{test.found, 2}) {
			t.Errorf("%s: got precision %v and recall %v, want %v and %d of 2",
				name, score.precision, score.recall, test.precision, test.found)
		}
	}
}

func TestTargets(t *testing.T) {
	for _, test := range []struct {
		goal   target
		result tally
		want   bool
	}{
		{atLeast(98.5), tally{985, 1000}, true},
		{atLeast(98.5), tally{9849, 10000}, false},
		{atMost(0.2), tally{2, 1000}, true},
		{atMost(0.2), tally{21, 10000}, false},
		{atMost(0.2), tally{}, false},
		{target{}, tally{}, true},
	} {
		if got := test.goal.isMet(test.result); got != test.want {
			t.Errorf("%v with %v: got %t", test.goal, test.result, got)
		}
	}

	s := &scorer{table: &strings.Builder{}}
	samples := []time.Duration{1, 2, 9}
	s.reportLatency("", samples, median, 2)
	if s.missed {
		t.Error("a median at the limit missed it")
	}
	s.reportLatency("", samples, percentile90, 2)
	if !s.missed {
		t.Error("a 90th percentile over the limit met it")
	}
}

// fakeServer gives testSet's right answers, but for the use on the line wrongLine.
func fakeServer(t *testing.T, openAPI, wrongLine string) string {
	t.Helper()
	definitions := map[string]symbol{
		"1": resolvedAt("n::f", "a.cc:10:6"), "2": resolvedAt("Op::Add", "ops.def:7:1"),
		"3": resolvedAt("outer::n", "a.h:1:1"), "4": resolvedAt("Shape", "a.h:20:7"),
	}
	definitions[wrongLine] = symbol{place: place{"z.h", 1, 2}, Name: "z", Confidence: "name", Reason: "unknown type"}
	const file = `{"path": %q, "lines": [{"line": %d, "confidence": "resolved"}]}`
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var symbols []symbol
		switch strings.TrimPrefix(r.URL.Path, "/api/v1/") + " " + r.FormValue("use") + r.FormValue("direction") {
		case "/openapi.json ":
			fmt.Fprint(w, openAPI)
		case "file ":
			fmt.Fprint(w, "  f(1);\n")
		case "definition ":
			symbols = []symbol{definitions[r.FormValue("line")]}
		case "calls out":
			symbols = []symbol{resolvedAt("g", "a.h:4:6", ":11:3"), resolvedAt("h", "a.h:5:6", ":13:3")}
		case "references ":
			fmt.Fprintf(w, file+file, "a.cc", 2, "b.cc", 5)
			fallthrough
		case "references write":
			fmt.Fprintf(w, file+`{"done": true, "complete": true}`, "a.cc", 1)
		default:
			http.NotFound(w, r)
		}
		if symbols != nil {
			_ = json.NewEncoder(w).Encode(map[string][]symbol{"symbols": symbols})
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestExactRun(t *testing.T) {
	const served = `{"paths": {
		"/api/v1/calls": {"get": {"parameters": [{"name": "direction"}]}},
		"/api/v1/references": {"get": {"parameters": [{"name": "use"}]}}}}`
	const older = `{"paths": {"/api/v1/references": {"get": {"parameters": [{"name": "role"}]}}}}`
	for name, test := range map[string]struct {
		openAPI, wrongLine string
		passes             bool
		want               []string
	}{
		"all right": {served, "", true, []string{
			"| The same for macro-made members | 100.00% | 1 | 95% |",
			"| References of one entity, recall | 100.00% | 3 | 98.5% |",
			"| Callees, recall | 100.00% | 2 | 97% |",
			"| Other projects: Writes of a field, precision | 100.00% (set 100.0, set 100.0) | 2 |  |",
		}},
		"one wrong": {served, "1", false, []string{
			"over uses drawn evenly | 66.67% | 3 | 99%, missed |",
			"| Marked resolved but wrong, over all rows | 0.00% | 4 | 0.2% at most |",
			"set a.cc:1:1 wrong uniform function: want n::f at a.cc:10:6, got z at z.h:1:2 [name: unknown type] | f(1);",
		}},
		"older server": {older, "", false, []string{
			"| Callees, precision | not served | 0 | 97%, missed |",
			"| Writes of a field, recall | not served | 0 | 97%, missed |",
		}},
	} {
		var out strings.Builder
		set := testSet(t)
		s := &scorer{server: fakeServer(t, test.openAPI, test.wrongLine), table: &out, misses: &out}
		s.llvm = exactSets{set}
		s.projects = exactSets{set, set}
		sections, err := s.exactSections().Choose("definitions,references,calls,writes")
		if err != nil {
			t.Fatal(err)
		}
		if err := s.score(t.Context(), sections); (err == nil) != test.passes {
			t.Errorf("%s: got the error %v\n%s", name, err, &out)
		}
		for _, want := range test.want {
			if !strings.Contains(out.String(), want) {
				t.Errorf("%s: the output lacks %q:\n%s", name, want, &out)
			}
		}
	}
}
