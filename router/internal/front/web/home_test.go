package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
)

// guidedForks are two releases and a fork of the first, which have nothing in common with LLVM.
func guidedForks() repos {
	tree := func(area, extra string) map[string]string {
		return map[string]string{
			"lib/Shape.cpp": "struct Shape { int area(); };\nint Shape::area() {\n  return " + area + ";\n}\n",
			"lib/Ops.td":    "class Op<int n> { int Size = n; }\ndef Mul : Op<4>;\n",
			"NEWS":          extra, "NOTES": extra,
		}
	}
	return repos{"acme": tree("width * height", "a"), "geo-1": tree("0", "a"), "geo-2": tree("0", "b")}
}

func TestTheHomePagesExamplesWorkOnAnyStore(t *testing.T) {
	for name, c := range map[string]struct {
		store           repos
		tasks, searches int
	}{
		"forks":      {guidedForks(), 5, 6},
		"two forks":  {repos{"a": {"m.c": "int one() { return 1; }\n"}, "b": {"m.c": "int one() { return 2; }\n"}}, 2, 5},
		"plain text": {repos{"notes": {"a b.txt": "Some words\n"}}, 0, 1},
		"no text":    {repos{"blobs": {"a.bin": "\x00"}}, 0, 0},
	} {
		s := serve(t, c.store, setup{})
		home := s.get("/")
		equal(t, name+": tasks", len(home.all(".tasks li")), 8)
		equal(t, name+": examples of tasks", len(home.all("a.example")), c.tasks)
		equal(t, name+": examples of searches", len(home.all(".examples a")), c.searches)
		for _, link := range append(home.all("a.example"), home.all(".examples a")...) {
			p := s.get(link.attribute("href"))
			if p.status != http.StatusOK || len(p.all(".notice")) > 0 {
				t.Errorf("%s: %s gives %d: %s", name, link.text(), p.status, p.texts(".notice"))
			}
		}
	}
}

func TestTheHomePagesExamplesStayWithinAToken(t *testing.T) {
	store := guidedForks()
	store["open"] = map[string]string{"a.c": "int shared() { return 0; }\n"}
	s := serve(t, store, setup{tokens: map[string]string{"all": "*", "some": "open"}})
	for _, c := range []struct{ token, has, lacks string }{{"all", "Shape", "shared"}, {"some", "shared", "Shape"}} {
		home := s.post("/signin", url.Values{"token": {c.token}, "next": {"/"}})
		if !strings.Contains(home.texts("#guide"), c.has) || strings.Contains(home.body, c.lacks) {
			t.Errorf("the token %s sees %s", c.token, home.texts("#guide"))
		}
	}
}
