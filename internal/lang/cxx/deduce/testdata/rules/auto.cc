struct A { int n; };
struct B { int n; };
template <class T> auto load() { return B{}; }
template <class T> auto pick() { if constexpr (sizeof(T) == 1) return A{}; else return B{}; }
auto trailing() -> A *;
void /*=left*/g(A &); void /*=right*/g(A &&); void /*=constant*/g(const A &);
A global;
decltype(auto) copy() { return global; }
decltype(auto) alias() { return (global); }
int f(const A c) {
  auto a = c; auto &r = c; auto *p = &a; auto &&u = a; decltype(c) d = c;
  /*>left*/g(a); /*>constant*/g(r); /*>left*/g(*p); /*>left*/g(u); /*>constant*/g(d); /*>right*/g(copy()); /*>left*/g(alias());
  auto same = [](auto x) { return x; };
  return load<A>()./*>B::n*/n + pick<char>()./*>A::n*/n + pick<int>()./*>B::n*/n + trailing()->/*>A::n*/n + same(B{})./*>B::n*/n;
}
