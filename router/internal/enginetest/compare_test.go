package enginetest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
)

// expectComparison checks the variants, as "repos path:line", and then the absent repos.
func (r *rig) expectComparison(request api.CompareRequest, want string) *api.Comparison {
	r.t.Helper()
	request.At = r.at
	comparison, err := r.Compare(r.context(), &request)
	check(r.t, err)
	var parts []string
	for _, v := range comparison.Variants {
		parts = append(parts, fmt.Sprintf("%s %s:%d", v.Repos, v.Path, v.Line))
	}
	if got := strings.Join(append(parts, fmt.Sprint(comparison.Absent)), " | "); got != want {
		r.t.Fatalf("%+v\n got %s\nwant %s", request, got, want)
	}
	return comparison
}

func TestCompareDefinitions(t *testing.T) {
	const (
		class = "struct Toy { int root(); };\n"
		plain = "int Toy::root() {\n  return 1;\n}\n"
		other = "struct Other { int root() { return 0; } };\n"
	)
	r := newRig(t, layout{slices: 3}).put(repos{
		"a-fixed":  {"toy.cpp": class + "\nint Toy::root() {\n  return 2;\n}\n" + other},
		"b":        {"toy.cpp": class + plain + other},
		"c-moved":  {"lib/moved.cpp": "namespace ns {\n" + class + "\n" + plain + "}\n"},
		"declared": {"toy.cpp": class, "test/mock.cpp": "struct Toy { int root() { return 9; } };\n"},
		"secret":   {"toy.cpp": class + plain},
	}).serve()
	r.hidden = "secret"

	const want = "[b c-moved] toy.cpp:2 | [a-fixed] toy.cpp:3 | [declared]"
	got := r.expectComparison(api.CompareRequest{Symbol: "Toy::root"}, want)
	const hunk = "@@ -2,3 +3,3 @@\n int Toy::root() {\n-  return 1;\n+  return 2;\n }\n"
	if v := got.Variants; v[0].Text != plain || v[0].Diff != "" || !strings.HasSuffix(v[1].Diff, hunk) {
		t.Errorf("got %+v", v)
	}
	r.expectComparison(api.CompareRequest{Symbol: "b:toy.cpp:2:10"}, want)
	r.expectComparison(api.CompareRequest{Symbol: "Toy::root", Filter: "-repo:b -path:lib/ -is:test"},
		"[a-fixed] toy.cpp:3 | [c-moved declared]")
	r.expectComparison(api.CompareRequest{Symbol: "nowhere"}, "[a-fixed b c-moved declared]")

	got, err := r.Compare(r.context(), &api.CompareRequest{Symbol: "root", Filter: "repo:b"})
	if err != nil || len(got.Others) != 1 || strings.Count(got.Variants[0].Text, "root") != 1 {
		t.Errorf("two methods of one name: %+v, %v", got, err)
	}
}

func TestCompareSeesAChangeThatMovesNoLine(t *testing.T) {
	r := newRig(t, layout{slices: 2}).put(repos{
		"a": {"f.c": "int f() {\n  return 1;\n}\n"},
		"b": {"f.c": "int f() {\n  return 2;\n}\n"},
		"c": {"f.c": "int f() {\n  return 2;\n}\nint g;\n"},
	}).serve()
	r.expectComparison(api.CompareRequest{Symbol: "f"}, "[b c] f.c:1 | [a] f.c:1 | []")
}

func TestCompareTakesAnInheritedMemberForAbsent(t *testing.T) {
	const base = "struct Base { virtual int root() { return 0; } };\n"
	r := newRig(t, layout{slices: 2}).put(repos{
		"fork":     {"t.cpp": base + "struct Toy : Base { int root() { return 1; } enum Kind { small }; };\n"},
		"upstream": {"t.cpp": base + "struct Toy : Base {};\n"},
	}).serve()
	r.expectComparison(api.CompareRequest{Symbol: "Toy::root"}, "[fork] t.cpp:2 | [upstream]")
	r.expectComparison(api.CompareRequest{Symbol: "Toy::small"}, "[fork] t.cpp:2 | [upstream]")
	got := r.expectComparison(api.CompareRequest{Symbol: "Toy::root", Filter: "repo:upstream"}, "[upstream]")
	if fmt.Sprint(got.Others) != "[Base::root]" {
		t.Errorf("the others are %q", got.Others)
	}
}

func TestCompareJoinsOverloads(t *testing.T) {
	const first, second = "int fold(int) { return 1; }\n", "int fold(long) { return 2; }"
	r := newRig(t, layout{slices: 2}).put(repos{
		"one": {"a.cpp": first}, "two": {"a.cpp": first + second}, "spread": {"a.cpp": first, "b.cpp": second + "\n"},
	}).serve()
	got := r.expectComparison(api.CompareRequest{Symbol: "fold"}, "[spread two] a.cpp:1 | [one] a.cpp:1 | []")
	if !strings.HasSuffix(got.Variants[1].Diff, "\n-"+second+"\n") {
		t.Errorf("got %+v", got.Variants)
	}
}

func TestCompareFiles(t *testing.T) {
	r := newRig(t, layout{slices: 2}).put(repos{
		"a":      {"adt/Triple.h": "old\n", "x/Make": "1\n", "y/Make": "2\n"},
		"b":      {"parser/Triple.h": "new\n", "Make": "1\n", "y/Make": "2\n"},
		"c":      {"parser/Triple.h": "new\n"},
		"binary": {"parser/Triple.h": "\x00"},
		"empty":  {"parser/Triple.h": ""},
	}).serve()
	got := r.expectComparison(api.CompareRequest{Path: "Triple.h"},
		"[b c] parser/Triple.h:1 | [a] adt/Triple.h:1 | [binary] parser/Triple.h:1 | [empty] parser/Triple.h:1 | []")
	v := got.Variants
	if !strings.HasSuffix(v[1].Diff, "-new\n+old\n") || v[2].Skipped != "binary" || v[2].Text+v[2].Diff != "" {
		t.Errorf("got %+v", v)
	}
	r.expectComparison(api.CompareRequest{Path: "adt/Triple.h", Filter: "repo:/^.$/"}, "[a] adt/Triple.h:1 | [b c]")
	r.expectComparison(api.CompareRequest{Path: "Make", Filter: "repo:b"}, "[b] Make:1 | []")
	for request, want := range map[api.CompareRequest]api.Problem{
		{}:                                  api.BadRequest,
		{Path: "Make"}:                      api.BadRequest,
		{Path: "Make", Symbol: "make"}:      api.BadRequest,
		{Path: "Make", Filter: "repo:typo"}: api.BadQuery,
	} {
		_, err := r.Compare(r.context(), &request)
		expectProblem(t, err, want)
	}
}

func TestCompareDeclarationsThatHaveNoDefinition(t *testing.T) {
	const derived = "struct D : E { void emit() override {} };\n"
	r := newRig(t, layout{slices: 2}).put(repos{
		"a": {"e.h": "struct E {\n  virtual void emit() = 0;\n};\nint external(int);\n" + derived},
		"b": {"e.h": "struct E {\n  virtual void emit(int a,\n    int b) = 0;\n};\nint external(long);\n"},
		"c": {"e.h": "struct E {\n  virtual void emit() {}\n};\n"},
		"d": {"e.h": "struct E {};\n"},
	}).serve()
	got := r.expectComparison(api.CompareRequest{Symbol: "E::emit", Filter: "-repo:c"}, "[a] e.h:2 | [b] e.h:2 | [d]")
	if !strings.HasSuffix(got.Variants[1].Diff, "+    int b) = 0;\n") {
		t.Errorf("got %+v", got.Variants)
	}
	r.expectComparison(api.CompareRequest{Symbol: "E::emit"}, "[a] e.h:2 | [b] e.h:2 | [c] e.h:2 | [d]")
	r.expectComparison(api.CompareRequest{Symbol: "external"}, "[a] e.h:4 | [b] e.h:5 | [c d]")
}

func TestCompareGivesEachRepoItsOwnPlace(t *testing.T) {
	const body = "int vendor() {\n  return 1;\n}\n"
	r := newRig(t, layout{slices: 2}).put(repos{
		"a": {"old/t.cpp": body}, "b": {"new/t.cpp": "\n\n" + body}, "c": {"new/t.cpp": "\n\n" + body + "int more;\n"},
	}).serve()
	got := r.expectComparison(api.CompareRequest{Symbol: "vendor"}, "[a b c] old/t.cpp:1 | []")
	places := fmt.Sprint(got.Variants[0].Places)
	if places != "[{[b c] {new/t.cpp []} 3 3 5} {[a] {old/t.cpp []} 1 1 3}]" {
		t.Errorf("the places are %s", places)
	}
}

func TestCompareDiffsEachDefinitionInItsOwnFile(t *testing.T) {
	const gap = "\n\n\n\n\n\n\n\n\n"
	r := newRig(t, layout{slices: 2}).put(repos{
		"a": {
			"h.cpp": "static int dir() { return 1; }\n",
			"l.cpp": "static int dir(int a, int b) { return 2; }\n" + gap + "static int dir(char *) { return 3; }\n",
		},
		"b": {
			"h.cpp": gap + "static int dir() { return 1; }\n",
			"l.cpp": "static int dir(long) { return 4; }\nstatic int dir(int a, long b) { return 2; }\n" + gap + gap +
				"static int dir(char *) { return 5; }\n",
		},
	}).serve()
	got := r.expectComparison(api.CompareRequest{Symbol: "dir"}, "[a] h.cpp:1 | [b] h.cpp:10 | []")
	const header = "diff --git a/l.cpp b/l.cpp\n--- a/l.cpp\n+++ b/l.cpp\n"
	const want = header + "@@ -0,0 +1 @@\n+static int dir(long) { return 4; }\n" +
		header + "@@ -1 +2 @@\n-static int dir(int a, int b) { return 2; }\n+static int dir(int a, long b) { return 2; }\n" +
		header + "@@ -11 +21 @@\n-static int dir(char *) { return 3; }\n+static int dir(char *) { return 5; }\n"
	if got.Variants[1].Diff != want {
		t.Errorf("got\n%s", got.Variants[1].Diff)
	}
}

func TestCompareTakesAPathAsItIsPasted(t *testing.T) {
	r := newRig(t, layout{slices: 2}).put(repos{"a": {"lib/a.c": "1\n", "odd:7": "2\n", "odd": "3\n"}}).serve()
	for _, path := range []string{"lib/a.c ", "\tlib/a.c\n", "lib/a.c:99", "a.c:99:3: ", "lib/a.c(9,3)"} {
		r.expectComparison(api.CompareRequest{Path: path}, "[a] lib/a.c:1 | []")
	}
	r.expectComparison(api.CompareRequest{Path: "odd:7"}, "[a] odd:7:1 | []")
	for _, directory := range []string{"lib", "lib/", "./lib "} {
		_, err := r.Compare(r.context(), &api.CompareRequest{Path: directory})
		expectProblem(t, err, api.NotFound)
	}
}

func TestCompareAndDiffSayWhatLinesDoNotShow(t *testing.T) {
	r := newRig(t, layout{slices: 2}).put(repos{
		"a": {"binary": "\x00\x01", "ends": "x\n", "mark": "x\n", "type": "x\n"},
		"b": {"binary": "\x00\x01\x02", "ends": "x\r\n", "mark": "\uFEFFx\n", "type": "\x00"},
	}).serve()
	diff, err := r.Diff(r.context(), &api.DiffRequest{Base: "a", Repo: "b"})
	check(t, err)
	for i, want := range []string{"2 bytes, then 3", "LF, then CRLF", "byte-order mark", "text, then binary"} {
		file := diff.Files[i]
		got := r.expectComparison(api.CompareRequest{Path: file.Path}, fmt.Sprintf("[a] %s:1 | [b] %[1]s:1 | []", file.Path))
		if !strings.Contains(file.Note, want) || !strings.Contains(got.Variants[1].Note, want) {
			t.Errorf("%s: the notes are %q and %q", file.Path, file.Note, got.Variants[1].Note)
		}
	}
}

func TestDiffSaysWhenNothingWasCompared(t *testing.T) {
	r := newRig(t, layout{slices: 2}).put(repos{
		"a": {"same": "1\n", "other": "1\n", "gone": "1\n"}, "b": {"same": "1\n", "other": "2\n"},
	}).serve()
	for filter, want := range map[string]bool{"path:nope": true, "path:same": false, "path:gone": false, "": false} {
		request := &api.DiffRequest{Base: "a", Repo: "b", Filter: filter}
		page, err := r.Diff(r.context(), request)
		check(t, err)
		end, err := r.StreamDiff(r.context(), request, func(*api.FileDiff) error { return nil })
		check(t, err)
		if page.NothingCompared != want || end.NothingCompared != want {
			t.Errorf("%q: got %v and %v", filter, page.NothingCompared, end.NothingCompared)
		}
	}
}
