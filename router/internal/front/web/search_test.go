package web_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
)

func TestResultsGroupTheVersionsOfAPath(t *testing.T) {
	s := serve(t, toyForks(), setup{})
	found := s.search("estimate path:.cpp")
	equal(t, "paths", found.texts(".hit h3"), "lib/Toy.cpp")
	equal(t, "forks, the latest first", found.texts(".hit header .fork-group a"), "10|8|9")
	equal(t, "the fold", found.all("summary span")[0].text(), "1 other version, same lines")
	equal(t, "line numbers", found.texts(".line"), "9|7")
	equal(t, "enclosing functions", found.texts(".in"), "in toy::total|in toy::total")
	equal(t, "a folded fork", s.follow(found, ".fold .end a", "8").address(), "/code/toy-8/lib/Toy.cpp?line=7#L7")
	equal(t, "a changed line", s.search("override").all("summary span")[0].text(), "1 other version, lines differ in 1")
	equal(t, "a definition's notes", s.search("def:total repo:toy-9").texts(".notes span"), "function|in toy")
}

func TestFiltersAndToggles(t *testing.T) {
	s := serve(t, toyForks(), setup{})
	for params, want := range map[string]string{
		"q=estimate":                         "lib/Toy.cpp|lib/Toy.td|test/costs.ll",
		"q=estimate&case=1":                  "lib/Toy.cpp|lib/Toy.td",
		"q=estimate&word=1":                  "lib/Toy.cpp|lib/Toy.td",
		"q=estimate&test=only":               "test/costs.ll",
		"q=estimate&test=no&lang=C%2B%2B":    "lib/Toy.cpp",
		"q=estimate&lang=LLVM&lang=TableGen": "lib/Toy.td|test/costs.ll",
		"q=estimate&generated=only":          "",
		"q=fresh&repo=toy-8&repo=toy-9":      "",
		"q=fresh&repo=toy-8&repo=toy-10":     "lib/New.cpp",
		"q=Op+def":                           "lib/Toy.td",
		"q=Op+def&literal=1":                 "",
	} {
		found := s.get("/?" + params)
		equal(t, params, found.status, http.StatusOK)
		equal(t, params, found.texts(".hit h3"), want)
	}
	equal(t, "directories", s.follow(s.search("estimate"), "a", "By directory").texts("h2.group"), "lib/|test/")
	chosen := s.follow(s.search("int"), ".bars a", "toy-9")
	equal(t, "counts of all forks, chosen or not", s.follow(chosen, "a", "Count hits").texts(".bars .number"), "8|8|9")
	equal(t, "a fork chosen twice", s.follow(chosen, ".bars a", "toy-9").address(), "/?q=int")
}

func TestPagesShowEachPathOnce(t *testing.T) {
	// Seven versions of a path do not fit a page evenly.
	forks := repos{}
	for fork := range 7 {
		files := map[string]string{}
		for file := range 30 {
			files[fmt.Sprintf("f%02d", file)] = fmt.Sprintln("tick", fork)
		}
		forks[fmt.Sprint("fork-", fork)] = files
	}
	s := serve(t, forks, setup{})
	var paths []string
	for p := s.search("tick"); ; p = s.follow(p, ".paging a", "Next page") {
		for _, hit := range p.all(".hit") {
			paths = append(paths, hit.texts("h3"))
			equal(t, "versions of "+hit.texts("h3"), len(hit.all("mark")), 7)
		}
		if !strings.Contains(p.texts(".paging a"), "Next") {
			break
		}
	}
	equal(t, "paths", len(paths), 30)
	equal(t, "distinct paths", len(slices.Compact(paths)), 30)
}

func TestEveryLineOfAFileCanBeRead(t *testing.T) {
	s := serve(t, repos{"r": {"table.cpp": "int wide;\n" + numbered("int use%d = wide;", 2100)}}, setup{})
	for _, start := range []string{"/?q=wide", "/symbol?name=wide"} {
		p := s.follow(s.get(start), "a.all", "")
		lines := len(p.all("mark"))
		for strings.Contains(p.texts(".paging a"), "Next") {
			p = s.follow(p, ".paging a", "Next page")
			lines += len(p.all("mark"))
		}
		equal(t, start, lines, 2101)
	}
}

func TestBadQueryShowsWhere(t *testing.T) {
	s := serve(t, toyForks(), setup{})
	for query, wrong := range map[string]string{"cost repo:nope width": "repo:nope", "é cost OR": "OR"} {
		p := s.search(query)
		equal(t, "status", p.status, http.StatusBadRequest)
		equal(t, query, p.texts(".bad-query mark"), wrong)
		equal(t, "the box", p.all("#q")[0].attribute("value"), query)
		equal(t, "as text", s.follow(p, "a", "Search for exactly this text").status, http.StatusOK)
	}
	p := s.get("/?q=cost&lang=klingon")
	equal(t, "a mark for a fault that is not in the box", p.texts("mark"), "")
	equal(t, "without the filter", s.follow(p, "a", "Search without the filters").address(), "/?q=cost")
}

func TestPastedLocationsOpen(t *testing.T) {
	forks := toyForks()
	forks["toy-10"]["tools/lib/Toy.td"] = "def Other;\n"
	s := serve(t, forks, setup{})
	for pasted, want := range map[string]string{
		"Toy.cpp:4:7":                                  "/code/toy-10/lib/Toy.cpp?line=4:7#L4",
		" toy-8:Toy.cpp:4 ":                            "/code/toy-8/lib/Toy.cpp?line=4#L4",
		"toy-8:lib/Toy.cpp:4:int cost":                 "/code/toy-8/lib/Toy.cpp?line=4#L4",
		"/home/me/toy/lib/Toy.cpp:4:7: error: no cost": "/code/toy-10/lib/Toy.cpp?line=4:7#L4",
		`C:\toy\lib\Toy.cpp:4`:                         "/code/toy-10/lib/Toy.cpp?line=4#L4",
		"../lib/Toy.td:1":                              "/code/toy-10/lib/Toy.td?line=1#L1",
		"#9 0x00007f1c2a3b toy::total() Toy.cpp:0:0":   "/symbol?name=toy::total",
		"Missing.cpp:4":                                "/?q=Missing.cpp%3A4",
		"path:Toy.cpp:4":                               "/?q=path%3AToy.cpp%3A4",
	} {
		equal(t, pasted, s.search(pasted).address(), want)
	}
	equal(t, "in the chosen fork", s.get("/?q=Toy.cpp:4&repo=toy-9").address(), "/code/toy-9/lib/Toy.cpp?line=4#L4")
	equal(t, "an ambiguous place", s.search("Toy.td:1").texts("a.file"), "lib/Toy.td:1|tools/lib/Toy.td:1")
	equal(t, "a file's name", s.search("Target.h").texts("a.file"), "include/Target.h")
}

func TestSearchOfAnEmptyStoreSaysSo(t *testing.T) {
	found := serve(t, nil, setup{}).search("cost")
	equal(t, "the notice", found.texts(".notice .empty")+" "+found.texts(".notice a"),
		"There is nothing to search. See the cluster")
}
