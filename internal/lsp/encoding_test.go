package lsp

import (
	"strings"
	"testing"
)

func TestFilesInLatin1(t *testing.T) {
	const (
		definition = "/* été */ int f() { return 0; }\n"
		use        = "int g() { /* déjà été */ return f(); }\n"
	)
	latin1 := strings.NewReplacer("é", "\xe9", "à", "\xe0").Replace
	files := tree{
		"f.h": latin1(definition), "g.cpp": "#include \"f.h\"\n" + latin1(use),
		"gen/h.cpp": "#include \"../f.h\"\n" + latin1(strings.Replace(use, "g()", "h()", 1)),
		"main.cpp":  "#include \"f.h\"\nint main() { /* \ufffd */ return f(); }\n",
	}
	want := []string{
		"f.h: /* été */ int [f]() { return 0; }", "g.cpp: int g() { /* déjà été */ return [f](); }",
		"copy gen/h.cpp: int h() { /* déjà été */ return [f](); }", "main.cpp: int main() { /* \ufffd */ return [f](); }",
	}
	server := startTine(t, repos{"main": files})
	for _, isUTF8 := range []bool{false, true} {
		e := server.session(t, checkOut(t, t.TempDir(), files))
		e.isUTF8 = isUTF8
		// An editor converts a file when it goes there.
		e.texts[e.absolute("f.h")] = definition
		e.texts[e.absolute("g.cpp")] = "#include \"f.h\"\n" + use
		e.start().expect("definition", e.at("main.cpp", "^f()"), want[0])
		e.expect("references", e.at("main.cpp", "^f()"), want...)
		e.open("g.cpp")
		e.expect("references", e.at("g.cpp", "^f()"), want...)
		e.expectCalls("outgoing", e.root("Call", "g.cpp", "^g()"), "f at "+want[1])
	}
}
