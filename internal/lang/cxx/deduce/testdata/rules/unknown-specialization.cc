template <class T> struct V { void add(); };
template <> struct V<int> { void add(); };
void f(V<Missing> v) { v./*>any AmbiguousSpecialization*/add(); }
