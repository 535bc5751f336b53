package preprocess_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/lang/cxx/preprocess"
)

// runHeader includes a header after some text, and returns the unit and the header's inclusion.
func runHeader(before string, header *preprocess.File) (*preprocess.Unit, *preprocess.Inclusion) {
	main := preprocess.NewFile("main", before+"\n#include <header>\n")
	unit := preprocess.Run(main, preprocess.Config{Headers: headerSet{"header": header}})
	return unit, unit.Inclusions[1]
}

func TestConditionIsEvaluatedAgainWhenItsMacrosDiffer(t *testing.T) {
	for _, test := range []struct{ name, condition, holds, fails string }{
		{"value", "A == 1", "#define A 1", "#define A 2"},
		{"undefined", "A", "#define A 1", ""},
		{"undefined again", "A", "#define A 1", "#define A 1\n#undef A"},
		{"defined", "defined(A)", "#define A", ""},
		{"through another macro", "A", "#define A B\n#define B 1", "#define A B\n#define B 0"},
		{"function-like", "F(1)", "#define F(x) x", "#define F(x) !x"},
		{"argument", "F(A)", "#define F(x) x\n#define A 1", "#define F(x) x"},
		{"pasted name", "P(A, B)", "#define P(x, y) x##y\n#define AB 1", "#define P(x, y) x##y"},
	} {
		// The units share the file, and with it the cached outcome.
		header := preprocess.NewFile("header", "#if "+test.condition+"\nyes\n#else\nno\n#endif\n")
		for _, step := range []struct{ macros, want string }{
			{test.holds, "yes"}, {test.fails, "no"}, {test.fails, "no"}, {test.holds, "yes"},
		} {
			_, in := runHeader(step.macros, header)
			if got := spell(in.Stream(nil)); got != step.want {
				t.Errorf("%s: after %q got %s, want %s", test.name, step.macros, got, step.want)
			}
		}
	}
}

func TestArmWithOnlyAnError(t *testing.T) {
	for _, test := range []struct{ name, text, want string }{
		{"gives way to the first arm", "#if A\na\n#elif B\nb\n#else\n#error\n#endif", "a"},
		{"as an #elif", "#if A\na\n#elif !B\n#error\n#else\nc\n#endif", "a"},
		{"is not reached", "#define B 1\n#if A\na\n#elif B\nb\n#else\n#error\n#endif", "b"},
		{"is taken when the sources decide", "#define A 0\n#if A\na\n#else\n#error\n#endif\nz", "z"},
		{"is taken when it is first", "#ifndef A\n#error\n#else\nb\n#endif\nz", "z"},
		{"is taken with another directive", "#if A\na\n#else\n#error\n#define Z z\n#endif\nZ", "z"},
	} {
		if got := spell(runText(test.text).Inclusions[0].Stream(nil)); got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func TestSkipped(t *testing.T) {
	guarded := func(text string) string { return "#ifndef G\n#define G\n" + text + "#endif\n" }
	const optional = "#ifdef A\n#include \"a.h\"\n#endif\n"
	for _, test := range []struct {
		name, before, header string
		want                 []string
	}{
		{"a macro that a build may define", "", guarded(optional), []string{`"a.h"`}},
		{"the arm is taken", "#define A", guarded(optional), nil},
		{"the sources decide", "#undef A", guarded(optional), nil},
		{"no guard", "", optional, nil},
		{"disabled", "", guarded("#if 0\n#include \"a.h\"\n#endif\n"), nil},
		{"angle brackets", "", guarded("#ifdef A\n#include <a.h>\n#endif\n"), nil},
		{"another arm is taken", "", guarded("#ifdef A\n#include \"a.h\"\n#else\n#endif\n"), nil},
		{"one for each arm", "", guarded("#if A\n#include \"a.h\"\n#include \"b.h\"\n#endif\n"), []string{`"a.h"`}},
		{"bounded", "", guarded(strings.Repeat(optional, 20)), slices.Repeat([]string{`"a.h"`}, 16)},
	} {
		unit, _ := runHeader(test.before, preprocess.NewFile("header", test.header))
		var got []string
		for _, skipped := range unit.Skipped {
			line, _, _ := strings.Cut(skipped.File.Text[skipped.Offset:], "\n")
			got = append(got, strings.TrimPrefix(line, "#include "))
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}

func TestNames(t *testing.T) {
	for _, test := range []struct {
		name, text string
		baseNames  []string
		want       bool
	}{
		{"the main file", "", []string{"main"}, true},
		{"an included file", "#include <once>", []string{"other", "once"}, true},
		{"a file that is not included", "#include <once>", []string{"list"}, false},
		{"a skipped arm", "#if 0\n#include <a.h>\n#endif", []string{"a.h"}, true},
		{"a directory", "#if 0\n#include \"dir/a.h\"\n#endif", []string{"a.h"}, true},
		{"part of a name", "#if 0\n#include \"data.h\"\n#endif", []string{"a.h"}, false},
		{"a missing header", "#include <a.h>", []string{"a.h"}, false},
		{"no names", "#include <once>", nil, false},
	} {
		if got := runText(test.text).Names(test.baseNames); got != test.want {
			t.Errorf("%s: got %t, want %t", test.name, got, test.want)
		}
	}
}
