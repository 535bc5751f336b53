package web_test

import (
	"fmt"
	"testing"
)

// longOutline has a class of 5,000 methods, two small ones, and a method that is defined outside its class.
func longOutline() string {
	return "class Sema {\n" + numbered("  int act%d();", 5000) + `  int act();
};
struct MemberCallExpr { int getBeginLoc(); };
struct CallExpr {
  int getBeginLoc();

  template <class T>
  int operator()(T) {
    return 0;
  }
};

int CallExpr::getBeginLoc() { return 1; }
`
}

func TestOutlineOfALongFile(t *testing.T) {
	s := serve(t, repos{"r": {"a.h": longOutline(), "a.td": numbered("def opt%d;", 2500)}}, setup{})
	const part = "/code/r/a.h?part=outline&"
	for name, want := range map[string]string{
		"ACT4999":                 "Sema::|mact4999",
		"CallExpr::getBeginLoc()": "CallExpr::|mgetBeginLoc|mgetBeginLoc|MemberCallExpr::|mgetBeginLoc",
		"operator()":              "CallExpr::|moperator()",
		"Sema::getBeginLoc":       "No name in this file matches.",
	} {
		equal(t, name, s.get(part+"name="+name).texts("li"), want)
	}
	crowded := s.get(part + "name=act").all("li")
	equal(t, "the count", crowded[0].text(), "500 of 5,001 matches. Type more, or Class::name.")
	equal(t, "the exact name", crowded[2].text(), "mact")
	equal(t, "a record", s.get("/code/r/a.td?part=outline&name=opt2500").texts("li"), "ropt2500")

	for line := 2; line <= 5001; line += 333 {
		around := s.get(fmt.Sprint(part, "line=", line))
		entries := around.all("a")
		var first, last, own int
		_, err := fmt.Sscanf(around.all("ul")[0].attribute("data-span"), "%d-%d", &first, &last)
		check(t, err)
		for _, entry := range entries {
			if entry.text() == fmt.Sprint("mact", line-1) {
				own++
			}
		}
		if len(entries) > 2000 || entries[0].text() != "cSema" || own != 1 || line < first || line > last {
			t.Errorf("around line %d: %d entries from %s, of lines %d to %d", line, len(entries), entries[0].text(), first, last)
		}
	}
}

func TestOutlineLeavesOutTemplateArguments(t *testing.T) {
	s := serve(t, repos{"r": {"a.td": "defvar Wide = 8;\nclass Op<int size> {\n  int Size = size;\n}\n"}}, setup{})
	equal(t, "the entries", s.get("/code/r/a.td").texts("#outline a"), "vWide|cOp|fSize")
}
