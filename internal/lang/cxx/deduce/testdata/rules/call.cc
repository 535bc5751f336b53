struct A { int n; };
struct B { int n; };
template <class T> struct Box { T value; };
struct Crate : Box<B> {};
template <class T> T same(T); template <class T> T pointee(const T *); template <class T> T unbox(const Box<T> &);
template <class T, int N> T first(T (&)[N]); template <class R, class P> R result(R (*)(P));
template <class C, class M> M field(M C::*); template <class To, class From> To cast(From);
template <class T = B> T fallback();
B make(int); struct H { A a; B get(int) const; };
template <class C, class R, class... P> R method(R (C::*)(P...) const);
int f(A a, Crate c, A (&all)[2]) {
  return same(a)./*>A::n*/n + pointee(&a)./*>A::n*/n + unbox(c)./*>B::n*/n + first(all)./*>A::n*/n + result(make)./*>B::n*/n +
         field(&H::a)./*>A::n*/n + cast<B>(a)./*>B::n*/n + fallback()./*>B::n*/n + method(&H::get)./*>B::n*/n;
}
