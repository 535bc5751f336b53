struct A { int n; };
struct B { int n; };
template <class T> struct Box { T value; template <class U> using With = Box<U>; struct In { T inner; }; };
template <class T> using Pointer = Box<T> *;
template <template <class> class H> struct Uses { H<B> held; };
template <class T> constexpr T zero{};
int f(Pointer<A> p, Box<A>::With<B> w, Uses<Box> u, Box<B>::In i) {
  return p->value./*>A::n*/n + w.value./*>B::n*/n + u.held.value./*>B::n*/n + i.inner./*>B::n*/n + zero<A>./*>A::n*/n;
}
