package web_test

import (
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
	equal(t, "past the end", s.get("/code/r/long.c?line=9001").texts(".banner"), "This version has no line 9,001.")
	for _, odd := range []string{"line=-1", "line=x", "line=99999999999999999999", "from=-5", "line=1:99999", "from=2147483647"} {
		equal(t, odd, s.get("/code/r/long.c?"+odd).status, http.StatusOK)
	}

	part := "/code/r/long.c?part=lines&from=8990&to=9200&tag="
	equal(t, "a part", span(s.get(part+middle.all("#source")[0].attribute("data-tag"))), "f(8990);f(9000);")
	equal(t, "a part of other content", s.get(part+"0123").status, http.StatusConflict)
}

func TestWindowInsideAComment(t *testing.T) {
	s := serve(t, repos{"r": {"long.c": "/*\n" + numbered("int x%d; isn't code", 5000) + "*/ int after;\n"}}, setup{})
	equal(t, "the comment", s.get("/code/r/long.c?line=4000").texts("#L4000 .c"), "int x3999; isn't code")
	equal(t, "the code after it", s.get("/code/r/long.c?line=5002").texts("#L5002 code a"), "after")
}

func TestLongLineIsCutAroundItsMatch(t *testing.T) {
	line := strings.Repeat("pad + ", 90_000) + "farTail"
	s := serve(t, repos{"r": {"wide.c": line + "\nnext\n"}}, setup{})
	p := s.follow(s.search("farTail"), "a.stop", "")
	equal(t, "the match", p.texts(".target"), "farTail")
	equal(t, "the whole line", s.follow(p, "a.cut", "").body, line+"\n")
	if len(p.body) > 30_000 {
		t.Errorf("the page has %d bytes", len(p.body))
	}
}

func TestFilesWithoutText(t *testing.T) {
	s := serve(t, toyForks(), setup{})
	skipped := s.follow(s.get("/cluster"), "td a", "1")
	equal(t, "skipped", s.follow(skipped, "a.file", "assets/logo.bin").texts(".empty"), "The content of this file is not indexed: binary.")
	equal(t, "empty", s.get("/code/toy-9/assets/empty").texts(".empty"), "This file is empty.")
	equal(t, "a directory without its slash", s.get("/code/toy-9/lib").address(), "/code/toy-9/lib/")
	absent := s.get("/code/toy-9/lib/New.cpp")
	equal(t, "absent", absent.status, http.StatusNotFound)
	equal(t, "where it is", s.follow(absent, "a.file", "").address(), "/code/toy-10/lib/New.cpp")
	equal(t, "moved", s.follow(s.get("/code/toy-9/old/Toy.td"), "a.file", "").address(), "/code/toy-9/lib/Toy.td")
}

func TestSwitchingForkKeepsThePlace(t *testing.T) {
	s := serve(t, toyForks(), setup{})
	p := s.get("/code/toy-9/lib/Toy.cpp?line=7")
	equal(t, "forks with the same content", p.texts("#switch .same"), "8")
	newer := s.follow(p, "#switch a", "10")
	equal(t, "two lines further down", newer.address(), "/code/toy-10/lib/Toy.cpp?line=9#L9")
	equal(t, "and back", s.follow(newer, "#switch a", "8").address(), "/code/toy-8/lib/Toy.cpp?line=7#L7")
	equal(t, "a changed line", s.get("/code/toy-10/lib/Toy.cpp?like=toy-9&line=4").address(), "/code/toy-10/lib/Toy.cpp?line=6#L6")
}

func TestNamesLeadOn(t *testing.T) {
	s := serve(t, toyForks(), setup{})
	user, header := s.get("/code/toy-9/lib/Toy.cpp"), s.get("/code/toy-9/include/Target.h")
	equal(t, "links of a line", user.texts("#L7 code a"), "target|cost")
	equal(t, "the outline", user.texts("#outline a"), "cToyTarget|mcost|ftotal")
	equal(t, "its links", s.follow(user, "#outline a", "ftotal").address(), "/code/toy-9/lib/Toy.cpp?line=6#L6")
	equal(t, "an include", s.follow(user, "#L1 code a", "Target.h").address(), "/code/toy-9/include/Target.h")

	definition := s.follow(user, "#L7 a", "cost")
	equal(t, "from a reference", definition.address(), "/code/toy-9/lib/Target.cpp?line=3:13#L3")
	equal(t, "from a declaration", s.follow(header, "a.declaration", "cost").address(), definition.address())
	equal(t, "unreferenced", s.get("/code/toy-9/include/Target.h?part=unreferenced&from=2&to=9").body, "[\"6:5\"]\n")

	symbol := s.follow(definition, "a.definition", "cost")
	equal(t, "from a definition", symbol.texts("h1"), "toy::Target::cost method")
	equal(t, "its sites", symbol.texts(".sites a.file"), "lib/Target.cpp|include/Target.h")
	equal(t, "its overrides", symbol.texts(".relatives code"), "toy::ToyTarget::cost")
	equal(t, "uses by name only", symbol.texts(".by-name h3"), "lib/Guess.cpp")
	equal(t, "resolved uses", s.follow(symbol, "a", "Uses").texts("#references h3"), "lib/Toy.cpp")
}

func TestSeveralDefinitionsLeadToTheList(t *testing.T) {
	s := serve(t, repos{"r": {"a.c": "int pick() { return 1; }\n", "b.c": "int pick() { return 2; }\n", "c.c": "int pick();\nint one = pick() + nowhere;\n"}}, setup{})
	user := s.get("/code/r/c.c")
	equal(t, "the list", s.follow(user, "#L2 a", "pick").texts(".sites a.file"), "a.c|b.c|c.c")
	undefined := s.follow(user, "#L2 a", "nowhere")
	equal(t, "a name without a definition", undefined.texts("h1")+" "+undefined.texts(".by-name h3"), "nowhere c.c")
}

func TestClassTreeNests(t *testing.T) {
	s := serve(t, repos{"r": {"b.cpp": "#include \"a.h\"\nvoid B::f() {}\n", "a.h": "struct A { virtual void f(); };\nstruct B : A { void f(); };\nstruct C : B {};\nstruct D : A {};\n"}}, setup{})
	tree := s.get("/symbol?name=A")
	equal(t, "all", tree.texts(".relatives code"), "B|C|D")
	equal(t, "indirect", tree.texts(".relatives li li code"), "C")
	equal(t, "an override's body", s.follow(s.get("/symbol?name=A::f"), ".relatives a", "B::f").address(), "/code/r/b.cpp?line=2:9#L2")
}

func TestCompare(t *testing.T) {
	s := serve(t, toyForks(), setup{})
	symbol := s.get("/compare?symbol=ToyTarget::cost")
	equal(t, "forks by variant", symbol.texts("article .family"), "toy-89|toy-10")
	equal(t, "what differs", symbol.texts(".patch mark"), "2|3")
	equal(t, "an added line's link", s.follow(symbol, ".added a", "").address(), "/code/toy-10/lib/Toy.cpp?line=6#L6")
	equal(t, "forks without a file", s.get("/compare?path=lib/New.cpp").texts(".list .quiet"), "Absent|toy-8, toy-9")

	forks := s.get("/diff?base=toy-9&repo=toy-10")
	equal(t, "files", forks.texts("h3"), "lib/New.cpp added|lib/Toy.cpp")
	equal(t, "tallies", forks.texts(".tally"), "+1 −0|+3 −1")
	equal(t, "swapped", s.follow(forks, "a", "Swap").texts("h3"), "lib/New.cpp deleted|lib/Toy.cpp")
}

func TestVariantsAreNumberedAsInTheirFiles(t *testing.T) {
	s := serve(t, repos{"r": {"a.cpp": "\ntemplate <class T>\nT one() {}\nvoid two(int) {}\n\nvoid two(long) {}\n"}}, setup{})
	equal(t, "a name below the start", s.get("/compare?symbol=one").texts(".patch a"), "2|3")
	overloads := s.get("/compare?symbol=two")
	equal(t, "overloads", overloads.texts(".patch code")+overloads.texts(".patch a"), "void two(int) {}|void two(long) {}")
}

func TestLongDiffSaysWhatItOmits(t *testing.T) {
	s := serve(t, repos{"a": {"f": "-- x\n"}, "b": {"f": numbered("++ %d", 1000)}}, setup{})
	p := s.get("/diff?base=a&repo=b")
	equal(t, "the tally", p.texts(".tally"), "+1,000 −1")
	equal(t, "the notice", p.texts(".omitted"), "702 more lines. Show more")
	equal(t, "all rows", len(s.follow(p, "a", "Show more").all(".patch .added")), 1000)
}
