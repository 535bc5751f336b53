package enginetest

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/router/internal/engine"
	"github.com/tine-search/tine/router/internal/fanout"
)

func repeatLines(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format+"\n", i)
	}
	return text.String()
}

// releasedShards behaves as shards that know nothing of windows do.
type releasedShards struct{ fanout.Cluster }

func (releasedShards) Protocol() int { return 0 }

// listCounter counts the files that shards send.
type listCounter struct {
	fanout.Cluster
	files *int
}

func (c listCounter) Gather(ctx context.Context, request *wire.Request) ([]*wire.Reply, []int, error) {
	replies, missing, err := c.Cluster.Gather(ctx, request)
	for _, reply := range replies {
		*c.files += len(reply.List.Files)
	}
	return replies, missing, err
}

// patchMeter notes the size of the largest patch that a shard sends.
type patchMeter struct {
	fanout.Cluster
	largest *int
}

func (m patchMeter) Gather(ctx context.Context, request *wire.Request) ([]*wire.Reply, []int, error) {
	replies, missing, err := m.Cluster.Gather(ctx, request)
	for _, reply := range replies {
		for _, change := range reply.Diff.Changes {
			*m.largest = max(*m.largest, len(change.Patch))
		}
	}
	return replies, missing, err
}

// expectPages checks that small pages add up to the whole list, which has some length.
func expectPages[Entry any](t *testing.T, length int, fetch func(api.ListPaging) ([]Entry, string, error)) {
	t.Helper()
	whole, next, err := fetch(api.ListPaging{})
	if err != nil || next != "" || len(whole) != length {
		t.Fatalf("the whole list is %+v, %q, %v", whole, next, err)
	}
	for _, limit := range []int{1, 2, length} {
		var joined []Entry
		pages := 0
		for paging := (api.ListPaging{Limit: limit}); pages <= length && (pages == 0 || paging.Cursor != ""); pages++ {
			var page []Entry
			page, paging.Cursor, err = fetch(paging)
			check(t, err)
			joined = append(joined, page...)
		}
		if !reflect.DeepEqual(joined, whole) || (pages == 1) != (limit == length) {
			t.Errorf("%d pages of %d add up to\n%+v, want\n%+v", pages, limit, joined, whole)
		}
	}
}

func TestPagesAddUpToTheWholeList(t *testing.T) {
	files := map[string]string{
		"a.c": "int f(); int g(); int h();\nint f(int);\n", "a/a.c": "int f(char);\n", "a.b/a.c": "", "a-b/x": "\x00",
		"b": "\x00", "c\xff": "\x00", "z/y/a.c": "", "z/x": "",
		"Kinds.td": "class Error<string s> { string Summary = s; }\n" +
			repeatLines(`def err_%d : Error<"no %%0 fits here">;`, 3),
	}
	r := newRig(t, layout{slices: 4, nodes: 2}).put(repos{"r": files, "s": {"a.c": "other\n"}, "t": {}}).serve()
	ctx := t.Context()
	for _, e := range []*engine.Engine{r.Engine, engine.New(releasedShards{r.fleet})} {
		expectPages(t, 8, func(paging api.ListPaging) ([]api.TreeEntry, string, error) {
			got, err := e.Tree(ctx, &api.TreeRequest{At: r.at, ListPaging: paging, Repo: "r"})
			check(t, err)
			return got.Entries, got.Next, nil
		})
		expectPages(t, 3, func(paging api.ListPaging) ([]api.SkippedFile, string, error) {
			got, err := e.Skipped(ctx, &api.SkippedRequest{At: r.at, ListPaging: paging, Repo: "r"})
			check(t, err)
			return got.Files, got.Next, nil
		})
		expectPages(t, 5, func(paging api.ListPaging) ([]api.Version, string, error) {
			got, err := e.Versions(ctx, &api.VersionsRequest{At: r.at, ListPaging: paging, Path: "a.c"})
			check(t, err)
			return got.Files, got.Next, nil
		})
	}
	expectPages(t, 3, func(paging api.ListPaging) ([]api.Repo, string, error) {
		got, err := r.Repos(ctx, &api.ReposRequest{At: r.at, ListPaging: paging})
		check(t, err)
		return got.Repos, got.Next, nil
	})
	expectPages(t, 4, func(paging api.ListPaging) ([]api.Symbol, string, error) {
		got, err := r.Outline(ctx, &api.OutlineRequest{At: r.at, ListPaging: paging, Repo: "r", Path: "a.c"})
		check(t, err)
		return got.Symbols, got.Next, nil
	})
	expectPages(t, 3, func(paging api.ListPaging) ([]api.Symbol, string, error) {
		got, err := r.Definition(ctx, &api.DefinitionRequest{At: r.at, ListPaging: paging, Subject: api.Subject{Symbol: "f"}})
		check(t, err)
		return got.Symbols, got.Next, nil
	})
	expectPages(t, 3, func(paging api.ListPaging) ([]api.Diagnostic, string, error) {
		got, err := r.Diagnostic(ctx,
			&api.DiagnosticRequest{At: r.at, Limit: paging.Limit, Cursor: paging.Cursor, Text: "no 'x' fits here"})
		check(t, err)
		return got.Symbols, got.Next, nil
	})
}

func TestAShardSendsOnlyAPageOfADirectory(t *testing.T) {
	files := map[string]string{}
	for i := range 500 {
		files[fmt.Sprint("d/", i)] = ""
	}
	sent := 0
	e := engine.New(listCounter{serveFiles(t, files).fleet, &sent})
	tree, err := e.Tree(t.Context(), &api.TreeRequest{Repo: "r", Path: "d", ListPaging: api.ListPaging{Limit: 5}})
	if err != nil || len(tree.Entries) != 5 || sent > 6 {
		t.Errorf("the shard sent %d files for %+v, %v", sent, tree, err)
	}
}

func TestALongOutlineComesInPagesThatCostOnlyTheirOwnSymbols(t *testing.T) {
	const symbols = api.MaxPageSymbols + 7
	r := serveFiles(t, map[string]string{"a.py": repeatLines("def f%d(): pass", symbols)})
	request := &api.OutlineRequest{Repo: "r", Path: "a.py"}
	first, err := r.Outline(t.Context(), request)
	check(t, err)
	request.Cursor = first.Next
	var rest *api.Symbols
	allocated := allocatedBy(func() { rest, err = r.Outline(t.Context(), request) })
	check(t, err)
	if len(rest.Symbols) != 7 || rest.Next != "" || allocated > 20*symbols {
		t.Errorf("the last page has %d symbols, and took %d bytes", len(rest.Symbols), allocated)
	}
}

func TestLongTextsComeInParts(t *testing.T) {
	// Few distinct chunks make this quick to index.
	before := strings.Repeat(strings.Repeat("old é ", 100)+"\n", 7000)
	after := "\ufeff" + strings.Repeat("né", 1_500_000) + "\n" + strings.Repeat("new\n", 10)
	r := newRig(t, layout{slices: 2}).put(repos{
		"a": {"1": "x\n", "2": before, "3": "x\n"}, "b": {"1": "y\n", "2": after, "3": "y\n"},
	}).serve()
	t.Run("diff", func(t *testing.T) { expectDiffInParts(t, r, len(before)+len(after)) })
	t.Run("compare", func(t *testing.T) { expectComparisonInParts(t, r, before, strings.TrimPrefix(after, "\ufeff")) })
	t.Run("file", func(t *testing.T) {
		const lineBytes = 701
		for _, c := range []struct {
			repo     string
			from, to int
			want     string
		}{{"a", 0, 0, before}, {"a", 3, 6999, before[2*lineBytes : 6999*lineBytes]}, {"b", 0, 0, after}} {
			request := &api.FileRequest{Repo: c.repo, Path: "2", From: c.from, To: c.to, InParts: true}
			first, err := r.File(t.Context(), request)
			check(t, err)
			if first.Rest == nil {
				t.Fatalf("%+v came whole", request)
			}
			second, err := first.Rest(t.Context())
			if err != nil || second.Rest != nil || string(first.Bytes)+string(second.Bytes) != c.want {
				t.Errorf("%+v: the parts do not add up: %v", request, err)
			}
		}
	})
}

func expectDiffInParts(t *testing.T, r *rig, changedBytes int) {
	request := api.DiffRequest{Base: "a", Repo: "b"}
	paged := r.diffs(request)
	var streamed []api.FileDiff
	_, err := r.StreamDiff(t.Context(), &request, func(file *api.FileDiff) error {
		streamed = append(streamed, *file)
		return nil
	})
	if err != nil || !reflect.DeepEqual(paged, streamed) {
		t.Errorf("the pages and the stream differ: %v", err)
	}
	var shape []string
	joined := ""
	for _, file := range paged {
		shape = append(shape, fmt.Sprint(file.Path, " ", file.Continued, file.More, file.Removed))
		joined += file.Diff
		if len(file.Diff) > 4<<20 || file.DiffBase64 != nil || strings.ToValidUTF8(file.Diff, "") != file.Diff {
			t.Errorf("a part of %d bytes is too long, or splits a character", len(file.Diff))
		}
	}
	want := []string{
		"1 false false 1", "2 false true 7000", "2 true true 0", "2 true true 0", "2 true false 0", "3 false false 1",
	}
	if !slices.Equal(shape, want) || len(joined) < changedBytes || len(joined) > changedBytes+7500 {
		t.Errorf("got %q, with %d bytes", shape, len(joined))
	}
	var largest int
	_, err = engine.New(patchMeter{r.fleet, &largest}).Diff(t.Context(), &request)
	if err != nil || largest > 4<<20+1 {
		t.Errorf("for a page, a shard sent %d bytes of one patch: %v", largest, err)
	}
	request.Truncate = true
	if files := r.diffs(request); len(files) != 3 || !files[1].More {
		t.Errorf("truncated, it has %d entries", len(files))
	}
}

func expectComparisonInParts(t *testing.T, r *rig, before, after string) {
	var diff string
	var texts [2]string
	pages := 0
	for request := (api.CompareRequest{Path: "2"}); pages < 9 && (pages == 0 || request.Cursor != ""); pages++ {
		page, err := r.Compare(t.Context(), &request)
		check(t, err)
		diff += page.Variants[1].Diff
		for i, variant := range page.Variants {
			texts[i] += variant.Text
		}
		if (page.Next != "") != page.Variants[1].MoreText {
			t.Errorf("page %d does not say what is left", pages)
		}
		request.Cursor = page.Next
	}
	if pages != 3 || texts != [2]string{before, after} || strings.Count(diff, "\n-old") != 7000 ||
		!strings.HasSuffix(diff, strings.Repeat("+new\n", 10)) {
		t.Errorf("%d pages do not add up", pages)
	}
}

func TestARecordIsFoundBehindAnyNumberOfOthers(t *testing.T) {
	r := serveFiles(t, map[string]string{
		"a/a.td": "class I; foreach i=0...99 in foreach j=0...99 in def R#i#_#j:I; foreach k=[1,2] in def Z#k:I;\n",
		"b/b.td": "class J; multiclass M { def _x : J; }\nlet A = 1 in {\n" +
			"foreach i=0...999 in foreach j=0...999 in def Big#i#_#j:J;\n" +
			`foreach k=["A","B"] in { def Y#k:J; defm W#k:M; }` + "\n}\n",
	})
	for name, want := range map[string]string{
		"Z2": api.Resolved, "R99_99": api.Resolved, "YB": api.Resolved, "WB_x": api.Resolved, "Big999_999": api.ByName,
		"Z3": "",
	} {
		found, err := r.Definition(t.Context(), &api.DefinitionRequest{Subject: api.Subject{Symbol: name}})
		check(t, err)
		if (len(found.Symbols) == 0) != (want == "") || want != "" && found.Symbols[0].Confidence != want {
			t.Errorf("%s: got %+v, want %q", name, found.Symbols, want)
		}
	}
}

func TestTableGenReferencesCostNoMoreThanTheirNumber(t *testing.T) {
	for name, source := range map[string]func(count int) string{
		"a deep dag": func(count int) string {
			return "def op;\ndef D { dag d = " + strings.Repeat(`(op "s", `, count) + "op" + strings.Repeat(")", count) + "; }\n"
		},
		"many fields": func(count int) string { return repeatLines("def D%d { int op = 1;\n int copy = op; }", count) },
	} {
		cost := func(count int) int {
			r := serveFiles(t, map[string]string{"a.td": source(count)})
			return allocatedBy(func() {
				request := &api.ReferencesRequest{Subject: api.Subject{Symbol: "op"}}
				_, err := r.StreamReferences(t.Context(), request, func(*api.File) error { return nil })
				check(t, err)
			})
		}
		if small, large := cost(400), cost(4000); large > 20*small {
			t.Errorf("%s: ten times the input takes %d bytes, against %d", name, large, small)
		}
	}
}

func TestAnyRangeOfLines(t *testing.T) {
	lines := slices.Collect(strings.Lines(repeatLines("line %d\r", 300) + "no line end"))
	r := newRig(t, layout{slices: 1, chunkSize: 700}).put(repos{"r": {"f": strings.Join(lines, "")}}).serve()
	for from := 1; from < len(lines)+5; from += 3 {
		for _, to := range []int{from, from + 90} {
			want := strings.Join(lines[min(from-1, len(lines)):min(to, len(lines))], "")
			got, err := r.File(t.Context(), &api.FileRequest{Repo: "r", Path: "f", From: from, To: to})
			if err != nil || string(got.Bytes) != want {
				t.Fatalf("lines %d to %d are %+v (%v)", from, to, got, err)
			}
		}
	}
}

func TestOneVeryLongLineComesInParts(t *testing.T) {
	text := "first\n" + strings.Repeat("0123456789abc", 700_000) + "\nlast\n"
	r := serveFiles(t, map[string]string{"f": text})
	for from, want := range map[int]string{0: text, 2: strings.TrimPrefix(text, "first\n")} {
		part, err := r.File(t.Context(), &api.FileRequest{Repo: "r", Path: "f", From: from, InParts: true})
		joined := ""
		for ; err == nil && len(part.Bytes) <= 4<<20 && len(joined) < len(want); part, err = part.Rest(t.Context()) {
			if joined += string(part.Bytes); part.Rest == nil {
				break
			}
		}
		if err != nil || joined != want {
			t.Errorf("from line %d: got %d bytes in small parts, want %d: %v", from, len(joined), len(want), err)
		}
	}
}
