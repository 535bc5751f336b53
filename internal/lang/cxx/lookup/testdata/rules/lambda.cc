struct A { int n; };
struct B { int n; };
int f(A /*=outer*/x, B b) {
  auto g = [/*>outer*/x] { return /*>outer*/x./*>A::n*/n; };
  auto h = [/*=captured*/x = b] { return /*>captured*/x./*>B::n*/n; };
  auto i = [](B /*=own*/x) { return /*>own*/x./*>B::n*/n; };
  auto j = [x = b, y = x] { return y./*>A::n*/n; };
  return [&]<class /*=type*/T>(/*>type*/T) { return /*>outer*/x.n; }(1);
}
