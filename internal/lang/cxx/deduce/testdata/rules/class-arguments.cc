struct A { int n; };
struct B { int n; };
template <class T> struct Box { Box(T); T value; };
template <class T> struct Guided { template <class U> Guided(U); Guided(T, int); T value; };
template <class T> Guided(T *) -> Guided<T>;
Guided(A, int) -> Guided<B>;
template <class T> struct Plain { T value; };
template <class T> Plain(T) -> Plain<T>;
int f(A a, B b) {
  Box x(a); Box y{b}; Box z = x; Guided g(&b); Plain p{a};
  return x.value./*>A::n*/n + y.value./*>B::n*/n + z.value./*>A::n*/n + Box(b).value./*>B::n*/n + g.value./*>B::n*/n + p.value./*>A::n*/n;
}
