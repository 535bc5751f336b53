struct A { int n; };
struct B { int n; };
struct Both { A a; static int skipped; B *b; };
void f(Both both, A (&all)[2], Both (&many)[2]) {
  auto [/*=first*/x, y] = both; /*>first*/x./*>A::n*/n; y->/*>B::n*/n;
  auto &[p, q] = all; q./*>A::n*/n;
  for (const auto &[k, v] : many) v->/*>B::n*/n;
}
