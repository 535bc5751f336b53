package enginetest

// These tests are about meanings that only a whole translation unit, or several, can give.

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/router/internal/engine"
)

func expectLines(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s has\n%s\nwant\n%s", what, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func guessMark(confidence string) string { return map[string]string{api.ByName: "?"}[confidence] }

// expectFirst checks a subject's first definition, as its name, place and, if it is a guess, a question mark.
func (r *rig) expectFirst(symbol, want string) {
	r.t.Helper()
	got := "nothing"
	if symbols := r.definitionsOf(api.Subject{Symbol: symbol}); len(symbols) > 0 {
		got = fmt.Sprintf("%s %s:%d%s", symbols[0].Name, symbols[0].Path, symbols[0].Line, guessMark(symbols[0].Confidence))
	}
	if got != want {
		r.t.Errorf("%s leads to %s, want %s", symbol, got, want)
	}
}

func TestAnOpaqueTypedefLeadsToTheSourceFilesStruct(t *testing.T) {
	r := serveFiles(t, map[string]string{
		"a.h": "typedef struct Ctx_s Ctx;\n",
		"a.c": "#include \"a.h\"\nstruct Job { int pool; };\nstruct Ctx_s { int pool; };\n" +
			"int f(Ctx *c) { return c->pool; }\n",
	})
	r.expectFirst("a.c:4:27", "Ctx_s::pool a.c:3")
	r.expectFirst("a.h:1:16", "Ctx_s a.c:3")
	r.expectUses("Ctx_s::pool", "r a.c:3 definition", "r a.c:4 reference")
	r.expectUses("Job::pool", "r a.c:2 definition")
}

func TestAStaticFunctionIsUsedByTheFileThatIncludesIt(t *testing.T) {
	r := serveFiles(t, map[string]string{
		"part.c":  "static int tally(void) { return 1; }\n",
		"main.c":  "#include \"part.c\"\nint main(void) { return tally(); }\n",
		"other.c": "static int tally(void) { return 2; }\nint other(void) { return tally(); }\n",
	})
	r.expectUses("part.c:1:12", "r part.c:1 definition", "r main.c:2 reference")
	r.expectFirst("main.c:2:25", "tally part.c:1")
}

func TestASourceFilesMacroIsUsedByTheHeaderThatFollowsIt(t *testing.T) {
	r := serveFiles(t, map[string]string{
		"a.cpp": "#define TOPIC \"a\"\n#include \"log.h\"\n",
		"b.cpp": "#define TOPIC \"b\"\nconst char *topic = TOPIC;\n",
		"log.h": "inline const char *who() { return TOPIC; }\n",
	})
	r.expectUses("a.cpp:1:9", "r a.cpp:1 definition", "r log.h:1 reference")
	r.expectUses("b.cpp:1:9", "r b.cpp:1 definition", "r b.cpp:2 reference")
	r.expectFirst("log.h:1:35", "TOPIC a.cpp:1")
}

func TestAMacroIsUsedInAssembly(t *testing.T) {
	r := serveFiles(t, map[string]string{
		"frame.h": "#define FRAME_SIZE 16\n",
		"entry.S": "#include \"frame.h\"\nentry:\n  sub $FRAME_SIZE, %rsp\n  add sp, sp, FRAME_SIZE\n",
	})
	r.expectUses("frame.h:1:9", "r frame.h:1 definition", "r entry.S:3 reference", "r entry.S:4 reference")
	r.expectFirst("entry.S:4:15", "FRAME_SIZE frame.h:1")
}

func TestAStandardFunctionIsFoundInTheLibrarysSources(t *testing.T) {
	const open = "namespace std { inline namespace __1 {\n"
	r := serveFiles(t, map[string]string{
		"libcxx/include/__algorithm/move.h": open + "template <class I, class O> O move(I a, I b, O c) { return c; }\n}}\n",
		"libcxx/include/__utility/move.h":   open + "template <class T> T &&move(T &t) { return (T &&)t; }\n}}\n",
		"app/own.h":                         "namespace app { inline int move(int n) { return n; } }\n",
		"app/a.cpp": "#include <utility>\n#include \"own.h\"\n" +
			"int f(int n) { return std::move(n); }\n",
	})
	// Nothing says that the file is compiled against this very library.
	r.expectFirst("a.cpp:3:28", "std::move libcxx/include/__utility/move.h:2?")
}

func TestAUsingDeclarationLeadsToWhatItNames(t *testing.T) {
	r := serveFiles(t, map[string]string{
		"Common/visit.h": "namespace common {\nnamespace fast {\n" +
			"template <class F, class... T> void visit(F &&, T &&...) {}\n}\nusing fast::visit;\n}\n",
		"Other/visit.h": "namespace other { void visit(int, int); }\n",
		"tree.cpp":      "#include \"Common/visit.h\"\n#include \"Other/visit.h\"\nvoid f() { common::visit(1, 2); }\n",
	})
	r.expectFirst("tree.cpp:3:20", "common::fast::visit Common/visit.h:3")
	r.expectUses("Common/visit.h:3:37", "r Common/visit.h:3 definition", "r Common/visit.h:5 reference",
		"r tree.cpp:3 reference")
}

func TestALoneHeaderHasItsBases(t *testing.T) {
	r := serveFiles(t, map[string]string{
		"base.h":    "struct Base { int n; };\n",
		"derived.h": "#include \"base.h\"\nstruct Derived : Base {};\n",
		"lone.h":    "struct Root {};\nstruct Leaf : Root {};\n",
	})
	r.expectFirst("derived.h:2:18", "Base base.h:1")
	r.expectFirst("lone.h:2:15", "Root lone.h:1")
	r.expectUses("Root", "r lone.h:1 definition", "r lone.h:2 derived")
}

func TestARepoWithoutAMemberHasItsOwnGuessesAmongOthers(t *testing.T) {
	const user = "int f() { return get(); }\n"
	lacking := repos{"lacking": {"u.cpp": user}}
	all := repos{"lacking": lacking["lacking"], "whole": {"a.h": "struct A { int get(); };\n"}}
	alone := newRig(t, layout{slices: 1}).put(lacking).serve().referencesByRepo("A::get")
	together := newRig(t, layout{slices: 1}).put(all).serve().referencesByRepo("A::get")
	expectLines(t, "the repo among others", together["lacking"], alone["lacking"]...)
}

// aliasForks differ only in alias.h, which decides what the call in use.cpp means.
func aliasForks() repos {
	first := map[string]string{
		"types.h": "struct A { int get(); };\nstruct B { int get(); };\n",
		"alias.h": "#include \"types.h\"\nusing T = A;\n",
		"use.cpp": "#include \"alias.h\"\nint use(T t) { return t.get(); }\n",
	}
	second := maps.Clone(first)
	second["alias.h"] = "#include \"types.h\"\nusing T = B;\n"
	return repos{"first": first, "second": second}
}

func TestAForkCostsOnlyTheHeaderThatItChanges(t *testing.T) {
	r := newRig(t, layout{slices: 4}).put(aliasForks()).serve()
	cluster := &recordingCluster{Cluster: r.fleet}
	r.Engine = engine.New(cluster)
	for _, c := range []struct {
		repo, want string
		fetches    map[string]int
	}{
		{"first", "A::get types.h:1", map[string]int{"use.cpp": 1, "alias.h": 1, "types.h": 1}},
		{"second", "B::get types.h:2", map[string]int{"alias.h": 1}},
		{"first", "A::get types.h:1", map[string]int{}},
	} {
		r.expectFirst(c.repo+":use.cpp:2:25", c.want)
		if got := cluster.takeFetches(); !maps.Equal(got, c.fetches) {
			t.Errorf("%s fetched %v, want %v", c.repo, got, c.fetches)
		}
	}
}

// cxxAnswers asks every kind of question about aliasForks.
func (r *rig) cxxAnswers() map[string]any {
	r.t.Helper()
	answers := map[string]any{}
	for _, symbol := range []string{"use.cpp:2:25", "use", "get", "A::get", "B::get", "T"} {
		answers["definition "+symbol] = r.definitionsOf(api.Subject{Symbol: symbol})
		answers["references "+symbol] = r.referencesByRepo(symbol)
		answers["callers "+symbol] = r.calls(api.CallsRequest{Subject: api.Subject{Symbol: symbol}})
		answers["callees "+symbol] = r.calls(api.CallsRequest{Subject: api.Subject{Symbol: symbol}, Direction: api.Out})
	}
	answers["includers"] = r.includes(api.IncludesRequest{Repo: "second", Path: "types.h", Depth: api.AnyDepth})
	answers["includes"] = r.includes(api.IncludesRequest{
		Repo: "second", Path: "use.cpp", Direction: api.Out, Depth: api.AnyDepth,
	})
	resolution, err := r.Resolution(r.context(), &api.ResolutionRequest{})
	check(r.t, err)
	answers["resolution"] = resolution.Repos
	return answers
}

func TestARepoOutOfScopeChangesNoAnswer(t *testing.T) {
	all := aliasForks()
	all["first"]["secret.h"] = "int B::get() { return 0; }\n"
	all["first"]["secret.cpp"] = "#include \"types.h\"\nint secret(B b) { return b.get(); }\n"
	all["second"]["use.cpp"] += "#include \"secret.h\"\n"
	all["first"]["use.cpp"] = all["second"]["use.cpp"]

	r := newRig(t, layout{slices: 2}).put(all).serve()
	unscoped := r.cxxAnswers()
	r.hidden = "first"
	scoped := r.cxxAnswers()
	for question, want := range newRig(t, layout{slices: 2}).put(repos{"second": all["second"]}).serve().cxxAnswers() {
		if !reflect.DeepEqual(scoped[question], want) {
			t.Errorf("%s: a token without the repo gets\n%+v\nand a store without it\n%+v", question, scoped[question], want)
		}
	}
	r.hidden = ""
	if reflect.DeepEqual(scoped, unscoped) || !reflect.DeepEqual(r.cxxAnswers(), unscoped) {
		t.Error("the answers without a scope should differ from those within it, and not change after them")
	}
}

func TestResolutionCountsEachReposNames(t *testing.T) {
	const user = "#include <stdio.h>\n#include \"box.h\"\nint f(Box b) { puts(\"\"); return b.size; }\n"
	r := newRig(t, layout{slices: 2}).put(repos{
		"whole":   {"a.cpp": user, "box.h": "struct Box { int size; };\n", "test/bad.cpp": "int n = a.b.c;\n"},
		"lacking": {"a.cpp": user, "other.h": "struct Box {};\n"},
	}).serve()
	answer, err := r.Resolution(r.context(), &api.ResolutionRequest{})
	check(t, err)
	want := []api.RepoResolution{
		{
			Repo: "lacking", Files: 1, Names: 4, Resolved: 1, External: 1, Unresolved: 2, UnresolvedShare: 0.5,
			Reasons: []api.ReasonCount{
				{Reason: "no included file declares it", Count: 1}, {Reason: "the type before it is not known", Count: 1},
			},
			MissingHeaders: []api.HeaderCount{{Name: "box.h", Count: 1}},
		},
		{
			Repo: "whole", Files: 1, Names: 4, Resolved: 3, External: 1,
			Reasons: []api.ReasonCount{}, MissingHeaders: []api.HeaderCount{},
		},
	}
	if !reflect.DeepEqual(answer.Repos, want) {
		t.Errorf("got\n%+v\nwant\n%+v", answer.Repos, want)
	}
	_, err = r.Resolution(r.context(), &api.ResolutionRequest{Files: -1})
	wantProblem(t, err, api.BadRequest, "files is -1")
}
