package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestLongFilesComeInWindows(t *testing.T) {
	s := serve(t, repos{"r": {"long.c": numbered("f(%d);", 9000)}}, setup{})
	span := func(p page) string {
		lines := p.all(".block div")
		return lines[0].texts("code") + lines[len(lines)-1].texts("code")
	}
	middle := s.get("/code/r/long.c?line=5002-5000")
	equal(t, "the window", span(middle), "f(4850);f(5249);")
	equal(t, "the selection", middle.texts(".selected code"), "f(5000);|f(5001);|f(5002);")
	equal(t, "later", span(s.follow(middle, "a", "Later lines")), "f(5250);f(5649);")
	equal(t, "earlier", span(s.follow(middle, "a", "Earlier lines")), "f(4450);f(4849);")
	equal(t, "the end", span(s.follow(middle, "a", "End of the file")), "f(8601);f(9000);")
	for _, odd := range []string{
		"line=-1", "line=x", "line=99999999999999999999", "from=-5", "line=1:99999", "from=2147483647",
	} {
		equal(t, odd, s.get("/code/r/long.c?"+odd).status, http.StatusOK)
	}

	equal(t, "a part", span(s.get("/code/r/long.c?part=lines&from=8990&to=9200")), "f(8990);f(9000);")
}

func TestWindowInsideAComment(t *testing.T) {
	s := serve(t, repos{"r": {"long.c": "/*\n" + numbered("int x%d; isn't code", 5000) + "*/ int after;\n"}}, setup{})
	equal(t, "the comment", s.get("/code/r/long.c?line=4000").texts("#L4000 .c"), "int x3999; isn't code")
	equal(t, "the code after it", s.get("/code/r/long.c?line=5002").texts("#L5002 code a"), "after")
}

func TestLongLineIsCutAroundItsMatch(t *testing.T) {
	line := strings.Repeat("pad + ", 90_000) + "farTail"
	s := serve(t, repos{"r": {"wide.c": line + "\nnext\n"}}, setup{})
	p := s.follow(s.search("farTail"), "a.nav-link", "")
	equal(t, "the match", p.texts(".target"), "farTail")
	equal(t, "the whole line", s.follow(p, "a.cut", "").body, line+"\n")
	if len(p.body) > 30_000 {
		t.Errorf("the page has %d bytes", len(p.body))
	}
}

func TestFilesWithoutText(t *testing.T) {
	s := serve(t, toyForks(), setup{})
	skipped := s.follow(s.get("/cluster"), "td a", "1")
	equal(t, "skipped", s.follow(skipped, "a.file", "assets/logo.bin").texts(".empty"),
		"The content of this file is not indexed: binary.")
	equal(t, "empty", s.get("/code/toy-9/assets/empty").texts(".empty"), "This file is empty.")
	equal(t, "a directory without its slash", s.get("/code/toy-9/lib").address(), "/code/toy-9/lib/")
	equal(t, "a file with a slash", s.get("/code/toy-9/lib/Toy.td/").address(), "/code/toy-9/lib/Toy.td")
}

func TestSwitchingForkKeepsTheLine(t *testing.T) {
	s := serve(t, toyForks(), setup{})
	p := s.get("/code/toy-9/lib/Toy.cpp?line=7")
	equal(t, "forks with the same content", p.texts("#switch .same"), "8")
	newer := s.follow(p, "#switch a", "10")
	equal(t, "two lines further down", newer.address(), "/code/toy-10/lib/Toy.cpp?line=9#L9")
	equal(t, "and back", s.follow(newer, "#switch a", "8").address(), "/code/toy-8/lib/Toy.cpp?line=7#L7")
	equal(t, "a changed line", s.get("/code/toy-10/lib/Toy.cpp?like=toy-9&line=4").address(),
		"/code/toy-10/lib/Toy.cpp?line=6#L6")
}

func TestSlashInAReposNameNeedsNoEscape(t *testing.T) {
	s := serve(t, repos{"acme/llvm": {"lib/a.c": "int a;\n"}, "acme/llvm@dev/x": {"b.c": "int b;\n"}}, setup{})
	for typed, want := range map[string]string{
		"/code/acme/llvm/lib/a.c?line=1": "/code/acme%2Fllvm/lib/a.c?line=1",
		"/code/acme/llvm/lib/":           "/code/acme%2Fllvm/lib/",
		"/code/acme/llvm":                "/code/acme%2Fllvm/",
		"/code/acme/llvm@dev/x/b.c":      "/code/acme%2Fllvm@dev%2Fx/b.c",
	} {
		p := s.get(typed)
		equal(t, typed, fmt.Sprint(p.status, " ", p.address()), "200 "+want)
	}
	equal(t, "another name", s.get("/code/acme/llvm2/a.c").texts("h1"), "There is no fork acme")
}
