package cuse

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/lang"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/outline"
	"github.com/tine-search/tine/internal/testseed"
)

// describe treats the text as one chunk, and asks about every line.
func describe(t *testing.T, text string, names ...string) []Use {
	t.Helper()
	var reader outline.Reader
	if err := reader.Reset(outline.Append(nil, lang.Scan(symbol.CFamily, []byte(text), []int{0}))); err != nil {
		t.Fatal(err)
	}
	starts := []int{0}
	wanted := []int(nil)
	for line := range strings.Lines(text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
		if len(names) == 0 || strings.Contains(line, names[0]) {
			wanted = append(wanted, len(starts)-1)
		}
	}
	lines := func(_, last int) ([]byte, int, symbol.State, error) {
		return []byte(text[:starts[min(last, len(starts)-1)]]), 1, 0, nil
	}
	uses, err := new(Describer).Describe(&reader, lines, names, wanted)
	if err != nil {
		t.Fatal(err)
	}
	return uses
}

func spell(use Use) string {
	if use.Form == Local {
		return fmt.Sprintf("local %d:%d", use.LocalLine, use.LocalColumn)
	}
	var steps []string
	for _, step := range use.Path {
		op := [...]string{"?", "", "a ", "this", ".", "->", "()", "[]", "*", "&", "each", "part"}[step.Op]
		steps = append(steps, op+step.Text)
	}
	return strings.Join(steps, " ")
}

func TestTheLastUseOfX(t *testing.T) {
	for body, want := range map[string]string{
		"p->x;":                                    "a P* ->x",
		"a * x; x;":                                "local 1:20",
		"g(a * x, a & x); x;":                      "x",
		"if (a && x) x;":                           "x",
		"{ int x; } x;":                            "x",
		"if (int x = 1) {} else { x; }":            "local 1:24",
		"for (int i = 0, x = 1;;) {} x;":           "x",
		"const ns::V<A, B> &v = w; v[1].x;":        "a ns::V<A,B> [] .x",
		"auto q = c ? nullptr : *p; q.x;":          "a P* * .x",
		"auto *q = new Q(1); q->x;":                "a Q* ->x",
		"((Q *)p)->x;":                             "a Q* ->x",
		"p->template as<Q>().x;":                   "a P* ->as<Q> () .x",
		"if (c) (*p).x;":                           "a P* * .x",
		"typedef Q R; R::x;":                       "Q::x",
		"struct L {}; V<L> l; l.x;":                "a V<L@1> .x",
		"enum L {}; V<L> l; l.x;":                  "a V<?> .x",
		"typedef struct L {} M; M::x;":             "L@1::x",
		"{ struct L {}; } L::x;":                   "L::x",
		"int x; struct L { L() { x; } };":          "x",
		"const int x = 1; struct L { int a[x]; };": "local 1:26",
		"int n = g<A, x, B>(1); x;":                "x",
		"int n = g<A, B>(1), x; x;":                "local 1:36",
		"(p + 1)->x;":                              "a P* ->x",
		"(p->name + \".\" + n).x;":                 "? .x",
		"int n; n::x;":                             "n::x",
		"enum { x }; x;":                           "local 1:23",
		"[](int x) {}; x;":                         "x",
		"for (auto [k, v] : p->all()) v.x;":        "a P* ->all () each part .x",
		"p->Base::x;":                              "Base::x",
		"try {} catch (const E &e) { e.x; }":       "a E .x",
	} {
		uses := describe(t, "void f(P *p) { "+body+" }", "x")
		if got := spell(uses[len(uses)-1]); got != want {
			t.Errorf("%s is %q, want %q", body, got, want)
		}
	}
}

func TestAGeneratedFunctionKeepsItsParametersAndScope(t *testing.T) {
	uses := describe(t, "void ns::C::f(P *p) {\n"+strings.Repeat("g(1);\n", 2*longestBody)+"p->x(1, 2);\n}\n", "x")
	if len(uses) != 1 || spell(uses[0]) != "a P* ->x" || uses[0].Arguments != 2 || uses[0].Scope.Qualifier != "ns::C" {
		t.Errorf("the uses are %+v", uses)
	}
}

func TestHostileBodiesGiveBoundedDescriptions(t *testing.T) {
	for _, piece := range []string{
		"x.", "(x", "x<", "x::", "auto x = x.x();", "{int x;", "x,", "x ? ",
		"using x = x<x, x>;", ": x(1),", "struct x { x() {",
	} {
		for _, use := range describe(t, "void f() { "+strings.Repeat(piece, 2000), "x") {
			if len(use.Path) > 2*mostSteps {
				t.Fatalf("%q repeated gives a path of %d steps", piece, len(use.Path))
			}
		}
	}
}

func TestArgumentsAreCounted(t *testing.T) {
	for arguments, want := range map[string]int{
		"": 0, "a": 1, "a, g(b, c), {d, e}": 3, "V<a, b>(), c": 2, "a < b, c": 2,
		strings.Repeat("a + ", 9000) + "a": UnknownCount,
	} {
		if got := describe(t, "void f() { x("+arguments+"); }", "x")[0].Arguments; got != want {
			t.Errorf("%.20s has %d arguments, want %d", arguments, got, want)
		}
	}
}

func FuzzDescribe(f *testing.F) {
	f.Add("template <class T> struct A : B<T> { int f(T *t) { auto [a, b] = t->g(); return a.x; } };\n#define M(x) x.y\n")
	f.Add("A::A(int x) : x(x) { for (auto &i : *this) [&](P p) -> Q { return (R *)p[i]; }; using namespace n; }")
	f.Fuzz(func(t *testing.T, text string) {
		lines := strings.Split(text, "\n")
		for _, use := range describe(t, text) {
			if !strings.HasPrefix(lines[use.Line-1][use.Column-1:], use.Name) {
				t.Fatalf("%+v is not at its place", use)
			}
		}
	})
}

// Bytes at random seldom make a keyword, so this draws whole tokens. It covers the scanner too.
func TestTokensAtRandomAreDescribedAtTheirPlaces(t *testing.T) {
	tokens := strings.Split("a,a,a,B_C,B_C,(,(,),),{,},[,],<,>,::,::,;,;,=,:,*,&,~,.,->,?,...,1,\"s\",@,-,"+
		"\n,\n,\n#define ,\n#if 0\n,\n#else\n,\n#endif\n,"+
		"\n#include \"a.def\"\n,int,auto,const,struct,enum,class,namespace,using,typedef,template,"+
		"typename,operator,decltype,friend,public,"+
		"extern,inline,for,new,this,static_cast,__attribute__,requires,@interface,@end", ",")
	tokens = append(tokens, ",", ",")
	random := testseed.Rand(t)
	for range 10_000 {
		var text strings.Builder
		for range random.IntN(24) {
			text.WriteString(tokens[random.IntN(len(tokens))] + " ")
		}
		lines := strings.Split(text.String(), "\n")
		for _, use := range describe(t, text.String()) {
			if !strings.HasPrefix(lines[use.Line-1][use.Column-1:], use.Name) {
				t.Fatalf("in %q, %+v is not at its place", text.String(), use)
			}
		}
	}
}
