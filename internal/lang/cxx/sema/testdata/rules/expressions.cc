struct A { int n; };
struct B { int n; };
struct C : A {};
void f(A *a, C *c, void *p, B b[2][2], bool x) {
  (a + 1)->/*>A::n*/n; b[0][1]./*>B::n*/n; (x ? c : a)->/*>A::n*/n; (x ? nullptr : a)->/*>A::n*/n; (x, *b)->/*>B::n*/n;
  ((B *)p)->/*>B::n*/n; static_cast<A &>(*c)./*>A::n*/n; (new B)->/*>B::n*/n; (new B[2])->/*>B::n*/n; (a = c)->/*>A::n*/n; a++->/*>A::n*/n;
  (x ? throw 1 : *a)./*>A::n*/n; (x ? *a : throw 1)./*>A::n*/n;
}
