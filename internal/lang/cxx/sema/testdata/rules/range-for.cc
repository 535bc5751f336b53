struct A { int n; };
struct B { int n; };
struct Cursor { A &operator*(); Cursor &operator++(); bool operator!=(Cursor); };
struct List { Cursor begin(); Cursor end(); const B *begin() const; const B *end() const; };
namespace n { struct Free {}; B *begin(Free); B *end(Free); }
void f(List l, const List c, n::Free free, A (&all)[2], A a) {
  for (auto &x : l) x./*>A::n*/n;
  for (auto &l : c) l./*>B::n*/n;
  for (auto x : free) x./*>B::n*/n;
  for (int i = 0; auto &x : all) x./*>A::n*/n;
}
