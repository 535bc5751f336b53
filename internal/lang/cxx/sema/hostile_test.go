package sema_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/tine-search/tine/internal/lang/cxx/parser"
	"github.com/tine-search/tine/internal/lang/cxx/preprocess"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
)

// flatRepo has headers by the names that include them.
type flatRepo map[string]*sema.Source

func (r flatRepo) Find(_ *preprocess.File, include preprocess.Include) (*sema.Source, bool) {
	return r[include.Name], false
}
func (flatRepo) Reserve(context.Context)                {}
func (flatRepo) Fetch(context.Context) (bool, error)    { return false, nil }
func (flatRepo) Prelude(parser.Language) []*sema.Source { return nil }

func queryOfAllNames(source *sema.Source) sema.Query {
	return sema.Query{
		Main: source, File: source, Offsets: source.Names(0, int32(len(source.Text))),
		Member: "type", FindsConstructors: true,
	}
}

// resolveFully checks what Resolve promises for any text: the uses are in order, and each offset has one.
func resolveFully(t *testing.T, repo flatRepo, query sema.Query) []sema.Use {
	t.Helper()
	uses, err := sema.Resolve(t.Context(), repo, query)
	if err != nil {
		t.Fatal(err)
	}
	rest := uses
	for _, offset := range query.Offsets {
		for len(rest) > 0 && rest[0].Offset < offset {
			rest = rest[1:]
		}
		if len(rest) == 0 || rest[0].Offset != offset {
			t.Fatalf("no use at offset %d", offset)
		}
	}
	return uses
}

// numbered repeats a pattern. In it, @ stands for 1 to n, and ` for one less.
func numbered(pattern string, n int) string {
	var text strings.Builder
	for i := 1; i <= n; i++ {
		text.WriteString(strings.ReplaceAll(strings.ReplaceAll(pattern, "@", strconv.Itoa(i)), "`", strconv.Itoa(i-1)))
	}
	return text.String()
}

// A hostileCase is a family of files. Its parts alternate between text that stands once and text that is numbered,
// and in the first kind @ stands for the size. The last x in the file means the first,
// unless it is too complex to tell. The file can include itself as "self".
type hostileCase struct {
	name  string
	size  int
	parts []string
}

func (c hostileCase) text(size int) string {
	var text strings.Builder
	for i, part := range c.parts {
		if i%2 == 0 {
			text.WriteString(strings.ReplaceAll(part, "@", strconv.Itoa(size)))
		} else {
			text.WriteString(numbered(part, size))
		}
	}
	return text.String()
}

func hostile(name string, size int, parts ...string) hostileCase {
	return hostileCase{name, size, parts}
}

const (
	deep = 1000
	wide = 400
	// doublings is enough to pass every bound.
	doublings = 40
)

// longLiteral uses up the allowance of macros in few tokens, which keeps the test short.
var longLiteral = strconv.Quote(strings.Repeat("a", 64<<10))

var hostileCases = []hostileCase{
	hostile("macro that doubles", doublings, "int x;\n#define M0\n", "#define M@ M` M`\n", "int y = M@ x;"),
	hostile("macro that doubles its argument", doublings,
		"int x;\n#define D(a) a a\nint y = ", "D(", longLiteral, ")", " + x;"),
	hostile("macro that doubles a token", doublings,
		"int x;\n#define P(a) a##a\n#define D(a) P(a)\nint ", "D(", "a", ")", " = x;"),
	hostile("macro that doubles a string", doublings,
		"int x;\n#define S(a) #a\n#define D(a) S(a)\nauto s = ", "D(", "a", ")", "; int y = x;"),
	hostile("macros in a cycle", deep, "int x;\n#define M0 M@\n", "#define M@ M`\n", "int M0 = x;"),
	hostile("macro redefinitions", wide, "int x;\n", "#undef M\n#define M @\nint a@ = M;\n", "int y = x;"),
	hostile("macro that makes braces", deep, "int x;\n#define B {\nvoid f() ", "B ", "x;", "}"),
	hostile("macro that makes declarators", wide, "int x;\n#define N(a) v##a\nint ", "N(@), ", "y = x;"),
	hostile("include cycle", 40, "int x;\n", "#include \"self\"\n", "int y = x;"),
	hostile("include cycle in braces", 40, "int x;\nnamespace n {\n", "#include \"self\"\n", "int y = x; }"),
	hostile("nested #if", deep, "int x;\n", "#ifndef A@\n", "int y = x;\n", "#else\n#endif\n"),
	hostile("chain of #elif", wide, "int x;\n#if A\n", "#elif A@\nint a@;\n", "#endif\nint y = x;"),
	hostile("run of #if", wide, "int x;\n", "#ifdef A@\n#else\n#define B@\nint a@ = B`;\n#endif\n", "int y = x;"),
	hostile("parentheses in #if", deep, "int x;\n#if ", "(!", "1", ")", "\n#endif\nint y = x;"),

	hostile("parentheses", deep, "int x; int y = ", "(", "x", ")", ";"),
	hostile("open parentheses", deep, "int x; int y = ", "f(", "x"),
	hostile("prefix operators", deep, "int x; int y = ", "- ", "x;"),
	hostile("casts", deep, "int x; int y = ", "(T)", "x;"),
	hostile("assignments", deep, "int x; void f() { ", "a = ", "x; }"),
	hostile("conditionals", deep, "int x; int y = ", "a ? b : ", "x;"),
	hostile("chains within chains", 30, "int x; int y = ", "(", "x", strings.Repeat("++", 400)+")", ";"),
	hostile("blocks", deep, "int x; void f() ", "{ l@: goto l@;", "x;", "}"),
	hostile("lists", deep, "int x; int y[] = ", "{", "x", "}", ";"),
	hostile("designators", deep, "int x; struct S { struct S *s; } y = ", "{ .s = ", "x", "}", ";"),
	hostile("lambdas", deep, "int x; auto y = ", "[] { return ", "x", "; }()", ";"),
	hostile("statement expressions", deep, "int x; int y = ", "({", "x", ";})", ";"),
	hostile("ifs", deep, "int x; void f() { ", "if (a) ", "x; }"),
	hostile("handlers", deep, "int x; void f() { ", "void g() try {} catch (...) ", "x; }"),
	hostile("namespaces", deep, "int x; ", "namespace n@ { ", "int y = x;", "}"),
	hostile("linkage", deep, "int x; ", `extern "C" { `, "int y = x;", "}"),
	hostile("anonymous unions", deep, "int x; struct S { ", "union { int a@; ", "int y[x];", "};", "};"),
	hostile("enum bases", deep, "int x; ", "enum : ", "int {}; int y = x;"),
	hostile("declarators", deep, "int x; int ", "(*", "a", ")()", "; int y = x;"),
	hostile("pointers", deep, "int x; int ", "*", "a; int y = x;"),
	hostile("old-style definitions", deep/4, "int x; ", "int f(a) ", "; int y = x;"),
	hostile("conversion functions", deep, "int x; ", "A::operator ", "int(); int y = x;"),
	hostile("constraints", deep, "int x; template <class T> ", "requires [] ", "; int y = x;"),
	hostile("template parameters", deep, "int x; ", "template <", "class", "> class", " A; int y = x;"),

	hostile("template recursion", 1,
		"struct B { int x; }; template <int N> struct A : A<N + 1>, B {}; int y = A<0>().x;"),
	hostile("template that doubles", 1,
		"struct B { int x; }; template <class... T> struct A : A<T..., T...>, B {}; int y = A<int>().x;"),
	hostile("typedefs that double", doublings, "int x; typedef int F0, G0;",
		"typedef void (*F@)(F`, F`); typedef void (*G@)(G`, G`);", "void f(F@); void f(G@); int y = x;"),
	hostile("members that double", doublings,
		"int x; template <class T, class U> struct A { struct B; }; typedef U F0; typedef V G0;",
		"typedef A<F`, F`>::B F@; typedef A<G`, G`>::B G@;", "void f(F@); void f(int); G@ g; int y = f(g) + x;"),
	hostile("lattice of bases", doublings, "template <class T> struct C0 { int x; };",
		"template <class T> struct C@ : C`<T>, C`<T> {};", "int y = C@<int>().x;"),
	hostile("chain of typedefs", deep, "struct T0 { int x; };", "typedef T` T@;", "int y = T@().x;"),
	hostile("chain of autos", deep, "struct S { int x; } a0;", "auto a@ = a`;", "int y = a@.x;"),
	hostile("chain of arrows", wide, "struct S { S * x; }; void f(S *p) { p", "->x", "; }"),

	hostile("table", 15_000, "int x; int t[] = {", "x,12,345,6,789,1011,", "};"),
	hostile("declarations", wide, "int x;", "int f@();\n", "int y = x;"),
	hostile("redeclarations", wide, "extern int x;", "extern int x;\n", "int y = x;"),
	hostile("locals", wide, "int x; void f() {", "int a@ = x;", "}"),
	hostile("parameters", wide, "int x; void f(", "int a@, ", "int y = x);"),
	hostile("enumerators", wide, "enum E { x, e0,", "e@ = e` + x,", "};"),
	hostile("bases", wide, "", "struct B@ {};", "struct X { int x; }; struct D : ", "B@, ", "X {}; int y = D().x;"),
	hostile("else-ifs", wide, "int x; void f() {", "if (int a@ = x) {} else ", "x; }"),
	hostile("unknown macros", wide, "int x;", "MACRO ", "+; int y = x;"),
}

// allocatedBy counts the bytes that some work allocates. No other test may run meanwhile.
func allocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// checkLastX wants the last x to mean the first, or to be a guess because the code is too complex.
func checkLastX(t *testing.T, uses []sema.Use, text string) {
	t.Helper()
	var first, last int32 = -1, -1
	for _, use := range uses {
		if use.Name == "x" {
			last = use.Offset
			if first < 0 {
				first = use.Offset
			}
		}
	}
	use := uses[slices.IndexFunc(uses, func(use sema.Use) bool { return use.Offset == last })]
	isFirst := func(site sema.Site) bool { return site.Offset == first }
	isRight := len(use.Entities) > 0 && slices.ContainsFunc(use.Entities[0].Sites, isFirst)
	if !isRight && use.Confidence != sema.TooComplex {
		t.Errorf("the last x has %d entities and the reason %q, in %.200s", len(use.Entities), use.Confidence, text)
	}
}

func TestHostileSourceCostsNoMoreThanItsSize(t *testing.T) {
	// Recursion that follows the input ends the test here, long before it would end a server.
	defer debug.SetMaxStack(debug.SetMaxStack(64 << 20))
	for _, c := range hostileCases {
		t.Run(c.name, func(t *testing.T) {
			path := "main.cpp"
			if c.name == "old-style definitions" {
				path = "main.c"
			}
			cost := func(size int) uint64 {
				text := c.text(size)
				return allocatedBy(func() {
					source := sema.NewSource(path, text)
					checkLastX(t, resolveFully(t, flatRepo{"self": source}, queryOfAllNames(source)), text)
				})
			}
			// Twice the input may cost a little over twice as much, since slices and maps grow in steps.
			const factor, spare, limit = 3, 1 << 20, 1 << 30
			small := cost(c.size)
			large := cost(2 * c.size)
			if large > factor*small+spare || large > limit {
				t.Errorf("size %d allocates %d bytes, and twice the size %d", c.size, small, large)
			}
		})
	}
}

func TestOneNameInHostileSource(t *testing.T) {
	for _, test := range []struct {
		hostileCase
		maxBytes uint64
	}{
		{hostile("table of 25 MB", 1, "int x; int t[] = {"+strings.Repeat("x,12,345,6,", 25<<20/11)+"x};"), 1 << 20},
		{hostile("a million declarations", 1_000_000, "int x;", "int f@();\n", "int y = x;"), 512 << 20},
		{hostile("overloads", 30_000, "", "int x(int a@) { return x(1); }\n"), 128 << 20},
		{hostile("qualifiers", 2*deep, "struct A { static int x; }; int y = ", "A::", "x;"), 64 << 20},
		{hostile("comparisons", 2*deep, "int x; int y = ", "a < ", "x;"), 64 << 20},
		{hostile("classes", 2*deep, "int x; ", "struct S@ { ", "int y[x];", "};"), 64 << 20},
		{hostile("template arguments", 2*deep,
			"int x; template <class T> struct A; ", "A<", "decltype(x)", ">", " y;"), 64 << 20},
		{hostile("template that branches", 1,
			"struct B { int x; }; template <class T> struct A : A<T *>, A<T[1]>, B {}; int y = A<int>().x;"), 64 << 20},
		{hostile("chain of bases", 2*deep, "struct C0 { int x; };",
			"struct C@ : C` { int f() { return x; } };"), 64 << 20},
		{hostile("chain of overriders", 2*deep, "int x; struct C0 { virtual void f(); };",
			"struct C@ : C` { void f(); };", "int y = x;"), 64 << 20},
		{hostile("brackets", 2*deep, "int x; int y = ", "a[", "x", "]", ";"), 64 << 20},
		{hostile("chain of using-directives", 2*deep, "namespace n0 { int x; }",
			"namespace n@ { using namespace n`; }", "int y = n@::x;"), 64 << 20},
		{hostile("specializations", deep, "template <int N> struct A { int x; };",
			"template <> struct A<@> {};", "int y = A<0>().x;"), 64 << 20},
		{hostile("using-directives", deep,
			"namespace n0 { int x; }", "namespace n@ {} using namespace n`;", "int y = x;"), 64 << 20},
		{hostile("declarators of a long type", deep, "int x; A<", "x, ", "x> ", "a@, ", "y = x;"), 64 << 20},
		{hostile("macro arguments", deep, "int x;\n#define I(a) a\nint y = ", "I(", "x", ")", ";"), 256 << 20},
		{hostile("arrows", 50_000, "struct S { S * x; }; void f(S *p) { p", "->x", "; }"), 128 << 20},
	} {
		t.Run(test.name, func(t *testing.T) {
			text := test.text(test.size)
			first, last := int32(strings.Index(text, " x")+1), int32(strings.LastIndex(text, "x"))
			allocated := allocatedBy(func() {
				source := sema.NewSource("main.cpp", text)
				query := sema.Query{Main: source, File: source, Offsets: []int32{first, last}}
				checkLastX(t, resolveFully(t, nil, query), text)
			})
			if allocated > test.maxBytes {
				t.Errorf("allocated %d bytes, want at most %d", allocated, test.maxBytes)
			}
		})
	}
}

// countdown is a context that is cancelled once it has been asked some number of times.
type countdown struct {
	context.Context //nolint:containedctx // It is a context.
	left            int
}

func (c *countdown) Err() error {
	c.left--
	if c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestResolveStopsWhenCancelled(t *testing.T) {
	for _, c := range []hostileCase{
		hostile("expanding", 14, "#define M0 1 +\n", "#define M@ M` M`\n", "int y = M@ x;"),
		hostile("parsing", 5000, "", "int f@();\n"),
		hostile("resolving", 20, "template <int N> struct A : A<N + 1> {};", "int y@ = A<@000>().x;"),
	} {
		t.Run(c.name, func(t *testing.T) {
			text := c.text(c.size)
			cost := func(ctx context.Context, want error) uint64 {
				query := queryOfAllNames(sema.NewSource("main.cpp", text))
				return allocatedBy(func() {
					if _, err := sema.Resolve(ctx, flatRepo{}, query); !errors.Is(err, want) {
						t.Errorf("got error %v, want %v", err, want)
					}
				})
			}
			whole := cost(t.Context(), nil)
			part := cost(&countdown{t.Context(), 10}, context.Canceled)
			if part > whole/4 {
				t.Errorf("allocated %d bytes when cancelled early, and %d when not", part, whole)
			}
		})
	}
}

func TestCancelledParseIsNotShared(t *testing.T) {
	query := queryOfAllNames(sema.NewSource("main.cpp", "int x;"+numbered("int f@();", 1000)+"int y = x;"))
	if _, err := sema.Resolve(&countdown{t.Context(), 2}, flatRepo{}, query); err == nil {
		t.Fatal("got no error")
	}
	if uses := resolveFully(t, nil, query); uses[len(uses)-1].Confidence != sema.Resolved {
		t.Errorf("the next query has the reason %q", uses[len(uses)-1].Confidence)
	}
}

func summarizeUses(uses []sema.Use) string {
	var text strings.Builder
	for _, use := range uses {
		fmt.Fprintf(&text, "\n%d %s %q", use.Offset, use.Name, use.Confidence)
		for _, e := range use.Entities {
			fmt.Fprintf(&text, " %s%s", e.Name, e.Parameters())
		}
	}
	return text.String()
}

// Under the race detector, this also shows that nothing writes to a tree once it is shared.
func TestUnitsShareSources(t *testing.T) {
	for i, seed := range resolveSeeds {
		answers := func(repo flatRepo, variant int) string {
			main := sema.NewSource("main.cpp", fmt.Sprintf("#define T%d long\n#include \"h\"\n", variant))
			query := queryOfAllNames(repo["h"])
			query.Main = main
			uses, err := sema.Resolve(t.Context(), repo, query)
			if err != nil {
				t.Error(err)
			}
			return summarizeUses(uses)
		}
		shared := flatRepo{"h": sema.NewSource("h", seed)}
		var group sync.WaitGroup
		for worker := range 6 {
			group.Go(func() {
				want := answers(flatRepo{"h": sema.NewSource("h", seed)}, worker%3)
				for range 3 {
					if got := answers(shared, worker%3); got != want {
						t.Errorf("seed %d, shared:%s\nalone:%s", i, got, want)
					}
				}
			})
		}
		group.Wait()
	}
}
