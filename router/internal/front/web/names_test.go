package web_test

import (
	"maps"
	"strings"
	"testing"
)

// namedForks have a record, an intrinsic and a diagnostic. The fork changes the record's base class.
func namedForks() repos {
	upstream := map[string]string{
		"lib/Toy/Base.td": "class Op {\n  int Size = 2;\n  string Name;\n  Op Inverse = ?;\n}\n",
		"lib/Toy/Toy.td":  "include \"Base.td\"\ndef Sub : Op;\ndef Add : Op { let Name = \"<img>\"; let Inverse = Sub; }\n",
		"llvm/include/llvm/IR/Intrinsics.td": "class Intrinsic { string LLVMName = \"\"; }\n" +
			"def int_toy_play : Intrinsic;\n",
		"llvm/test/play.ll": "define void @f() {\n  call void @llvm.toy.play()\n  ret void\n}\n",
		"clang/include/clang/Basic/DiagnosticToyKinds.td": "class Diagnostic<string text> { string Summary = text; }\n" +
			"class Error<string text> : Diagnostic<text>;\n" +
			"def err_flat : Error<\"the shape %0 has no %select{area|volume}1\">;\n",
		"clang/lib/Check.cpp": "void check() {\n  Diag(diag::err_flat);\n}\n",
		"clang/test/flat.c":   "int flat; // the shape 'Box' has no area\n",
	}
	fork := maps.Clone(upstream)
	fork["lib/Toy/Base.td"] = strings.Replace(upstream["lib/Toy/Base.td"], "2", "4", 1)
	return repos{"toy-1": upstream, "toy-2": fork}
}

func TestRecordPageComparesForks(t *testing.T) {
	s := serve(t, namedForks(), setup{})
	record := s.follow(s.get("/symbol?name=Add"), "a", "Fields")
	equal(t, "the field that differs", record.texts(".differing b"), "Size")
	equal(t, "its values", record.texts(".differing .value"), "4|2")
	source := s.follow(record, ".differing a.nav-link", "")
	equal(t, "the line that set one", source.texts(".selected code"), "int Size = 4;")
	equal(t, "the other values", record.texts(".common .value"), `"<img>"|Sub`)
	equal(t, "a record in a value", s.follow(record, ".common a", "Sub").texts(".subject"), "Sub")

	narrowed := s.get("/record?name=Add&field=Name,+Colour&repo=toy-1")
	equal(t, "the fields asked for", narrowed.texts(".record b"), "Toy.td|Name")
	equal(t, "the one that it lacks", narrowed.texts(".note"), "There is no field Colour.")
	equal(t, "no record", s.get("/record?name=Mul").texts(".empty"), "No record has that name.")
}

func TestSearchBoxLeadsAMessageToItsDiagnostic(t *testing.T) {
	s := serve(t, namedForks(), setup{})
	for _, message := range []string{
		"a.c:1:2: error: the shape 'Box' has no volume",
		"clang/test/flat.c:1:2: error: the shape 'Box' has no volume",
		"the shape 'Ball' has no volume",
		`the shape "Ball has no volume`,
	} {
		found := s.search(message)
		equal(t, message, found.url.Path, "/diagnostic")
		equal(t, "its diagnostic", found.texts(".sites .name"), "err_flat")
		equal(t, "the code that emits it", found.texts("#emitters .rows code"), "Diag(diag::err_flat);")
	}
	for params, want := range map[string]string{
		"from=toy-1&q=a.c:1:2:":                          "toy-1",
		"from=toy-1&q=":                                  "toy-1",
		"from=gone&q=a.c:1:2:":                           "",
		"from=toy-2&q=/src/toy-1/clang/test/flat.c:1:2:": "toy-1",
	} {
		found := s.get("/?" + params + "+error:+the+shape+'Box'+has+no+volume")
		equal(t, "the fork of "+params, found.url.Path+" "+found.url.Query().Get("repo"), "/diagnostic "+want)
	}
	equal(t, "a message about the indexed code",
		s.search("/src/clang/lib/Check.cpp:2:3: error: the shape 'Box' has no volume").url.Path,
		"/code/toy-2/clang/lib/Check.cpp")

	withHits := s.get("/?meaning=1&q=the+shape+'Box'+has+no+area")
	equal(t, "the diagnostic above the hits", withHits.texts("#meaning .name"), "err_flat")
	equal(t, "the hits", withHits.texts(".hit h3"), "clang/test/flat.c")
	equal(t, "other prose", len(s.get("/?meaning=1&q=the+shape+has").all("#meaning")), 0)
	asText := s.follow(s.search("the shape 'Ball' has no volume"), "a", "Search for exactly this text")
	equal(t, "a search for the text", asText.url.Path, "/")
}

func TestSpellingLeadsToItsRecord(t *testing.T) {
	s := serve(t, namedForks(), setup{})
	for _, address := range []string{"/?q=llvm.toy.play&meaning=1", "/?q=llvm.toy.play&meaning=1&part=meaning"} {
		equal(t, address, s.get(address).texts("#meaning .name"), "int_toy_play")
	}
	equal(t, "without hits", s.search("llvm.toy.play.i32").url.Path, "/symbol")
	target := s.follow(s.get("/code/toy-1/llvm/test/play.ll"), "#L2 code a", "llvm.toy.play")
	equal(t, "from a file of IR", target.texts(".selected code"), "def int_toy_play : Intrinsic;")
}
