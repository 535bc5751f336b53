package web_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestThousandsOfForksAreSearchedAndPaged(t *testing.T) {
	forks := repos{}
	for i := range 250 {
		forks[fmt.Sprint("fork-", i)] = map[string]string{"a.c": "int kept;\n"}
	}
	s := serve(t, forks, setup{})
	for address, selector := range map[string]string{
		"/": "tbody tr", "/cluster": ".measure", "/code/fork-7/a.c": ".switch .forks a", "/code/fork-7/": ".switch .forks a",
		"/?q=kept&counts=1": ".bars a",
	} {
		first := s.get(address)
		equal(t, address+": the forks of the first page", len(first.all(selector)), 100)
		last := s.follow(s.follow(first, ".fork-pager a", "More forks"), ".fork-pager a", "More forks")
		if count := len(last.all(selector)); count != 50 && (count != 51 || !strings.Contains(address, "fork-7")) {
			t.Errorf("%s: the last page has %d forks", address, count)
		}
		equal(t, address+": the links of the last page", last.texts(".fork-pager a"), "First forks")
	}
	equal(t, "the forks that are found", s.get("/?fork=K-249").texts("tbody .nav-link"), "fork-249")
	equal(t, "a file's switch", s.get("/code/fork-7/a.c?fork=249").texts(".switch .forks a"), "7|249")
	for _, address := range []string{"/compare", "/port", "/record", "/forks", "/fork?repo=fork-7"} {
		equal(t, address+": the options", len(s.get(address).all("option")), 0)
	}
}

func TestLargeAndDeepDirectoriesMakeSmallPages(t *testing.T) {
	deep := strings.Repeat("d/", 990)
	files := map[string]string{deep + "a.c": "int a;\n"}
	for i := range 2005 {
		files[fmt.Sprintf("wide/%04d", i)] = ""
	}
	s := serve(t, repos{"r": files}, setup{})
	file := s.get("/code/r/" + deep + "a.c")
	if file.status != 200 || len(file.body) > 40<<10 {
		t.Errorf("the deep file's page has the status %d and %d bytes", file.status, len(file.body))
	}
	equal(t, "the hidden directories", s.follow(file, ".breadcrumbs a", "…").address(), "/code/r/"+deep[:2*988])
	second := s.follow(s.get("/code/r/wide/"), ".paging a", "Next page")
	equal(t, "the second page", second.texts("tbody a"), "2000|2001|2002|2003|2004")
}

func TestTheHierarchyOfAnAmbiguousNameComesLater(t *testing.T) {
	s := serve(t, repos{"r": {"a.cpp": numbered("namespace n%d { struct T {}; struct U : T {}; }", 21)}}, setup{})
	symbol := s.get("/symbol?name=T")
	equal(t, "the trees on the symbol's page", len(symbol.all(".hierarchy")), 0)
	later := s.follow(symbol, "a.load", "")
	equal(t, "the trees on their own page", len(later.all(".hierarchy")), 21)
	equal(t, "the trees in the part", len(s.get("/symbol?name=T&part=hierarchy").all(".hierarchy")), 21)
	equal(t, "the tree of one of them", len(s.get("/symbol?name=n3::T").all(".hierarchy")), 1)
}

func TestAVeryLongLineIsShownAroundItsColumn(t *testing.T) {
	half := strings.Repeat("a ", 500_000)
	s := serve(t, repos{"r": {"a.c": half + "needle " + half + "\n"}}, setup{})
	p := s.get("/code/r/a.c?line=1:1000001")
	equal(t, "the name at the column", p.texts(".target"), "needle")
	equal(t, "the cuts", len(p.all(".cut")), 2)
	equal(t, "the cut of the line's start", s.get("/code/r/a.c").texts(".cut"), "2.0 MB more")
}
