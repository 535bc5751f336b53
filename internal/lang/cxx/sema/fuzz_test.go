package sema_test

import (
	"testing"

	"github.com/tine-search/tine/internal/lang/cxx/sema"
)

var resolveSeeds = []string{
	`namespace n { struct A { A(int); ~A(); virtual int f(T0) const; operator bool(); T1 m; }; int g(A); }
using namespace n; namespace k = n;
struct B : k::A { using A::A; B() : A(1), v{2} {} int f(T0) const override { return m + g(*this); } int v; };
int n::A::f(T0 a) const { B b(1), *p = new B{}; p->~B(); l: goto l; return b ? p->f(a) : (int)b.v; }`,
	`template <bool, class T = void> struct If {}; template <class T> struct If<true, T> { using type = T; };
template <class... T> struct L { template <int N> struct I; L(T...); static constexpr int n = sizeof...(T); };
template <class T, template <class...> class C> auto f(C<T> c, typename If<__is_class(T)>::type *) -> decltype(c.n);
template <class T> constexpr bool v = T::n > 1; template <> int f<int>(L<int>); L l(1, 2); auto y = f(l, 0);`,
	`struct P { int a, b; P *begin(); P &operator*(); P *operator->(); friend P operator+(P, P); union { int u; }; };
enum class E : char { p, q = p + 1 }; void h(P); void h(E, ...);
auto g(P r) { for (auto &[a, b] : r) h({a, b}); auto l = [&, c = r](auto z) { return z + c; };
if constexpr (sizeof(r) > 1) return l(r)->u; else try { h(E::q); } catch (P &e) { throw e; } }`,
	`#define F(a, ...) int a##_f(__VA_ARGS__) { return a; }
#ifdef T0
typedef struct s { enum { K } k; struct t { int i[2]; } t; int (*call)(void); } s;
#else
struct s;
#endif
static int n; F(n, int m) int old(a, b) char *b; { s v = { .t.i[0] = K, { 1 } }; typeof(v) w = ({ v; });
return w.call() + __builtin_offsetof(s, t.i) + (a) * b[n_f(1)]; }
#include "self"`,
	`struct operator int {}; struct A { operator int<>(); }; template <class T> struct {} a; void f() { ~a(); }`,
	`void f(int); void f(char); decltype(({ {1}; })) a; auto b = {{1}}; int c = f(a) + f(b);`,
	`struct A { A(int); }; template <class T> void f() { A([](int) {}); }`,
	`struct A { using B::B; }; A a{1, 2}; struct C : C, C { C::x y; }; namespace n = n; auto r() { return r(); }`,
	`template <class T> struct A { using X = typename T::Y; typename X::Z::X m; int f() { return m.m.m; } };`,
}

func FuzzResolve(f *testing.F) {
	for _, seed := range resolveSeeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, path := range []string{"main.c", "main.cpp"} {
			source := sema.NewSource(path, text)
			resolveFully(t, flatRepo{"self": source}, queryOfAllNames(source))
			checkWhole(t, source)
		}
	})
}
