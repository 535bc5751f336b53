package web_test

import (
	"net/url"
	"testing"
)

func TestEveryFormCorrectsAPastedPath(t *testing.T) {
	forks := toyForks()
	forks["toy-10"]["tools/Toy.td"] = "def Other;\n"
	s := serve(t, forks, setup{})
	for _, typed := range []string{"lib/Toy.cpp ", "lib/Toy.cpp:4", "toy-9:Toy.cpp:4:7", `C:\toy\lib\Toy.cpp(4)`} {
		for _, form := range []string{"/includes?repo=toy-9&path=", "/diff?base=toy-9&repo=toy-10&file="} {
			equal(t, form+typed, s.get(form+url.QueryEscape(typed)).texts(".notice .button"),
				"Did you mean lib/Toy.cpp?|Search for similar paths")
		}
	}
	equal(t, "backslashes", s.get("/compare?path=lib%5CToy.cpp").texts(".subject .count"), "2 variants")
	equal(t, "the end of two paths", s.get("/compare?path=Toy.td").texts(".notice .button"),
		"Did you mean lib/Toy.td?|Did you mean tools/Toy.td?|Search for similar paths")
	equal(t, "a path as a name", s.follow(s.get("/compare?symbol=lib/Toy.cpp"), ".notice a", "").address(),
		"/compare?path=lib/Toy.cpp")
	equal(t, "a line in a URL's path", s.follow(s.get("/code/toy-9/lib/Toy.cpp:4"), "a.file", "").address(),
		"/code/toy-9/lib/Toy.cpp?line=4#L4")
}

func TestAPageWithoutAFormOffersOtherForks(t *testing.T) {
	s := serve(t, toyForks(), setup{})
	for _, page := range []string{"/skipped", "/resolution"} {
		equal(t, page, s.follow(s.get(page+"?repo=tyo"), ".forks a", "9").address(), page+"?repo=toy-9")
	}
}

func TestANameThatNoLineSpellsLeadsOn(t *testing.T) {
	s := serve(t, toyForks(), setup{})
	for query, want := range map[string]string{
		"ToyTarget::cost":      "/symbol?name=ToyTarget::cost",
		"neverCaled":           "/?q=neverCalled",
		"def:neverCaled":       "/?q=def:neverCalled",
		"lang:c++ neverCallde": "/?q=lang:c%2B%2B+neverCalled",
	} {
		equal(t, query, s.follow(s.search(query), ".notice .button", "").address(), want)
	}
	equal(t, "a member of no such class", s.search("Nope::cost").texts(".notice .button"), "Query syntax")
}
