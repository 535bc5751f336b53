template <class T> struct V { void /*=primary*/add(); };
template <> void V<char>::/*=special*/add() {}
void f(V<int> a, V<char> b) { a./*>primary*/add(); b./*>special*/add(); }
