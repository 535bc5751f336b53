#include <functional>
#include <memory>
#include <optional>
struct A { int n; };
struct B { int n; };
struct C : A {};
void /*=base*/take(std::unique_ptr<A>); void take(std::unique_ptr<B>);
void f(std::unique_ptr<A> u, std::weak_ptr<B> w, std::optional<A> o, std::function<B(int)> g) {
  u->/*>A::n*/n; (*u)./*>A::n*/n; u.get()->/*>A::n*/n; w.lock()->/*>B::n*/n; o->/*>A::n*/n; o.value()./*>A::n*/n; g(1)./*>B::n*/n;
  std::make_shared<B>()->/*>B::n*/n; std::move(u)->/*>A::n*/n; std::make_unique<B[]>(2)[0]./*>B::n*/n; std::ref(*u).get()./*>A::n*/n;
  /*>base*/take(std::make_unique<C>());
  std::invoke(g, 1)./*>B::n*/n;
}
