package query

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tine-search/tine/internal/testseed"
)

func patternOf(t rapid.TB, filter string) Pattern {
	t.Helper()
	q, err := Parse(Input{Text: filter}, testLanguages)
	if err != nil || len(q.Filters) != 1 || q.Expr != nil {
		t.Fatalf("%q is read as %v, %v", filter, q, err)
	}
	if repo, ok := q.Filters[0].(*Repo); ok {
		return repo.Pattern
	}
	return q.Filters[0].(*Path).Pattern
}

func TestPatterns(t *testing.T) {
	for _, row := range []struct{ filter, matches, misses string }{
		{`repo:llvm-1`, "llvm-1", "llvm-14 LLVM-1"},
		{`repo:deb*-1?`, "debian-14 deb/x-19", "debian-1 xdebian-14"},
		{`repo:/1[45]$/`, "llvm-14", "llvm-140"},
		{`path:lib/T`, "llvm/lib/Target/a", "lib/target"},
		{`path:a[0].c`, "x/a[0].c", "a0.c"},
		{`path:*.td`, "a.td x/y/a.td", "a.td/b a.tdx"},
		{`path:X86*.t?`, "lib/X86Instr.td X86.té", "X86/a.td aX86.td"},
		{`path:lib/*.h`, "lib/a.h", "lib/x/a.h x/lib/a.h"},
		{`path:/lib/*.h`, "lib/a.h", "x/lib/a.h"},
		{`path:lib/**/*.h`, "lib/a.h lib/x/y/a.h", "liba.h"},
		{`path:**/lib/**`, "lib/a x/lib/y/a", "xlib/a"},
		{`path:a**/b`, "a/b ax/y/b", "ab"},
		{`path:"/lib/"`, "x/lib/a lib/a", "xlib/a"},
		{`path:/lib/a.c`, "x/lib/a.c lib/a.c", "xlib/a.c"},
		{`path:./lib`, "lib/a", "x/lib/a"},
		{`path:./*.h`, "a.h", "lib/a.h"},
		{`path:/`, "lib/a", "a"},
		{`path:/^a.*\.h$/`, "a/b.h a\xff.h", "b/a.h A.h"},
		{"path:\xe9*", "x/\xe9a", "x/\xe8a"},
	} {
		pattern := patternOf(t, row.filter)
		for want, names := range map[bool]string{true: row.matches, false: row.misses} {
			for name := range strings.FieldsSeq(names) {
				if pattern.Match(name) != want {
					t.Errorf("%s on %q: want %v", row.filter, name, want)
				}
			}
		}
	}
}

func TestExactFiltersSelectOneName(t *testing.T) {
	parts := rapid.SampledFrom([]string{
		"a", "/", "*", "?", " ", "\n", `"`, `\`, "(", ")", ".", ":", "\xe9", "\xe8", "é", "\ufffd",
	})
	names := rapid.Map(rapid.SliceOfN(parts, 1, 3), func(parts []string) string { return strings.Join(parts, "") })
	testseed.Check(t, func(t *rapid.T) {
		name := names.Draw(t, "name")
		other := names.Draw(t, "other")
		for _, filter := range []string{ExactPath(name), ExactRepo(name)} {
			match := patternOf(t, filter).Match
			if !match(name) || match(other) != (other == name) || match(name+other) || match(other+name) {
				t.Fatalf("%q does not select just %q", filter, name)
			}
		}
	})
}

func TestCompileRepoPattern(t *testing.T) {
	for _, source := range []string{"llvm-14", "llvm-*", `/^llvm-\d+$/`} {
		pattern, err := CompileRepoPattern(source)
		if err != nil || !pattern.Match("llvm-14") || pattern.Match("my-llvm-14") {
			t.Errorf("%s: wrong matches, or %v", source, err)
		}
	}
	for _, source := range []string{"", "/(/"} {
		if _, err := CompileRepoPattern(source); err == nil {
			t.Errorf("%q is accepted", source)
		}
	}
}

func TestEveryMatchingPathHasTheRequiredText(t *testing.T) {
	joined := func(parts ...string) *rapid.Generator[string] {
		join := func(parts []string) string { return strings.Join(parts, "") }
		return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(parts), 1, 5), join)
	}
	testseed.Check(t, func(t *rapid.T) {
		filter := &Path{patternOf(t, "path:"+Quote(joined("a", "/", "./", ".", "*", "**/", "?").Draw(t, "value")))}
		required := filter.RequiredText()
		expression := required.Pattern
		if !required.IsRegexp {
			expression = regexp.QuoteMeta(expression)
		}
		for _, path := range rapid.SliceOfN(joined("a", "a/", "."), 50, 50).Draw(t, "paths") {
			if filter.Match(path) && !regexp.MustCompile(expression).MatchString(path) {
				t.Fatalf("%s matches %q, which lacks %+v", filter.Source, path, required)
			}
		}
	})
}
