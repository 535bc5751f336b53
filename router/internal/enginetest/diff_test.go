package enginetest

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/linediff"
	"github.com/tine-search/tine/internal/testseed"
)

func expectProblem(t tb, err error, want api.Problem) {
	t.Helper()
	if got, ok := errors.AsType[*api.Error](err); !ok || got.Problem != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestNotIn(t *testing.T) {
	r := newRig(t, layout{slices: 2}).put(repos{
		"base": {
			"a.c": "if (x)\nreturn soft;\nend\n", "old/moved.c": "kept\n", "x/twice.c": "one\n", "y/twice.c": "one\n",
			"same.c": "soft\n", "blob": "\x00",
		},
		"fork": {
			"a.c": "if (x)\nreturn soft;\nif (y)\nreturn soft;\nend\n", "new/moved.c": "kept\nfresh\n", "z/twice.c": "one\n",
			"same.c": "soft\n", "blob": "text\n", "empty": "",
		},
		"other": {"a.c": "if (x)\nreturn soft;\nif (y)\nend\n"},
	}).serve()
	r.expect("repo:fork notin:base",
		"a.c:3:if (y) | a.c:4:return soft; | blob:1:text | new/moved.c:2:fresh | z/twice.c:1:one")
	r.expect("repo:fork notin:base soft", "a.c:4:return «soft»;")
	r.expect("repo:fork notin:base notin:other path:a.c", "a.c:4:return soft;")
	r.expect("repo:fork notin:base path:a.c NOT end", "a.c:3:if (y) | a.c:4:return soft;")
	r.expect("repo:base notin:base", "")

	r.hidden = "base"
	_, err := r.Search(r.context(), &api.SearchRequest{Query: "notin:base"})
	expectProblem(t, err, api.BadQuery)
	r.expect("repo:fork notin:/base|other/ path:moved", "new/moved.c:1:kept | new/moved.c:2:fresh")
}

func TestNotInReadsOnlyWhatDiffers(t *testing.T) {
	var long strings.Builder
	for i := range 30_000 {
		fmt.Fprintf(&long, "row %d\n", i)
	}
	r := newRig(t, layout{slices: 1}).put(repos{
		"base": {"same": "other\n" + long.String(), "edited": long.String()},
		"fork": {"same": "other\n" + long.String(), "edited": long.String() + "tail\n"},
	}).serve()
	for _, most := range []int{long.Len() * 11 / 10, long.Len() / 10} {
		page := r.pages(api.SearchRequest{Query: "notin:base"})[0]
		if len(page.Files) != 1 || page.Stats.BytesRead > int64(most) {
			t.Errorf("%d files for %d bytes read, want one for at most %d", len(page.Files), page.Stats.BytesRead, most)
		}
	}
}

func TestCountOfNotInReadsOnlyTheChunksAroundChanges(t *testing.T) {
	var long strings.Builder
	for i := range 30_000 {
		fmt.Fprintf(&long, "row %d\n", i)
	}
	r := newRig(t, layout{slices: 1}).put(repos{
		"base":  {"edited": long.String()},
		"fork":  {"edited": strings.Replace(long.String(), "row 15000\n", "a\nb\n", 1), "new": "x\n" + long.String()},
		"other": {"edited": "b\n"},
	}).serve()
	counts, err := r.Count(r.context(), &api.CountRequest{Query: "repo:fork notin:base"})
	check(t, err)
	if got := counts.Repos[0]; got.Files != 2 || got.Lines != 30_003 || counts.Stats.BytesRead > int64(long.Len()/10) {
		t.Errorf("counted %+v for %d bytes read", got, counts.Stats.BytesRead)
	}
	counts, err = r.Count(r.context(), &api.CountRequest{Query: "repo:fork notin:base notin:other path:edited"})
	check(t, err)
	if got := counts.Repos[0]; got.Files != 1 || got.Lines != 1 {
		t.Errorf("counted %+v against two repos", got)
	}
}

// diffs follows the cursors to the last page.
func (r *rig) diffs(request api.DiffRequest) (files []api.FileDiff) {
	r.t.Helper()
	for request.At = r.at; ; {
		page, err := r.Diff(r.context(), &request)
		check(r.t, err)
		tooLong := request.Limit > 0 && len(page.Files) > request.Limit
		if !page.Complete || tooLong || request.Cursor != "" && len(page.Files) == 0 {
			r.t.Fatalf("%+v: got %+v", request, page)
		}
		files = append(files, page.Files...)
		request.Cursor = page.Next
		if page.Next == "" {
			return files
		}
	}
}

var heading = regexp.MustCompile(`(?m)^(@@ \S+ \S+ @@).+`)

func TestDiffAndNotInAreThoseOfTheTrees(t *testing.T) {
	testseed.Check(t, func(t *rapid.T) {
		r := newRig(t, layout{
			slices: rapid.IntRange(1, 5).Draw(t, "slices"), chunkSize: rapid.SampledFrom([]int{0, 32}).Draw(t, "chunk size"),
			nodes: rapid.SampledFrom([]int{0, 3}).Draw(t, "nodes"),
		})
		all := repos{}
		for _, name := range repoNames[:3] {
			all[name] = drawFork(t, all)
			r.put(repos{name: all[name]})
		}
		r.serve()
		for _, pair := range [][2]string{{"base", "fork-1"}, {"fork-2", "fork-1"}, {"fork-2", "base"}} {
			paging := api.Paging{
				Limit:    rapid.IntRange(0, 3).Draw(t, "limit"),
				MaxBytes: rapid.IntRange(0, 400).Draw(t, "max bytes"),
			}
			got := r.diffs(api.DiffRequest{Base: pair[0], Repo: pair[1], Paging: paging})
			for i := range got {
				got[i].Diff = heading.ReplaceAllString(got[i].Diff, "$1")
				got[i].Note = ""
			}
			if want := plainDiff(all[pair[0]], all[pair[1]]); !reflect.DeepEqual(got, want) {
				t.Fatalf("diff %s:\n got %+v\nwant %+v", pair, got, want)
			}
			added := map[string][]int{}
			for _, entry := range r.stream(api.SearchRequest{Query: "notin:" + pair[0] + " repo:" + pair[1]}) {
				for _, line := range entry.Lines {
					added[entry.Raw()] = append(added[entry.Raw()], line.Line)
				}
			}
			if want := plainAdded(all[pair[0]], all[pair[1]]); !reflect.DeepEqual(added, want) {
				t.Fatalf("notin %s:\n got %v\nwant %v", pair, added, want)
			}
			counts, err := r.Count(r.context(), &api.CountRequest{At: r.at, Query: "notin:" + pair[0] + " repo:" + pair[1]})
			check(t, err)
			lines := len(slices.Concat(slices.Collect(maps.Values(added))...))
			if got := counts.Repos[0]; got.Files != len(added) || got.Lines != lines {
				t.Fatalf("notin %s counts %+v, and finds %v", pair, got, added)
			}
		}
	})
}

func plainDiff(base, repo map[string]string) (files []api.FileDiff) {
	both := map[string]string{}
	maps.Copy(both, base)
	maps.Copy(both, repo)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		file := api.FileDiff{FilePath: api.NewFilePath(name), Status: api.Modified}
		side := func(files map[string]string, ifAbsent string) *linediff.File {
			content, exists := files[name]
			if !exists {
				file.Status = ifAbsent
				return nil
			}
			if _, isText := textOf(content); !isText {
				file.Skipped = "binary"
			}
			return &linediff.File{Path: name, Text: []byte(content)}
		}
		if patch := linediff.Unified(side(base, api.Added), side(repo, api.Deleted), linediff.DefaultContext); patch != nil {
			if file.Skipped == "" {
				file.Diff = string(patch)
				for _, edit := range linediff.Edits([]byte(base[name]), []byte(repo[name])) {
					file.Added += edit.NewEnd - edit.NewStart
					file.Removed += edit.OldEnd - edit.OldStart
				}
			}
			files = append(files, file)
		}
	}
	return files
}

func plainAdded(base, repo map[string]string) map[string][]int {
	text := func(content string) []byte {
		if decoded, isText := textOf(content); isText {
			return []byte(decoded)
		}
		return nil
	}
	added := map[string][]int{}
	for name, content := range repo {
		before, exists := base[name]
		sameBaseName := slices.DeleteFunc(slices.Collect(maps.Keys(base)), func(other string) bool {
			return path.Base(other) != path.Base(name)
		})
		if !exists && len(sameBaseName) == 1 {
			before = base[sameBaseName[0]]
		}
		for _, edit := range linediff.Edits(text(before), text(content)) {
			for line := edit.NewStart; line < edit.NewEnd; line++ {
				added[name] = append(added[name], line+1)
			}
		}
	}
	return added
}

func TestDiffFiltersAndErrors(t *testing.T) {
	r := newRig(t, layout{slices: 8, nodes: 2}).put(repos{
		"base": {"a.c": "1\n", "b.td": "1\n", "c.td": "1\n"}, "fork": {"a.c": "2\n", "b.td": "2\n"}, "secret": {},
	}).serve()
	r.hidden = "secret"
	got := r.diffs(api.DiffRequest{Base: "base", Repo: "fork", Filter: "lang:tablegen"})
	if len(got) != 2 || got[1].Status != api.Deleted {
		t.Errorf("got %+v", got)
	}
	if got := r.diffs(api.DiffRequest{Base: "fork", Repo: "fork"}); got != nil {
		t.Errorf("a repo differs from itself: %+v", got)
	}
	first, err := r.Diff(r.context(), &api.DiffRequest{Base: "base", Repo: "fork", Paging: api.Paging{Limit: 1}})
	check(t, err)
	for request, want := range map[api.DiffRequest]api.Problem{
		{Base: "secret", Repo: "fork"}:                                       api.NotFound,
		{Base: "base"}:                                                       api.BadRequest,
		{Base: "base", Repo: "fork", Filter: "repo:fork"}:                    api.BadQuery,
		{Base: "fork", Repo: "base", Paging: api.Paging{Cursor: first.Next}}: api.BadCursor,
	} {
		_, err := r.Diff(r.context(), &request)
		expectProblem(t, err, want)
	}

	r.stops[0]()
	_, err = r.Diff(r.context(), &api.DiffRequest{Base: "base", Repo: "fork"})
	expectProblem(t, err, api.Incomplete)
	request := &api.DiffRequest{Base: "base", Repo: "fork", Paging: api.Paging{Partial: true, Limit: 1}}
	if page, err := r.Diff(r.context(), request); err != nil || page.Complete || page.Next != "" {
		t.Errorf("got %+v, %v", page, err)
	}
}

func TestDiffTakesLinesOfContext(t *testing.T) {
	r := newRig(t, layout{slices: 2, nodes: 2}).put(repos{
		"base": {"a": "1\n2\n3\n4\n5\n6\n7\n8\n9\n"},
		"fork": {"a": "1\n2\n3\n4\nfive\n6\n7\n8\n9\n"},
	}).serve()
	for context, hunk := range map[int]string{0: "@@ -2,7 +2,7 @@", 1: "@@ -4,3 +4,3 @@", 20: "@@ -1,9 +1,9 @@"} {
		diff, err := r.Diff(r.context(), &api.DiffRequest{Base: "base", Repo: "fork", Paging: api.Paging{Context: context}})
		if err != nil || !strings.Contains(diff.Files[0].Diff, hunk) {
			t.Errorf("context %d gives %+v, %v; want the hunk %s", context, diff, err, hunk)
		}
	}
}
