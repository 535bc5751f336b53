package enginetest

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
)

// filler is lines that differ from all others, and match no query here.
func filler(name string, lines int) string {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintf(&text, "int %s_%d = %d;\n", name, i, i*i)
	}
	return text.String()
}

func (r *rig) firstPage(query string, limit int) *api.Page {
	r.t.Helper()
	page, err := r.Search(r.context(), &api.SearchRequest{At: r.at, Query: query, Paging: api.Paging{Limit: limit}})
	check(r.t, err)
	return page
}

func TestAPageReadsOnlyWhatItShows(t *testing.T) {
	const chunkSize = 512
	huge := strings.Repeat("Frequent(1);\n", 20) + filler("huge", 20000) + "LoneWord();\n" + filler("tail", 2000)
	files := map[string]string{"huge.inc": huge}
	for i := range 1000 {
		files[fmt.Sprintf("lib/f%04d.c", i)] = filler(fmt.Sprint("f", i), 60) + "void g() { Frequent(2); }\n"
	}
	r := newRig(t, layout{slices: 4, chunkSize: chunkSize}).put(repos{"r": files}).serve()
	for query, limit := range map[string]api.Stats{
		// Each core may be at work on one more file when the page becomes full.
		"Frequent":              {Candidates: 6 + 128, BytesRead: (6 + 128) * 3 * chunkSize, ListsRead: 4 * 4},
		"LoneWord":              {Candidates: 1, BytesRead: 3 * chunkSize, ListsRead: 4},
		`/Lone\w+\(/`:           {Candidates: 1, BytesRead: 3 * chunkSize, ListsRead: 4},
		"eW":                    {Candidates: 1, BytesRead: 3 * chunkSize, ListsRead: 1},
		"Frequent path:f0777":   {Candidates: 1, BytesRead: 3 * chunkSize, ListsRead: 4 * 4},
		"Frequent LoneWord":     {Candidates: 1, BytesRead: 6 * chunkSize, ListsRead: 4*4 + 4},
		"def:huge_19999":        {Candidates: 1, BytesRead: 3 * chunkSize},
		"ref:Freq":              {},
		"NoSuchWordAnywhere":    {},
		"path:lib NOT LoneWord": {Candidates: 6 + 128, ListsRead: 4},
	} {
		got := r.firstPage(query, 5).Stats
		if got.Candidates > limit.Candidates || got.BytesRead > limit.BytesRead || got.ListsRead > limit.ListsRead {
			t.Errorf("%s took %+v, over %+v", query, got, limit)
		}
	}
}

func TestAChunkThatForksShareIsReadOnce(t *testing.T) {
	shared := strings.ReplaceAll(filler("shared", 3000), "int", "Frequent")
	forks := make(repos)
	for i := range 8 {
		forks[fmt.Sprint("fork", i)] = map[string]string{"a.c": fmt.Sprintf("// fork %d\n%s", i, shared)}
	}
	r := newRig(t, layout{slices: 1, chunkSize: 512}).put(forks).serve()
	limit := int64(len(shared)) * 12 / 10
	for _, query := range []string{"Frequent", "Frequent in:code"} {
		counts, err := r.Count(r.context(), &api.CountRequest{At: r.at, Query: query})
		check(t, err)
		if counts.Repos[7].Lines != 3000 || counts.Stats.BytesRead > limit {
			t.Errorf("counting %s gave %v and read %d bytes of %d", query, counts.Repos[7], counts.Stats.BytesRead, len(shared))
		}
	}
	if page := r.firstPage("/Frequent.*=.*x/", 50); len(page.Files) != 0 || page.Stats.BytesRead > limit {
		t.Errorf("a search found %d files and read %d bytes of %d", len(page.Files), page.Stats.BytesRead, len(shared))
	}
}

func TestRanking(t *testing.T) {
	ranked := [][2]string{
		{"zz/include/Widget.h", "class Widget {};\n"},
		{"z/Widget.h", "class Widget {};\n"},
		{"yz/widget.h", "class Widget {};\n"},
		{"yy/types.h", "struct Widget {};\n"},
		{"yx/local.cpp", "struct Widget {};\n"},
		{"xz/make.h", "inline int Widget() { return 0; }\n"},
		{"xw/make.cpp", "int Widget() { return 0; }\n"},
		{"xx/Widget.h", "struct Shop { int Widget() { return 0; } };\n"},
		{"w/kinds.h", "enum Kind { Widget };\n"},
		{"test/mock.cpp", "struct Widget {};\n"},
		{"v/api.h", "int Widget();\n"},
		{"u/widget.txt", "About Widget.\n"},
		{"s/forward.h", "class Widget;\n"},
		{"t/use.cpp", "void f(Widget *);\n"},
		{"a/notes.txt", "Widget\n"},
		{"a/tables.inc", "/*===- TableGen'erated file -*- C++ -*-===*\\\n\\*===*/\nvoid f(Widget *);\n"},
		{"test/use.cpp", "void f(Widget *);\n"},
		{"a/third_party/use.cpp", "void f(Widget *);\n"},
	}
	files := make(map[string]string)
	var want []string
	for _, file := range ranked {
		files[file[0]] = file[1]
		want = append(want, file[0])
	}
	r := serveFiles(t, files)
	for _, query := range []string{"Widget", "widget"} {
		var got []string
		for _, page := range r.pages(api.SearchRequest{Query: query, Paging: api.Paging{Limit: 2}}) {
			for _, file := range page.Files {
				got = append(got, file.Path)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s ranks\n%v, want\n%v", query, got, want)
		}
	}
	files["zz/lower.c"] = "int widget;\n"
	if first := serveFiles(t, files).firstPage("widget", 1).Files[0].Path; first != "zz/lower.c" {
		t.Errorf("%s ranks above the file that defines the very spelling", first)
	}
}

func TestFalseCandidatesMakeAQueryReadItsOtherLists(t *testing.T) {
	// Other cores would read on while one refines, for as long as that happens to take.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	// The rarest trigrams of the word are all in the decoys, which lack only a common one.
	files := map[string]string{"z.c": "int quizzical_thing;\n"}
	for i := range 1500 {
		word := "thing"
		if i%3 == 0 {
			word = "quizzical_thin"
		}
		files[fmt.Sprint("f", i, ".c")] = fmt.Sprintf("int %s, n%d;\n", word, i)
	}
	page := newRig(t, layout{slices: 1}).put(repos{"r": files}).serve().firstPage("izzical_thing", 50)
	if len(page.Files) != 1 || page.Stats.BytesRead > 500*25/2 {
		t.Errorf("found %d files with %+v", len(page.Files), page.Stats)
	}
}

func TestThreeNodesDoNotEachFindAWholePage(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	files := make(map[string]string)
	for i := range 900 {
		files[fmt.Sprint("f", i, ".c")] = "int Frequent;\n"
	}
	page := newRig(t, layout{slices: 30, nodes: 3}).put(repos{"r": files}).serve().firstPage("Frequent", 100)
	if len(page.Files) != 100 || page.Stats.Candidates > 220 {
		t.Errorf("found %d files with %+v", len(page.Files), page.Stats)
	}
}
