package cscan_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/lang"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/outline"
)

func describeC(s *symbol.Symbol) string {
	text := s.Kind.String() + " " + s.QualifiedName()
	if s.Role == symbol.Declaration {
		text = "declared " + text
	}
	if s.Type != "" {
		text += " (" + s.Type + ")"
	}
	if len(s.Bases) > 0 {
		text += " : " + strings.Join(s.Bases, " ")
	}
	return text
}

func annotatedC(t testing.TB) map[string]string {
	t.Helper()
	paths, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatal("no annotated sources", err)
	}
	sources := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		sources[path] = string(text)
	}
	return sources
}

// Each line of an annotated source lists its symbols after "//= ".
func TestAnnotatedCSources(t *testing.T) {
	for path, text := range annotatedC(t) {
		for _, ending := range []string{"\n", "\r\n"} {
			r := open(t, lang.Scan(symbol.CFamily, []byte(strings.ReplaceAll(text, "\n", ending)), []int{0}))
			for i, line := range strings.Split(text, "\n") {
				var got []string
				for _, s := range r.OnLine(i + 1) {
					got = append(got, describeC(&s))
					if line[s.Column-1] != s.Name[0] {
						t.Errorf("%s:%d: %s is not at column %d", path, i+1, s.Name, s.Column)
					}
				}
				if _, want, _ := strings.Cut(line, "//= "); strings.Join(got, "; ") != want {
					t.Errorf("%s:%d:\n got %s\nwant %s", path, i+1, strings.Join(got, "; "), want)
				}
			}
		}
	}
}

func TestEnclosingInC(t *testing.T) {
	r := open(t, lang.Scan(symbol.CFamily, []byte(`using namespace geo;
static int
Box::area() {
  return 1;
}

namespace a::b {
struct Own {
  int x;
};
}
`), []int{0}))
	want := []string{
		"", "geo::Box::area", "geo::Box::area", "geo::Box::area", "geo::Box::area", "",
		"a::b", "a::b::Own", "a::b::Own", "a::b::Own", "a::b", "",
	}
	for i := range want {
		if got := r.Enclosing(i + 1); got != want[i] {
			t.Errorf("line %d is in %q, want %q", i+1, got, want[i])
		}
	}
}

func TestSignaturesIgnoreSpelling(t *testing.T) {
	symbols := lang.Scan(symbol.CFamily, []byte(`
void f(const geo::Box &box, unsigned int n = g(1, 2));
void f(const Box &, unsigned count) {}
void f(Box *, unsigned);
void f(int, ...);`), []int{0}).Symbols
	a := symbols[0].Signature
	b := symbols[1].Signature
	c := symbols[2].Signature
	d := symbols[3].Signature
	countsMatch := a.Required == 1 && a.Accepted == 2 && d.Required == 1 && d.Accepted == symbol.AnyNumber
	if a.Hash != b.Hash || b.Hash == c.Hash || !countsMatch {
		t.Errorf("signatures are %v %v %v %v", a, b, c, d)
	}
}

// kindsOfBytes marks each byte as code, comment or string, lexing a line at a time if asked to.
func kindsOfBytes(text string, byLine bool) string {
	starts := []int{0}
	for i := range len(text) - 1 {
		if byLine && text[i] == '\n' {
			starts = append(starts, i+1)
		}
	}
	states := lang.Scan(symbol.CFamily, []byte(text), starts).States
	kinds := []byte(strings.Repeat(".", len(text)))
	for i, start := range starts {
		end := append(starts[1:len(starts):len(starts)], len(text))[i]
		for _, region := range lang.Regions(nil, symbol.CFamily, states[i], []byte(text[start:end])) {
			letter := "c"
			if region.IsString {
				letter = "s"
			}
			copy(kinds[start+region.Start:], strings.Repeat(letter, region.End-region.Start))
		}
	}
	return string(kinds)
}

func TestRegionsOfC(t *testing.T) {
	for text, want := range map[string]string{
		"a /*/ b\n*/ c":        "..cccccccc..",
		"// a \\\nb\nc":        "cccccccc..",
		"\"a\\\"\\\nb\" c":     "ssssssss..",
		"\"open\nb":            "sssss..",
		"R\"x(\n)\"\n)x\" b":   ".ssssssssss..",
		"1'000'000 '\"' it's":  "..........sss.....",
		"#include <a//b.h> //": ".........ssssssss.cc",
	} {
		whole := kindsOfBytes(text, false)
		byLine := kindsOfBytes(text, true)
		if whole != want || byLine != want {
			t.Errorf("%q is %s, and %s by line, want %s", text, whole, byLine, want)
		}
	}
}

// Were any of these quadratic, the test would take hours.
func TestHostileCStaysSmall(t *testing.T) {
	for _, piece := range []string{
		"{", "(", "a<", "a::", "namespace n {", "struct s {", "void f() {", "#if 0\n", "#if A\n{\n#else\n",
		"/*", "R\"(", "'", "\\\n", "template<", "int a,", "typedef struct { int a; ", "} x;", "A_B ",
		"@interface A\n", "enum e { a,", "M(a)\n", "using namespace n;", "    #",
		"void f() { struct s {", "void f() {\n#if A\nstruct s {\n#else\nstruct t {\n#endif\n} }\n",
	} {
		text := []byte(strings.Repeat(piece, 200_000/len(piece)))
		stored := outline.Append(nil, lang.Scan(symbol.CFamily, text, []int{0}))
		if len(stored) > 4*len(text) {
			t.Errorf("%q repeated takes %d bytes", piece, len(stored))
		}
	}
}

func FuzzScanC(f *testing.F) {
	for _, text := range annotatedC(f) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		o := lang.Scan(symbol.CFamily, []byte(text), []int{0})
		visible := slices.DeleteFunc(slices.Clone(o.Symbols), func(s symbol.Symbol) bool { return s.Flags&symbol.Hint != 0 })
		read := open(t, o).All()
		for i, s := range visible {
			if s.Line < 1 || s.Line > strings.Count(text, "\n")+1 || s.Name == "" || describeC(&read[i]) != describeC(&s) {
				t.Fatalf("%+v reads back as %+v", s, read[i])
			}
		}
		whole := kindsOfBytes(text, false)
		byLine := kindsOfBytes(text, true)
		if whole != byLine {
			t.Fatalf("%q is %s, but %s by line", text, whole, byLine)
		}
	})
}

func open(t testing.TB, o *symbol.Outline) *outline.Reader {
	t.Helper()
	r := &outline.Reader{}
	if err := r.Reset(outline.Append(nil, o)); err != nil {
		t.Fatal(err)
	}
	return r
}
