template <class T, bool = true> struct V { void /*=primary*/add(); };
template <class T> struct V<T, true> { void /*=partial*/add(); };
template <class T> struct V<T *, true> { void /*=pointer*/add(); };
template <> struct V<char> { void /*=full*/add(); };
void f(V<int> a, V<int, false> b, V<int *> c, V<char> d, V<long, sizeof(long) == 1> e) {
  a./*>partial*/add(); b./*>primary*/add(); c./*>pointer*/add(); d./*>full*/add(); e./*>primary*/add();
}
