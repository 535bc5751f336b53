package enginetest

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/router/internal/engine"
	"github.com/tine-search/tine/router/internal/fanout"
)

// diffOf returns the patch from one tree to another.
func diffOf(before, after map[string]string) string {
	var diff strings.Builder
	for _, file := range plainDiff(before, after) {
		diff.WriteString(file.Diff)
	}
	return diff.String()
}

// patchRows follows the cursors to the last page, and describes each repo's row.
func (r *rig) patchRows(request api.PatchRequest) map[string]string {
	r.t.Helper()
	rows := map[string]string{}
	for {
		page, err := r.Patch(r.context(), &request)
		check(r.t, err)
		for _, row := range page.Repos {
			words := []string{row.Status + map[bool]string{true: "!"}[row.Exact || row.Applies]}
			for _, h := range row.Hunks {
				words = append(words, strings.TrimSpace(fmt.Sprintf("%s %s:%d %s", h.Status, h.Path, h.Line, h.In)))
			}
			rows[row.Repo] += strings.Join(words, ", ")
		}
		if request.Cursor = page.Next; page.Next == "" {
			return rows
		}
	}
}

func (r *rig) expectPatch(request api.PatchRequest, want map[string]string) {
	r.t.Helper()
	got := r.patchRows(request)
	for _, repo := range slices.Sorted(maps.Keys(want)) {
		if got[repo] != want[repo] {
			r.t.Errorf("%s: got %q, want %q", repo, got[repo], want[repo])
		}
	}
	if len(got) != len(want) {
		r.t.Errorf("got rows for %v", slices.Sorted(maps.Keys(got)))
	}
}

func TestPatch(t *testing.T) {
	a := function("a")
	b := function("b")
	fixedA := function("a", "report_a(first, second)", "report_a(first, second, count)")
	fixedB := function("b", "  if (second >", "  checkBounds(second);\n  if (second >")
	all := repos{
		"old":       {"lib/x/a.c": a, "lib/x/b.c": b},
		"new":       {"lib/x/a.c": fixedA, "lib/x/b.c": fixedB},
		"half":      {"lib/x/a.c": fixedA, "lib/x/b.c": b, "test/b.c": fixedB},
		"monorepo":  {"one/lib/x/a.c": "int other;\n", "two/lib/x/a.c": a, "two/lib/x/b.c": b},
		"subtree":   {"x/a.c": fixedA, "x/b.c": fixedB},
		"moved":     {"lib/x/a.c": "#include \"../y/a.c\"\n", "lib/y/a.c": a, "lib/y/b.c": b},
		"joined":    {"lib/all.c": fixedA + fixedB},
		"unrelated": {"lib/x/a.c": "int other;\n", "b.c": "int other;\n", "notes.txt": fixedB},
	}
	want := map[string]string{
		"old":       "missing!, missing lib/x/a.c:4 a, missing lib/x/b.c:5 b",
		"new":       "present!, present lib/x/a.c:4 a, present lib/x/b.c:5 b",
		"half":      "partial, present lib/x/a.c:4 a, missing lib/x/b.c:5 b",
		"monorepo":  "missing!, missing two/lib/x/a.c:4 a, missing two/lib/x/b.c:5 b",
		"subtree":   "present!, present x/a.c:4 a, present x/b.c:5 b",
		"moved":     "missing, missing lib/y/a.c:4 a, missing lib/y/b.c:5 b",
		"joined":    "present!, present lib/all.c:4 a, present lib/all.c:13 b",
		"unrelated": "inapplicable, inapplicable lib/x/a.c:0, inapplicable lib/x/b.c:0",
	}
	diff := diffOf(all["old"], all["new"])
	for limit, l := range []layout{{slices: 1}, {slices: 8, nodes: 3, chunkSize: 32}} {
		r := newRig(t, l).put(all).serve()
		r.expectPatch(api.PatchRequest{Diff: diff, Limit: limit}, want)
		r.expectPatch(api.PatchRequest{Diff: diff, Filter: "repo:half -path:b.c"},
			map[string]string{"half": "present!, present lib/x/a.c:4 a, inapplicable lib/x/b.c:0"})
		for filter, note := range map[string]string{"repo:new path:none": "nothing was compared", "repo:unrelated": ""} {
			answer, err := r.Patch(r.context(), &api.PatchRequest{Diff: diff, Filter: filter})
			check(t, err)
			if row := answer.Repos[0]; row.Status != api.Inapplicable || row.Note() != note {
				t.Errorf("%s: got %+v, want the note %q", filter, row.PatchStatus, note)
			}
		}
		r.expectPatch(api.PatchRequest{Series: []api.PatchFile{{Diff: diff, Reverse: true}}, Filter: "repo:old"},
			map[string]string{"old": "present!, present lib/x/b.c:5 b, present lib/x/a.c:4 a"})

		r.hidden = "new"
		visible := maps.Clone(want)
		delete(visible, "new")
		r.expectPatch(api.PatchRequest{Diff: diff}, visible)
	}
}

func TestPatchOfASmallFileThatWasRenamed(t *testing.T) {
	const before = "int length(char *p) {\n  int n = 0;\n  while (*p++)\n    n++;\n  return n;\n}\n"
	after := strings.Replace(before, "  while", "  if (!p)\n    return -1;\n  while", 1)
	r := newRig(t, layout{slices: 2}).put(repos{"old": {"b.c": before}, "new": {"b.c": after}}).serve()
	r.expectPatch(api.PatchRequest{Diff: diffOf(map[string]string{"a.c": before}, map[string]string{"a.c": after})},
		map[string]string{"old": "missing, missing b.c:3 length", "new": "present!, present b.c:3 length"})
}

func TestPatchOfWholeFiles(t *testing.T) {
	const build = "add_library(${NAME} STATIC ${SOURCES})\n"
	before := map[string]string{"lib/gone.c": function("gone"), "lib/from.c": function("f"), "CMakeLists.txt": build}
	after := map[string]string{
		"lib/to.c": function("f"), "CMakeLists.txt": build, "lib/CMakeLists.txt": build, "x": "\x00\x01\x02",
	}
	before["tools/CMakeLists.txt"] = build
	r := newRig(t, layout{slices: 4}).put(repos{"before": before, "after": after, "empty": {}}).serve()
	diff := diffOf(map[string]string{"lib/gone.c": function("gone")}, map[string]string{"lib/CMakeLists.txt": build}) +
		"diff --git a/lib/from.c b/lib/to.c\nrename from lib/from.c\nrename to lib/to.c\n" +
		"diff --git a/x b/x\nnew file mode 100644\nGIT binary patch\nliteral 3\nKcmZQzWC8#H2LJ>B\n\n"
	r.expectPatch(api.PatchRequest{Diff: diff}, map[string]string{
		"before": "missing!, missing lib/CMakeLists.txt:0, missing lib/gone.c:1 gone, missing lib/from.c:1 f, missing x:0",
		"after":  "present!, present lib/CMakeLists.txt:1, present lib/gone.c:0, present lib/to.c:1 f, present x:0",
		"empty":  "inapplicable, missing lib/CMakeLists.txt:0, present lib/gone.c:0, inapplicable lib/to.c:0, missing x:0",
	})
}

func TestPatchThatMovesAFileByDeletingAndAddingIt(t *testing.T) {
	all := repos{"before": {"old/a.c": function("a")}, "after": {"new/a.c": function("a")}}
	r := newRig(t, layout{slices: 2}).put(all).serve()
	diff := diffOf(all["before"], all["after"])
	asQuilt := strings.NewReplacer("diff --git", "#", "--- a/", "--- x-1.orig/", "+++ b/", "+++ x-1/").Replace(diff)
	for _, diff := range []string{diff, asQuilt} {
		rows := r.patchRows(api.PatchRequest{Diff: diff})
		if !strings.HasPrefix(rows["before"], "missing!") || !strings.HasPrefix(rows["after"], "present!") {
			t.Errorf("got %q for\n%s", rows, diff)
		}
	}
}

func TestPatchSeries(t *testing.T) {
	trees := []map[string]string{
		{"README": "a\n"},
		{"README": "a\n", "lib/a.c": function("a")},
		{"README": "a\n", "lib/a.c": function("a", "first + second", "combine(first, second)")},
	}
	r := newRig(t, layout{slices: 2}).put(repos{"0": trees[0], "1": trees[1], "2": trees[2]}).serve()
	// The second patch is as diff -u writes it inside a directory of its own.
	_, second, _ := strings.Cut(diffOf(trees[1], trees[2]), "@@")
	answer, err := r.Patch(r.context(), &api.PatchRequest{Series: []api.PatchFile{
		{Name: "one", Diff: diffOf(trees[0], trees[1])},
		{Name: "two", Diff: "--- x/lib/a.c.orig\n+++ x/lib/a.c\n@@" + second},
	}})
	check(t, err)
	missing := api.PatchStatus{Status: api.Missing, Applies: true}
	present := api.PatchStatus{Status: api.Present, Exact: true}
	for i, want := range [][]api.PatchStatus{
		{missing, missing, missing}, {{Status: api.Partial}, present, missing}, {present, present, present},
	} {
		row := answer.Repos[i]
		if got := append([]api.PatchStatus{row.PatchStatus}, row.Patches...); !reflect.DeepEqual(got, want) {
			t.Errorf("repo %d: got %+v, want %+v", i, got, want)
		}
	}

	for _, diff := range []string{"Thanks!\n", "diff --git a/x b/x\nold mode 100644\nnew mode 100755\n"} {
		_, err = r.Patch(r.context(), &api.PatchRequest{Diff: diff})
		expectProblem(t, err, api.BadRequest)
	}
	_, err = r.Patch(r.context(), &api.PatchRequest{Series: []api.PatchFile{{Name: "notes.txt", Diff: "x"}}})
	if err == nil || !strings.Contains(err.Error(), "notes.txt") {
		t.Errorf("the error does not name the file: %v", err)
	}
}

// A countingCluster counts the texts that the shards are asked for.
type countingCluster struct {
	fanout.Cluster
	texts atomic.Int64
}

func (c *countingCluster) Gather(ctx context.Context, request *wire.Request) ([]*wire.Reply, []int, error) {
	if request.Inspect != nil {
		c.texts.Add(int64(len(request.Inspect.Files)))
	}
	return c.Cluster.Gather(ctx, request)
}

func TestPatchReadsEachVersionOnce(t *testing.T) {
	versions := []string{function("a"), function("a", "first + second", "first * second")}
	all := repos{}
	for i := range 30 {
		all[fmt.Sprint("fork-", i)] = map[string]string{"lib/a.c": versions[i%2], "own": fmt.Sprint(i)}
	}
	r := newRig(t, layout{slices: 2}).put(all).serve()
	cluster := &countingCluster{Cluster: r.fleet}
	diff := diffOf(map[string]string{"lib/a.c": versions[0]}, map[string]string{"lib/a.c": versions[1]})
	answer, err := engine.New(cluster).Patch(r.context(), &api.PatchRequest{Diff: diff})
	check(t, err)
	if len(answer.Repos) != len(all) || cluster.texts.Load() != 2 {
		t.Errorf("%d texts were read for %d repos", cluster.texts.Load(), len(answer.Repos))
	}
}
