#include <tuple>
#include <utility>
#include <variant>
struct A { int n; };
struct B { int n; };
void f(std::tuple<A, B> t, std::pair<A, B> p, std::variant<A, B> v) {
  std::get<1>(t)./*>B::n*/n; std::get<A>(t)./*>A::n*/n; p.second./*>B::n*/n; std::get<B>(v)./*>B::n*/n; std::get_if<A>(&v)->/*>A::n*/n;
  std::get_if<1>(&v)->/*>B::n*/n; std::make_pair(B{}, 1).first./*>B::n*/n; std::pair(1, A{}).second./*>A::n*/n;
  auto [a, b] = t; b./*>B::n*/n;
  auto [c, d] = std::make_tuple(1, A{}); d./*>A::n*/n;
  std::tuple deduced{A{}, B{}}; std::get<1>(deduced)./*>B::n*/n;
}
