package web_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestReferencesContinueAfterAnEmptyPage(t *testing.T) {
	files := map[string]string{
		"types.h": "struct Rare { int size; };\nstruct Common { int size; };\n",
		"z.cpp":   "int last(Rare &r) { return r.size; }\n",
	}
	// More lines about another symbol than are resolved for one page.
	for i := range 64 {
		files[fmt.Sprintf("f%02d.cpp", i)] = "void f(Common &c) {\n" + strings.Repeat("c.size++;\n", 900) + "}\n"
	}
	s := serve(t, repos{"a": files, "b": files}, setup{})
	first := s.get("/symbol?name=Rare::size&role=reference")
	equal(t, "the first page", first.texts(".empty"), "There are none in the files read so far. Try the next page.")
	equal(t, "the second", s.follow(first, ".paging a", "Next page").texts(".hit h3"), "z.cpp")
}

func TestNamesAreLinks(t *testing.T) {
	s := serve(t, toyForks(), setup{})
	user := s.get("/code/toy-9/lib/Toy.cpp")
	header := s.get("/code/toy-9/include/Target.h")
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
	equal(t, "its overrides", symbol.texts(".hierarchy code"), "toy::ToyTarget::cost")
	equal(t, "uses by name only", symbol.texts(".by-name h3"), "lib/Guess.cpp")
	equal(t, "resolved uses", s.follow(symbol, "a", "Uses").texts(".resolved h3"), "lib/Toy.cpp")
}

func TestSeveralDefinitionsLeadToTheList(t *testing.T) {
	s := serve(t, repos{"r": {
		"a.c": "int pick() { return 1; }\n",
		"b.c": "int pick() { return 2; }\n",
		"c.c": "int pick();\nint one = pick() + nowhere;\n",
	}}, setup{})
	user := s.get("/code/r/c.c")
	equal(t, "the list", s.follow(user, "#L2 a", "pick").texts(".sites a.file"), "a.c|b.c|c.c")
	undefined := s.follow(user, "#L2 a", "nowhere")
	equal(t, "a name without a definition", undefined.texts("h1")+" "+undefined.texts(".by-name h3"), "nowhere c.c")
}

func TestClassTreeNests(t *testing.T) {
	s := serve(t, repos{"r": {
		"a.h":   "struct A { virtual void f(); };\nstruct B : A { void f(); };\nstruct C : B {};\nstruct D : A {};\n",
		"b.cpp": "#include \"a.h\"\nvoid B::f() {}\n",
	}}, setup{})
	tree := s.get("/symbol?name=A")
	equal(t, "all", tree.texts(".hierarchy code"), "B|C|D")
	equal(t, "indirect", tree.texts(".hierarchy li li code"), "C")
	equal(t, "an override's body", s.follow(s.get("/symbol?name=A::f"), ".hierarchy a", "B::f").address(),
		"/code/r/b.cpp?line=2:9#L2")
}

func TestClassTreesSayWhatTheyLeaveOut(t *testing.T) {
	chain := "struct Link0 {};\n"
	for i := range 9 {
		chain += fmt.Sprintf("struct Link%d : Link%d {};\n", i+1, i)
	}
	s := serve(t, repos{"r": {
		"chain.h": chain,
		"flat.h":  "struct Flat {};\n" + numbered("struct F%d : Flat {};", 510),
		"wide.h": "struct Wide {};\nstruct Middle : Wide {};\n" +
			numbered("struct W%d : Middle {};", 600) + "struct Far : W1 {};\n",
	}}, setup{})
	for _, c := range []struct {
		name, count, note string
		rows              int
	}{
		{"Link0", "9", "", 9},
		{"Flat", "the nearest 500 of 510", "Left out: 10 more", 500},
		{"Wide", "the nearest 500 of at least 601", "Left out: 101 more within 2 steps, and any that are further", 500},
	} {
		p := s.get("/symbol?name=" + c.name)
		note, _, _ := strings.Cut(p.texts(".note"), ".")
		equal(t, c.name, p.texts("h2 .count")+" "+note, "1|"+c.count+" "+c.note)
		equal(t, c.name, len(p.all(".hierarchy code")), c.rows)
	}
}

func TestClassesOfOneNameHaveTreesOfTheirOwn(t *testing.T) {
	const text = "namespace a { struct Op {}; struct Add : Op {}; }\n" +
		"namespace b { struct Op {}; struct Sub : Op {}; }\n"
	s := serve(t, repos{"r": {"a.h": text}}, setup{})
	both := s.get("/symbol?name=Op")
	equal(t, "the trees", both.texts(".tree code"), "a::Op|a::Add|b::Op|b::Sub")
	equal(t, "one of them", s.follow(both, ".tree h3 a", "b::Op").texts(".tree code"), "b::Sub")
}

func TestManyDeclarationsAreCollapsed(t *testing.T) {
	forks := repos{"flush": {}, "indented": {}}
	for i := range 6 {
		path := fmt.Sprint(i, ".h")
		forks["flush"][path] = "class Value;\n"
		forks["indented"][path] = "  class Value;\n"
	}
	forks["flush"]["Value.h"] = "class Value {};\n"
	s := serve(t, forks, setup{})
	equal(t, "beside a definition", s.get("/symbol?name=Value").texts(".declarations summary"), "Declarations 6")
	equal(t, "as all that there is", s.get("/symbol?name=Value&repo=indented").texts("section h2"),
		"Declarations 6|References")
}
