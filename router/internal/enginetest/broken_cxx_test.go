package enginetest

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/testseed"
)

func TestCyclesInCxxTerminate(t *testing.T) {
	r := serveFiles(t, map[string]string{"a.h": `struct A : B { virtual void m(); };
struct B : A { void m(); using B::n; };
typedef C D; typedef D C;
template <class T> struct E : E<E<T>> { typename E<T *>::type next; E operator->(); };
template <class T = T, class U = typename F<U>::x> struct F { U u; };
struct G::G { G::G::H h; }; K::K() { struct K<int> { void g() { m(); } }; }
void f(A a, C c, E<int> e, F<int> f, G g) { auto x = x.m(); a.n().m(); c.m(); e.next->m(); e->m(); f.u.m(); g.h.m(); }
`})
	uses := r.usesOf(api.ReferencesRequest{Subject: api.Subject{Symbol: "A::m"}})
	if !slices.Contains(uses, "r a.h:7 reference?") {
		t.Errorf("the uses that cannot be worked out are not in %q", uses)
	}
	answer, err := r.Hierarchy(r.context(), &api.HierarchyRequest{Subject: api.Subject{Symbol: "A"}})
	check(t, err)
	if len(answer.Derived) != 2 {
		t.Errorf("each class of the cycle should be listed once: %+v", answer.Derived)
	}
}

// A name's bare references are all its occurrences in code but for locals, so broken source must not lose the others.
func TestBrokenCxxStillGivesEveryMemberAccess(t *testing.T) {
	random := testseed.Rand(t)
	pieces := regexp.MustCompile(`\w+|::|->|[^\w]`)
	stray := []string{
		"", "", "{", "}", "(", ")", "<", ">", "::", ";", ",", " const ", " template ", " typedef ", " struct ", " using ",
	}
	all := repos{}
	accesses := 0
	for i := range 40 {
		files := annotatedCxx(t)
		for _, path := range slices.Sorted(maps.Keys(files)) {
			code := regexp.MustCompile(`//.*|"`).ReplaceAllString(files[path], "")
			files[path] = pieces.ReplaceAllStringFunc(code, func(piece string) string {
				if piece != "\n" && random.IntN(40) == 0 {
					return stray[random.IntN(len(stray))]
				}
				return piece
			})
		}
		all[fmt.Sprint("r", i)] = files
	}
	r := newRig(t, layout{slices: 2}).put(all).serve()
	for _, symbol := range []string{"Shape::size", "lib::Circle", "const", "unit::Round", "lib"} {
		r.usesOf(api.ReferencesRequest{Subject: api.Subject{Symbol: symbol}})
		_, err := r.Hierarchy(r.context(), &api.HierarchyRequest{Subject: api.Subject{Symbol: symbol}})
		check(t, err)
	}
	found := map[string]bool{}
	request := &api.ReferencesRequest{Subject: api.Subject{Symbol: "size"}}
	_, err := r.StreamReferences(r.context(), request, func(file *api.File) error {
		for _, repo := range file.Repos {
			for _, line := range file.Lines {
				found[fmt.Sprint(repo, " ", file.Path, ":", line.Line)] = true
			}
		}
		return nil
	})
	check(t, err)
	for repo, files := range all {
		for i, line := range strings.Split(files["lib/Shape.cpp"], "\n") {
			if strings.Contains(line, "shape->size(") {
				if accesses++; !found[fmt.Sprint(repo, " lib/Shape.cpp:", i+1)] {
					t.Errorf("%s lacks %q", repo, line)
				}
			}
		}
	}
	if accesses == 0 {
		t.Error("no access survived")
	}
}

// A cycle that the resolver followed without a bound would overflow the stack, and end the whole server.
func TestRandomCyclesOfTwoNamesTerminate(t *testing.T) {
	pieces := strings.Split("struct a {|struct b : a {|struct a : b {|struct a<b> {|"+
		"struct a::b {|struct a::a<int> : a {|};|};|}|}|} a;|} b;|"+
		"a::a() {|void a() {|void a::b() {|b b::a(a b) {|T(a, b) {|friend void a() {|virtual void a();|void a() override;|"+
		"a b;|b a;|a();|b.a();|a.b->a;|a::b::a;|auto a = b();|enum a {|template<class a>|template<>|\n|\n|\n|"+
		"using a::b;|using b::a;|using namespace a;|namespace a {|namespace b {|"+
		"typedef a b;|using a = b;|using b = struct {|"+
		"\n#define X(n) a_##n,\n|\n#include \"l.def\"\n|X(a)|a_a;", "|")
	random := testseed.Rand(t)
	all := repos{}
	count := 300
	if testing.Short() {
		count = 50
	}
	for i := range count {
		files := map[string]string{}
		for _, name := range []string{"x.h", "x.cpp", "l.def"} {
			var text strings.Builder
			for range random.IntN(26) {
				text.WriteString(pieces[random.IntN(len(pieces))] + " ")
			}
			files[fmt.Sprint(i, "/", name)] = text.String()
		}
		all[fmt.Sprint("r", i)] = files
	}
	r := newRig(t, layout{slices: 1}).put(all).serve()
	for _, symbol := range []string{"a", "b", "a::b", "b::a", "a::a::a", "a_a"} {
		files := 0
		request := &api.ReferencesRequest{Subject: api.Subject{Symbol: symbol}}
		_, err := r.StreamReferences(r.context(), request, func(*api.File) error {
			files++
			return nil
		})
		if check(t, err); files == 0 {
			t.Errorf("%s has no references", symbol)
		}
		_, err = r.Hierarchy(r.context(), &api.HierarchyRequest{Subject: api.Subject{Symbol: symbol}})
		check(t, err)
	}
}
