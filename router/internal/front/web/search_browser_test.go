//go:build integration

package web_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/tine-search/tine/internal/cluster/clustertest"
	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/shard"
)

func (w *window) search(query string) { w.open("/?q=" + url.QueryEscape(query)) }

// clickOn follows the link of a selector that has a text.
func (w *window) clickOn(selector, text string) {
	w.t.Helper()
	w.await(fmt.Sprintf(`((link) => link && (link.dataset.chosen = "yes"))(
		[...document.querySelectorAll(%q)].find((e) => e.textContent.trim() === %q))`, selector, text), "yes")
	w.awaitNewPage(func() { w.click("[data-chosen]") })
	w.value(`document.querySelector("[data-chosen]")?.removeAttribute("data-chosen")`)
}

// paste puts a text in the search box in place of its own, as the clipboard does, and submits it.
func (w *window) paste(text string) {
	w.t.Helper()
	w.value(fmt.Sprintf(`(q.focus(), q.select(), document.execCommand("insertText", false, %q))`, text))
	w.awaitNewPage(func() { w.press(kb.Enter) })
}

func TestBrowserOpensWhatIsPasted(t *testing.T) {
	t.Parallel()
	forks := toyForks()
	for i := range 205 {
		forks["toy-10"][fmt.Sprintf("d%03d/Utils.h", i)] = "int u;\n"
	}
	b := openTab(t, serve(t, forks, setup{}))
	const toy = "/lib/Toy.cpp?line=4"
	b.open("/")
	b.paste("/build/toy-toolchain-9-9.0.1/lib/Toy.cpp:4:7: warning: x")
	equal(t, "a directory like a fork's name", b.value(address), "/code/toy-9"+toy+":7#L4")
	for pasted, want := range map[string]string{
		"/src/toy-8/lib/Toy.cpp:4:7: error: x":                                   "/code/toy-8" + toy + ":7#L4",
		"opt: /src/toy-8/lib/Toy.cpp:4: int toy::total(): Assertion `x' failed.": "/code/toy-8" + toy + "#L4",
		"bad width\nUNREACHABLE executed at /src/toy-9/lib/Toy.cpp:4!":           "/code/toy-9" + toy + "#L4",
		"#4 0x000055d0c1a2 toy::total(int) /src/toy-8/lib/Toy.cpp:4:7":           "/code/toy-8" + toy + ":7#L4",
		"#3  0x00007ffff7a2 in toy::total (n=1) at ../toy-9/lib/Toy.cpp:4":       "/code/toy-9" + toy + "#L4",
		"frame #3: 0x0000000100a2 opt`toy::total(n=1) at toy-8:Toy.cpp:4:7":      "/code/toy-8" + toy + ":7#L4",
		`1>C:\My Files\toy-9\lib\Toy.cpp(4,7): error C2065: 'x'`:                 "/code/toy-9" + toy + ":7#L4",
		"#4 0x000055d0c1a2 toy::total(int) (/opt/toy-8/bin/opt+0x1a2)":           "/symbol?name=toy::total&repo=toy-8",
		"In file included from a.c:1:\n/toy-8/lib/Toy.cpp:4: error: x\n  4 | x":  "/code/toy-8" + toy + "#L4",
	} {
		b.paste(pasted)
		equal(t, pasted, b.value(address), want)
	}

	b.open("/code/toy-8/lib/Target.cpp")
	b.paste("/home/me/lib/Toy.cpp:4:7: error: x")
	equal(t, "in the fork that is being read", b.value(address), "/code/toy-8"+toy+":7#L4")
	b.paste("New.cpp:1")
	equal(t, "a file that this fork lacks", b.value(texts(".note, a.file")), "Repo toy-8 has no such file.|lib/New.cpp:1")

	b.paste("/x/lib/MyGPU/Toy.cpp:4:7: error: x")
	equal(t, "other directories", b.value(texts(".note, a.file")),
		`No indexed path matches "x/lib/MyGPU/Toy.cpp": the directories differ.|lib/Toy.cpp:4`)

	b.paste(" #0 0x00007f1c2a3b llvm::sys::PrintStackTrace(int) /s/lib/Target.cpp:1:1\n" +
		" #1 0x00007f1c2a3c abort (/lib/libc.so.6+0x2a3c)\n #2 0x00007f1c2a3d toy::total(int) /s/toy-9/lib/Toy.cpp:7:17\n")
	equal(t, "the frames", b.value(texts(".place h2")), "llvm::sys::PrintStackTrace|abort|toy::total")
	equal(t, "the likeliest line", b.value(texts(".likely pre")), "return target.cost(32); // estimate")
	equal(t, "their fork", b.value(texts(".place [aria-current]")), "9|9")
	b.audit()
	b.follow(".place a.file", "/code/toy-9/lib/Target.cpp?line=1:1#L1")

	b.search("Utils.h")
	equal(t, "the files of a name", b.value(texts("h2 .count")), "205")
	b.clickOn("main a", "All 205 files")
	b.clickOn(".paging a", "Next page")
	equal(t, "the last of them", b.value(texts("li:last-child a.file")), "d204/Utils.h")
	b.search("Utils.h:1")
	equal(t, "the files of a place", b.value(texts("h1")), "205 files could be meant")
	b.clickOn(".paging a", "Next page")
	equal(t, "the rest of them", b.value(texts("li:first-child a.file")), "d200/Utils.h:1")
}

func TestBrowserExplainsEmptyAndBadSearches(t *testing.T) {
	t.Parallel()
	b := openTab(t, serve(t, toyForks(), setup{}))
	for _, c := range []struct{ params, cause, step, leadsTo string }{
		{"q=Toytarget", "A capital letter makes case matter", "Ignore case", "/?q=Toytarget+case:no"},
		{"q=toytarget&case=1", "match case is on", "Ignore case", "/?q=toytarget"},
		{"q=ToyTarg&word=1", "whole words is on", "Match parts of words", "/?q=ToyTarg"},
		{"q=Op+def&literal=1", "Literal text is on", "Turn literal text off", "/?q=Op+def"},
		{"q=fresh&repo=toy-8&test=no", "“fork toy-8” leaves", "Drop “fork toy-8”", "/?q=fresh&test=no"},
		{"q=fresh+path:test", "“path:test” leaves", "Drop “path:test”", "/?q=fresh"},
		{"q=fresh&repo=toy-8&test=only", "together", "Search without the filters", "/?q=fresh"},
		{"q=Targ.cpp:12:3", `No file is named "Targ.cpp"`, "Find paths with “Targ”", "/?q=path:Targ"},
		{"q=toy-18:Toy.cpp:4", `There is no repo "toy-18"`, "Drop “toy-18:”", "/code/toy-10/lib/Toy.cpp?line=4#L4"},
		{"q=Toy.cpp:4&literal=1", "Literal text is on", "Turn literal text off", "/code/toy-10/lib/Toy.cpp?line=4#L4"},
		{"q=New.cpp:1&repo=toy-8", "“fork toy-8” leaves", "Drop “fork toy-8”", "/code/toy-10/lib/New.cpp?line=1#L1"},
		{"q=/cost(/", "missing closing )", "Search for exactly this text", "/?q=cost%28"},
	} {
		b.open("/?" + c.params)
		if said := b.value(texts(".cause, .note, .detail")); !strings.Contains(said, c.cause) {
			t.Errorf("%s says %q", c.params, said)
		}
		b.clickOn(".actions a", c.step)
		equal(t, c.params, b.value(address), c.leadsTo)
		equal(t, c.params+": something to read", b.value(`!!document.querySelector(".hit, #L1")`), "true")
	}
	equal(t, "toggles that are on", b.value(`document.querySelectorAll(".toggle :checked").length`), "0")

	b.search("/a{2,1}/")
	equal(t, "a backwards repeat", b.value(texts(".detail")+`.match(/\(the .*\)/)`),
		"(the minimum is greater than the maximum)")
	b.search("lang:nope")
	equal(t, "an unknown language", b.value(texts(".detail, #suggestion")), `unknown language "nope"`)
}

func TestBrowserShowsFiltersThatAreOn(t *testing.T) {
	t.Parallel()
	b := openTab(t, serve(t, toyForks(), setup{}))
	b.open("/?q=cost&repo=toy-9&generated=no")
	b.click("#q")
	b.value("q.select()")
	b.awaitNewPage(func() { b.press(kb.Backspace + kb.Enter) })
	equal(t, "on the home page", b.value(texts(".home .search-filters a")), "fork toy-9 ×|no generated files ×|Clear all")
	b.audit()
	b.follow(".search-filters a", "/?generated=no")
	b.paste("fresh")
	equal(t, "on the results", b.value(texts(".search-filters a, .hit h3")), "no generated files ×|lib/New.cpp")
}

func TestBrowserComparesVersionsWhole(t *testing.T) {
	t.Parallel()
	twelve := numbered("tick %d", 12)
	forks := repos{
		"v1": {"same": twelve, "longer": twelve, "later": twelve, "huge": numbered("tick %d", 1001)},
		"v2": {
			"same": "\n" + twelve, "longer": twelve + "tick\n", "later": strings.Replace(twelve, "12", "13", 1),
			"huge": "\n" + numbered("tick %d", 1001),
		},
	}
	// Only v1 defines the function in z.cpp, so that version ranks first, and the other after two pages.
	forks["v1"]["z.cpp"] = "namespace n { int area() { return 1; } }\n"
	forks["v2"]["z.cpp"] = "int x = area();\n"
	for i := range 130 {
		forks["v2"][fmt.Sprintf("f%03d.cpp", i)] = numbered("int x%d = area();", 11+i%2)
	}
	b := openTab(t, serve(t, forks, setup{}))
	b.search("tick")
	equal(t, "the folds", b.value(texts(".hit h3, summary > span:first-child")),
		"huge|1 other version, alike as far as compared (1,000 lines)|later|1 other version, lines differ in 1|"+
			"longer|1 other version, lines differ in 1|same|1 other version, same lines")

	b.search("area")
	equal(t, "the versions on the first card", b.value(texts(".hit:first-of-type header .forks")), "v2|v1")
	equal(t, "the comparisons", b.value(`[...document.querySelectorAll("#compare-name, .compare")].map((a) => a.search)`),
		"?symbol=n::area,?symbol=n::area,?path=z.cpp")
	b.clickOn(".paging a", "Next page")
	second := b.value(address)
	b.clickOn(".paging a", "Next page")
	third := b.value(address)
	equal(t, "the last path", b.value(texts(".hit:last-of-type h3")), "f129.cpp")

	b.awaitNewPage(func() { b.click(".hit:last-of-type a.all") })
	equal(t, "the file's own counts", b.value(texts("#file-count, .bars .number")),
		"12 matching lines in this file in v2.|0|12")
	b.clickOn(".back a", "← All files")
	equal(t, "the page that the file is on", b.value(address+`.split("#")[0]`), third)
	equal(t, "its card", b.value(texts(":target h3")), "f129.cpp")
	b.follow(".paging [rel=prev]", second)
	b.follow(".paging [rel=prev]", "/?q=area")
}

func TestBrowserSuggestsMembers(t *testing.T) {
	t.Parallel()
	b := openTab(t, serve(t, repos{"r": {
		"a.h":   "namespace n { struct Dag { int getSize(); enum { v32i1 }; }; struct Tree { int getSeed() {} }; }\n",
		"c.h":   "#include \"a.h\"\nstruct Leaf : n::Tree {\n  enum Type {\n#include \"t.inc\"\n  };\n};\n",
		"t.inc": "#define TYPE(name) name,\nTYPE(v64i1)\n",
		"b.cc":  "int getSalt() { return 1; }\nvoid v32i1() {}\nvoid v64i1() {}\n",
	}}, setup{}))
	for typed, want := range map[string]string{
		"Dag::getS": "getSizemethod", "def:n::Tree::g": "getSeedmethod", "Dag::v32": "v32i1enumerator",
		"v32": "v32i1function, enumerator", "Leaf::getS": "getSeedmethod", "Leaf::v64": "v64i1enumerator",
	} {
		b.open("/")
		b.click("#q")
		b.press(typed)
		b.await(texts("#suggestions li"), want)
	}
	b.open("/")
	b.click("#q")
	b.press("Dag::geXYZ path:a" + strings.Repeat(kb.ArrowLeft, len("XYZ path:a")) + "t")
	b.await(texts("#suggestions code"), "getSize")
	b.press(kb.ArrowDown + kb.Tab)
	equal(t, "accepted inside a word", b.value("q.value"), "Dag::getSize path:a")
}

func TestBrowserSearchesWhileSlicesAreMissing(t *testing.T) {
	t.Parallel()
	files := map[string]string{}
	for i := range 8 {
		files[fmt.Sprintf("f%d.c", i)] = fmt.Sprintf("int part%d() { return 0; }\n", i)
	}
	b := openTab(t, serve(t, repos{"r": files}, setup{peers: func(node *shard.Node) membership.Peers {
		peers := new(clustertest.Peers)
		peers.Put("half", 1, false)
		peers.SetShard("half", halfShard{node})
		return peers
	}}))
	b.open("/")
	b.click("#q")
	b.press("part")
	b.await(texts("#suggestions [aria-disabled]"), "Some names may be missing: part of the index could not be searched.")
	suggested := b.value(`document.querySelectorAll("#suggestions code").length`)
	b.awaitNewPage(func() { b.press(kb.Enter) })
	equal(t, "the banner", b.value(texts(".banner strong")), "This answer is incomplete.")
	equal(t, "hits, one for each suggestion", b.value(`document.querySelectorAll(".hit").length`), suggested)

	found := b.value(texts(".hit h3"))
	for name := range files {
		if !strings.Contains(found, name) {
			b.search(name + ":1")
			equal(t, "a place in a missing slice", b.value(texts(".empty, .actions a")),
				"Nothing was found in the part of the index that could be searched.|Try again|See the cluster")
			return
		}
	}
	t.Error("no file is missing")
}

func TestBrowserTriesTheHomePagesExamples(t *testing.T) {
	t.Parallel()
	b := openTab(t, serve(t, guidedForks(), setup{}))
	b.open("/")
	b.audit()
	b.awaitNewPage(func() { b.click(".tasks button") })
	equal(t, "the patch", b.value(texts("#verdict")), "Present in 1 of 3 forks")
	b.open("/")
	b.clickOn(".examples a", "def:Shape::area")
	equal(t, "the hits", b.value(texts(".hit h3")), "lib/Shape.cpp")
	b.audit()
}

func TestBrowserHomePageLeadsToHistory(t *testing.T) {
	t.Parallel()
	b := openTab(t, serve(t, repos{"lab": {"a.c": "int one;\n"}}, setup{history: oneCommit{}}))
	b.open("/")
	b.clickOn(".tasks a", "Why is this line here?")
	equal(t, "the commit", b.value(`document.querySelector("main").textContent.includes("Start")`), "true")
}
