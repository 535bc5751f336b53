struct A { int n; };
struct B { int n; };
template <int I, class T, class... R> struct At : At<I - 1, R...> {};
template <class T, class... R> struct At<0, T, R...> { T value; };
template <class T> T last(T);
template <class T, class U, class... R> auto last(T, U u, R... r) { return last(u, r...); }
template <bool> struct Flag { A value; }; template <> struct Flag<true> { B value; };
template <class... T> Flag<sizeof...(T) == 2> count(T...);
template <class... T> Flag<((sizeof(T) == 1) && ...)> all(T...);
int f(At<1, A, B> x, A a, B b) {
  return x.value./*>B::n*/n + last(b, a)./*>A::n*/n + count(1, 2).value./*>B::n*/n +
         all('a', 'b').value./*>any AmbiguousSpecialization*/n; // A fold is not evaluated.
}
