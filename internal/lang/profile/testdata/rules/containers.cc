#include <array>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>
struct A { int n; };
struct B { int n; };
void f(std::vector<A> v, std::map<int, B> m, std::unordered_map<std::string, A *> u, std::array<B, 2> a, std::set<A *> s) {
  v[0]./*>A::n*/n; v.back()./*>A::n*/n; v.begin()->/*>A::n*/n; v.rbegin()->/*>A::n*/n; v.emplace_back()./*>A::n*/n; v.data()->/*>A::n*/n;
  m[1]./*>B::n*/n; m.find(1)->second./*>B::n*/n; m.insert({1, B{}}).first->second./*>B::n*/n; u.at("x")->/*>A::n*/n;
  a[0]./*>B::n*/n; (*s.begin())->/*>A::n*/n; std::next(v.begin())->/*>A::n*/n;
  for (auto &[key, value] : m) value./*>B::n*/n;
  for (auto x : {A{}, A{}}) x./*>A::n*/n;
  std::vector deduced{B{}, B{}}; deduced[0]./*>B::n*/n;
}
