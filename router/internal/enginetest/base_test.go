package enginetest

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/testseed"
)

// bases follows the cursors to the last page.
func (r *rig) bases(request api.BaseRequest) (all []api.RepoDistance) {
	r.t.Helper()
	for request.At = r.at; ; {
		page, err := r.Base(r.context(), &request)
		check(r.t, err)
		all = append(all, page.Repos...)
		request.Cursor = page.Next
		if page.Next == "" {
			return all
		}
	}
}

func TestBaseCountsAreThoseOfTheTrees(t *testing.T) {
	testseed.Check(t, func(t *rapid.T) {
		r := newRig(t, layout{
			slices: rapid.IntRange(1, 5).Draw(t, "slices"), nodes: rapid.SampledFrom([]int{0, 3}).Draw(t, "nodes"),
		})
		all := repos{}
		for _, name := range repoNames[:3] {
			all[name] = drawFork(t, all)
		}
		r.put(all).serve()
		distances := r.bases(api.BaseRequest{Repo: "fork-1", Limit: rapid.IntRange(0, 2).Draw(t, "limit")})
		if len(distances) != 2 {
			t.Fatalf("got %+v, want the two other repos", distances)
		}
		for _, got := range distances {
			counts := map[string]int{}
			for _, file := range plainDiff(all[got.Repo], all["fork-1"]) {
				counts[file.Status]++
			}
			want := api.RepoDistance{
				Repo: got.Repo, SameFiles: len(all["fork-1"]) - counts[api.Added] - counts[api.Modified],
				ChangedFiles: counts[api.Modified], AddedFiles: counts[api.Added], RemovedFiles: counts[api.Deleted],
			}
			if got != want {
				t.Errorf("got %+v, want %+v", got, want)
			}
		}
	})
}

func TestTheNearestVisibleRepoIsTheDefaultBase(t *testing.T) {
	r := newRig(t, layout{slices: 4, nodes: 2}).put(repos{
		"fork":    {"a.c": "2\n", "b.c": "2\n", "c.td": "1\n"},
		"secret":  {"a.c": "2\n", "b.c": "2\n", "c.td": "2\n"},
		"release": {"a.c": "1\n", "b.c": "1\n", "c.td": "1\n", "d": "", "e": "", "f": "", "g": "", "h": ""},
		"tiny":    {"other": "1\n"},
	}).serve()
	expectOrder := func(filter string, want ...string) {
		t.Helper()
		var got []string
		for _, d := range r.bases(api.BaseRequest{Repo: "fork", Filter: filter}) {
			got = append(got, d.Repo)
		}
		if !slices.Equal(got, want) {
			t.Errorf("with the filter %q, got %v, want %v", filter, got, want)
		}
		if filter == "" {
			diff, err := r.Diff(r.context(), &api.DiffRequest{Repo: "fork"})
			if err != nil || diff.Base != want[0] {
				t.Errorf("got %+v, %v; want the base %s", diff, err, want[0])
			}
		}
	}
	expectOrder("", "secret", "release", "tiny")
	expectOrder("lang:tablegen", "release", "secret", "tiny")
	expectOrder("repo:release", "release")
	r.hidden = "secret"
	expectOrder("", "release", "tiny")

	_, err := r.Diff(r.context(), &api.DiffRequest{Repo: "tiny"})
	expectProblem(t, err, api.NotFound)
	for request, want := range map[api.BaseRequest]api.Problem{
		{Repo: "secret"}:                                  api.NotFound,
		{Repo: "fork", Filter: "notin:release"}:           api.BadQuery,
		{Repo: "fork", Filter: "(repo:tiny OR path:a.c)"}: api.BadQuery,
		{Repo: "fork", Limit: -1}:                         api.BadRequest,
	} {
		_, err := r.Base(r.context(), &request)
		expectProblem(t, err, want)
	}
}

const (
	shapesBefore = `namespace geo {
enum Unit { Inch, Foot };
enum Color {
  Red
};
struct Box {
  int width;
  int area() const;
  void grow(int by);
};
int moved() { return 1; }
int Box::area() const {
  int side = width;
  return side * side;
}
int scale(int x) { return x; }
int scale(long x) { return 1; }
void unused() {}
}
`
	shapesAfter = `namespace geo {
enum Unit { Inch, Foot, Yard };
enum Color {
  Red,
  Blue
};
struct Box {
  int width;
  int height;
  int area() const;
  void grow(int by, bool both);
};
int Box::area() const {
  int side = width;
  return side * height;
}
int scale(int x) { return x; }
int scale(long x) { return 2; }
int moved() { return 1; }
}
`
)

func TestDiffViews(t *testing.T) {
	r := newRig(t, layout{slices: 2, nodes: 2}).put(repos{
		"base": {"a.h": shapesBefore, "logo": "\x00", "notes": "--\n++\n"},
		"fork": {"a.h": shapesAfter, "logo": "\x00\x01", "notes": "++ a\n"},
	}).serve()
	patches := r.diffs(api.DiffRequest{Repo: "fork", NoContext: true})
	for _, header := range []string{"@@ -7,0 +9 @@ geo::Box\n", "@@ -14 +15 @@ geo::Box::area\n"} {
		if !strings.Contains(patches[0].Diff, header) {
			t.Errorf("no header %q in\n%s", header, patches[0].Diff)
		}
	}
	stats := r.diffs(api.DiffRequest{Repo: "fork", View: api.ViewStat})
	for i := range patches {
		patches[i].Diff = ""
	}
	if !reflect.DeepEqual(stats, patches) || stats[2].Added != 1 || stats[2].Removed != 2 {
		t.Errorf("got the counts %+v, and with the patches %+v", stats, patches)
	}

	files := r.diffs(api.DiffRequest{Repo: "fork", View: api.ViewSymbols, Paging: api.Paging{MaxBytes: 1}})
	want := []api.SymbolChange{
		{Name: "geo::Yard", Kind: "enumerator", Change: api.Added, Line: 2},
		{Name: "geo::Blue", Kind: "enumerator", Change: api.Added, Line: 5},
		{Name: "geo::Box::height", Kind: "field", Change: api.Added, Line: 9},
		{Name: "geo::Box::grow", Kind: "method", Change: api.Modified, Line: 11},
		{Name: "geo::Box::area", Kind: "method", Change: api.Modified, Line: 13},
		{Name: "geo::unused", Kind: "function", Change: api.Deleted, Line: 18},
		{Name: "geo::scale", Kind: "function", Change: api.Modified, Line: 18},
	}
	if len(files) != 3 || !slices.Equal(files[0].Symbols, want) || files[1].Symbols == nil {
		t.Errorf("got %+v\nwant %+v", files, want)
	}
	_, err := r.Diff(r.context(), &api.DiffRequest{Repo: "fork", View: "words"})
	expectProblem(t, err, api.BadRequest)
}
