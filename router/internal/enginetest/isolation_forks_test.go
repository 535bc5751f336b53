package enginetest

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/testseed"
)

const (
	toyHeader = "include/Shape.h"
	toyFix    = `--- a/lib/Area.cpp
+++ b/lib/Area.cpp
@@ -2,3 +2,3 @@
 int area(Shape &shape) {
-  return shape.width(1) * shape.height();
+  return checkedProduct(shape.width(1), shape.height());
 }
`
	toyDiagnostics = "class Diagnostic<string text> { string Summary = text; }\n" +
		"class Error<string text> : Diagnostic<text>;\n"
)

func toyArea(body string) string {
	return "#include \"Shape.h\"\nint area(Shape &shape) {\n  return " + body + ";\n}\n"
}

// toyVariants has, for each path, the contents that a fork may give it. An empty one leaves the file out.
var toyVariants = map[string][]string{
	toyHeader: {
		"struct Shape { int width(int scale); int height(); };\n",
		"struct Shape { int width(int scale, int unit); int height(); };\n",
		"struct Shape { int width(int scale, int unit = 1); };\n",
	},
	"lib/Area.cpp": {
		toyArea("shape.width(1) * shape.height()"),
		toyArea("checkedProduct(shape.width(1), shape.height())"),
		toyArea("shape.width(2)"),
		"",
	},
	"moved/Area.cpp": {"", toyArea("shape.width(1) * shape.height()")},
	"lib/Own.cpp":    {"", "#include \"Shape.h\"\nint own(Shape &shape) { return shape.width(3) + shape.height(); }\n"},
	"lib/Toy/Base.td": {
		"class Op { int Size = 2; }\n",
		"class Op { int Size = 4; }\n",
		"\nclass Op { int Size = 2; bit Pure = 1; }\n",
	},
	"lib/Toy/Toy.td": {
		"include \"Base.td\"\ndef Add : Op;\n",
		"include \"Base.td\"\ndef Add : Op { let Size = 8; }\n",
		"include \"Base.td\"\ndef Sub : Op;\n",
	},
	"clang/include/clang/Basic/DiagnosticToyKinds.td": {
		toyDiagnostics + "def err_flat : Error<\"the shape %0 has no area\">;\n",
		toyDiagnostics + "def err_thin : Error<\"the shape %0 has no %select{area|volume}1\">;\n",
		"",
	},
}

func drawToyForks(t *rapid.T, names ...string) repos {
	all := repos{}
	for _, name := range names {
		all[name] = map[string]string{}
		for _, path := range slices.Sorted(maps.Keys(toyVariants)) {
			if content := rapid.SampledFrom(toyVariants[path]).Draw(t, path); content != "" {
				all[name][path] = content
			}
		}
	}
	return all
}

// outcome is an answer as JSON, or its error.
func outcome[Answer any](answer *Answer, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	text, _ := json.Marshal(answer)
	return string(text)
}

// forkAnswers asks every question that compares forks, by the name of its route.
func (r *rig) forkAnswers(repo, base, onto string) map[string]string {
	ctx := r.context()
	return map[string]string{
		"record":     outcome(r.Record(ctx, &api.RecordRequest{At: r.at, Subject: api.Subject{Symbol: "Add"}})),
		"diagnostic": outcome(r.Diagnostic(ctx, &api.DiagnosticRequest{At: r.at, Text: "the shape 'a' has no area"})),
		"patch":      outcome(r.Patch(ctx, &api.PatchRequest{At: r.at, Diff: toyFix})),
		"base":       outcome(r.Base(ctx, &api.BaseRequest{At: r.at, Repo: repo})),
		"diff":       outcome(r.Diff(ctx, &api.DiffRequest{At: r.at, Repo: repo, Base: base, View: api.ViewSymbols})),
		"rebase":     outcome(r.Rebase(ctx, &api.RebaseRequest{At: r.at, Repo: repo, Base: base, Onto: onto})),
		"port":       outcome(r.Port(ctx, &api.PortRequest{At: r.at, Repo: repo, Base: base, Onto: onto})),
		"port of files": outcome(r.Port(ctx,
			&api.PortRequest{At: r.at, Repo: repo, Base: base, Onto: onto, Filter: "path:lib/"})),
	}
}

// A cluster that also holds a hidden repo must answer as one process does that has only the others. The hidden repo
// is nearly a copy of the fork, so it would be its base, and a caller who sees it has filled the caches.
func TestForkAnswersIgnoreHiddenReposAndTheLayout(t *testing.T) {
	answered := map[string]int{}
	testseed.Check(t, func(t *rapid.T) {
		visible := drawToyForks(t, "fork", "old", "new")
		all := maps.Clone(visible)
		all["a-hidden"] = maps.Clone(visible["fork"])
		path := rapid.SampledFrom([]string{toyHeader, "lib/Toy/Base.td"}).Draw(t, "changed")
		all["a-hidden"][path] = rapid.SampledFrom(toyVariants[path]).Draw(t, "content")
		t.Logf("%q", all)
		cluster := newRig(t, layout{slices: 4, nodes: 3, chunkSize: chunkSizes.Draw(t, "chunk size")}).put(all).serve()
		single := newRig(t, layout{slices: 1}).put(visible).serve()

		for _, move := range [][3]string{
			{"fork", "", "new"}, {"fork", "old", "new"}, {"old", "old", "new"},
			{"fork", "a-hidden", "new"}, {"fork", "", "a-hidden"}, {"a-hidden", "", "new"},
		} {
			cluster.hidden = ""
			unscoped := cluster.forkAnswers(move[0], move[1], move[2])
			cluster.hidden = "a-hidden"
			scoped := cluster.forkAnswers(move[0], move[1], move[2])
			for route, want := range single.forkAnswers(move[0], move[1], move[2]) {
				if scoped[route] != want {
					t.Fatalf("%s of %q\nthe cluster: %s\none process: %s", route, move, scoped[route], want)
				}
				if want[0] == '{' && unscoped[route] != want {
					answered[route]++
				}
			}
		}
	})
	expectAnswered(t, answered, "record", "diagnostic", "patch", "base", "diff", "rebase", "port", "port of files")
}

func TestReposEvaluateAndPatchTogetherAsEachDoesAlone(t *testing.T) {
	answered := map[string]int{}
	testseed.Check(t, func(t *rapid.T) {
		all := drawToyForks(t, repoNames[:rapid.IntRange(2, len(repoNames)).Draw(t, "repos")]...)
		t.Logf("%q", all)
		s := newIsolation(t, all, answered)
		s.expectSame("record", "Add", (*rig).toyRecordByRepo)
		s.expectSame("diagnostic", "a message", (*rig).toyDiagnosticByRepo)
		s.expectSame("patch", toyFix, (*rig).toyFixByRepo)
	})
	expectAnswered(t, answered, "record", "diagnostic", "patch")
}

func (r *rig) toyRecordByRepo() byRepo {
	found, err := r.Record(r.context(), &api.RecordRequest{At: r.at, Subject: api.Subject{Symbol: "Add"}})
	check(r.t, err)
	answer := byRepo{}
	for _, record := range found.Records {
		for _, field := range record.Fields {
			answer.add(record.Repos, "%s %q: %s = %s at %s:%d",
				record.Name, record.Classes, field.Name, field.Value, field.Path, field.Line)
		}
	}
	return answer
}

func (r *rig) toyDiagnosticByRepo() byRepo {
	found, err := r.Diagnostic(r.context(), &api.DiagnosticRequest{At: r.at, Text: "the shape 'a' has no area"})
	check(r.t, err)
	answer := byRepo{}
	for _, diagnostic := range found.Symbols {
		answer.addSymbols(diagnostic.Format, []api.Symbol{diagnostic.Symbol})
	}
	return answer
}

func (r *rig) toyFixByRepo() byRepo {
	found, err := r.Patch(r.context(), &api.PatchRequest{At: r.at, Diff: toyFix})
	check(r.t, err)
	answer := byRepo{}
	for _, row := range found.Repos {
		answer[row.Repo] = []string{fmt.Sprintf("%+v", row)}
	}
	return answer
}
