package headerdiff

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/lang/cxx/preprocess"
)

const header = `#pragma once
#include "base.h"
namespace lib {
enum Color { Red, Green };
class Box : public Base {
public:
  Box();
  int size() const { return n; }
  /*member*/
private:
  int n;
};
#if WIDE
long width;
#endif
/*outer*/
}
`

// summary has each edit as the line of its block, and the names that it declares or a star.
func summary(a *preprocess.File, diff *Diff) string {
	if diff.IsStructural {
		return "structural"
	}
	var edits []string
	for _, e := range diff.Edits {
		text := strings.Join(e.Declared, ",")
		if e.AffectsAll {
			text = "*"
		}
		if e.Block != NoBlock {
			line, _ := a.Position(e.Block)
			text = fmt.Sprint(line, ":", text)
		}
		edits = append(edits, text)
	}
	return strings.Join(edits, " ")
}

func TestAnEditReachesOnlyWhatItMayChange(t *testing.T) {
	a := preprocess.NewFile("box.h", header)
	for _, c := range []struct{ from, to, want string }{
		{"/*outer*/", "// int x;\n\n", ""},
		{"int size", "int\n size", ""},
		{"#include", "#include <vector>\n#include", ""},
		{"/*outer*/", "Box make(Color c);", "make"},
		{"/*outer*/", "Box one(), two();", "Box,one,two"},
		{"/*outer*/", "Box (*hook)();", "Box,hook"},
		{"Green", "Blue", "Color,Green,Red,enum Blue,Color,Red,enum"},
		{"return n", "return n + 1", "8:* 8:*"},
		{"/*member*/", "void grow(Box b = {}) { n++; }", "5:grow"},
		{"/*member*/", "int m;", "5:*"},
		{"/*member*/", "Function<void(int)> m;", "5:*"},
		{"/*member*/", "explicit Box(int);", "5:*"},
		{"/*member*/", "virtual void grow();", "5:*"},
		{"/*member*/", "Base *operator->();", "5:*"},
		{"class Box :", "class Box final :", "5:* 5:* 8:* 5:size 5:* 5:* Base,Box,class,public Base,Box,class,final,public"},
		{"long width;\n#endif", "#endif\nlong width;", "long,width long,width"},
		{"/*outer*/", "using namespace std;", "structural"},
		{"/*outer*/", "bool operator<(Box, Box);", "structural"},
		{"/*outer*/", "#define Box Crate", "structural"},
		{"/*outer*/", "void f() {", "structural"},
		{"/*outer*/", "/* ", "structural"},
		{"namespace lib", "namespace other", "structural"},
	} {
		b := preprocess.NewFile("box.h", strings.Replace(header, c.from, c.to, 1))
		if got := summary(a, Compare(a, b, func(name string) bool { return name == "vector" })); got != c.want {
			t.Errorf("%q for %q gives %q, want %q", c.to, c.from, got, c.want)
		}
	}
}
