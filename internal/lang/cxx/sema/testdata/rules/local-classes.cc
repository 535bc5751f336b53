struct A { int n; };
struct B { int n; };
template <class T> auto wrap(T t) { struct Local { T value; }; return Local{t}; }
int f(A a, B b) {
  struct Local { int /*=own*/n; int get() { return /*>own*/n; } } l;
  union { int /*=word*/word; char bytes[4]; };
  return l./*>own*/n + /*>word*/word + wrap(a).value./*>A::n*/n + wrap(b).value./*>B::n*/n;
}
