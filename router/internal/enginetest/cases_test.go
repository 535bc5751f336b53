package enginetest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/testseed"
)

// hits returns every hit as "path:line:text" with its matches marked, or as the path alone for a listed file.
func (r *rig) hits(query string) string {
	r.t.Helper()
	var hits []string
	for _, entry := range r.stream(api.SearchRequest{Query: query, Paging: api.Paging{Sort: api.SortPath}}) {
		if len(entry.Lines) == 0 {
			hits = append(hits, entry.Raw())
		}
		for _, line := range shown(r.t, entry) {
			hits = append(hits, entry.Raw()+":"+line)
		}
	}
	return strings.Join(hits, " | ")
}

func (r *rig) expect(query, want string) {
	r.t.Helper()
	if got := r.hits(query); got != want {
		r.t.Errorf("%s\n got %q\nwant %q", query, got, want)
	}
}

func TestSmallInputs(t *testing.T) {
	for _, c := range []struct {
		name  string
		files map[string]string
		want  map[string]string
	}{
		{
			"an expression's own flags outrank case:",
			map[string]string{"a.c": "dropfence(1);\nDROPFENCE(2);\n"},
			map[string]string{
				`case:yes /(?i)DROPFENCE\(.*\)/`: "a.c:1:«dropfence(1)»; | a.c:2:«DROPFENCE(2)»;",
				`case:no /(?-i)DROP/`:            "a.c:2:«DROP»FENCE(2);",
				`case:yes /drop(?i:FENCE)/`:      "a.c:1:«dropfence»(1);",
			},
		},
		{
			"every branch of an alternation ignores case",
			map[string]string{"a": "SPILL\n", "b": "Epilogue\n", "c": "\u212aill\n"},
			map[string]string{
				`/spill|epilogue/`: "a:1:«SPILL» | b:1:«Epilogue»",
				`/kill|ſpill/`:     "a:1:«SPILL» | c:1:«\u212aill»",
				`/spill|Epi/`:      "b:1:«Epi»logue",
			},
		},
		{
			"ranges count the bytes of the text as it is returned",
			map[string]string{"a": "🚀 lane\n", "b.c": "// d\xe9j\xe0 vu\nint seen;\n"},
			map[string]string{
				`lane`:   "a:1:🚀 «lane»",
				`vu`:     "b.c:1:// d\ufffdj\ufffd «vu»",
				`seen`:   "b.c:2:int «seen»;",
				"d\xe9j": "b.c:1:// «d\ufffdj»\ufffd vu",
				`/j.+v/`: "b.c:1:// d\ufffd«j\ufffd v»u",
				`déjà`:   "",
			},
		},
		{
			"a byte-order mark is decoded, and is no part of the first line",
			map[string]string{
				"a.td": "\xef\xbb\xbfdef Bank;\n", "b.td": littleEndian("def Bank; // é\r\n"),
				"c.td": "\xfe\xff\x00d\x00e\x00f\x00 \x00B\x00a\x00n\x00k\x00;", "d.td": "\xef\xbb\xbf",
			},
			map[string]string{
				`/^def/`:        "a.td:1:«def» Bank; | b.td:1:«def» Bank; // é | c.td:1:«def» Bank;",
				`def:Bank`:      "a.td:1:def «Bank»; | b.td:1:def «Bank»; // é | c.td:1:def «Bank»;",
				`/^/ path:d.td`: "",
			},
		},
		{
			"only LF ends a line, and a CR before it is no part of the text",
			map[string]string{"a": "br label\r\nlabel\rmore\fpage\r\nlabel"},
			map[string]string{
				`/label$/`:  "a:1:br «label» | a:3:«label»",
				`page`:      "a:2:label\rmore\f«page»",
				`/br.*/`:    "a:1:«br label»",
				`/^more/`:   "",
				`/el\r\nl/`: "a:1:br lab«el» | a:2:«l»abel\rmore\fpage",
			},
		},
		{
			"terms of one and two bytes, also at the very end of a file",
			map[string]string{"a": "zext i1\n", "b": "zext i8\n", "c": "i1", "d": "i\n1"},
			map[string]string{`i1`: "a:1:zext «i1» | c:1:«i1»", `8`: "b:1:zext i«8»"},
		},
		{
			"a match that ends with LF does not reach the next line",
			map[string]string{"a": "end\n", "b": "end\nnext\n", "c": "end"},
			map[string]string{
				`/end\n/`:  "a:1:«end» | b:1:«end»",
				`/end\nn/`: "b:1:«end» | b:2:«n»ext",
				`/end\s/`:  "",
				`/^$/`:     "",
			},
		},
		{
			"quoted text is not its words",
			map[string]string{"a": "v >> 3\n", "b": "v >> (3 + n)\n", "c": "v >>\n3\n"},
			map[string]string{`"v >> 3"`: "a:1:«v >> 3»", `"(3 + n)"`: "b:1:v >> «(3 + n)»"},
		},
		{
			"angle brackets hide no definition",
			map[string]string{
				"a.cpp": "void first(){ ASSERT(i < 2); }\nvoid second(){}\n", "a.h": "typedef Map<int, Set<int>> Graph;\n",
			},
			map[string]string{
				`def:second`: "a.cpp:2:void «second»(){}",
				`def:Graph`:  "a.h:1:typedef Map<int, Set<int>> «Graph»;",
			},
		},
		{
			"files without text are found by filters and by NOT",
			map[string]string{"blank": "", "image.bin": "\x00pixels", "text": "pixels\n"},
			map[string]string{
				`pixels`: "text:1:«pixels»", `NOT pixels`: "blank | image.bin", `path:blank`: "blank", `path:*.bin`: "image.bin",
				`/^/`: "text:1:pixels", `blank`: "",
			},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := serveFiles(t, c.files)
			for query, want := range c.want {
				r.expect(query, want)
			}
		})
	}
}

func TestAFileWithVeryManyTrigramsIsIndexedToItsEnd(t *testing.T) {
	const lines = 100_000
	random := testseed.Rand(t)
	var text strings.Builder
	for range lines {
		for range 8 {
			text.WriteByte(byte('a' + random.IntN(26)))
		}
		text.WriteByte('\n')
	}
	r := serveFiles(t, map[string]string{"big.inc": text.String() + "FinalEntry_\n"})
	r.expect("FinalEntry_", "big.inc:100001:«FinalEntry_»")
	if read := r.pages(api.SearchRequest{Query: "FinalEntry_"})[0].Stats.BytesRead; read > int64(text.Len())/20 {
		t.Errorf("one hit cost reading %d of %d bytes", read, text.Len())
	}
}

func TestALongAnswerIsStreamedWholeAndOnce(t *testing.T) {
	const lines = 40_000
	var text strings.Builder
	for number := 1; number <= lines; number++ {
		fmt.Fprintf(&text, "%s %d\n", map[bool]string{true: "row", false: "gap"}[number%3 == 2], number)
	}
	r := newRig(t, layout{slices: 2, nodes: 2}).put(repos{"r": {"a": text.String(), "b": text.String()}}).serve()
	for _, query := range []string{"row", `/row.*\ngap.*\ng/`} {
		entries := r.stream(api.SearchRequest{Query: query, Paging: api.Paging{Context: 1}})
		if len(entries) != 2 {
			t.Fatalf("%s: got the entries %q", query, heads(entries))
		}
		for _, entry := range entries {
			for i, line := range entry.Lines {
				if line.Line != i+1 || !strings.HasSuffix(line.Text, fmt.Sprint(" ", i+1)) {
					t.Fatalf("%s: line %d of the entry is %+v", query, i+1, line)
				}
			}
			if len(entry.Lines) < lines-1 {
				t.Errorf("%s: got %d lines", query, len(entry.Lines))
			}
		}
	}
}

func TestPagesAreStableAndHoldEachFileOnce(t *testing.T) {
	files := map[string]string{}
	for i := range 120 {
		files[fmt.Sprintf("dir%d/file%d", i%7, i)] = strings.Repeat("beat\n", 30)
	}
	r := newRig(t, layout{slices: 8, nodes: 2}).put(repos{"r": files}).serve()
	request := api.SearchRequest{Query: "beat", Paging: api.Paging{Limit: 7}}
	pages := r.pages(request)
	entries := checkPages(t, pages, request)
	if again := checkPages(t, r.pages(request), request); len(pages) != 18 || !slices.Equal(heads(again), heads(entries)) {
		t.Fatalf("%d pages, or other entries the second time", len(pages))
	}
	for _, entry := range entries {
		if _, due := files[entry.Path]; !due || !entry.MoreLines || len(entry.Lines) != api.DefaultLines {
			t.Errorf("unexpected entry %+v", entry)
		}
		delete(files, entry.Path)
	}
	if len(files) > 0 {
		t.Errorf("%d files are on no page", len(files))
	}
}

func TestIndexingAgainReplacesARepoButNotUnderACursor(t *testing.T) {
	r := serveFiles(t, map[string]string{"a": "stale mark\n", "b": "stale mark\n"})
	request := api.SearchRequest{Query: "mark", Paging: api.Paging{Limit: 1}}
	request.Cursor = r.pages(request)[0].Next

	r.put(repos{"r": {"a": "fresh mark\n"}})
	r.expect("mark", "a:1:fresh «mark»")
	r.expect("stale", "")

	page, err := r.Search(t.Context(), &request)
	check(t, err)
	if len(page.Files) != 1 || page.Generation != 1 || page.Files[0].Path != "b" {
		t.Errorf("the second page of the old generation is %+v", page)
	}
}

func TestReposThatShareAFileShareAnEntry(t *testing.T) {
	all := repos{}
	for i := range 70 {
		all[fmt.Sprint("fork-", i)] = map[string]string{"a": "common\n"}
	}
	entries := newRig(t, layout{slices: 1}).put(all).serve().stream(api.SearchRequest{Query: "common"})
	if len(entries) != 1 || !slices.Equal(entries[0].Repos, all.names()) {
		t.Errorf("got %q", heads(entries))
	}
}

func TestEqualAnswersAreFoldedWhicheverTermsGaveThem(t *testing.T) {
	files := map[string]string{"a": "getNode\r\nother\n"}
	r := newRig(t, layout{slices: 1}).put(repos{"x": files, "y": files}).serve()
	for query, want := range map[string]string{
		`getNode OR (Node repo:x)`:      "a[x y]",
		`getNode OR (/get.*\n/ repo:x)`: "a[x y]",
		`getNode OR (other repo:x)`:     "a[x] a[y]",
	} {
		if got := strings.Join(heads(r.stream(api.SearchRequest{Query: query})), " "); got != want {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
}

func TestALiteralQueryIsOneText(t *testing.T) {
	const line = `a OR "b" path:c /d/`
	r := serveFiles(t, map[string]string{"a": line + "\n", "b": line + "\n", "c": "a b d\n"})
	entries := r.stream(api.SearchRequest{Query: line, Literal: true, Filter: "-path:b"})
	if len(entries) != 1 || !slices.Equal(shown(t, entries[0]), []string{"1:«" + line + "»"}) {
		t.Errorf("got %+v", entries)
	}
}
