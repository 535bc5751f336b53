package web_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestReferencesGoOnAfterAnEmptyPage(t *testing.T) {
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
	equal(t, "the first page", first.texts(".empty"), "There are none in the files read so far. The next page reads on.")
	equal(t, "the second", s.follow(first, ".paging a", "Next page").texts(".hit h3"), "z.cpp")
}
